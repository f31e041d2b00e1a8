/* conifer serve and conifer token. */
#include "tests/support/host.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

/* For a start that should fail. */
#define assert_no_start(complaint, ...) \
    assert_failed(test_run(CONIFER_PROGRAM, "serve", "--port=0", "--control-port=0", __VA_ARGS__), (complaint))

static void assert_failed(test_output output, const char *complaint)
{
    ck_assert_int_eq(output.status, 1);
    assert_contains(output.err, complaint);
}

static unsigned mode_of(const char *name)
{
    struct stat status;
    ck_assert_int_eq(stat(test_home_path(name), &status), 0);
    return status.st_mode & 0777;
}

static const char *token(const char *flag)
{
    return test_text_at(test_json(test_run(CONIFER_PROGRAM, "token", "--json", flag).out), "/token");
}

START_TEST(the_first_start_makes_a_private_home_and_a_lasting_operator_credential)
{
    setenv("CONIFER_HOME", test_path("new/home"), 1);
    test_host *host = test_host_start(NULL);
    ck_assert_uint_eq(mode_of("."), 0700);
    ck_assert_uint_eq(mode_of("keys/operator"), 0600);
    test_wait_until(strstr(test_host_log(host), test_format("listening on http://127.0.0.1:%d\n", host->port)));
    const char *credential = test_host_operator(host);
    test_host_restart(host);
    ck_assert_str_eq(test_host_operator(host), credential);
    test_host_stop(host);
}
END_TEST

START_TEST(a_signal_stops_the_host_cleanly_and_takes_serve_json_away)
{
    const int signals[] = {SIGTERM, SIGINT, SIGHUP};
    signal(SIGHUP, SIG_DFL);
    test_host *host = test_host_start(NULL);
    ck_assert(test_file_exists(test_home_path("serve.json")));
    int status;
    kill(host->pid, signals[_i]);
    ck_assert_int_eq(waitpid(host->pid, &status, 0), host->pid);
    ck_assert_int_eq(status, 0);
    ck_assert(!test_file_exists(test_home_path("serve.json")));
}
END_TEST

START_TEST(a_home_has_one_host_and_a_crash_frees_it)
{
    test_host *host = test_host_start(NULL);
    assert_no_start(test_format("(pid %d, http://127.0.0.1:%d) is already running", host->pid, host->port), NULL);
    ck_assert_int_eq(test_int_at(test_json(test_read_file(test_home_path("serve.json"))), "/pid"), host->pid);
    test_host_kill(host);
    test_host_restart(host);
    assert_status(test_get(host, "/health"), 200);
    test_host_stop(host);
}
END_TEST

START_TEST(a_taken_port_is_named_with_the_flag_that_moves_it)
{
    test_host *host = test_host_start(NULL);
    setenv("CONIFER_HOME", test_path("another"), 1);
    assert_no_start(test_format("%d", host->port), test_format("--port=%d", host->port));
    assert_no_start("--control-port", test_format("--control-port=%d", host->port));
    ck_assert(!test_file_exists(test_home_path("serve.json")));
    test_host_stop(host);
}
END_TEST

START_TEST(settings_that_cannot_work_stop_the_start)
{
    assert_no_start("needs a token: run `conifer token`", "--bind", "lan");
    assert_no_start("needs a token", "--host", "0.0.0.0");
    assert_no_start("cannot use missing as the root", "--root", "missing");
    assert_no_start("not a folder", "--root", CONIFER_PROGRAM);
    assert_no_start("missing.gguf", "--model", "missing.gguf");
    test_write_file(test_home_path("config.toml"), "[serve]\nprot = 1\nsweep = 'yes'\n");
    assert_no_start("config.toml:2:1: serve.prot", NULL);
    assert_no_start(test_format("\nconifer: %s:3:1: serve.sweep", test_home_path("config.toml")), NULL);
}
END_TEST

START_TEST(the_host_takes_its_settings_from_the_file)
{
    test_write_file(test_home_path("config.toml"), "[serve]\nauth_token = 'filed'\n");
    test_host *host = test_host_start(NULL);
    assert_status(test_get(host, "/host/v1/served"), 401);
    assert_status(test_get(host, "/host/v1/served", .token = "filed"), 200);
    test_host_stop(host);
}
END_TEST

START_TEST(enabling_every_workflow_announces_itself)
{
    test_host *host = test_host_start("--enable", "one");
    ck_assert_ptr_null(strstr(test_host_log(host), "--enable-all"));
    test_host_stop(host);
    host = test_host_start("--enable-all", "--quiet", "--json");
    assert_contains(test_host_log(host), "--enable-all is on");
    test_host_stop(host);
}
END_TEST

START_TEST(a_token_given_as_a_flag_leaves_the_process_list)
{
    test_host *host = test_host_start("--auth-token", "open-sesame");
    const char *arguments = test_format("/proc/%d/cmdline", host->pid);
    ck_assert_int_eq(test_run("grep", "-q", "auth-token", arguments).status, 0);
    ck_assert_int_eq(test_run("grep", "-q", "open-sesame", arguments).status, 1);
    test_host_stop(host);
}
END_TEST

START_TEST(a_stored_token_is_required_until_it_is_rotated_or_removed)
{
    const char *first = token(NULL);
    ck_assert_uint_eq(mode_of("keys/token"), 0600);
    ck_assert_str_eq(test_run(CONIFER_PROGRAM, "token").out, test_format("%s\n", first));
    test_host *host = test_host_start(NULL);
    assert_status(test_get(host, "/host/v1/served"), 401);
    assert_status(test_get(host, "/host/v1/served", .token = first), 200);

    const char *second = token("--rotate");
    test_host_restart(host);
    assert_status(test_get(host, "/host/v1/served", .token = first), 401);
    assert_status(test_get(host, "/host/v1/served", .token = second), 200);

    assert_contains(test_run(CONIFER_PROGRAM, "token", "--remove").err, "Restart the running Host");
    test_host_restart(host);
    assert_status(test_get(host, "/host/v1/served"), 200);
    test_host_stop(host);
}
END_TEST

START_TEST(a_hang_up_is_ignored_under_nohup)
{
    signal(SIGHUP, SIG_IGN);
    test_host *host = test_host_start(NULL);
    kill(host->pid, SIGHUP);
    test_host_stop(host);
    assert_contains(test_host_log(host), "stopping on SIGTERM");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("serve");
    TCase *tests = test_case(suite, "serve");
    tcase_add_test(tests, the_first_start_makes_a_private_home_and_a_lasting_operator_credential);
    tcase_add_loop_test(tests, a_signal_stops_the_host_cleanly_and_takes_serve_json_away, 0, 3);
    tcase_add_test(tests, a_home_has_one_host_and_a_crash_frees_it);
    tcase_add_test(tests, a_taken_port_is_named_with_the_flag_that_moves_it);
    tcase_add_test(tests, settings_that_cannot_work_stop_the_start);
    tcase_add_test(tests, the_host_takes_its_settings_from_the_file);
    tcase_add_test(tests, enabling_every_workflow_announces_itself);
    tcase_add_test(tests, a_token_given_as_a_flag_leaves_the_process_list);
    tcase_add_test(tests, a_stored_token_is_required_until_it_is_rotated_or_removed);
    tcase_add_test(tests, a_hang_up_is_ignored_under_nohup);
    return suite;
}
