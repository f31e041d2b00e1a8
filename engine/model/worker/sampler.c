#include "engine/model/worker/sampler.h"

#include "engine/model/worker/dialog.h"
#include "engine/model/worker/grammar.h"

#include <math.h>

#define MIN_TEMPERATURE 1e-5 /* dividing by less would overflow the logits */
#define TOP_K 40
#define TOP_P 0.95F

/* The repeat penalty looks this far back. The other two are defined over the whole reply. */
#define REPEAT_WINDOW 64

static float number_or(oa_opt_number number, float fallback)
{
    return number.set ? (float)number.value : fallback;
}

static void add_penalties(struct llama_sampler *chain, const worker_chat *chat, size_t context_tokens)
{
    llama_sampler_chain_add(chain,
                            llama_sampler_init_penalties(REPEAT_WINDOW, number_or(chat->repeat_penalty, 1), 0, 0));
    if (chat->frequency_penalty.set || chat->presence_penalty.set)
        llama_sampler_chain_add(chain, llama_sampler_init_penalties((int32_t)context_tokens, 1,
                                                                    number_or(chat->frequency_penalty, 0),
                                                                    number_or(chat->presence_penalty, 0)));
}

static void add_draw(struct llama_sampler *chain, const worker_chat *chat)
{
    /* llama.cpp reads the largest seed as "pick one". */
    uint32_t seed = chat->seed.set ? (uint32_t)((uint64_t)chat->seed.value % LLAMA_DEFAULT_SEED) : LLAMA_DEFAULT_SEED;
    llama_sampler_chain_add(chain, llama_sampler_init_top_k(chat->top_k.set ? (int32_t)chat->top_k.value : TOP_K));
    llama_sampler_chain_add(chain, llama_sampler_init_temp((float)chat->temperature));
    llama_sampler_chain_add(chain, llama_sampler_init_top_p(number_or(chat->top_p, TOP_P), 1));
    llama_sampler_chain_add(chain, llama_sampler_init_min_p(number_or(chat->min_p, 0), 1));
    llama_sampler_chain_add(chain, llama_sampler_init_dist(seed));
}

static struct llama_sampler *make_chooser(const resident *model, const worker_chat *chat)
{
    struct llama_sampler *chain = llama_sampler_chain_init(llama_sampler_chain_default_params());
    add_penalties(chain, chat, model->context_tokens);
    if (chat->temperature >= MIN_TEMPERATURE)
        add_draw(chain, chat);
    else
        llama_sampler_chain_add(chain, llama_sampler_init_greedy());
    return chain;
}

static bool compile(const sampler *self, const char *rules, struct llama_sampler **grammar, oa_error *error)
{
    *grammar = llama_sampler_init_grammar(self->model->tokenizer.vocabulary, rules, "root");
    return *grammar ||
           oa_fail(error, OA_ERROR_INVALID, "a schema gives no grammar; look for a $ref that leads back to itself");
}

bool sampler_open(sampler *self, const resident *model, const worker_chat *chat, oa_arena *arena, oa_error *error)
{
    *self = (sampler){
        .model = model,
        .chooser = make_chooser(model, chat),
        .barred = LLAMA_TOKEN_NULL,
        .candidates = OA_NEW_ARRAY(arena, llama_token_data, (size_t)llama_vocab_n_tokens(model->tokenizer.vocabulary)),
    };
    bool has_tools = chat->tools.count > 0;
    if (has_tools && !compile(self, grammar_for_calls(chat->tools, arena), &self->call_grammar, error))
        return false;
    if (!chat->schema)
        return true;
    const char *rules = grammar_for_json(chat->schema, has_tools ? CALL_OPEN : NULL, arena, error);
    return rules && compile(self, rules, &self->text_grammar, error);
}

void sampler_close(sampler *self)
{
    llama_sampler_free(self->chooser);
    llama_sampler_free(self->call_grammar);
    llama_sampler_free(self->text_grammar);
}

static llama_token_data choose(sampler *self, struct llama_sampler *filter)
{
    const float *logits = llama_get_logits_ith(self->model->context, -1);
    llama_token count = llama_vocab_n_tokens(self->model->tokenizer.vocabulary);
    for (llama_token token = 0; token < count; token++)
        self->candidates[token] =
            (llama_token_data){.id = token, .logit = token == self->barred ? -INFINITY : logits[token]};
    llama_token_data_array candidates = {.data = self->candidates, .size = (size_t)count, .selected = -1};
    if (filter)
        llama_sampler_apply(filter, &candidates);
    llama_sampler_apply(self->chooser, &candidates);
    return candidates.data[candidates.selected];
}

/* Holding a whole vocabulary against a grammar is slow, and the free choice is nearly always allowed. */
static llama_token choose_within(sampler *self, struct llama_sampler *grammar)
{
    llama_token_data choice = choose(self, NULL);
    llama_sampler_apply(grammar, &(llama_token_data_array){.data = &choice, .size = 1, .selected = -1});
    if (!isfinite(choice.logit))
        choice = choose(self, grammar);
    if (!isfinite(choice.logit))
        return LLAMA_TOKEN_NULL;
    llama_sampler_accept(grammar, choice.id);
    return choice.id;
}

llama_token sampler_pick(sampler *self, bool in_call)
{
    struct llama_sampler *grammar = in_call ? self->call_grammar : self->text_grammar;
    llama_token token = grammar ? choose_within(self, grammar) : choose(self, NULL).id;
    self->barred = LLAMA_TOKEN_NULL;
    if (token != LLAMA_TOKEN_NULL)
        llama_sampler_accept(self->chooser, token);
    return token;
}

void sampler_begin_call(sampler *self)
{
    llama_sampler_reset(self->call_grammar);
    llama_sampler_free(self->text_grammar); /* a reply that calls has no more text */
    self->text_grammar = NULL;
}
