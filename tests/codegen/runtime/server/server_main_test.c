/* oa_server_main(), as a program. */
#include "sample_server.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char program[] = BUILD_DIR "/tests/sample_main";

/* Its standard error goes to the file "log". */
static pid_t spawn(const char *flag, int *port)
{
    int ends[2];
    ck_assert_int_eq(pipe2(ends, O_CLOEXEC), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "log", O_WRONLY | O_CREAT, 0600);
    pid_t child;
    ck_assert_int_eq(
        posix_spawn(&child, program, &actions, NULL, (char *[]){"sample", "--port", "0", (char *)flag, NULL}, environ),
        0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    char line[200] = {0};
    ck_assert_int_gt(read(ends[0], line, sizeof line - 1), 0);
    assert_contains(line, "Sample is listening on http://127.0.0.1:");
    *port = (int)strtol(strrchr(line, ':') + 1, NULL, 10);
    return child;
}

START_TEST(serves_until_a_signal)
{
    int port;
    pid_t child = spawn(NULL, &port);
    assert_reply(wire_ask(port, wire_request("GET /items/a", "", NULL)), 200, "\"a\"");
    kill(child, _i == 0 ? SIGTERM : SIGINT);
    int status;
    waitpid(child, &status, 0);
    ck_assert_int_eq(status, 0);
    assert_contains(test_read_file("log"), "127.0.0.1 GET /items/a 200 ");
}
END_TEST

START_TEST(serves_beneath_a_base)
{
    int port;
    pid_t child = spawn(_i == 0 ? "--base=/api/v1" : "--base=/api/v1/", &port);
    assert_reply(wire_ask(port, wire_request("GET /api/v1/items/a", "", NULL)), 200, "\"a\"");
    kill(child, SIGTERM);
    waitpid(child, NULL, 0);
}
END_TEST

START_TEST(explains_its_flags)
{
    test_output help = test_run(program, "--help");
    ck_assert_int_eq(help.status, 0);
    assert_contains(help.out, "--port");

    test_output bad_port = test_run(program, "--port", "http");
    ck_assert_int_eq(bad_port.status, 2);
    assert_contains(bad_port.err, "not \"http\"");
    ck_assert_int_eq(test_run(program, "--port", "0", "stray").status, 2);

    test_output taken = test_run(program, "--port", test_format("%d", sample_port()));
    ck_assert_int_eq(taken.status, 1);
    assert_contains(taken.err, "Address already in use");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("server main");
    TCase *tests = sample_case(suite, "server main");
    tcase_add_loop_test(tests, serves_until_a_signal, 0, 2);
    tcase_add_loop_test(tests, serves_beneath_a_base, 0, 2);
    tcase_add_test(tests, explains_its_flags);
    return suite;
}
