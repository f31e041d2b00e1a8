#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

/* The status that CTest is told to report as skipped. */
#define EXIT_SKIPPED 77

/* Only there to end a hang: no test measures time. */
#define TIMEOUT_SECONDS 180

TCase *test_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    suite_add_tcase(suite, tests);
    return tests;
}

void test_skip(const char *why)
{
    printf("skipped: %s\n", why);
    exit(EXIT_SKIPPED);
}

void test_require_shared(void)
{
    if (!test_file_exists(SHARED_DIR "/contracts"))
        test_skip("../shared is absent");
}

int main(void)
{
    SRunner *runner = srunner_create(test_suite());
    scratch_create_root();
    srunner_run_all(runner, CK_ENV);
    scratch_remove_root();
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
