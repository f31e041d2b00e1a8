#include "engine/lab/worker/orders.h"

#include "engine/lab/worker/bench.h"
#include "engine/lab/worker/parity.h"
#include "engine/lab/worker/probe.h"
#include "engine/lab/worker/trace.h"

typedef struct errand {
    resident *model;
    lab_order order;
    kernel_set given; /* the order's `setup` */
    oa_arena *arena;
    const oa_json *result;
    oa_error *error;
} errand;

static bool apply(errand *self)
{
    kernel_set retired = self->model->kernels;
    self->model->kernels = self->given;
    self->given = retired;
    return true;
}

static bool trace(errand *self)
{
    lab_trace traced;
    self->model->binder.bindings = (site_binding_list){0};
    if (!trace_model(self->model, self->arena, &traced, self->error))
        return false;
    self->result = lab_trace_to_json(&traced, self->arena);
    return true;
}

static bool inspect(errand *self)
{
    lab_inspection inspection = {.op = oa_cstr(self->given.kernels.items[0]->functions.op)};
    self->result = lab_inspection_to_json(&inspection, self->arena);
    return true;
}

static bool try_given(errand *self)
{
    lab_parity parity;
    self->model->binder.bindings = self->given.bindings;
    if (!parity_check(self->model, self->given.kernels, false, self->arena, &parity, self->error))
        return false;
    self->result = lab_parity_to_json(&parity, self->arena);
    return true;
}

/* The comparison passes on llama.cpp's outputs, so the kernels' own logits take a second reading. */
static bool check(errand *self)
{
    lab_parity parity;
    if (!parity_check(self->model, self->model->kernels.kernels, true, self->arena, &parity, self->error) ||
        !probe_run(self->model, self->arena, self->error))
        return false;
    parity.logits_sha256 = probe_digest(self->model, self->arena);
    self->result = lab_parity_to_json(&parity, self->arena);
    return true;
}

static bool bench(errand *self)
{
    lab_bench timed;
    if (!bench_kernels(self->model, self->order.options, self->arena, &timed, self->error))
        return false;
    self->result = lab_bench_to_json(&timed, self->arena);
    return true;
}

static bool (*const actions[])(errand *self) = {
    [LAB_ORDER_ACTION_APPLY] = apply,   [LAB_ORDER_ACTION_TRACE] = trace, [LAB_ORDER_ACTION_INSPECT] = inspect,
    [LAB_ORDER_ACTION_TRY] = try_given, [LAB_ORDER_ACTION_CHECK] = check, [LAB_ORDER_ACTION_BENCH] = bench,
};

bool orders_obey(resident *model, const oa_json *body, int host, oa_arena *arena, const oa_json **result,
                 oa_error *error)
{
    errand self = {.model = model, .arena = arena, .error = error};
    if (!lab_order_from_json(body, arena, &self.order, error))
        return false;
    if (self.order.setup.count > 0 && !model->is_sandboxed)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the model runs without a sandbox, so it loads no user's kernel");
    if (!kernel_set_load(&self.given, self.order.setup, &model->binder, host, error))
        return false;
    bool done = actions[self.order.action](&self);
    model->binder.bindings = model->kernels.bindings;
    kernel_set_unload(&self.given);
    probe_forget(model);
    *result = self.result;
    return done;
}
