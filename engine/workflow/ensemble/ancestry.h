/* Whether one step comes before another by way of `needs`, for many pairs at once. */
#ifndef ENGINE_WORKFLOW_ENSEMBLE_ANCESTRY_H
#define ENGINE_WORKFLOW_ENSEMBLE_ANCESTRY_H

#include "engine/workflow/ensemble/ensemble.h"

typedef struct ancestry_question {
    size_t ancestor;
    size_t step;
    bool holds; /* the answer */

    /* Whatever the asker needs to act on the answer. */
    const oa_json *written;
    oa_str text;
    ensemble_arm *arm;
} ancestry_question;

typedef struct ancestry_questions {
    OA_LIST_OF(ancestry_question);
} ancestry_questions;

/* Answers the questions, and reorders them. `flow->order` is topological. */
void ancestry_answer(const ensemble *flow, ancestry_questions questions);

#endif
