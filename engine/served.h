/* Counts of the work that the Host has taken on since it started. Any thread may use them. */
#ifndef ENGINE_SERVED_H
#define ENGINE_SERVED_H

#include <stdint.h>

typedef enum served_kind {
    SERVED_COMPLETION, /* a client's own request to the model, not a step of a task */
    SERVED_TASK,
    SERVED_WORKFLOW_RUN,
    SERVED_KINDS,
} served_kind;

typedef struct served {
    _Atomic int64_t totals[SERVED_KINDS];
} served;

static inline void served_count(served *self, served_kind kind)
{
    self->totals[kind]++;
}

#endif
