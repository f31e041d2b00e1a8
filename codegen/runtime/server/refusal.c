/* Choosing a refusal's shape, and the plain one. */
#include "internal.h"

int oa_error_status(oa_error_kind kind)
{
    static const int statuses[] = {
        [OA_ERROR_NONE] = 500,      [OA_ERROR_INVALID] = 400,   [OA_ERROR_UNAUTHENTICATED] = 401,
        [OA_ERROR_DENIED] = 403,    [OA_ERROR_NOT_FOUND] = 404, [OA_ERROR_CONFLICT] = 409,
        [OA_ERROR_TOO_LARGE] = 413, [OA_ERROR_BUSY] = 503,      [OA_ERROR_UNAVAILABLE] = 503,
        [OA_ERROR_CANCELLED] = 503, [OA_ERROR_INTERNAL] = 500,
    };
    return (size_t)kind < OA_COUNT(statuses) ? statuses[kind] : 500;
}

const char *oa_status_code(int status)
{
    static const struct {
        int status;
        const char *code;
    } codes[] = {
        {401, "unauthorized"},
        {403, "forbidden"},
        {404, "not_found"},
        {405, "method_not_allowed"},
        {408, "request_timeout"},
        {409, "conflict"},
        {410, "gone"},
        {413, "content_too_large"},
        {415, "unsupported_media_type"},
        {422, "unprocessable_content"},
        {429, "too_many_requests"},
        {431, "request_header_fields_too_large"},
        {501, "not_implemented"},
        {502, "bad_gateway"},
        {503, "service_unavailable"},
        {504, "gateway_timeout"},
        {505, "http_version_not_supported"},
    };
    for (size_t i = 0; i < OA_COUNT(codes); i++)
        if (codes[i].status == status)
            return codes[i].code;
    return status < 500 ? "bad_request" : "internal_server_error";
}

static oa_json_member text_member(const char *key, oa_str text)
{
    return (oa_json_member){oa_cstr(key), {.kind = OA_JSON_STRING, .string = text}};
}

static oa_json violations_to_json(oa_violation_list violations, oa_arena *arena)
{
    oa_json *items = OA_NEW_ARRAY(arena, oa_json, violations.count);
    for (size_t i = 0; i < violations.count; i++) {
        oa_json_member members[] = {text_member("path", violations.items[i].path),
                                    text_member("message", violations.items[i].message)};
        items[i] = (oa_json){.kind = OA_JSON_OBJECT,
                             .object = {oa_arena_copy(arena, members, sizeof members), OA_COUNT(members)}};
    }
    return (oa_json){.kind = OA_JSON_ARRAY, .array = {items, violations.count}};
}

int oa_refuse_plainly(oa_exchange *exchange, int status, const oa_error *error)
{
    oa_json_member details[] = {
        text_member("code", oa_cstr(oa_status_code(status))),
        text_member("message", oa_cstr(error->message)),
        {OA_STR("violations"), violations_to_json(error->violations, exchange->input.arena)},
    };
    size_t count = OA_COUNT(details) - (error->violations.count == 0);
    oa_json_member wrapped = {OA_STR("error"), {.kind = OA_JSON_OBJECT, .object = {details, count}}};
    const oa_json *body = &(oa_json){.kind = OA_JSON_OBJECT, .object = {&wrapped, 1}};
    return oa_reply_json(exchange, status, &oa_any_descriptor, &body);
}

int oa_refuse(oa_exchange *exchange, int status, const oa_error *error)
{
    /* Without its last chunk, the client knows that the stream is incomplete. */
    if (exchange->stream == OA_STREAM_OPEN) {
        exchange->stream = OA_STREAM_OVER;
        exchange->closes = true;
    }
    if (exchange->status == 0)
        (exchange->mounted ? exchange->mounted->hooks.refuse : exchange->server->options.refuse)(exchange, status,
                                                                                                 error);
    return exchange->status != 0 ? exchange->status : oa_refuse_plainly(exchange, status, error);
}

int oa_refuse_with(oa_exchange *exchange, int status, oa_error_kind kind, const char *format, ...)
{
    oa_buf message = {.arena = exchange->input.arena};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&message, format, arguments);
    va_end(arguments);

    oa_error error;
    oa_error_set(&error, kind, "%s", oa_buf_str(&message).ptr);
    return oa_refuse(exchange, status, &error);
}

int oa_not_implemented(oa_exchange *exchange)
{
    const oa_operation *operation = exchange->request.operation;
    return oa_refuse_with(exchange, 501, OA_ERROR_UNAVAILABLE, "%s is not implemented",
                          operation ? operation->id : exchange->request.path.ptr);
}
