/* An upstream server's complaint, in any of the usual shapes, as one of our errors. */
#ifndef ENGINE_MODEL_UPSTREAM_REFUSAL_H
#define ENGINE_MODEL_UPSTREAM_REFUSAL_H

#include "oa/error.h"

/* `status` is 0 for a complaint that came inside a successful reply. Always false. */
bool upstream_refusal(int status, oa_str body, oa_arena *arena, oa_error *error);

/* Rewords the HTTP client's error for a request that got no status. Always false. */
bool upstream_no_answer(oa_error *error);

#endif
