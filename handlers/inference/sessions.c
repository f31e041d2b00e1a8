#include "handlers/inference/sessions.h"

#include "engine/inference/store_sessions.h"
#include "engine/inference/turns.h"
#include "handlers/handlers.h"
#include "host_server.h"

#define SESSION_HEADER "x-conifer-session"
#define SECRET_HEADER "x-conifer-session-secret"
#define CLIENT_HEADER "x-conifer-client"
#define NEW_SESSION "new"

#define MAX_BODY ((size_t)32 << 20)

/* A body is large for its texts. One of tiny values would take 30 times its size in memory. */
#define MAX_VALUES 1000000
#define MAX_CLIENT_BYTES 200

static int refuse_caller(oa_exchange *exchange, oa_error *error)
{
    if (error->kind == OA_ERROR_UNAUTHENTICATED)
        oa_error_add_context(error, SECRET_HEADER " is missing, wrong or revoked");
    return reply_failure(exchange, error);
}

static int check_session(oa_exchange *exchange)
{
    store_credential caller = {.id = oa_exchange_header(exchange, SESSION_HEADER),
                               .secret = oa_exchange_header(exchange, SECRET_HEADER)};
    oa_error error;
    if (caller.id.len == 0 || oa_str_is_nocase(caller.id, NEW_SESSION) ||
        store_sessions_admit(engine_of_exchange(exchange)->journal, caller, oa_exchange_arena(exchange), &error))
        return 0;
    return refuse_caller(exchange, &error);
}

/* The protocols' own examples use `curl -d`, which calls its JSON a form. */
void inference_configure(void *context, const oa_operation *operation, oa_hooks *hooks)
{
    (void)context;
    (void)operation;
    *hooks = (oa_hooks){.check = check_session, .max_body = MAX_BODY, .max_values = MAX_VALUES, .any_media_type = true};
}

oa_str inference_client_of(const oa_exchange *exchange)
{
    oa_str client = oa_exchange_header(exchange, CLIENT_HEADER);
    return client.len > 0 ? oa_utf8_truncate(client, MAX_CLIENT_BYTES) : (oa_str){0};
}

bool inference_session_of(oa_exchange *exchange, oa_str *id, oa_error *error)
{
    engine *host = engine_of_exchange(exchange);
    store_credential session = {.id = oa_exchange_header(exchange, SESSION_HEADER)};
    if (oa_str_is_nocase(session.id, NEW_SESSION)) {
        if (!store_sessions_open(host->journal, inference_client_of(exchange), clock_now(host->clock),
                                 oa_exchange_arena(exchange), &session, error))
            return false;
        oa_reply_header(exchange, SECRET_HEADER, session.secret);
    }
    *id = session.id.len > 0 ? session.id : (oa_str){0};
    if (id->ptr)
        oa_reply_header(exchange, SESSION_HEADER, *id);
    return true;
}

int host_revoke_session(host_revoke_session_call *call)
{
    store_credential caller = {.id = call->id, .secret = oa_exchange_header(call->exchange, SECRET_HEADER)};
    control_act act;
    if (!store_sessions_revoke(host_of(call)->journal, caller, called_by_operator(call), call->arena, &act,
                               &call->error))
        return refuse_caller(call->exchange, &call->error);
    host_revoke_session_reply reply = {
        .target = act.target,
        .by = act.by,
        .outcome = host_revoke_session_reply_outcome_named(control_act_outcome_name(act.outcome)),
        .reason = act.reason,
    };
    return host_revoke_session_ok(call, &reply);
}

int host_host_sessions(host_host_sessions_call *call)
{
    engine *host = host_of(call);
    store_session_list open;
    if (!store_sessions_list(host->journal, call->arena, &open, &call->error))
        return reply_error(call);
    host_host_sessions_reply feed = {.endpoint_id = host->endpoint_id,
                                     .turns = turn_log_list(host->turn_log, call->arena)};
    for (size_t i = 0; i < open.count; i++)
        OA_APPEND(call->arena, &feed.sessions, inference_session_to_json(&open.items[i], call->arena));
    return host_host_sessions_ok(call, &feed);
}
