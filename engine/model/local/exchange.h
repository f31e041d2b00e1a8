/* One command to a worker that is ready, up to the event that ends it. */
#ifndef ENGINE_MODEL_LOCAL_EXCHANGE_H
#define ENGINE_MODEL_LOCAL_EXCHANGE_H

#include "engine/model/ask.h"
#include "engine/model/local/link.h"

typedef enum exchange_outcome {
    EXCHANGE_REPLIED,
    EXCHANGE_FAILED,  /* and the worker can take another */
    EXCHANGE_BROKEN,  /* the worker must be replaced */
    EXCHANGE_UNHEARD, /* the same, but it died before it took the request */
} exchange_outcome;

exchange_outcome exchange_run(worker_link *link, const worker_question *question, oa_arena *arena, worker_event *answer,
                              oa_error *error);

#endif
