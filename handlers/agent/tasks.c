/* /agent/v1/tasks: one turn of an agent, as a stream. */
#include "engine/agent/tasks.h"
#include "engine/served.h"
#include "handlers/handlers.h"
#include "host_server.h"
#include "oa/server.h"

static void send_event(void *call, const host_turn_event *event)
{
    host_run_task_ok_send(call, event);
}

static bool has_hung_up(void *context)
{
    const host_run_task_call *call = context;
    return oa_exchange_hung_up(call->exchange);
}

int host_run_task(host_run_task_call *call)
{
    engine *host = host_of(call);
    task accepted;
    if (!tasks_accept(host->tasks, &call->body, call->arena, &accepted, &call->error))
        return reply_error(call);
    served_count(host->served, SERVED_TASK);
    turn_listener listener = {.on_event = send_event, .is_cancelled = has_hung_up, .context = call};
    tasks_run(host->tasks, &accepted, &listener, call->arena);
    return host_run_task_ok_end(call);
}

int host_get_task(host_get_task_call *call)
{
    host_session detail;
    if (!tasks_describe(host_of(call)->tasks, call->id, call->arena, &detail, &call->error))
        return reply_error(call);
    return reply_json(call, 200, host_session, &detail);
}
