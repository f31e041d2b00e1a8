/* A Llama checkpoint of a few kilobytes, with made-up weights. */
#ifndef TESTS_ENGINE_MODEL_PULL_TINY_CHECKPOINT_H
#define TESTS_ENGINE_MODEL_PULL_TINY_CHECKPOINT_H

#include "tests/support/test.h"

#define TINY_LAYERS 2
#define TINY_HEADS 4
#define TINY_KV_HEADS 2
#define TINY_TOKENS 272
#define TINY_ROPE_BASE 500

typedef struct tiny_checkpoint {
    size_t width;        /* 32 by default, at which matrices are quantized */
    const char *dtype;   /* "BF16" by default */
    const char *config;  /* more members for config.json, each followed by a comma */
    const char *omitted; /* a tensor to leave out */
    const char *added;   /* a tensor to add */
    bool sentencepiece;  /* in place of a byte-level tokenizer */
    bool tied;
    bool sharded;
} tiny_checkpoint;

void tiny_checkpoint_write(const char *folder, tiny_checkpoint shape);

/* A weight of the tensor `name`. Every type holds it exactly. */
float tiny_checkpoint_weight(const char *name, size_t index);

/* Converts what was written, into `folder`/model.gguf. */
bool tiny_checkpoint_convert(const char *folder, oa_error *error);
bool tiny_checkpoint_convert_to(const char *folder, const char *type, oa_error *error);

#endif
