/* The sweep of the enrolled repositories. The gates have already asked for the operator credential. */
#include "engine/observe/git/sweeper.h"
#include "handlers/handlers.h"
#include "observe_server.h"

int observe_get_sweep(observe_get_sweep_call *call)
{
    observe_sweep status;
    if (!git_sweeper_status(host_of(call)->git_sweeper, call->arena, &status, &call->error))
        return reply_error(call);
    return observe_get_sweep_ok(call, &status);
}

int observe_start_sweep(observe_start_sweep_call *call)
{
    observe_sweep status;
    git_sweeper_request(host_of(call)->git_sweeper);
    if (!git_sweeper_status(host_of(call)->git_sweeper, call->arena, &status, &call->error))
        return reply_error(call);
    return observe_start_sweep_accepted(call, &status);
}
