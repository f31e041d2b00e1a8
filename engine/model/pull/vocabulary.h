/* A checkpoint's tokenizer, as GGUF metadata. */
#ifndef ENGINE_MODEL_PULL_VOCABULARY_H
#define ENGINE_MODEL_PULL_VOCABULARY_H

#include "engine/model/pull/checkpoint.h"
#include "engine/model/pull/gguf_writer.h"

/* Puts the `tokenizer.*` keys. Refuses a tokenizer that llama.cpp would not split text for in the same way. */
bool vocabulary_put(gguf_writer *writer, const checkpoint *source, oa_error *error);

#endif
