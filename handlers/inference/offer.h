/* The models that a Host serves. */
#ifndef HANDLERS_INFERENCE_OFFER_H
#define HANDLERS_INFERENCE_OFFER_H

#include "engine/engine.h"
#include "engine/model/model.h"
#include "oa/server.h"

typedef struct offered_model {
    model *server;
    oa_str id;
    bool embeds_only;
} offered_model;

typedef struct offer {
    OA_LIST_OF(offered_model);
} offer;

/* Never waits. */
offer offer_of(const engine *host, oa_arena *arena);

/* Waits until each is loaded, and so has its name and its facts. One that does not load is listed without them. */
offer offer_loaded(oa_exchange *exchange);

/* The one of those with this name, after which Ollama's `:latest` may follow. */
bool offer_find(oa_exchange *exchange, oa_str name, offered_model *found, oa_error *error);

bool offer_load(oa_exchange *exchange, model *server, oa_error *error);

/* The embedding model, or else the chat model. */
model *offer_embedder(const engine *host);

#endif
