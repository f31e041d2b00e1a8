/* Picks the next token: freely, or within a tool call's grammar. */
#ifndef ENGINE_MODEL_WORKER_SAMPLER_H
#define ENGINE_MODEL_WORKER_SAMPLER_H

#include "engine/model/worker/resident.h"

typedef struct sampler {
    const resident *model;
    struct llama_sampler *chooser;
    struct llama_sampler *grammar; /* NULL without tools */
    llama_token_data *candidates;
    llama_token barred; /* from the next pick; LLAMA_TOKEN_NULL for none */
} sampler;

/* Close it whatever the outcome. */
bool sampler_open(sampler *self, const resident *model, const worker_chat *chat, oa_arena *arena, oa_error *error);
void sampler_close(sampler *self);

llama_token sampler_pick(sampler *self);

/* Goes back to the start of the grammar. */
void sampler_begin_call(sampler *self);

/* LLAMA_TOKEN_NULL if the vocabulary has no token that the grammar allows. */
llama_token sampler_pick_in_call(sampler *self);

#endif
