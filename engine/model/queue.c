#include "engine/model/queue.h"

typedef struct model_waiter {
    TAILQ_ENTRY(model_waiter) link;
} model_waiter;

void model_queue_init(model_queue *queue, size_t slots, size_t places)
{
    *queue = (model_queue){.free_slots = slots, .free_places = places};
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
    TAILQ_INIT(&queue->line);
}

void model_queue_destroy(model_queue *queue)
{
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
}

static bool wait_in_line(model_queue *queue, cancellation cancel, oa_error *error)
{
    if (queue->free_places == 0)
        return oa_fail(error, OA_ERROR_BUSY, "too many requests are waiting for the model; try again shortly");
    model_waiter me;
    TAILQ_INSERT_TAIL(&queue->line, &me, link);
    queue->free_places--;

    bool wanted = true;
    while (wanted && (queue->free_slots == 0 || TAILQ_FIRST(&queue->line) != &me))
        wanted = wait_unless_cancelled(&queue->changed, &queue->lock, cancel);

    TAILQ_REMOVE(&queue->line, &me, link);
    queue->free_places++;
    pthread_cond_broadcast(&queue->changed);
    return wanted || oa_fail(error, OA_ERROR_CANCELLED, "the request was cancelled while it waited for the model");
}

bool model_queue_enter(model_queue *queue, cancellation cancel, oa_error *error)
{
    pthread_mutex_lock(&queue->lock);
    bool entered = (queue->free_slots > 0 && TAILQ_EMPTY(&queue->line)) || wait_in_line(queue, cancel, error);
    if (entered)
        queue->free_slots--;
    pthread_mutex_unlock(&queue->lock);
    return entered;
}

void model_queue_leave(model_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->free_slots++;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}
