/* The loaded model, and the tokens that its cache holds. */
#ifndef ENGINE_MODEL_WORKER_RESIDENT_H
#define ENGINE_MODEL_WORKER_RESIDENT_H

#include "engine/lab/worker/kernel_set.h"
#include "engine/model/waiting.h"
#include "engine/model/worker/tokenizer.h"
#include "worker_types.h"

typedef struct resident {
    struct llama_model *model;
    struct llama_context *context;
    binder binder;
    kernel_set kernels; /* users' */
    bool is_sandboxed;
    cancellation cancel;
    size_t context_tokens;
    tokenizer tokenizer;
    token_list cached;
    char complaint[256]; /* the first error that llama.cpp logged */
    oa_arena arena;
} resident;

/* `self` is zeroed, and must not move afterwards. Unload it whatever the outcome. */
bool resident_load(resident *self, const worker_load *load, cancellation cancel, oa_error *error);
void resident_unload(resident *self);

/* Makes the cache hold exactly `prompt`, computing only what follows the `*reused` tokens that it already had. */
bool resident_start(resident *self, token_list prompt, size_t *reused, oa_error *error);

/* Empties the cache. */
void resident_forget(resident *self);

/* Computes more tokens, for which there must be room. */
bool resident_extend(resident *self, llama_token *tokens, size_t count, oa_error *error);

static inline size_t resident_room(const resident *self)
{
    return self->context_tokens - self->cached.count;
}

#endif
