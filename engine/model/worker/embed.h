/* A text as a vector: pooled in the model's own way, or else the mean over its tokens. */
#ifndef ENGINE_MODEL_WORKER_EMBED_H
#define ENGINE_MODEL_WORKER_EMBED_H

#include "engine/model/worker/resident.h"

/* Empties the model's cache. */
bool embed(resident *model, const worker_embed *request, oa_arena *arena, worker_embedded *result, oa_error *error);

#endif
