/* The back end's requests as the worker's commands. `backend` is the local one's `self`. */
#ifndef ENGINE_MODEL_LOCAL_REQUESTS_H
#define ENGINE_MODEL_LOCAL_REQUESTS_H

#include "engine/model/ask.h"

bool local_ask(void *backend, const worker_question *question, oa_arena *arena, worker_event *answer, oa_error *error);
bool local_chat(void *backend, const model_request *request, oa_arena *arena, model_reply *reply, oa_error *error);
bool local_embed(void *backend, const model_embedding_request *request, oa_arena *arena, model_embeddings *embeddings,
                 oa_error *error);

#endif
