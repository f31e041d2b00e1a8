/* Picks the next token: freely, or within the grammar of a tool call or of a JSON reply. */
#ifndef ENGINE_MODEL_WORKER_SAMPLER_H
#define ENGINE_MODEL_WORKER_SAMPLER_H

#include "engine/model/worker/resident.h"

typedef struct sampler {
    const resident *model;
    struct llama_sampler *chooser;
    struct llama_sampler *call_grammar; /* NULL without tools */
    struct llama_sampler *text_grammar; /* NULL without a schema */
    llama_token_data *candidates;
    llama_token barred; /* from the next pick; LLAMA_TOKEN_NULL for none */
} sampler;

/* Close it whatever the outcome. */
bool sampler_open(sampler *self, const resident *model, const worker_chat *chat, oa_arena *arena, oa_error *error);
void sampler_close(sampler *self);

/* LLAMA_TOKEN_NULL if the vocabulary has no token that the grammar allows. */
llama_token sampler_pick(sampler *self, bool in_call);

/* Goes back to the start of the calls' grammar. */
void sampler_begin_call(sampler *self);

#endif
