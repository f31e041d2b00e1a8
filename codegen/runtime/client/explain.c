/* A refusal as an error. OpenAPI gives errors no shape, so this looks where servers usually put the sentence. */
#include "call.h"

static oa_error_kind kind_of_status(int status)
{
    switch (status) {
    case 401:
        return OA_ERROR_UNAUTHENTICATED;
    case 403:
        return OA_ERROR_DENIED;
    case 404:
    case 410:
        return OA_ERROR_NOT_FOUND;
    case 409:
    case 412:
        return OA_ERROR_CONFLICT;
    case 413:
        return OA_ERROR_TOO_LARGE;
    case 429:
        return OA_ERROR_BUSY;
    case 500:
        return OA_ERROR_INTERNAL;
    default:
        return status / 100 == 4 ? OA_ERROR_INVALID : OA_ERROR_UNAVAILABLE;
    }
}

static oa_str sentence_in(const oa_json *problem)
{
    static const char *const keys[] = {"message", "detail", "error", "title"};
    for (size_t i = 0; i < OA_COUNT(keys); i++) {
        oa_str sentence = oa_json_string(oa_json_get(problem, keys[i]));
        if (sentence.len > 0)
            return sentence;
    }
    return (oa_str){0};
}

/* As oa_refuse_plainly() writes them. */
static oa_violation_list violations_in(const oa_json *problem, oa_arena *arena)
{
    oa_json_array items = oa_json_items(oa_json_get(problem, "violations"));
    oa_violation_list violations = {0};
    for (size_t i = 0; i < items.count; i++) {
        oa_violation violation = {.path = oa_json_string(oa_json_get(&items.items[i], "path")),
                                  .message = oa_json_string(oa_json_get(&items.items[i], "message"))};
        if (violation.path.ptr && violation.message.ptr)
            OA_APPEND(arena, &violations, violation);
    }
    return violations;
}

void oa_call_explain(const oa_operation *operation, const oa_http_reply *reply, oa_arena *arena, oa_error *error)
{
    const oa_json *body = oa_json_parse(reply->body, arena, error);
    const oa_json *inner = oa_json_get(body, "error");
    const oa_json *problem = oa_json_is(inner, OA_JSON_OBJECT) ? inner : body;
    oa_str sentence = sentence_in(problem);
    if (oa_str_starts_with(oa_http_header_find(reply->headers, "Content-Type"), "text/plain"))
        sentence = sentence.ptr ? sentence : oa_str_trim(reply->body);

    oa_error_kind kind = kind_of_status(reply->status);
    if (sentence.len > 0)
        oa_error_set(error, kind, "%.*s", OA_STR_ARG(sentence));
    else
        oa_error_set(error, kind, "%s was answered with the status %d", operation->id, reply->status);
    error->violations = violations_in(problem, arena);
}
