/*
 * Between text and tokens, such that users' text never becomes a special token.
 *
 * llama.cpp's own switch for this misses tokens such as <tool_call>, and would need each message tokenized apart from
 * its template, which gives other tokens than the model was trained on. So a prompt is tokenized whole, but for cuts
 * that tokenizer_defuse() has marked in the middle of anything that spells a special token.
 */
#ifndef ENGINE_MODEL_WORKER_TOKENIZER_H
#define ENGINE_MODEL_WORKER_TOKENIZER_H

#include "oa/buf.h"

#include <llama.h>

typedef struct token_list {
    OA_LIST_OF(llama_token);
} token_list;

typedef struct tokenizer {
    const struct llama_vocab *vocabulary;
    oa_str_list specials; /* sorted, and none is the start of another */
    size_t longest_token; /* in bytes */
} tokenizer;

tokenizer tokenizer_for(const struct llama_vocab *vocabulary, oa_arena *arena);

/* Appends well-formed UTF-8 so that it will be read as plain text. A NUL, which templates cannot carry, is U+FFFD. */
void tokenizer_defuse(const tokenizer *self, oa_str text, oa_buf *out);

/* The tokens of a whole prompt, and of text that goes on from earlier tokens. */
token_list tokenizer_start(const tokenizer *self, oa_str text, oa_arena *arena);
token_list tokenizer_continue(const tokenizer *self, oa_str text, oa_arena *arena);

/* The tokens of plain text to embed, between those that the model wants at its ends. */
token_list tokenizer_document(const tokenizer *self, oa_str text, oa_arena *arena);

/* A token's bytes, which may be part of a character. A special token is spelled out. */
oa_str tokenizer_piece(const tokenizer *self, llama_token token, oa_arena *arena);

#endif
