/* The kernels that users have registered, and where they are bound. It lasts as long as the Host, on any thread. */
#ifndef ENGINE_LAB_REGISTRY_H
#define ENGINE_LAB_REGISTRY_H

#include "engine/model/ask.h"
#include "lab_types.h"

#define REGISTRY_MAX_KERNELS 128

typedef struct registry registry;

registry *registry_new(void);
void registry_free(registry *self);

/* For model_options. Each worker gets the bound kernels before its next request, and one that faults is unbound. */
const worker_overseer *registry_overseer(registry *self);

/* A copy. */
lab_state registry_read(registry *self, oa_arena *arena);

int64_t registry_next_serial(registry *self);
void registry_set_mode(registry *self, lab_mode mode);

/* Replaces any kernel of that name, whose bindings it takes over if it can be bound to them. */
bool registry_add(registry *self, const lab_kernel *kernel, oa_error *error);

/* Binds a kernel for `op` to all the slots or none, in place of whatever has any of their nodes. */
bool registry_bind(registry *self, oa_str name, oa_str op, lab_traced_slot_list slots, oa_error *error);
void registry_clear(registry *self);

/* Or OA_ERROR_NOT_FOUND. */
lab_kernel *state_find_kernel(const lab_state *state, oa_str name, oa_error *error);

#endif
