/* A request as an OpenAI-compatible server takes it. */
#ifndef ENGINE_MODEL_UPSTREAM_REQUEST_H
#define ENGINE_MODEL_UPSTREAM_REQUEST_H

#include "engine/model/model.h"

oa_str upstream_request_body(const model_request *request, oa_str model_name, oa_arena *arena);

/* For llama-server's /infill. The request has a prompt with a suffix. */
oa_str upstream_infill_body(const model_request *request, oa_str model_name, oa_arena *arena);

#endif
