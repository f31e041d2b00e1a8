/* Asks an upstream server for embeddings. */
#ifndef ENGINE_MODEL_UPSTREAM_EMBEDDINGS_H
#define ENGINE_MODEL_UPSTREAM_EMBEDDINGS_H

#include "engine/model/model.h"
#include "oa/http.h"

/* Sends `post`, whose body and callbacks it supplies, as often as the texts need. */
bool upstream_embed_texts(oa_http_request post, oa_str model_name, const model_embedding_request *request,
                          oa_arena *arena, model_embeddings *embeddings, oa_error *error);

#endif
