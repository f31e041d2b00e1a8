/* How the model's parts measure time, and wait without missing a cancellation. */
#ifndef ENGINE_MODEL_WAITING_H
#define ENGINE_MODEL_WAITING_H

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

/* The longest that a waiter goes without asking whether it was cancelled. */
#define WAIT_SLICE_MS 25

typedef struct cancellation {
    bool (*is_cancelled)(void *context); /* may be NULL */
    void *context;
} cancellation;

static inline bool cancellation_requested(cancellation cancel)
{
    return cancel.is_cancelled && cancel.is_cancelled(cancel.context);
}

/* Milliseconds since some moment in the past. */
static inline double stopwatch_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Waits for a signal or one slice, and says whether to go on. The caller holds `lock`; the callback runs without it. */
static inline bool wait_unless_cancelled(pthread_cond_t *changed, pthread_mutex_t *lock, cancellation cancel)
{
    long long until_ms = (long long)stopwatch_ms() + WAIT_SLICE_MS;
    struct timespec until = {.tv_sec = until_ms / 1000, .tv_nsec = until_ms % 1000 * 1000000};
    pthread_cond_clockwait(changed, lock, CLOCK_MONOTONIC, &until);
    pthread_mutex_unlock(lock);
    bool cancelled = cancellation_requested(cancel);
    pthread_mutex_lock(lock);
    return !cancelled;
}

#endif
