/* /observe/v1. The gates have already asked for the bearer. */
#include "handlers/observe/queries.h"

#include "engine/base/log.h"
#include "engine/observe/observe.h"
#include "handlers/handlers.h"
#include "host_server.h"

static int status_of(observe_code code)
{
    switch (code) {
    case OBSERVE_CODE_UNKNOWN_SURFACE:
    case OBSERVE_CODE_UNKNOWN_QUESTION:
    case OBSERVE_CODE_NOT_WATCHED:
        return 404;
    case OBSERVE_CODE_NOT_SYNCED:
    case OBSERVE_CODE_CANCELLED:
        return 503;
    case OBSERVE_CODE_TIMEOUT:
        return 504;
    case OBSERVE_CODE_INTERNAL:
        return 500;
    default:
        return 400;
    }
}

static int reply(oa_exchange *exchange, host_observe_envelope envelope)
{
    int status = envelope.error ? status_of(observe_code_named(envelope.error->code)) : 200;
    if (envelope.error && status == 500)
        log_error("%s", envelope.error->message.ptr);
    oa_reply_header(exchange, "Cache-Control", OA_STR("no-store"));
    return reply_value(exchange, status, &host_observe_envelope_descriptor, &envelope);
}

/* The plane's closed codes have no word for what the gates refuse, so there the status and the message tell. */
static int refuse(oa_exchange *exchange, int status, const oa_error *error)
{
    oa_arena arena = {0};
    observe_code code = status == 413                    ? OBSERVE_CODE_LIMIT_EXCEEDED
                        : status == 400 || status == 415 ? OBSERVE_CODE_INVALID_FILTER
                                                         : OBSERVE_CODE_INTERNAL;
    host_observe_envelope envelope = observe_refusal(code, error->message, &arena);
    status = reply_value(exchange, status, &host_observe_envelope_descriptor, &envelope);
    oa_arena_free(&arena);
    return status;
}

void queries_configure(const oa_operation *operation, oa_hooks *hooks)
{
    if (oa_str_starts_with(oa_cstr(operation->path), "/observe/v1/"))
        hooks->refuse = refuse;
}

static bool has_hung_up(void *exchange)
{
    return oa_exchange_hung_up(exchange);
}

static observe_request request_of(oa_exchange *exchange, oa_str surface_name, oa_arena *arena)
{
    return (observe_request){.arena = arena, .surface = surface_name, .cancelled = has_hung_up, .context = exchange};
}

int host_observe_surfaces(host_observe_surfaces_call *call)
{
    return reply(call->exchange, observe_list_surfaces(host_of(call)->observe, call->arena));
}

int host_observe_schema(host_observe_schema_call *call)
{
    observe_request request = request_of(call->exchange, call->surface, call->arena);
    return reply(call->exchange, observe_describe(host_of(call)->observe, &request));
}

int host_observe_query(host_observe_query_call *call)
{
    observe_request request = request_of(call->exchange, call->body.surface, call->arena);
    request.strays = call->body.extra;
    return reply(call->exchange, observe_run_query(host_of(call)->observe, &request, call->body.query));
}

int host_observe_question(host_observe_question_call *call)
{
    observe_request request = request_of(call->exchange, call->body.surface, call->arena);
    request.strays = call->body.extra;
    return reply(call->exchange, observe_ask(host_of(call)->observe, &request, call->name, call->body.params));
}
