/* Turns at the model: first come, first served, with a bound on how many may wait. Any thread may use one. */
#ifndef ENGINE_MODEL_QUEUE_H
#define ENGINE_MODEL_QUEUE_H

#include "engine/model/waiting.h"
#include "oa/error.h"

#include <sys/queue.h>

typedef struct model_queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t free_slots;
    size_t free_places; /* in the line */
    TAILQ_HEAD(, model_waiter) line;
} model_queue;

/* Up to `slots` callers have their turn at once, and up to `places` more wait. */
void model_queue_init(model_queue *queue, size_t slots, size_t places);
void model_queue_destroy(model_queue *queue);

/* Waits for a turn, which model_queue_leave() ends. Fails with OA_ERROR_BUSY or OA_ERROR_CANCELLED. */
bool model_queue_enter(model_queue *queue, cancellation cancel, oa_error *error);
void model_queue_leave(model_queue *queue);

#endif
