#include "engine/model/worker/sampler.h"

#include "engine/model/worker/grammar.h"

#include <math.h>

#define TOP_K 40
#define TOP_P 0.95F

static struct llama_sampler *make_chooser(const worker_chat *chat)
{
    if (chat->temperature <= 0)
        return llama_sampler_init_greedy();
    /* llama.cpp reads the largest seed as "pick one". */
    uint32_t seed = chat->seed.set ? (uint32_t)((uint64_t)chat->seed.value % LLAMA_DEFAULT_SEED) : LLAMA_DEFAULT_SEED;
    struct llama_sampler *chain = llama_sampler_chain_init(llama_sampler_chain_default_params());
    llama_sampler_chain_add(chain, llama_sampler_init_top_k(TOP_K));
    llama_sampler_chain_add(chain, llama_sampler_init_top_p(TOP_P, 1));
    llama_sampler_chain_add(chain, llama_sampler_init_temp((float)chat->temperature));
    llama_sampler_chain_add(chain, llama_sampler_init_dist(seed));
    return chain;
}

bool sampler_open(sampler *self, const resident *model, const worker_chat *chat, oa_arena *arena, oa_error *error)
{
    const struct llama_vocab *vocabulary = model->tokenizer.vocabulary;
    *self = (sampler){
        .model = model,
        .chooser = make_chooser(chat),
        .barred = LLAMA_TOKEN_NULL,
        .candidates = OA_NEW_ARRAY(arena, llama_token_data, (size_t)llama_vocab_n_tokens(vocabulary)),
    };
    if (chat->tools.count == 0)
        return true;
    self->grammar = llama_sampler_init_grammar(vocabulary, grammar_for_calls(chat->tools, arena), "root");
    return self->grammar || oa_fail(error, OA_ERROR_INVALID,
                                    "the tools' schemas give no grammar; look for a $ref that leads back to itself");
}

void sampler_close(sampler *self)
{
    llama_sampler_free(self->chooser);
    llama_sampler_free(self->grammar);
}

static llama_token_data choose(sampler *self, struct llama_sampler *filter)
{
    const float *logits = llama_get_logits_ith(self->model->context, -1);
    llama_token count = llama_vocab_n_tokens(self->model->tokenizer.vocabulary);
    for (llama_token token = 0; token < count; token++)
        self->candidates[token] =
            (llama_token_data){.id = token, .logit = token == self->barred ? -INFINITY : logits[token]};
    self->barred = LLAMA_TOKEN_NULL;
    llama_token_data_array candidates = {.data = self->candidates, .size = (size_t)count, .selected = -1};
    if (filter)
        llama_sampler_apply(filter, &candidates);
    llama_sampler_apply(self->chooser, &candidates);
    return candidates.data[candidates.selected];
}

llama_token sampler_pick(sampler *self)
{
    return choose(self, NULL).id;
}

void sampler_begin_call(sampler *self)
{
    llama_sampler_reset(self->grammar);
}

/* Holding a whole vocabulary against the grammar is slow, and the free choice is nearly always allowed. */
llama_token sampler_pick_in_call(sampler *self)
{
    llama_token_data choice = choose(self, NULL);
    llama_sampler_apply(self->grammar, &(llama_token_data_array){.data = &choice, .size = 1, .selected = -1});
    if (!isfinite(choice.logit))
        choice = choose(self, self->grammar);
    if (!isfinite(choice.logit))
        return LLAMA_TOKEN_NULL;
    llama_sampler_accept(self->grammar, choice.id);
    return choice.id;
}
