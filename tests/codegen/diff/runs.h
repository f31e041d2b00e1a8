/* The runs that cases.yaml describes. */
#ifndef TESTS_CODEGEN_DIFF_RUNS_H
#define TESTS_CODEGEN_DIFF_RUNS_H

#include "tests/codegen/codegen.h"

typedef struct diff_run {
    const oa_json *entry;
    const char *name;
    const char *side; /* "request", "reply" or "verdict" */
    const char *verdict;
} diff_run;

/* For test_suite(), before any test asks for a run. */
int diff_runs_load(void);

/* Writes the run's contracts as old.json and new.json. */
diff_run diff_run_prepare(int index);

#endif
