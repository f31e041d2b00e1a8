/* A client's request as one turn: in its session, on the feed, in the counters, and ended by a hang-up. */
#ifndef HANDLERS_INFERENCE_WORK_H
#define HANDLERS_INFERENCE_WORK_H

#include "engine/model/model.h"
#include "oa/server.h"

/* The caller fills in the first part. */
typedef struct generation {
    oa_exchange *exchange;
    struct {
        OA_LIST_OF(model_request);
    } requests; /* one for each choice; each takes its own place in the queue */
    void (*on_text)(void *context, size_t choice, oa_str delta); /* NULL unless the reply is a stream */
    void *context;

    oa_str id;    /* random, for the reply's own */
    oa_str model; /* known by the first on_text() */
    int64_t started_at;
    model_reply *replies;
    model_usage usage; /* their sum */
    double total_ms;
} generation;

bool inference_generate(generation *self, oa_error *error);

typedef struct embedding {
    oa_str model;
    model_embeddings result;
    double total_ms;
} embedding;

bool inference_embed(oa_exchange *exchange, model_embedding_request request, embedding *out, oa_error *error);

#endif
