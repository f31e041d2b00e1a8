/* Two families of tokenizer: byte-level BPE (GPT-2, Llama 3), and SentencePiece's BPE over characters (Llama 2). */
#include "engine/model/pull/vocabulary.h"

#include <stdlib.h>

#define NO_TOKEN (-1)

/* How Llama 3 and Qwen 2 split text, which differ only in how many digits they keep together. */
#define WORDS_AND(digits)                                                \
    "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|" digits \
    "| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+"

/* llama.cpp does not read a tokenizer's splitting rules; it knows some by name. See describe_steps(). */
static const struct {
    const char *name;
    const char *steps;
} splitters[] = {
    {"gpt-2", "ByteLevel+words;"},
    {"smollm", "Digits+each;ByteLevel+words;"},
    {"llama-bpe", "Split" WORDS_AND("\\p{N}{1,3}") ";ByteLevel;"},
    {"qwen2", "Split" WORDS_AND("\\p{N}") ";ByteLevel;"},
};

typedef struct vocabulary {
    gguf_writer *writer;
    const hub_tokenizer *tokenizer;
    size_t count;
    oa_str *tokens;
    int32_t *kinds;
    const oa_str **sorted; /* into `tokens` */
} vocabulary;

static bool place(vocabulary *self, int64_t id, oa_str text, gguf_token_kind kind, oa_error *error)
{
    if ((uint64_t)id >= self->count)
        return oa_fail(error, OA_ERROR_INVALID, "tokenizer.json has the token id %lld, but the model has %zu tokens",
                       (long long)id, self->count);
    self->tokens[id] = text;
    self->kinds[id] = kind;
    return true;
}

static bool place_tokens(vocabulary *self, oa_error *error)
{
    const hub_tokenizer *tokenizer = self->tokenizer;
    for (size_t i = 0; i < tokenizer->model.vocab.extra.count; i++) {
        if (!place(self, tokenizer->model.vocab.extra.items[i].value, tokenizer->model.vocab.extra.items[i].key,
                   GGUF_TOKEN_NORMAL, error))
            return false;
    }
    for (size_t i = 0; i < tokenizer->added_tokens.count; i++) {
        const hub_added_token *added = &tokenizer->added_tokens.items[i];
        if (!place(self, added->id, added->content, added->special.value ? GGUF_TOKEN_CONTROL : GGUF_TOKEN_USER_DEFINED,
                   error))
            return false;
    }
    /* Models round their tables up, past the last token. */
    for (size_t id = 0; id < self->count; id++) {
        if (!self->tokens[id].ptr)
            place(self, (int64_t)id, oa_str_format(self->writer->arena, "[PAD%zu]", id), GGUF_TOKEN_UNUSED, error);
    }
    return true;
}

static int by_text(const void *a, const void *b)
{
    return oa_str_compare(**(const oa_str *const *)a, **(const oa_str *const *)b);
}

static bool sort_tokens(vocabulary *self, oa_error *error)
{
    for (size_t id = 0; id < self->count; id++)
        self->sorted[id] = &self->tokens[id];
    qsort(self->sorted, self->count, sizeof *self->sorted, by_text);
    for (size_t i = 1; i < self->count; i++) {
        if (by_text(&self->sorted[i - 1], &self->sorted[i]) == 0)
            return oa_fail(error, OA_ERROR_INVALID, "tokenizer.json gives two ids to the token %.80s",
                           self->sorted[i]->ptr);
    }
    return true;
}

static int64_t find_token(const vocabulary *self, oa_str text)
{
    const oa_str *key = &text;
    const oa_str **found = text.ptr ? bsearch(&key, self->sorted, self->count, sizeof key, by_text) : NULL;
    return found ? *found - self->tokens : NO_TOKEN;
}

static oa_str join_merge(const hub_merge *merge, const char *between, oa_arena *arena)
{
    oa_str left, right = merge->string;
    if (merge->which == HUB_MERGE_IS_STRING) {
        oa_str_split(&right, ' ', &left);
    } else {
        left = merge->array.items[0];
        right = merge->array.items[1];
    }
    return oa_str_format(arena, "%.*s%s%.*s", OA_STR_ARG(left), between, OA_STR_ARG(right));
}

static void describe_steps(const hub_pre_tokenizer *step, oa_buf *out)
{
    for (size_t i = 0; i < step->pretokenizers.count; i++)
        describe_steps(&step->pretokenizers.items[i], out);
    if (oa_str_is(step->type, "Sequence"))
        return;
    bool words = oa_str_is(step->type, "ByteLevel") && (!step->use_regex.set || step->use_regex.value);
    oa_str pattern = step->pattern ? step->pattern->regex : (oa_str){0};
    oa_buf_printf(out, "%s%.*s%s%s%s;", step->type.ptr, OA_STR_ARG(pattern), words ? "+words" : "",
                  step->individual_digits.value ? "+each" : "", step->add_prefix_space.value ? "+space" : "");
}

static const char *find_splitter(const vocabulary *self)
{
    oa_buf steps = {.arena = self->writer->arena};
    if (self->tokenizer->pre_tokenizer)
        describe_steps(self->tokenizer->pre_tokenizer, &steps);
    for (size_t i = 0; i < OA_COUNT(splitters); i++) {
        if (oa_str_is(oa_buf_str(&steps), splitters[i].steps))
            return splitters[i].name;
    }
    return NULL;
}

static bool put_byte_level(vocabulary *self, oa_error *error)
{
    const char *splitter = find_splitter(self);
    if (!splitter)
        return oa_fail(error, OA_ERROR_INVALID,
                       "its tokenizer splits text in a way that cannot be converted; pull a GGUF repository of this "
                       "model");
    size_t count = self->tokenizer->model.merges.count;
    oa_str *merges = OA_NEW_ARRAY(self->writer->arena, oa_str, count);
    for (size_t i = 0; i < count; i++)
        merges[i] = join_merge(&self->tokenizer->model.merges.items[i], " ", self->writer->arena);
    gguf_writer_put_string(self->writer, "tokenizer.ggml.model", OA_STR("gpt2"));
    gguf_writer_put_string(self->writer, "tokenizer.ggml.pre", oa_cstr(splitter));
    gguf_writer_put_strings(self->writer, "tokenizer.ggml.merges", merges, count);
    return true;
}

/* llama.cpp joins the pair whose result scores highest, so an earlier merge gets a higher score. */
static void put_scores(vocabulary *self)
{
    size_t count = self->tokenizer->model.merges.count;
    float *scores = OA_NEW_ARRAY(self->writer->arena, float, self->count);
    for (size_t id = 0; id < self->count; id++)
        scores[id] = -(float)count;
    for (size_t rank = count; rank-- > 0;) {
        int64_t id = find_token(self, join_merge(&self->tokenizer->model.merges.items[rank], "", self->writer->arena));
        if (id != NO_TOKEN)
            scores[id] = -(float)rank;
    }
    gguf_writer_put_f32s(self->writer, "tokenizer.ggml.scores", scores, self->count);
}

static bool put_sentencepiece(vocabulary *self, oa_error *error)
{
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        oa_str text = oa_str_format(self->writer->arena, "<0x%02X>", byte);
        int64_t id = find_token(self, text);
        if (id == NO_TOKEN)
            return oa_fail(error, OA_ERROR_INVALID, "tokenizer.json lacks the byte token %s", text.ptr);
        self->kinds[id] = GGUF_TOKEN_BYTE;
    }
    const hub_pre_tokenizer *step = self->tokenizer->pre_tokenizer;
    gguf_writer_put_string(self->writer, "tokenizer.ggml.model", OA_STR("llama"));
    gguf_writer_put_bool(self->writer, "tokenizer.ggml.add_space_prefix",
                         !step || !oa_str_is(step->prepend_scheme, "never"));
    put_scores(self);
    return true;
}

/* The tokenizer's own choice wins: a chat model's config.json often keeps the ids of the model it was tuned from. */
static void put_special(vocabulary *self, const char *key, const hub_token_name *name, const oa_json *config_ids)
{
    int64_t id = NO_TOKEN;
    if (name)
        id = find_token(self, name->which == HUB_TOKEN_NAME_IS_STRING ? name->string : name->token_object.content);
    oa_json_array listed = oa_json_items(config_ids);
    const oa_json *first = listed.count ? listed.items : config_ids;
    if (id == NO_TOKEN && oa_json_is(first, OA_JSON_INTEGER))
        id = first->integer;
    if ((uint64_t)id < self->count)
        gguf_writer_put_u32(self->writer, key, (uint32_t)id);
}

static bool starts_with_special(const hub_post_processor *step)
{
    for (size_t i = 0; i < step->processors.count; i++) {
        if (starts_with_special(&step->processors.items[i]))
            return true;
    }
    return step->single.count > 0 && step->single.items[0].special_token;
}

static void put_conventions(vocabulary *self, const checkpoint *source)
{
    const hub_tokenizer_config *settings = &source->tokenizer_config;
    const hub_post_processor *last_step = source->tokenizer.post_processor;
    const hub_token_name unknown = {.which = HUB_TOKEN_NAME_IS_STRING, .string = source->tokenizer.model.unk_token};
    put_special(self, "tokenizer.ggml.bos_token_id", settings->bos_token, source->config.bos_token_id);
    put_special(self, "tokenizer.ggml.eos_token_id", settings->eos_token, source->config.eos_token_id);
    put_special(self, "tokenizer.ggml.unknown_token_id", &unknown, NULL);
    gguf_writer_put_bool(self->writer, "tokenizer.ggml.add_bos_token",
                         settings->add_bos_token.set ? settings->add_bos_token.value
                                                     : last_step && starts_with_special(last_step));
    if (source->chat_template.ptr)
        gguf_writer_put_string(self->writer, "tokenizer.chat_template", source->chat_template);
}

bool vocabulary_put(gguf_writer *writer, const checkpoint *source, oa_error *error)
{
    size_t count = (size_t)source->config.vocab_size;
    vocabulary self = {
        .writer = writer,
        .tokenizer = &source->tokenizer,
        .count = count,
        .tokens = OA_NEW_ARRAY(writer->arena, oa_str, count),
        .kinds = OA_NEW_ARRAY(writer->arena, int32_t, count),
        .sorted = OA_NEW_ARRAY(writer->arena, const oa_str *, count),
    };
    if (!place_tokens(&self, error) || !sort_tokens(&self, error))
        return false;
    if (!(source->tokenizer.model.byte_fallback.value ? put_sentencepiece : put_byte_level)(&self, error))
        return false;
    gguf_writer_put_strings(writer, "tokenizer.ggml.tokens", self.tokens, count);
    gguf_writer_put_i32s(writer, "tokenizer.ggml.token_type", self.kinds, count);
    put_conventions(&self, source);
    return true;
}
