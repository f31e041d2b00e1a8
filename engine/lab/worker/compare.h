/* One call of a kernel, against llama.cpp's op on the same inputs. */
#ifndef ENGINE_LAB_WORKER_COMPARE_H
#define ENGINE_LAB_WORKER_COMPARE_H

#include "engine/lab/worker/binder.h"

typedef struct comparison {
    double error; /* relative, and infinite for what is no number */
    bool spoiled_input;
} comparison;

/* The kernel works on the graph's own memory, as it would in use. The node is left with the library's output. */
comparison compare_with_library(binder *owner, const binder_job *job, oa_arena *scratch);

#endif
