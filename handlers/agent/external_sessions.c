/* Registering, heartbeating and ending work that runs elsewhere. */
#include "handlers/agent/external_sessions.h"

#include "engine/sessions/external.h"
#include "handlers/gates/gates.h"
#include "handlers/handlers.h"
#include "host_server.h"

#define SECRET_HEADER "x-conifer-session-secret"
#define CLIENT_HEADER "x-conifer-client"

static external_caller caller_of(oa_exchange *exchange)
{
    return (external_caller){.id = oa_exchange_path_value(exchange, "id"),
                             .secret = oa_exchange_header(exchange, SECRET_HEADER)};
}

/* With or without a body: no page can send this type to another origin unasked. */
static int require_json(oa_exchange *exchange)
{
    oa_str parameters = oa_exchange_header(exchange, "Content-Type"), media_type;
    if (oa_str_split(&parameters, ';', &media_type) && oa_str_is_nocase(oa_str_trim(media_type), "application/json"))
        return 0;
    return gate_refuse(exchange, 415, "this route requires Content-Type: application/json");
}

static int require_registrant(oa_exchange *exchange)
{
    int status = require_json(exchange);
    oa_error error;
    if (status || external_authenticate(engine_of_exchange(exchange)->sessions, caller_of(exchange),
                                        oa_exchange_arena(exchange), &error))
        return status;
    if (error.kind == OA_ERROR_UNAUTHENTICATED)
        oa_error_add_context(&error, SECRET_HEADER " is missing or wrong");
    /* endSession has no 409: to it, the Host's own sessions are unknown. */
    if (error.kind == OA_ERROR_CONFLICT && !exchange_documents(exchange, 409))
        error.kind = OA_ERROR_NOT_FOUND;
    return reply_failure(exchange, &error);
}

void external_sessions_configure(const oa_operation *operation, oa_hooks *hooks)
{
    if (operation == &host_register_session_operation)
        *hooks = (oa_hooks){.check = require_json, .handler_validates = true};
    if (operation == &host_heartbeat_session_operation || operation == &host_end_session_operation)
        *hooks = (oa_hooks){.check = require_registrant};
}

int host_register_session(host_register_session_call *call)
{
    oa_str client = oa_exchange_header(call->exchange, CLIENT_HEADER);
    host_register_session_reply ticket;
    if (!external_read_registration(oa_exchange_json(call->exchange), call->arena, &call->body, &call->error) ||
        !external_register(host_of(call)->sessions, &call->body, client, call->arena, &ticket, &call->error))
        return reply_error(call);
    oa_reply_header(call->exchange, "Cache-Control", OA_STR("no-store"));
    return host_register_session_created(call, &ticket);
}

int host_heartbeat_session(host_heartbeat_session_call *call)
{
    if (!external_heartbeat(host_of(call)->sessions, caller_of(call->exchange), call->body, call->arena, &call->error))
        return reply_error(call);
    return host_heartbeat_session_ok(call);
}

int host_end_session(host_end_session_call *call)
{
    if (!external_end(host_of(call)->sessions, caller_of(call->exchange), &call->body, call->arena, &call->error))
        return reply_error(call);
    return host_end_session_ok(call);
}
