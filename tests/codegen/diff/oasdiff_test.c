/* Holds our verdicts against those of oasdiff, the program that CONIFER_OASDIFF names. */
#include "tests/codegen/diff/runs.h"

#include <stdlib.h>

START_TEST(oasdiff_differs_only_where_the_case_says)
{
    diff_run run = diff_run_prepare(_i);
    oa_json_array listed = oa_json_items(oa_json_get(run.entry, "oasdiff"));
    bool differs = false;
    for (size_t i = 0; i < listed.count; i++)
        differs |= oa_str_is(listed.items[i].string, run.side);
    bool breaks = (strcmp(run.verdict, "breaking") == 0) != differs;
    test_output output = test_run(getenv("CONIFER_OASDIFF"), "changelog", "old.json", "new.json", "--flatten-allof",
                                  "--flatten-params", "--fail-on", "ERR", "--format", "singleline");
    ck_assert_msg(output.status == breaks, "%s (%s) is %s here: %.600s%.300s", run.name, run.side, run.verdict,
                  output.out, output.err);
}

Suite *test_suite(void)
{
    if (!getenv("CONIFER_OASDIFF"))
        test_skip("CONIFER_OASDIFF names no program");
    Suite *suite = suite_create("oasdiff");
    tcase_add_loop_test(test_case(suite, "oasdiff"), oasdiff_differs_only_where_the_case_says, 0, diff_runs_load());
    return suite;
}
