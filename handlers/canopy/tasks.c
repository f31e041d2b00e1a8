/* /canopy/v1, and the harnesses. The gates have already asked for the bearer. */
#include "handlers/canopy/tasks.h"

#include "canopy_server.h"
#include "engine/canopy/canopy.h"
#include "engine/canopy/harness/harness.h"
#include "engine/canopy/instances.h"
#include "handlers/handlers.h"
#include "host_server.h"

static int send_envelope(oa_exchange *exchange, int status, const host_canopy_envelope *envelope)
{
    oa_reply_header(exchange, "Cache-Control", OA_STR("no-store"));
    return reply_value(exchange, status, &host_canopy_envelope_descriptor, envelope);
}

static int answer(oa_exchange *exchange, const oa_json *data)
{
    return send_envelope(
        exchange, 200,
        &(host_canopy_envelope){.data = data, .meta.refusal = oa_some_bool(false), .error_is_null = true});
}

/* A refusal is an answer, so that no client retries it as it would an error. */
static int answer_refusal(oa_exchange *exchange, const verdict *refused)
{
    host_canopy_envelope_error why = {.code = canopy_refusal_name(refused->refusal), .message = refused->why};
    return send_envelope(exchange, 200,
                         &(host_canopy_envelope){.data = &(oa_json){.kind = OA_JSON_NULL},
                                                 .meta.refusal = oa_some_bool(true),
                                                 .error = &why});
}

static int send_error(oa_exchange *exchange, int status, const oa_error *error)
{
    host_canopy_envelope_error why = {.code = oa_cstr(oa_status_code(status)), .message = oa_cstr(error->message)};
    return send_envelope(exchange, status, &(host_canopy_envelope){.meta.refusal = oa_some_bool(false), .error = &why});
}

void canopy_configure(const oa_operation *operation, oa_hooks *hooks)
{
    if (oa_str_starts_with(oa_cstr(operation->path), "/canopy/v1/"))
        hooks->refuse = send_error;
}

int host_host_harnesses(host_host_harnesses_call *call)
{
    return host_host_harnesses_ok(call, &(host_host_harnesses_reply){.harnesses = harness_list(call->arena)});
}

int host_canopy_instances(host_canopy_instances_call *call)
{
    canopy_registry registry;
    if (!instances_read(host_of(call)->home, call->arena, &registry, &call->error))
        return reply_error(call);
    return answer(call->exchange, canopy_registry_to_json(&registry, call->arena));
}

int host_canopy_tasks(host_canopy_tasks_call *call)
{
    canopy_tasks tasks;
    if (!canopy_list(host_of(call)->canopy, call->arena, &tasks, &call->error))
        return reply_error(call);
    return answer(call->exchange, canopy_tasks_to_json(&tasks, call->arena));
}

int host_canopy_task_events(host_canopy_task_events_call *call)
{
    oa_str given = oa_exchange_query(call->exchange, "after");
    int64_t after = 0;
    canopy_replay replay;
    if (given.ptr && !oa_str_to_int(given, &after))
        oa_error_set(&call->error, OA_ERROR_INVALID, "`after` must be the seq of an event");
    else if (canopy_read_events(host_of(call)->canopy, call->id, after, call->arena, &replay, &call->error))
        return answer(call->exchange, canopy_replay_to_json(&replay, call->arena));
    return reply_error(call);
}

int host_canopy_plan(host_canopy_plan_call *call)
{
    verdict result;
    if (!canopy_plan(host_of(call)->canopy, &call->body, call->arena, &result, &call->error))
        return reply_error(call);
    if (result.refusal)
        return answer_refusal(call->exchange, &result);
    const canopy_admission admission = {.instance = result.instance.name,
                                        .harness = result.instance.harness,
                                        .port = result.proxy.address.port,
                                        .budget_nanousd = result.budget_nanousd};
    return answer(call->exchange, canopy_admission_to_json(&admission, call->arena));
}

int host_canopy_run(host_canopy_run_call *call)
{
    verdict result;
    canopy_placement placement = {.instance = call->body.instance};
    if (!canopy_run(host_of(call)->canopy, &call->body, call->arena, &result, &placement.task, &call->error))
        return reply_error(call);
    if (result.refusal)
        return answer_refusal(call->exchange, &result);
    return answer(call->exchange, canopy_placement_to_json(&placement, call->arena));
}

int canopy_kill_task(canopy_kill_task_call *call)
{
    canopy_task task;
    if (!canopy_kill(host_of(call)->canopy, call->id, call->arena, &task, &call->error))
        return reply_error(call);
    return canopy_kill_task_ok(call, &task);
}
