/* The archive's error shape. On its routes, reply_error() and the server's own refusals take this shape too. */
#ifndef HANDLERS_ARCHIVE_REFUSAL_H
#define HANDLERS_ARCHIVE_REFUSAL_H

#include "engine/archive/query/query.h"
#include "oa/server.h"

#define WEB_CREDENTIAL_COOKIE "polylogue_web_credential"
#define WEB_CREDENTIAL_STATE_HEADER "X-Polylogue-Web-Credential-State"

/* An oa_refusal_writer, which chooses the code by the status and the operation. */
int archive_refuse(oa_exchange *exchange, int status, const oa_error *error);

/* With a code of the caller's own. `field` may be absent. */
int archive_refuse_as(oa_exchange *exchange, int status, const char *code, oa_str detail, oa_str field);

/* A query's fault, with the code that the request's route gives it. */
int archive_refuse_query(oa_exchange *exchange, const query_error *error);

/* 401 or 403, with the state in its header too. */
int archive_refuse_pass(oa_exchange *exchange, search_web_credential_failure_payload_error state, const char *detail);

#endif
