/* Store sessions, as headers of an inference request. */
#ifndef HANDLERS_INFERENCE_SESSIONS_H
#define HANDLERS_INFERENCE_SESSIONS_H

#include "oa/server.h"

/* How every inference route is mounted: with its body limit, and behind the check of a session that it names. */
void inference_configure(void *context, const oa_operation *operation, oa_hooks *hooks);

/* The request's session, which is opened now if it asks for a new one. Absent if it has none. */
bool inference_session_of(oa_exchange *exchange, oa_str *id, oa_error *error);

/* What the client calls itself; may be absent. */
oa_str inference_client_of(const oa_exchange *exchange);

#endif
