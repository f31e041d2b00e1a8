/* The one envelope of every reply under /recorder/v1, and how the plane's operations are served. */
#ifndef HANDLERS_RECORDER_ENVELOPE_H
#define HANDLERS_RECORDER_ENVELOPE_H

#include "host_types.h"
#include "oa/server.h"

void recorder_configure(const oa_operation *operation, oa_hooks *hooks);

/* Around a payload. `rack_id` may be absent. */
host_recorder_envelope recorder_envelope(oa_str rack_id, const oa_json *data);

/* Answers with an error of the engine's recorder, under the status and the code that its kind has on this plane. */
int recorder_fail(oa_exchange *exchange, const oa_error *error);

/* A 400 whose message lists every violation. */
int recorder_refuse_body(oa_exchange *exchange, const char *code, const oa_error *error);

/* An oa_refusal_writer, for what the gates and the server refuse. */
int recorder_refuse(oa_exchange *exchange, int status, const oa_error *error);

/* The hooks of single operations, each beside its handler. */
int recorder_refuse_grant(oa_exchange *exchange, int status, const oa_error *error);
int recorder_check_write_token(oa_exchange *exchange);

#endif
