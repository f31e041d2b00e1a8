/*
 * A search for each pair would make a long chain quadratic, and a table of all pairs would take quadratic memory.
 * Instead, each sweep over the graph carries one bit for each of 64 ancestors.
 */
#include "engine/workflow/ensemble/ancestry.h"

#include <stdlib.h>

#define BATCH 64

static int compare_ancestors(const void *a, const void *b)
{
    size_t left = ((const ancestry_question *)a)->ancestor;
    size_t right = ((const ancestry_question *)b)->ancestor;
    return (left > right) - (left < right);
}

/* The bit that a step has as an ancestor, if it is among the batch that starts at the step `first`. */
static uint64_t bit_of(size_t step, size_t first)
{
    return step >= first && step - first < BATCH ? UINT64_C(1) << (step - first) : 0;
}

static void sweep(const ensemble *flow, size_t first, uint64_t *ancestors)
{
    for (size_t i = 0; i < flow->order.count; i++) {
        size_t step = flow->order.items[i];
        ensemble_indexes needs = flow->steps.items[step].needs;
        ancestors[step] = 0;
        for (size_t j = 0; j < needs.count; j++)
            ancestors[step] |= ancestors[needs.items[j]] | bit_of(needs.items[j], first);
    }
}

void ancestry_answer(const ensemble *flow, ancestry_questions questions)
{
    if (questions.count == 0)
        return;
    qsort(questions.items, questions.count, sizeof *questions.items, compare_ancestors);
    oa_arena scratch = {0};
    uint64_t *ancestors = OA_NEW_ARRAY(&scratch, uint64_t, flow->steps.count);
    size_t first = ENSEMBLE_NONE;
    for (size_t i = 0; i < questions.count; i++) {
        ancestry_question *question = &questions.items[i];
        if (!bit_of(question->ancestor, first)) {
            first = question->ancestor;
            sweep(flow, first, ancestors);
        }
        question->holds = (ancestors[question->step] & bit_of(question->ancestor, first)) != 0;
    }
    oa_arena_free(&scratch);
}
