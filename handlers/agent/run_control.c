/* What the operator can do to workflow runs beyond the frozen contract. */
#include "control_server.h"
#include "engine/workflow/run/runs.h"
#include "handlers/handlers.h"

int control_sweep_gates(control_sweep_gates_call *call)
{
    control_opened_gates opened = {0};
    if (!runs_sweep(host_of(call)->runs, call->arena, &opened.opened, &call->error))
        return reply_error(call);
    return control_sweep_gates_ok(call, &opened);
}

int control_deliver_event(control_deliver_event_call *call)
{
    control_opened_gates opened = {0};
    if (!runs_deliver(host_of(call)->runs, call->body.name, call->body.payload, call->arena, &opened.opened,
                      &call->error))
        return reply_error(call);
    return control_deliver_event_ok(call, &opened);
}

int control_cancel_run(control_cancel_run_call *call)
{
    control_run_cancellation cancellation = {.id = call->id};
    if (!runs_cancel_any(host_of(call)->runs, call->id, call->arena, &cancellation.ended, &call->error))
        return reply_error(call);
    return control_cancel_run_ok(call, &cancellation);
}
