#include "handlers/archive/refusal.h"

#include "handlers/handlers.h"
#include "search_operations.h"

int archive_refuse_as(oa_exchange *exchange, int status, const char *code, oa_str detail, oa_str field)
{
    search_query_error_payload body = {
        .error = oa_cstr(code), .detail = detail, .field = field, .field_is_null = !field.ptr};
    return oa_reply_json(exchange, status, &search_query_error_payload_descriptor, &body);
}

int archive_refuse_pass(oa_exchange *exchange, search_web_credential_failure_payload_error state, const char *detail)
{
    bool is_known = state == SEARCH_WEB_CREDENTIAL_FAILURE_PAYLOAD_ERROR_WEB_CREDENTIAL_WRONG_ORIGIN ||
                    state == SEARCH_WEB_CREDENTIAL_FAILURE_PAYLOAD_ERROR_WEB_CREDENTIAL_INSUFFICIENT_SCOPE;
    oa_str code = search_web_credential_failure_payload_error_name(state);
    oa_reply_header(exchange, WEB_CREDENTIAL_STATE_HEADER, code);
    return archive_refuse_as(exchange, is_known ? 403 : 401, code.ptr, oa_cstr(detail), (oa_str){0});
}

/* A violation's path starts with the parameter's place, as in /query/limit. */
static oa_str field_of(const oa_error *error)
{
    oa_str path = error->violations.count > 0 ? error->violations.items[0].path : (oa_str){0};
    const char *slash = path.len > 0 ? memrchr(path.ptr, '/', path.len) : NULL;
    return slash ? oa_str_slice(path, (size_t)(slash - path.ptr) + 1, path.len) : (oa_str){0};
}

static const char *code_of_bad_value(const oa_operation *operation, oa_str field)
{
    if (operation == &search_search_sessions_operation)
        return "QuerySpecError";
    if (operation == &search_query_units_operation)
        return "invalid_query";
    if (operation == &search_read_session_view_operation && oa_str_is(field, "view"))
        return "unsupported_read_view";
    if (operation == &search_read_session_view_operation && oa_str_is(field, "format"))
        return "invalid_format";
    return "invalid_request";
}

static const char *code_of_outage(oa_error_kind kind)
{
    if (kind == OA_ERROR_CANCELLED)
        return "query_deadline_exceeded";
    return kind == OA_ERROR_BUSY ? "archive_busy" : "archive_unavailable";
}

int archive_refuse(oa_exchange *exchange, int status, const oa_error *error)
{
    oa_str field = field_of(error);
    const char *code = oa_status_code(status);
    if (status == 400)
        code = code_of_bad_value(oa_exchange_request(exchange)->operation, field);
    if (status == 503)
        code = code_of_outage(error->kind);
    return archive_refuse_as(exchange, status, code, oa_cstr(error->message), field);
}

static const char *code_of_fault(const oa_operation *operation, const query_error *error)
{
    bool is_search = operation == &search_search_sessions_operation;
    switch (error->fault) {
    case QUERY_FAULT_SYNTAX:
        return is_search ? "ExpressionCompileError" : "invalid_query";
    case QUERY_FAULT_CONTINUATION_INVALID:
        return is_search ? "invalid_cursor" : "invalid_continuation";
    case QUERY_FAULT_CONTINUATION_EXPIRED:
        return is_search ? "invalid_cursor" : "query_continuation_expired";
    case QUERY_FAULT_CONTINUATION_STALE:
        return "query_continuation_stale";
    default:
        return is_search ? "QuerySpecError" : "invalid_query";
    }
}

int archive_refuse_query(oa_exchange *exchange, const query_error *error)
{
    if (error->fault == QUERY_FAULT_NONE)
        return reply_failure(exchange, &error->cause);
    return archive_refuse_as(exchange, error->fault == QUERY_FAULT_CONTINUATION_STALE ? 409 : 400,
                             code_of_fault(oa_exchange_request(exchange)->operation, error),
                             oa_cstr(error->cause.message), error->field);
}
