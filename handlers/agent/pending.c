/* The queue of staged changes, and undoing one that was approved. */
#include "engine/pending/pending.h"
#include "control_server.h"
#include "handlers/handlers.h"
#include "host_server.h"

int host_list_pending(host_list_pending_call *call)
{
    host_pending_change_list changes;
    if (!pending_list(host_of(call)->pending, call->arena, &changes, &call->error))
        return reply_error(call);
    return host_list_pending_ok(call, &changes);
}

int host_approve_pending(host_approve_pending_call *call)
{
    tools_outcome outcome;
    if (!pending_approve(host_of(call)->pending, call->id, PENDING_BY_PERSON, call->arena, &outcome, &call->error))
        return reply_error(call);
    return reply_json(call, 200, tools_outcome, &outcome);
}

int host_discard_pending(host_discard_pending_call *call)
{
    oa_str note = call->body ? call->body->note : (oa_str){0};
    tools_outcome outcome;
    if (!pending_discard(host_of(call)->pending, call->id, note, call->arena, &outcome, &call->error))
        return reply_error(call);
    return reply_json(call, 200, tools_outcome, &outcome);
}

int control_undo_change(control_undo_change_call *call)
{
    oa_str id = call->body ? call->body->id : (oa_str){0};
    tools_outcome outcome;
    if (!pending_undo(host_of(call)->pending, id, call->arena, &outcome, &call->error))
        return reply_error(call);
    return control_undo_change_ok(call, &(control_undone_change){.id = outcome.id, .summary = outcome.summary});
}
