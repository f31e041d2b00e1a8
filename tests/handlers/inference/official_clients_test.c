/* The `openai` and `ollama` packages, against the model that CONIFER_TEST_MODEL names. The checks are in clients/. */
#include "tests/support/host.h"

#include <stdlib.h>
#include <unistd.h>

#define TIME_LIMIT_SECS 280

static test_host *start_local_host(void)
{
    return test_host_start("--model", getenv("CONIFER_TEST_MODEL"), "--threads", "1", "--auth-token", "a-test-token");
}

static void run_clients(const test_host *host, const char *back_end)
{
    static const char *const scripts[] = {"openai.js", "responses.js", "ollama.js"};
    setenv("HOST_URL", test_format("http://127.0.0.1:%d", host->port), 1);
    setenv("HOST_TOKEN", host->token, 1);
    setenv("HOST_BACK_END", back_end, 1);
    for (size_t i = 0; i < OA_COUNT(scripts); i++) {
        const char *path = test_format(SOURCE_DIR "/tests/handlers/inference/clients/%s", scripts[i]);
        test_output run = test_run("node", path);
        const char *failure = strstr(run.out, "not ok");
        ck_assert_msg(run.status == 0, "%s: %.2500s%.1000s", scripts[i], failure ? failure : run.out, run.err);
    }
}

START_TEST(they_work_with_a_local_model)
{
    test_host *host = start_local_host();
    run_clients(host, "local");
    test_host_stop(host);
}
END_TEST

/* The upstream server is another Host, so the model is just as real. */
START_TEST(they_work_with_an_upstream_server)
{
    test_host *upstream = start_local_host();
    setenv("CONIFER_HOME", test_path("second-home"), 1);
    setenv("CONIFER_UPSTREAM_API_KEY", upstream->token, 1);
    test_host *host = test_host_start("--upstream", test_format("http://127.0.0.1:%d/v1", upstream->port),
                                      "--auth-token", "another-token");
    run_clients(host, "upstream");
    test_host_stop(host);
    test_host_stop(upstream);
}
END_TEST

Suite *test_suite(void)
{
    if (!getenv("CONIFER_TEST_MODEL"))
        test_skip("CONIFER_TEST_MODEL names no model; tools/test gets one");
    if (access(SOURCE_DIR "/tests/node_modules/openai", R_OK) != 0)
        test_skip("the clients are not installed; tools/test installs them");
    Suite *suite = suite_create("official clients");
    TCase *tests = test_case(suite, "official clients");
    tcase_set_timeout(tests, TIME_LIMIT_SECS);
    tcase_add_test(tests, they_work_with_a_local_model);
    tcase_add_test(tests, they_work_with_an_upstream_server);
    return suite;
}
