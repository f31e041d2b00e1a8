#include "engine/base/process.h"

#include "tests/support/test.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHELL(script) .command.argv = PROCESS_ARGV("sh", "-c", script)

static process_result run(process_job job)
{
    process_result result;
    oa_error error;
    assert_ok(process_run(&job, test_arena(), &result, &error), error);
    return result;
}

static const char *read_some(int fd)
{
    char text[64];
    ssize_t count = read(fd, text, sizeof text);
    ck_assert_int_ge(count, 0);
    return test_format("%.*s", (int)count, text);
}

START_TEST(output_and_status_come_back)
{
    process_result result = run((process_job){SHELL("echo out; echo err >&2; exit 3")});
    assert_str(result.out, "out\n");
    assert_str(result.err, "err\n");
    ck_assert_int_eq(result.exit.status, 3);
    ck_assert(!result.truncated && !result.timed_out && !result.exit.signal);
    assert_str(run((process_job){SHELL("echo 1; echo 2 >&2; echo 3"), .merge_output = true}).out, "1\n2\n3\n");
}
END_TEST

START_TEST(arguments_folder_and_environment_are_exact)
{
    assert_str(run((process_job){.command.argv = PROCESS_ARGV("echo", "$HOME; *")}).out, "$HOME; *\n");
    assert_str(run((process_job){.command = {.argv = PROCESS_ARGV("env"), .env = PROCESS_ARGV("A=b")}}).out, "A=b\n");
    assert_str(run((process_job){.command = {.argv = PROCESS_ARGV("pwd"), .cwd = "/usr"}}).out, "/usr\n");
}
END_TEST

START_TEST(large_input_and_output_do_not_deadlock)
{
    oa_str input = oa_cstr(test_format("%0900000d", 7));
    ck_assert(oa_str_equal(run((process_job){.command.argv = PROCESS_ARGV("cat"), .input = input}).out, input));
    ck_assert_int_eq(run((process_job){.command.argv = PROCESS_ARGV("true"), .input = input}).exit.status, 0);
}
END_TEST

START_TEST(output_past_the_limit_is_dropped)
{
    process_result result =
        run((process_job){.command.argv = PROCESS_ARGV("seq", "100000"), .output_limit = 4, .end_limit = 8});
    assert_str(result.out_end, "\n100000\n");
    ck_assert_uint_eq(result.out_size, 588895);
    assert_str(result.out, "1\n2\n");
    ck_assert(result.truncated && result.exit.status == 0);
}
END_TEST

START_TEST(a_program_that_cannot_start_is_named)
{
    process_result result;
    oa_error error;
    ck_assert(!process_run(&(process_job){.command.argv = PROCESS_ARGV("no-such")}, test_arena(), &result, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_NOT_FOUND);
    assert_contains(error.message, "cannot run no-such");
    ck_assert(!process_run(&(process_job){SHELL(""), .command.cwd = "gone"}, test_arena(), &result, &error));
    assert_contains(error.message, "in gone");
}
END_TEST

START_TEST(a_deadline_kills_even_a_flood)
{
    process_result result = run((process_job){.command.argv = PROCESS_ARGV("yes"), .timeout_ms = 20});
    ck_assert(result.timed_out);
    ck_assert_int_eq(result.exit.signal, SIGKILL);
}
END_TEST

static bool file_exists(void *path)
{
    return access(path, F_OK) == 0;
}

START_TEST(cancelling_keeps_the_output_so_far)
{
    process_job job = {SHELL("echo begun; touch ready; sleep 1000"), .is_cancelled = file_exists, .context = "ready"};
    process_result result;
    oa_error error;
    ck_assert(!process_run(&job, test_arena(), &result, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_CANCELLED);
    assert_str(result.out, "begun\n");
}
END_TEST

START_TEST(no_descriptor_or_signal_setting_is_inherited_or_leaked)
{
    int open_here = open("/dev/null", O_RDONLY);
    signal(SIGPIPE, SIG_IGN);
    assert_str(run((process_job){SHELL("ls /proc/$$/fd; :")}).out, "0\n1\n2\n");
    assert_str(run((process_job){.command.argv = PROCESS_ARGV("grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status")}).out,
               "SigBlk:\t0000000000000000\nSigIgn:\t0000000000000000\n");
    close(open_here);
    ck_assert_int_eq(open("/dev/null", O_RDONLY), open_here);
}
END_TEST

/* The pipe ends only when the background sleeper, which holds it, is dead. */
START_TEST(what_a_child_leaves_behind_is_killed)
{
    oa_error error;
    process_command command = {.argv = PROCESS_ARGV("sh", "-c", "sleep 1000 &")};
    process *child = process_start(&command, (process_streams){.out = PROCESS_PIPE}, &error);
    assert_ok(child, error);
    ck_assert_str_eq(read_some(child->out), "");
    ck_assert_int_eq(process_stop(child, 0).status, 0);
}
END_TEST

static void *start_echo(void *error)
{
    process_command command = {.argv = PROCESS_ARGV("sh", "-c", "exec cat <&3 >&3")};
    return process_start(&command, (process_streams){.channel = true}, error);
}

START_TEST(a_child_outlives_the_thread_that_started_it)
{
    pthread_t thread;
    oa_error error;
    void *started;
    pthread_create(&thread, NULL, start_echo, &error);
    pthread_join(thread, &started);
    assert_ok(started, error);

    process *child = started;
    assert_ok(process_send(child->channel, OA_STR("ping"), -1, &error), error);
    ck_assert_str_eq(read_some(child->channel), "ping");
    ck_assert(!process_wait(child, 0));
    ck_assert_int_eq(process_stop(child, 60000).signal, SIGTERM);
}
END_TEST

START_TEST(sending_fails_when_the_child_stalls_or_is_gone)
{
    oa_error error;
    process_command command = {.argv = PROCESS_ARGV("sleep", "1000")};
    process *child = process_start(&command, (process_streams){.in = PROCESS_PIPE}, &error);
    assert_ok(child, error);
    ck_assert(!process_send(child->in, oa_cstr(test_format("%02000000d", 0)), 1, &error));
    assert_contains(error.message, "not reading");

    process_signal(child, SIGKILL);
    ck_assert(process_wait(child, -1));
    ck_assert(!process_send(child->in, OA_STR("x"), -1, &error));
    assert_contains(error.message, "closed its input");
    process_stop(child, 0);
}
END_TEST

START_TEST(a_child_dies_with_its_host)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    pid_t host = fork();
    if (host == 0) {
        oa_error error;
        dup2(ends[1], STDOUT_FILENO);
        process_command command = {.argv = PROCESS_ARGV("sh", "-c", "echo up; exec sleep 1000")};
        process_start(&command, (process_streams){.out = PROCESS_INHERIT}, &error);
        pause();
    }
    close(ends[1]);
    ck_assert_str_eq(read_some(ends[0]), "up\n");
    kill(host, SIGKILL);
    waitpid(host, NULL, 0);
    ck_assert_str_eq(read_some(ends[0]), "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("process");
    TCase *tests = test_case(suite, "process");
    tcase_add_test(tests, output_and_status_come_back);
    tcase_add_test(tests, arguments_folder_and_environment_are_exact);
    tcase_add_test(tests, large_input_and_output_do_not_deadlock);
    tcase_add_test(tests, output_past_the_limit_is_dropped);
    tcase_add_test(tests, a_program_that_cannot_start_is_named);
    tcase_add_test(tests, a_deadline_kills_even_a_flood);
    tcase_add_test(tests, cancelling_keeps_the_output_so_far);
    tcase_add_test(tests, no_descriptor_or_signal_setting_is_inherited_or_leaked);
    tcase_add_test(tests, what_a_child_leaves_behind_is_killed);
    tcase_add_test(tests, a_child_outlives_the_thread_that_started_it);
    tcase_add_test(tests, sending_fails_when_the_child_stalls_or_is_gone);
    tcase_add_test(tests, a_child_dies_with_its_host);
    return suite;
}
