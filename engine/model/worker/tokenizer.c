#include "engine/model/worker/tokenizer.h"

#include <stdlib.h>
#include <sys/param.h>

/* No UTF-8 text holds this byte. */
#define CUT '\xff'

#define SPECIAL_KINDS (LLAMA_TOKEN_ATTR_CONTROL | LLAMA_TOKEN_ATTR_USER_DEFINED | LLAMA_TOKEN_ATTR_UNKNOWN)

/* Some vocabularies list runs of white space as user-defined tokens, and those are only text. */
static bool is_special(const struct llama_vocab *vocabulary, llama_token token, oa_str text)
{
    return (llama_vocab_get_attr(vocabulary, token) & SPECIAL_KINDS) && oa_utf8_count(oa_str_trim(text)) > 1;
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(((const oa_str *)a)->ptr, ((const oa_str *)b)->ptr);
}

/* Cutting a token also cuts the longer ones that start with it. */
static oa_str_list shortest_forms(oa_str_list all, oa_arena *arena)
{
    oa_str_list kept = {0};
    if (all.count > 0)
        qsort(all.items, all.count, sizeof *all.items, by_bytes);
    for (size_t i = 0; i < all.count; i++)
        if (kept.count == 0 || !oa_str_starts_with(all.items[i], kept.items[kept.count - 1].ptr))
            OA_APPEND(arena, &kept, all.items[i]);
    return kept;
}

tokenizer tokenizer_for(const struct llama_vocab *vocabulary, oa_arena *arena)
{
    tokenizer self = {.vocabulary = vocabulary, .longest_token = 1};
    for (llama_token token = 0; token < llama_vocab_n_tokens(vocabulary); token++) {
        oa_str text = oa_cstr(llama_vocab_get_text(vocabulary, token));
        self.longest_token = MAX(self.longest_token, text.len);
        if (is_special(vocabulary, token, text))
            OA_APPEND(arena, &self.specials, text);
    }
    self.specials = shortest_forms(self.specials, arena);
    return self;
}

static int by_start(const void *key, const void *member)
{
    const oa_str *text = key;
    const oa_str *special = member;
    int order = memcmp(text->ptr, special->ptr, MIN(text->len, special->len));
    return order != 0 || text->len >= special->len ? order : -1;
}

void tokenizer_defuse(const tokenizer *self, oa_str text, oa_buf *out)
{
    const oa_str_list *specials = &self->specials;
    while (text.len > 0) {
        size_t length = MAX(oa_utf8_char_length(text), 1);
        oa_buf_add(out, text.ptr[0] ? oa_str_slice(text, 0, length) : OA_STR("\uFFFD"));
        if (specials->count > 0 && bsearch(&text, specials->items, specials->count, sizeof(oa_str), by_start))
            oa_buf_putc(out, CUT);
        text = oa_str_slice(text, length, text.len);
    }
}

/* With too little room llama.cpp answers with minus the count. */
static token_list tokenize_as(const tokenizer *self, oa_str text, bool is_document, oa_arena *arena)
{
    token_list tokens = {0};
    int32_t count = (int32_t)text.len + 4;
    do {
        int32_t room = abs(count);
        tokens.items = OA_NEW_ARRAY(arena, llama_token, (size_t)room);
        count = llama_tokenize(self->vocabulary, text.ptr, (int32_t)text.len, tokens.items, room, is_document,
                               !is_document);
    } while (count < 0);
    tokens.count = (size_t)count;
    return tokens;
}

static token_list tokenize(const tokenizer *self, oa_str text, oa_arena *arena)
{
    return tokenize_as(self, text, false, arena);
}

token_list tokenizer_document(const tokenizer *self, oa_str text, oa_arena *arena)
{
    return tokenize_as(self, text, true, arena);
}

/* SentencePiece puts a space before any text. Behind a line feed, which is then dropped, the text stays as it is. */
token_list tokenizer_continue(const tokenizer *self, oa_str text, oa_arena *arena)
{
    if (llama_vocab_type(self->vocabulary) != LLAMA_VOCAB_TYPE_SPM)
        return tokenize(self, text, arena);
    token_list lead = tokenize(self, OA_STR("\n"), arena);
    token_list both = tokenize(self, oa_str_format(arena, "\n%.*s", OA_STR_ARG(text)), arena);
    if (both.count <= lead.count || memcmp(both.items, lead.items, lead.count * sizeof *lead.items) != 0)
        return tokenize(self, text, arena);
    return (token_list){.items = both.items + lead.count, .count = both.count - lead.count};
}

static void append(token_list *tokens, token_list more, oa_arena *arena)
{
    for (size_t i = 0; i < more.count; i++)
        OA_APPEND(arena, tokens, more.items[i]);
}

token_list tokenizer_start(const tokenizer *self, oa_str text, oa_arena *arena)
{
    oa_str part;
    oa_str_split(&text, CUT, &part);
    token_list first = tokenize(self, part, arena);

    token_list tokens = {0};
    llama_token begin = llama_vocab_bos(self->vocabulary);
    if (llama_vocab_get_add_bos(self->vocabulary) && (first.count == 0 || first.items[0] != begin))
        OA_APPEND(arena, &tokens, begin);
    append(&tokens, first, arena);
    while (oa_str_split(&text, CUT, &part))
        append(&tokens, tokenizer_continue(self, part, arena), arena);
    return tokens;
}

oa_str tokenizer_piece(const tokenizer *self, llama_token token, oa_arena *arena)
{
    int32_t length = -llama_token_to_piece(self->vocabulary, token, NULL, 0, 0, true);
    char *bytes = OA_NEW_ARRAY(arena, char, (size_t)length + 1);
    llama_token_to_piece(self->vocabulary, token, bytes, length, 0, true);
    return (oa_str){bytes, (size_t)length};
}
