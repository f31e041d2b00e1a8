/* How to start the worker for one GGUF: the program, its sandbox, and its first command. */
#ifndef ENGINE_MODEL_LOCAL_LAUNCH_H
#define ENGINE_MODEL_LOCAL_LAUNCH_H

#include "engine/base/sandbox.h"
#include "engine/model/local/link.h"
#include "engine/model/model.h"

typedef struct worker_launch {
    oa_str model_id;
    const char *program;
    worker_load load;
    sandbox *sandbox;
} worker_launch;

/* Checks what can be checked without starting anything. After a success, release it. */
bool worker_launch_prepare(worker_launch *self, const model_options *options, oa_arena *arena, oa_error *error);
void worker_launch_release(worker_launch *self);

/* A worker that has been told to load the model. */
worker_link *worker_launch_start(const worker_launch *self, oa_arena *arena, oa_error *error);

#endif
