/* The session feed, receipts and cancelling. */
#include "engine/sessions/sessions.h"

#include "engine/model/model.h"
#include "engine/pending/pending.h"
#include "engine/workflow/run/runs.h"
#include "handlers/handlers.h"
#include "host_server.h"

int host_list_sessions(host_list_sessions_call *call)
{
    engine *host = host_of(call);
    oa_str serving = model_is_configured(host->model) ? model_id(host->model, call->arena) : (oa_str){0};
    host_list_sessions_reply feed = {0};
    if (!sessions_list(host->sessions, serving, call->arena, &feed.sessions, &call->error))
        return reply_error(call);
    return host_list_sessions_ok(call, &feed);
}

/* Counted on each read, because a change can be settled after its session has ended. */
static bool add_evidence(pending *queue, host_work_receipt *receipt, oa_arena *arena, oa_error *error)
{
    pending_tally tally;
    if (receipt->kind == HOST_WORK_RECEIPT_KIND_EXTERNAL)
        return true;
    if (!pending_count(queue, receipt->session_id, &tally, error))
        return false;
    if (!receipt->evidence)
        receipt->evidence = OA_NEW(arena, host_work_receipt_evidence);
    receipt->evidence->ops_approved = oa_some_int(tally.approved);
    receipt->evidence->ops_discarded = oa_some_int(tally.discarded);
    return true;
}

int host_get_work_receipt(host_get_work_receipt_call *call)
{
    host_work_receipt receipt;
    if (!sessions_receipt(host_of(call)->sessions, call->id, call->arena, &receipt, &call->error) ||
        !add_evidence(host_of(call)->pending, &receipt, call->arena, &call->error))
        return reply_error(call);
    return host_get_work_receipt_ok(call, &receipt);
}

int host_cancel_session(host_cancel_session_call *call)
{
    engine *host = host_of(call);
    if (!sessions_check_cancellable(host->sessions, call->id, call->arena, &call->error) ||
        !runs_cancel(host->runs, call->id, &call->error))
        return reply_error(call);
    return host_cancel_session_accepted(call, &(host_cancel_session_reply){.id = call->id});
}
