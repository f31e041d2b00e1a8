/* The worker's own protocol, for work that only a local model can do. */
#ifndef ENGINE_MODEL_ASK_H
#define ENGINE_MODEL_ASK_H

#include "engine/model/model.h"
#include "engine/model/waiting.h"
#include "worker_types.h"

typedef struct worker_question {
    const worker_command *command;
    cancellation cancel;
    void (*on_text)(void *context, oa_str delta); /* may be NULL */
    void *context;
} worker_question;

/* Whoever keeps users' kernels for the worker, which forgets them when it is replaced. */
typedef struct worker_overseer {
    /* The lab order that brings a worker up from `*version`, which it updates. NULL if there is nothing new. */
    const oa_json *(*order_since)(void *context, uint64_t *version, oa_arena *arena);
    void (*on_fault)(void *context, const worker_faulted *fault);
    void *context;
} worker_overseer;

/* Whether the model runs in a worker. */
bool model_is_local(const model *self);

/*
 * Waits for a turn in the queue that chats use, sends the command, and gives the event that ends it. A `failed` event
 * becomes the error, whose kinds are model_chat()'s. Without a local model it is OA_ERROR_UNAVAILABLE.
 */
bool model_ask_worker(model *self, const worker_question *question, oa_arena *arena, worker_event *answer,
                      oa_error *error);

#endif
