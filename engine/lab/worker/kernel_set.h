/* Users' kernels, loaded into the worker, and the sites that they are bound to. */
#ifndef ENGINE_LAB_WORKER_KERNEL_SET_H
#define ENGINE_LAB_WORKER_KERNEL_SET_H

#include "engine/lab/worker/binder.h"
#include "lab_types.h"

/* A zeroed one is empty. */
typedef struct kernel_set {
    bound_kernel_list kernels;
    site_binding_list bindings;
    struct {
        OA_LIST_OF(struct loaded_library);
    } libraries;
    oa_arena arena;
} kernel_set;

/* Into an empty set, which stays empty on failure. A kernel's fault is reported to the descriptor `host`. */
bool kernel_set_load(kernel_set *self, lab_placement_list setup, binder *owner, int host, oa_error *error);
void kernel_set_unload(kernel_set *self);

#endif
