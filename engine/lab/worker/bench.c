#include "engine/lab/worker/bench.h"

#include "engine/lab/worker/probe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#define DEFAULT_CONTEXT 128
#define DEFAULT_TOKENS 16
#define DEFAULT_ROUNDS 7

static bool settle_geometry(const resident *model, const lab_bench_options *options, lab_bench *bench, oa_error *error)
{
    bench->tokens = options->tokens.set ? options->tokens.value : DEFAULT_TOKENS;
    bench->rounds = options->rounds.set ? options->rounds.value : DEFAULT_ROUNDS;
    int64_t room = (int64_t)model->context_tokens - bench->tokens;
    bench->context_length =
        options->context_length.set ? options->context_length.value : MAX(1, MIN(room, DEFAULT_CONTEXT));
    return bench->context_length <= room ||
           oa_fail(error, OA_ERROR_INVALID,
                   "a context_length of %" PRId64 " and %" PRId64 " tokens to time do not fit the context of %zu",
                   bench->context_length, bench->tokens, model->context_tokens);
}

/* Going back to the end of the context computes its last token again, which warms the kernels up. */
static bool time_run(resident *model, token_list tokens, const lab_bench *bench, double *speed, oa_error *error)
{
    size_t reused, context = (size_t)bench->context_length;
    if (!resident_start(model, (token_list){.items = tokens.items, .count = context}, &reused, error))
        return false;
    double started_ms = stopwatch_ms();
    for (size_t i = context; i < tokens.count; i++)
        if (!resident_extend(model, &tokens.items[i], 1, error))
            return false;
    *speed = (double)bench->tokens * 1e3 / (stopwatch_ms() - started_ms);
    return true;
}

static int compare_speeds(const void *left, const void *right)
{
    const double *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static void summarise(lab_speed *speed, oa_arena *arena)
{
    size_t count = speed->runs.count;
    double *sorted = oa_arena_copy(arena, speed->runs.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_speeds);
    speed->tok_s = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    speed->min = sorted[0];
    speed->max = sorted[count - 1];
}

bool bench_kernels(resident *model, const lab_bench_options *options, oa_arena *arena, lab_bench *bench,
                   oa_error *error)
{
    const kernel_set *set = &model->kernels;
    *bench = (lab_bench){.threads = model->binder.threads};
    if (!settle_geometry(model, options, bench, error))
        return false;
    for (size_t i = 0; i < set->kernels.count; i++)
        set->kernels.items[i]->calls = 0;
    token_list tokens = probe_tokens(model, (size_t)(bench->context_length + bench->tokens), arena);

    /* Stock, bound, bound, stock and so on, so that a machine which slows down or speeds up favours neither. */
    for (int64_t run = 0; run < 2 * bench->rounds; run++) {
        bool is_bound = (run + 1) / 2 % 2;
        lab_speed *speed = is_bound ? &bench->bound : &bench->stock;
        model->binder.bindings = is_bound ? set->bindings : (site_binding_list){0};
        if (!time_run(model, tokens, bench, OA_PUSH(arena, &speed->runs), error))
            return false;
    }
    for (size_t i = 0; i < set->kernels.count; i++) {
        OA_APPEND(arena, &bench->kernels, set->kernels.items[i]->name);
        bench->kernel_calls += set->kernels.items[i]->calls;
    }
    summarise(&bench->stock, arena);
    summarise(&bench->bound, arena);
    bench->delta_tok_s = bench->bound.tok_s - bench->stock.tok_s;
    bench->speedup = bench->bound.tok_s / bench->stock.tok_s;
    return true;
}
