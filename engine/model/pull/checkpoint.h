/* A Llama model as the Transformers library saves it: a folder of settings, a tokenizer and weights. */
#ifndef ENGINE_MODEL_PULL_CHECKPOINT_H
#define ENGINE_MODEL_PULL_CHECKPOINT_H

#include "hub_types.h"

/* Everything but the weights. It lives in the arena that it was read into. */
typedef struct checkpoint {
    const char *folder;
    hub_config config;
    hub_tokenizer tokenizer;
    hub_tokenizer_config tokenizer_config;
    oa_str chat_template; /* may be absent */
} checkpoint;

/* Whether checkpoint_read() uses the file of this name. */
bool checkpoint_is_setting(oa_str name);

/* Whether the file of this name holds weights, or a shard of them. */
bool checkpoint_is_weights(oa_str name);

/* Refuses any other architecture. The weights need not be there yet. */
bool checkpoint_read(const char *folder, oa_arena *arena, checkpoint *out, oa_error *error);

#endif
