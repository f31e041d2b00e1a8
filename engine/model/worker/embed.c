#include "engine/model/worker/embed.h"

#include <math.h>
#include <sys/param.h>

/* llama.cpp keeps logits for each token that it embeds, so a text that can be read in parts is. */
#define PART_TOKENS 128

static bool pools_itself(const resident *model)
{
    return llama_pooling_type(model->context) != LLAMA_POOLING_TYPE_NONE;
}

static bool reads_in_parts(const resident *model)
{
    return llama_get_memory(model->context) && !pools_itself(model);
}

/* A cut text keeps the token that the model expects at an end. */
static bool tokens_for(const resident *model, const worker_embed *request, oa_arena *arena, token_list *tokens,
                       bool *truncated, oa_error *error)
{
    size_t limit = MIN(model->context_tokens, reads_in_parts(model) ? SIZE_MAX : llama_n_batch(model->context));
    oa_str start = oa_utf8_truncate(request->text, limit * model->tokenizer.longest_token);
    *tokens = tokenizer_document(&model->tokenizer, start, arena);
    *truncated = tokens->count > limit || start.len < request->text.len;
    if (*truncated && !request->truncate)
        return oa_fail(error, OA_ERROR_TOO_LARGE, "the text is longer than the %zu tokens that the model embeds",
                       limit);
    if (tokens->count > limit) {
        llama_token last = tokens->items[tokens->count - 1];
        if (llama_vocab_is_control(model->tokenizer.vocabulary, last))
            tokens->items[limit - 1] = last;
        tokens->count = limit;
    }
    return tokens->count > 0 || oa_fail(error, OA_ERROR_INVALID, "the text is empty");
}

static void add_share(oa_number_list *sum, const float *vector, size_t shares)
{
    for (size_t i = 0; i < sum->count; i++)
        sum->items[i] += (double)vector[i] / (double)shares;
}

static bool pool(resident *model, token_list tokens, oa_number_list *vector, oa_error *error)
{
    size_t step = reads_in_parts(model) ? PART_TOKENS : tokens.count;
    for (size_t done = 0; done < tokens.count; done += step) {
        size_t count = MIN(step, tokens.count - done);
        if (!resident_extend(model, tokens.items + done, count, error))
            return false;
        for (size_t i = 0; i < count && !pools_itself(model); i++)
            add_share(vector, llama_get_embeddings_ith(model->context, (int32_t)i), tokens.count);
    }
    if (pools_itself(model))
        add_share(vector, llama_get_embeddings_seq(model->context, 0), 1);
    for (size_t i = 0; i < vector->count; i++)
        if (!isfinite(vector->items[i]))
            return oa_fail(error, OA_ERROR_UNAVAILABLE, "the model's embedding holds a value that is not a number");
    return true;
}

bool embed(resident *model, const worker_embed *request, oa_arena *arena, worker_embedded *result, oa_error *error)
{
    if (llama_pooling_type(model->context) == LLAMA_POOLING_TYPE_RANK)
        return oa_fail(error, OA_ERROR_INVALID, "this model ranks texts, and gives no embeddings");
    token_list tokens;
    if (!tokens_for(model, request, arena, &tokens, &result->truncated, error))
        return false;
    size_t width = (size_t)llama_model_n_embd_out(model->model);
    result->vector = (oa_number_list){.items = OA_NEW_ARRAY(arena, double, width), .count = width};
    result->tokens = (int64_t)tokens.count;

    resident_forget(model);
    llama_set_embeddings(model->context, true);
    bool pooled = pool(model, tokens, &result->vector, error);
    llama_set_embeddings(model->context, false);
    resident_forget(model);
    return pooled;
}
