/* The worker's end of the protocol in contracts/worker.yaml. */
#ifndef ENGINE_MODEL_WORKER_CHANNEL_H
#define ENGINE_MODEL_WORKER_CHANNEL_H

#include "worker_types.h"

typedef struct channel {
    int out;
    oa_arena arena;
    oa_buf unread;
    double next_look_ms;
    bool interrupted;
} channel;

/* Takes over standard output, and sends whatever else is printed there to standard error. */
void channel_open(channel *self);
void channel_close(channel *self);

/* Waits for a command. At the end of the input it fails with OA_ERROR_NONE. */
bool channel_receive(channel *self, oa_arena *arena, worker_command *command, oa_error *error);

void channel_send(channel *self, const worker_event *event, oa_arena *arena);

/* Whether more input, or its end, has come since the last command. Either one means stop. Cheap to ask often. */
bool channel_is_interrupted(void *context);

#endif
