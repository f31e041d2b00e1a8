/* The lab's life, and what it asks of the worker. */
#include "engine/lab/internal.h"

lab *lab_open(const lab_options *options)
{
    oa_arena arena = {0};
    lab *self = OA_NEW(&arena, lab);
    *self = (lab){.options = *options, .arena = arena};
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

void lab_close(lab *self)
{
    if (!self)
        return;
    pthread_mutex_destroy(&self->lock);
    oa_arena arena = self->arena;
    oa_arena_free(&arena);
}

bool lab_require_model(lab_visit visit, oa_error *error)
{
    model *resident = visit.lab->options.model;
    if (!model_is_local(resident))
        return oa_fail(error, OA_ERROR_UNAVAILABLE,
                       "the lab needs a resident model; start the Host with `conifer serve --model NAME`");
    return model_load(resident, visit.cancel.is_cancelled, visit.cancel.context, error);
}

static bool is_blamed(const lab_order *order, const worker_event *answer)
{
    return answer->which == WORKER_EVENT_IS_FAULTED && order->setup.count > 0 &&
           order->setup.items[0].code.serial == answer->faulted.serial;
}

static const oa_json *result_of(lab_visit visit, const lab_order *order, oa_error *error)
{
    worker_command command = {.which = WORKER_COMMAND_IS_LAB, .lab.order = lab_order_to_json(order, visit.arena)};
    worker_question question = {.command = &command, .cancel = visit.cancel};
    worker_event answer = {0};
    if (model_ask_worker(visit.lab->options.model, &question, visit.arena, &answer, error))
        return answer.obeyed.result;
    if (is_blamed(order, &answer))
        oa_error_set(error, OA_ERROR_INVALID, "%s, so it is not registered", answer.faulted.message.ptr);
    return NULL;
}

bool lab_give_order(lab_visit visit, const lab_order *order, const oa_type *type, void *result, oa_error *error)
{
    const oa_json *value = lab_require_model(visit, error) ? result_of(visit, order, error) : NULL;
    return value && oa_decode(type, value, visit.arena, result, error);
}

/* Keeps `fresh`, which may be NULL, unless another caller was first. */
static const lab_trace *kept_trace(lab *self, const lab_trace *fresh, oa_arena *scratch, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    if (!self->trace && fresh) {
        lab_trace *copy = OA_NEW(&self->arena, lab_trace);
        self->trace = lab_trace_decode(lab_trace_encode(fresh, scratch), &self->arena, copy, error) ? copy : NULL;
    }
    const lab_trace *trace = self->trace;
    pthread_mutex_unlock(&self->lock);
    return trace;
}

const lab_trace *lab_trace_model(lab_visit visit, oa_error *error)
{
    lab_trace fresh;
    const lab_trace *trace = kept_trace(visit.lab, NULL, visit.arena, error);
    if (trace ||
        !lab_give_order(visit, &(lab_order){.action = LAB_ORDER_ACTION_TRACE}, &lab_trace_descriptor, &fresh, error))
        return trace;
    return kept_trace(visit.lab, &fresh, visit.arena, error);
}

bool lab_read_mode(lab_visit visit, lab_mode *mode, oa_error *error)
{
    *mode = registry_read(visit.lab->options.registry, visit.arena).mode;
    return lab_require_model(visit, error);
}

bool lab_set_mode(lab_visit visit, oa_str name, oa_error *error)
{
    if (!lab_require_model(visit, error))
        return false;
    lab_mode mode = lab_mode_named(name);
    if (!mode)
        return oa_fail(error, OA_ERROR_INVALID, "the mode must be strict, warn or off, not `%.*s`", OA_STR_ARG(name));
    registry_set_mode(visit.lab->options.registry, mode);
    return true;
}

bool lab_run_parity(lab_visit visit, lab_parity *parity, oa_error *error)
{
    return lab_give_order(visit, &(lab_order){.action = LAB_ORDER_ACTION_CHECK}, &lab_parity_descriptor, parity, error);
}

bool lab_run_bench(lab_visit visit, const host_bench_request *request, lab_bench *bench, oa_error *error)
{
    lab_bench_options options = {0};
    if (request &&
        !lab_bench_options_from_json(host_bench_request_to_json(request, visit.arena), visit.arena, &options, error))
        return false;
    lab_order order = {.action = LAB_ORDER_ACTION_BENCH, .options = &options};
    return lab_give_order(visit, &order, &lab_bench_descriptor, bench, error);
}
