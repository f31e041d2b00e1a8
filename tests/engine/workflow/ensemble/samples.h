/* Short ways to write an Ensemble in a test. */
#ifndef TESTS_ENGINE_WORKFLOW_ENSEMBLE_SAMPLES_H
#define TESTS_ENGINE_WORKFLOW_ENSEMBLE_SAMPLES_H

#include "engine/workflow/ensemble/ensemble.h"
#include "tests/support/test.h"

#define HEADER "[ensemble]\nname = 'sample'\n"
#define STEP(id, lines) "[[step]]\nid = '" id "'\n" lines "\n"
#define AFTER(needs, id, lines) STEP(id, "needs = [" needs "]\n" lines)
#define TEXT "text = 'x'"

static inline ensemble parse_sample(const char *source)
{
    ensemble flow;
    oa_error error;
    assert_ok(ensemble_parse(oa_cstr(source), test_arena(), &flow, &error), error);
    return flow;
}

#endif
