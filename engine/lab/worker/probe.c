#include "engine/lab/worker/probe.h"

#include "engine/lab/digest.h"

#define PASSAGE                                                                                                      \
    "The larch is a conifer that drops its needles. In 1847, a surveyor counted 312 rings on one stump, and wrote: " \
    "\"It was a seedling before this valley had a name.\"\n"

token_list probe_tokens(const resident *model, size_t count, oa_arena *arena)
{
    token_list tokens = tokenizer_start(&model->tokenizer, OA_STR(PASSAGE), arena);
    for (size_t repeated = 1; tokens.count < count; repeated++)
        OA_APPEND(arena, &tokens, tokens.items[repeated]);
    tokens.count = count;
    return tokens;
}

/* The data goes too: attention multiplies unused cells by zero, which does not undo a NaN. */
void probe_forget(resident *model)
{
    resident_forget(model);
    llama_memory_clear(llama_get_memory(model->context), true);
}

bool probe_run(resident *model, oa_arena *arena, oa_error *error)
{
    static const size_t batches[] = {33, 3, 1, 1}; /* BLAS takes 32 and more */
    size_t total = 0;
    for (size_t i = 0; i < OA_COUNT(batches); i++)
        total += batches[i];
    llama_token *next = probe_tokens(model, total, arena).items;
    probe_forget(model);
    for (size_t i = 0; i < OA_COUNT(batches); next += batches[i++])
        if (!resident_extend(model, next, batches[i], error))
            return false;
    return true;
}

oa_str probe_digest(const resident *model, oa_arena *arena)
{
    size_t count = (size_t)llama_vocab_n_tokens(llama_model_get_vocab(model->model));
    return digest_of((oa_str){(const char *)llama_get_logits_ith(model->context, -1), count * sizeof(float)}, arena);
}
