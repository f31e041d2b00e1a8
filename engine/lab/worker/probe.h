/* The lab's passes through the model. All read one passage, so that kernels meet real activations. */
#ifndef ENGINE_LAB_WORKER_PROBE_H
#define ENGINE_LAB_WORKER_PROBE_H

#include "engine/model/worker/resident.h"

/* The passage, cut or repeated to `count` tokens. */
token_list probe_tokens(const resident *model, size_t count, oa_arena *arena);

/* Empties the cache, whose contents came from other kernels. */
void probe_forget(resident *model);

/* From an empty cache: a prompt, a small batch, and two single tokens, as each takes a path of its own. */
bool probe_run(resident *model, oa_arena *arena, oa_error *error);

/* The SHA-256 of the logits that the last pass gave. */
oa_str probe_digest(const resident *model, oa_arena *arena);

#endif
