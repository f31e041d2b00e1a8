/* Workflow runs: starting, reading and steering them. */
#include "engine/workflow/run/runs.h"
#include "engine/served.h"
#include "handlers/handlers.h"
#include "host_server.h"

int host_run_workflow(host_run_workflow_call *call)
{
    host_run_workflow_body body = call->body ? *call->body : (host_run_workflow_body){0};
    runs_request request = {
        .workflow = call->name, .input = body.input, .inputs = body.inputs, .retried_from = body.retried_from};
    run_feed *events = runs_start_run(host_of(call)->runs, &request, call->arena, &call->error);
    if (!events)
        return reply_error(call);
    served_count(host_of(call)->served, SERVED_WORKFLOW_RUN);
    host_run_event event;
    bool listening = true;
    while (listening && run_feed_next(events, &event))
        listening = host_run_workflow_ok_send(call, &event);
    run_feed_leave(events);
    return host_run_workflow_ok_end(call);
}

int host_list_workflow_runs(host_list_workflow_runs_call *call)
{
    host_run_record_list records;
    if (!runs_list(host_of(call)->runs, call->arena, &records, &call->error))
        return reply_error(call);
    return host_list_workflow_runs_ok(call, &records);
}

int host_get_run(host_get_run_call *call)
{
    host_run_detail detail;
    if (!runs_describe(host_of(call)->runs, call->id, call->arena, &detail, &call->error))
        return reply_error(call);
    return host_get_run_ok(call, &detail);
}

int host_pause_run(host_pause_run_call *call)
{
    if (!runs_pause(host_of(call)->runs, call->id, call->arena, &call->error))
        return reply_error(call);
    return host_pause_run_accepted(call, &(host_pause_run_reply){.id = call->id});
}

int host_resume_run(host_resume_run_call *call)
{
    const oa_json *inputs = call->body ? call->body->inputs : NULL;
    if (!runs_resume(host_of(call)->runs, call->id, call->body != NULL, inputs, call->arena, &call->error))
        return reply_error(call);
    return reply_json(call, 200, runs_dispatched, &(runs_dispatched){.id = call->id});
}

int host_run_now(host_run_now_call *call)
{
    if (!runs_run_now(host_of(call)->runs, call->id, call->arena, &call->error))
        return reply_error(call);
    return reply_json(call, 200, runs_dispatched, &(runs_dispatched){.id = call->id});
}
