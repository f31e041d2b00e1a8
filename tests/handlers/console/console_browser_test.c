/* Runs the scripts beside this file, each of which walks some of the console's views in Chromium. */
#include "tests/support/host.h"
#include "tests/support/tiny_model.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define TIME_LIMIT_SECS 240

static const char *const scripts[] = {
    "shell", "work", "history", "archive",
#ifdef HAS_WORKER
    "lab",
#endif
};

START_TEST(the_views_work_in_a_browser)
{
    setenv("BUILD_DIR", BUILD_DIR, 1);
    setenv("TINY_MODEL", tiny_model_write(test_path("tiny.gguf")), 1);
    test_output run = test_run("node", "--test-reporter=tap",
                               test_format(SOURCE_DIR "/tests/handlers/console/%s.test.js", scripts[_i]));
    const char *failure = strstr(run.out, "not ok");
    ck_assert_msg(run.status == 0, "%s: %.2500s%.1000s", scripts[_i], failure ? failure : run.out, run.err);
}
END_TEST

static bool has_chromium(void)
{
    oa_str rest = oa_cstr(getenv("PATH"));
    char path[PATH_MAX];
    for (oa_str folder; oa_str_split(&rest, ':', &folder);) {
        snprintf(path, sizeof path, "%.*s/chromium", OA_STR_ARG(folder));
        if (access(path, X_OK) == 0)
            return true;
    }
    return false;
}

Suite *test_suite(void)
{
    if (access(SOURCE_DIR "/tests/node_modules/playwright-core", R_OK) != 0 || !has_chromium())
        test_skip("Playwright or Chromium is not installed; tools/test installs them");
    Suite *suite = suite_create("console in a browser");
    TCase *tests = test_case(suite, "views");
    tcase_set_timeout(tests, TIME_LIMIT_SECS);
    tcase_add_loop_test(tests, the_views_work_in_a_browser, 0, OA_COUNT(scripts));
    return suite;
}
