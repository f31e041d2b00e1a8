/* The Llama architecture as Transformers defines it, computed plainly over a tiny checkpoint's weights. */
#ifndef TESTS_ENGINE_MODEL_PULL_REFERENCE_LLAMA_H
#define TESTS_ENGINE_MODEL_PULL_REFERENCE_LLAMA_H

#include "tests/engine/model/pull/tiny_checkpoint.h"

typedef struct reference_llama {
    size_t width;
    bool tied;
    double (*scale_frequency)(double frequency); /* may be NULL */
} reference_llama;

/* The TINY_TOKENS logits that follow the prompt. */
const double *reference_llama_logits(reference_llama model, const int32_t *prompt, size_t count);

#endif
