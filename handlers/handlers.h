/* What every handler needs: the engine, and the replies that its contract does not generate. */
#ifndef HANDLERS_HANDLERS_H
#define HANDLERS_HANDLERS_H

#include "engine/engine.h"
#include "oa/exchange.h"

/* The engine that serves a call: `host_of(call)->journal`. */
#define host_of(call) engine_of_exchange((call)->exchange)
engine *engine_of_exchange(const oa_exchange *exchange);

/*
 * Answers with `call->error` in the Host's error shape, and returns the status:
 *
 *   INVALID 400   UNAUTHENTICATED 401   DENIED 403   NOT_FOUND 404   CONFLICT 409   TOO_LARGE 413
 *   BUSY 429 where the operation documents it, else 503   UNAVAILABLE and CANCELLED 503   INTERNAL 500
 */
#define reply_error(call) reply_failure((call)->exchange, &(call)->error)
int reply_failure(oa_exchange *exchange, const oa_error *error);

/* The same with a status that the contract dictates, whatever the error's kind. */
#define reply_error_as(call, status) reply_failure_as((call)->exchange, (status), &(call)->error)
int reply_failure_as(oa_exchange *exchange, int status, const oa_error *error);

/* For a status to which the frozen contract gives no schema: `reply_json(call, 200, tasks_record, &record)`. */
#define reply_json(call, status, type, value) \
    reply_value((call)->exchange, (status), &type##_descriptor, (const type *){value})
int reply_value(oa_exchange *exchange, int status, const oa_type *type, const void *value);

/* Whether the request's operation lists this status in its contract. */
bool exchange_documents(const oa_exchange *exchange, int status);

/* Whether the request carries the operator credential, on a listener that takes it. */
#define called_by_operator(call) exchange_is_operator((call)->exchange)
bool exchange_is_operator(const oa_exchange *exchange);

#endif
