/* A Llama model with random weights, small enough to make for every test. It talks nonsense, and never stops. */
#ifndef TESTS_SUPPORT_TINY_MODEL_H
#define TESTS_SUPPORT_TINY_MODEL_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Its tokens are <unk>, <s>, </s> and the 256 bytes, so a prompt takes a token for each byte, and three for a space. */
#define TINY_MODEL_VOCABULARY 259
#define TINY_MODEL_WIDTH 64
#define TINY_MODEL_BLOCKS 2

typedef struct tiny_model_options {
    uint32_t context_length;   /* 4096 by default */
    const char *chat_template; /* none by default; llama.cpp also takes a name here, such as "chatml" */
    uint32_t seed;             /* the same seed gives the same file */
    bool can_infill;           /* <unk>, <s> and </s> also mark the prefix, the suffix and the middle */
    bool is_encoder;           /* a BERT in place of a Llama, which only embeds */
} tiny_model_options;

/* Writes the GGUF, or fails the test. Returns `path`. */
const char *tiny_model_write_with(const char *path, tiny_model_options options);

/* The same, with the ChatML template. */
const char *tiny_model_write(const char *path);

/* The model worker that `parent` started, which a sandbox puts several processes down. */
pid_t tiny_model_worker(pid_t parent);

#endif
