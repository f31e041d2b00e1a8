/* Times decoding with and without the users' kernels. */
#ifndef ENGINE_LAB_WORKER_BENCH_H
#define ENGINE_LAB_WORKER_BENCH_H

#include "engine/model/worker/resident.h"

/* Changes the binder's bindings. */
bool bench_kernels(resident *model, const lab_bench_options *options, oa_arena *arena, lab_bench *bench,
                   oa_error *error);

#endif
