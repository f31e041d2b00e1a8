/*
 * Schemathesis against a Host that has something in every store. It reads the contracts in ../shared, as their authors
 * wrote them, or else our copies. CONIFER_EXAMPLES and CONIFER_SEED make a longer run, or another.
 */
#include "tests/handlers/recorder/rig.h"
#include "tests/released/fill.h"
#include "tests/support/tiny_model.h"

#include <stdio.h>
#include <stdlib.h>

#define SCHEMATHESIS SOURCE_DIR "/.deps/schemathesis/bin/schemathesis"
#define PLANES "openapi-native-planes.yaml"

static const char *variable(const char *name, const char *otherwise)
{
    return getenv(name) ? getenv(name) : otherwise;
}

/* `paths` is a regular expression. It goes through them with real ids, and then with ones that it makes up or finds. */
static void judge(const test_host *host, const char *contract, const char *paths, const char *write_token)
{
    static const char *const passes[][2] = {{SOURCE_DIR "/tests/conformance/real.toml", "coverage,fuzzing"},
                                            {"/dev/null", "fuzzing,stateful"}};
    const char *folder = test_file_exists(SHARED_DIR "/contracts") ? SHARED_DIR : SOURCE_DIR;
    const char *url = test_format("http://127.0.0.1:%d", host->control_port);
    for (size_t i = 0; i < OA_COUNT(passes); i++) {
        /* clang-format off */
        test_output run = test_run(
            SCHEMATHESIS, "--no-color", "--config-file", passes[i][0],
            "run", test_format("%s/contracts/%s", folder, contract), "--url", url, "--include-path-regex", paths,
            "--header", test_format("Authorization: Bearer %s", host->token),
            "--header", test_format("Origin: %s", url),
            "--header", test_format("x-conifer-operator: %s", test_host_operator(host)),
            "--header", test_format("x-conifer-recorder-write: %s", write_token),
            "--checks", "not_a_server_error,response_schema_conformance,content_type_conformance,"
                        "response_headers_conformance",
            "--phases", passes[i][1], "--suppress-health-check", "all", "--warnings", "off",
            "--seed", variable("CONIFER_SEED", "1"), "--max-examples", variable("CONIFER_EXAMPLES", "5"));
        /* clang-format on */
        fputs(run.out, stdout);
        fflush(stdout);
        ck_assert_msg(run.status == 0, "it found a fault in %s; %.2000s", contract, run.err);
    }
}

START_TEST(the_planes_and_the_archive_conform)
{
    test_write_file(test_home_path("config.toml"), FILL_CONFIG);
    grove place = fill_start();
    fill_with_runs(place.host);
    test_succeeds(test_run("sh", "-c",
                           "git init -q app && git -C app -c user.name=A -c user.email=a@example.com commit -q "
                           "--allow-empty -m First"));
    test_succeeds(conifer("observe", "add", "app"));
    scripted_model_reply(place.model, .text = "Done.", .repeats = true);
    const char *write_token = rig_arm(place.host, "rack_judged", ARM).token;
    judge(place.host, PLANES, "^/(?!lab/)", write_token);
    judge(place.host, "search.yaml", "^/", write_token);
    grove_stop(place);
}
END_TEST

START_TEST(the_lab_conforms)
{
    test_host *host = test_host_start("--auth-token", FILL_TOKEN, "--model", tiny_model_write(test_path("tiny.gguf")));
    judge(host, PLANES, "^/lab/", "none");
    test_host_stop(host);
}
END_TEST

Suite *test_suite(void)
{
    if (!test_file_exists(SCHEMATHESIS))
        test_skip("tools/test installs Schemathesis");
    Suite *suite = suite_create("schemathesis");
    TCase *tests = test_case(suite, "schemathesis");
    tcase_set_timeout(tests, 0); /* a long run takes as long as it takes, and CTest ends a short one that hangs */
    tcase_add_test(tests, the_planes_and_the_archive_conform);
    if (test_file_exists(BUILD_DIR "/conifer-worker"))
        tcase_add_test(tests, the_lab_conforms);
    return suite;
}
