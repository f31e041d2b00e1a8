/* Reads one streamed chat completion into a reply, and passes its text on as it comes. */
#ifndef ENGINE_MODEL_UPSTREAM_COMPLETION_H
#define ENGINE_MODEL_UPSTREAM_COMPLETION_H

#include "engine/model/model.h"
#include "oa/http.h"

/* Sends `post`, whose callbacks it supplies, and reads the answer. `*status` is 0 if none came. */
bool upstream_complete(oa_http_request post, const model_request *request, oa_arena *arena, model_reply *reply,
                       int *status, oa_error *error);

#endif
