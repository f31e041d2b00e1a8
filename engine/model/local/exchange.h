/* One chat with a worker that is ready. */
#ifndef ENGINE_MODEL_LOCAL_EXCHANGE_H
#define ENGINE_MODEL_LOCAL_EXCHANGE_H

#include "engine/model/local/link.h"
#include "engine/model/model.h"

typedef enum exchange_outcome {
    EXCHANGE_REPLIED,
    EXCHANGE_FAILED,  /* and the worker can take another */
    EXCHANGE_BROKEN,  /* the worker must be replaced */
    EXCHANGE_UNHEARD, /* the same, but it died before it took the request */
} exchange_outcome;

exchange_outcome exchange_chat(worker_link *link, const model_request *request, oa_arena *arena, model_reply *reply,
                               oa_error *error);

#endif
