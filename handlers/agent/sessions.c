/* The session feed, receipts and cancelling. */
#include "engine/sessions/sessions.h"

#include "engine/model/model.h"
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

int host_get_work_receipt(host_get_work_receipt_call *call)
{
    host_work_receipt receipt;
    if (!sessions_receipt(host_of(call)->sessions, call->id, call->arena, &receipt, &call->error))
        return reply_error(call);
    return host_get_work_receipt_ok(call, &receipt);
}
