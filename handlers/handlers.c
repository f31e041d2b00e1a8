#include "handlers/handlers.h"

#include "engine/base/log.h"
#include "handlers/listeners.h"
#include "oa/server.h"

engine *engine_of_exchange(const oa_exchange *exchange)
{
    return listeners_of(exchange)->engine;
}

bool exchange_documents(const oa_exchange *exchange, int status)
{
    const oa_operation *operation = oa_exchange_request(exchange)->operation;
    return operation && oa_operation_response(operation, status);
}

int reply_failure(oa_exchange *exchange, const oa_error *error)
{
    int status = oa_error_status(error->kind);
    if (error->kind == OA_ERROR_BUSY)
        status = exchange_documents(exchange, 429) ? 429 : 503;
    if (error->kind == OA_ERROR_CANCELLED)
        status = 503;
    return reply_failure_as(exchange, status, error);
}

int reply_failure_as(oa_exchange *exchange, int status, const oa_error *error)
{
    if (status == 401)
        oa_reply_header(exchange, "WWW-Authenticate", OA_STR("Bearer"));
    if (status == 500)
        log_error("%s", error->message);
    return oa_refuse(exchange, status, error);
}

int reply_value(oa_exchange *exchange, int status, const oa_type *type, const void *value)
{
    return oa_reply_json(exchange, status, type, value);
}
