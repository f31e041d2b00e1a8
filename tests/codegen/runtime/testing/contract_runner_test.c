#include "tests/support/test.h"

#include <stdlib.h>

#define PROGRAM BUILD_DIR "/tests/sample_contract"

/* Whatever selects or formats this program's tests must not reach the one that it runs. */
static void forget_check_settings(void)
{
    unsetenv("CK_RUN_CASE");
    unsetenv("CK_RUN_SUITE");
    unsetenv("CK_VERBOSITY");
}

START_TEST(passes_cases_that_hold)
{
    test_output run = test_run(PROGRAM);
    assert_contains(run.out, "Checks: 6, Failures: 0, Errors: 0");
    ck_assert_int_eq(run.status, 0);
}
END_TEST

START_TEST(fails_each_case_that_does_not)
{
    test_output run = test_run(PROGRAM, "bad");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.out, "Checks: 9, Failures: 9, Errors: 0");
    assert_contains(run.out, "refused: /title is required");
    assert_contains(run.out, "accepted: it is accepted, but should fail");
    assert_contains(run.out, "more: unexpected violation: \"/stars\"");
    assert_contains(run.out, "fewer: no violation at \"/stars\"");
    assert_contains(run.out, "rounded: it comes back as 9007199254740992");
    assert_contains(run.out, "unbound: /title is required");
    assert_contains(run.out, "undocumented: count does not document the status 418");
    assert_contains(run.out, "line: the value must be an integer");
    assert_contains(run.out, "GET /count reaches count, not getItem");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("contract runner");
    TCase *tests = test_case(suite, "contract runner");
    tcase_add_checked_fixture(tests, forget_check_settings, NULL);
    tcase_add_test(tests, passes_cases_that_hold);
    tcase_add_test(tests, fails_each_case_that_does_not);
    return suite;
}
