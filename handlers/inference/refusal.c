#include "handlers/inference/refusal.h"

#include "engine/model/model.h"
#include "handlers/handlers.h"
#include "handlers/inference/events.h"
#include "handlers/listeners.h"
#include "handlers/problem.h"
#include "llamacpp_types.h"
#include "ollama_types.h"
#include "openai_types.h"

typedef enum protocol {
    PROTOCOL_HOST,
    PROTOCOL_OPENAI,
    PROTOCOL_OLLAMA,
    PROTOCOL_LLAMACPP,
} protocol;

static protocol protocol_of(const oa_request *request)
{
    oa_str path = request->operation ? oa_cstr(request->operation->path) : request->path;
    if (request->listener != LISTENER_MAIN)
        return PROTOCOL_HOST;
    if (oa_str_starts_with(path, "/v1/"))
        return PROTOCOL_OPENAI;
    if (oa_str_starts_with(path, "/api/"))
        return PROTOCOL_OLLAMA;
    return oa_str_is(path, "/infill") || oa_str_is(path, "/completion") ? PROTOCOL_LLAMACPP : PROTOCOL_HOST;
}

static oa_str type_of(int status)
{
    switch (status) {
    case 401:
        return OA_STR("authentication_error");
    case 403:
        return OA_STR("permission_error");
    case 429:
        return OA_STR("rate_limit_error");
    default:
        return status < 500 ? OA_STR("invalid_request_error") : OA_STR("server_error");
    }
}

static bool overflows_context(int status, const oa_error *error)
{
    return status == 400 && error->kind == OA_ERROR_TOO_LARGE;
}

static const oa_json *body_of(protocol spoken, int status, const oa_error *error, oa_arena *arena)
{
    oa_str message = oa_cstr(error->message);
    bool overflows = overflows_context(status, error);
    if (spoken == PROTOCOL_OLLAMA)
        return ollama_error_reply_to_json(&(ollama_error_reply){.error = message}, arena);
    if (spoken == PROTOCOL_LLAMACPP) {
        oa_str type = overflows ? OA_STR("exceed_context_size_error") : type_of(status);
        llamacpp_error_reply reply = {.error = {.code = status, .message = message, .type = type}};
        return llamacpp_error_reply_to_json(&reply, arena);
    }
    oa_str at = error->violations.count > 0 ? error->violations.items[0].path : (oa_str){0};
    openai_error_reply_error details = {
        .message = message,
        .type = type_of(status),
        .param = at.len > 0 ? at : (oa_str){0},
        .code = oa_cstr(overflows ? "context_length_exceeded" : oa_status_code(status)),
    };
    return openai_error_reply_to_json(&(openai_error_reply){.error = details}, arena);
}

int inference_refuse(oa_exchange *exchange, int status, const oa_error *error)
{
    protocol spoken = protocol_of(oa_exchange_request(exchange));
    if (spoken == PROTOCOL_HOST)
        return problem_send(exchange, status, error);
    /* A streaming request meets the server's limit on streams before the queue's, and for the same reason. */
    status = error->kind == OA_ERROR_BUSY ? 429 : status;
    const oa_json *body = body_of(spoken, status, error, oa_exchange_arena(exchange));
    return oa_reply_json(exchange, status, &oa_any_descriptor, &body);
}

static int end_stream(oa_exchange *exchange, int status, const oa_error *error)
{
    static const oa_content line = {.media = OA_MEDIA_NDJSON, .ref = {.type = &oa_any_descriptor}};
    protocol spoken = protocol_of(oa_exchange_request(exchange));
    const oa_json *body = body_of(spoken, status, error, oa_exchange_arena(exchange));
    if (spoken == PROTOCOL_OLLAMA)
        oa_stream_send(exchange, 200, &line, &body);
    else
        event_send_value(exchange, EVENT_UNNAMED, &oa_any_descriptor, &body);
    return oa_exchange_status(exchange);
}

int inference_fail(oa_exchange *exchange, const oa_error *error)
{
    int status = error->kind == OA_ERROR_TOO_LARGE ? 400 : oa_error_status(error->kind);
    if (oa_exchange_status(exchange) != 0)
        return end_stream(exchange, status, error);
    if (error->kind == OA_ERROR_BUSY)
        oa_reply_header(exchange, "Retry-After", OA_STR("1"));
    else if (!model_is_configured(engine_of_exchange(exchange)->model))
        oa_reply_header(exchange, "x-should-retry", OA_STR("false"));
    return reply_failure_as(exchange, status, error);
}
