/* The kernels that are compiled with the worker. */
#ifndef ENGINE_LAB_KERNELS_BUILTIN_H
#define ENGINE_LAB_KERNELS_BUILTIN_H

#include "oa/arena.h"

#include <conifer/kernel.h>

typedef struct builtin_kernel {
    const char *name;
    const conifer_kernel *kernel; /* for a single op, not a span */
} builtin_kernel;

typedef struct builtin_kernel_list {
    OA_LIST_OF(builtin_kernel);
} builtin_kernel_list;

/* Every build of the tuned matrix product that this processor can run, the fastest first. */
builtin_kernel_list builtin_variants(oa_arena *arena);

/* Those worth binding on this processor, with this llama.cpp. A call goes to the first that accepts it. */
builtin_kernel_list builtin_kernels(oa_arena *arena);

#endif
