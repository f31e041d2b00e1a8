#include "tests/support/sandbox.h"

#include "tests/support/test.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static sandbox *box;
static sandbox_policy policy;

static void skip_unless_possible(void)
{
    static oa_error error;
    if (!test_sandbox_works(&error))
        test_skip(error.message);
}

static void set_up(void)
{
    box = sandbox_new();
    test_write_file("work/notes", "notes\n");
    test_write_file("work/.env", "secret\n");
    test_write_file("work/private/key", "key\n");
    test_write_file("work/private/shown", "shown\n");
    test_write_file("outside", "outside\n");
}

static void tear_down(void)
{
    sandbox_free(box);
}

static void allow(sandbox_access access, const char *name)
{
    sandbox_add(&policy, access, test_path(name), test_arena());
}

static process_command wrapped(process_command command)
{
    oa_error error;
    assert_ok(sandbox_wrap(box, &policy, &command, test_arena(), &error), error);
    return command;
}

static const char *output_of(process_command command)
{
    process_result result;
    oa_error error;
    assert_ok(process_run(&(process_job){.command = wrapped(command)}, test_arena(), &result, &error), error);
    ck_assert_msg(!strstr(result.err.ptr, "bwrap:"), "%s", result.err.ptr);
    return result.out.ptr;
}

static const char *shell(const char *script)
{
    return output_of((process_command){.argv = PROCESS_ARGV("sh", "-c", script), .cwd = test_path("work")});
}

START_TEST(only_what_is_mounted_is_seen_and_reading_is_not_writing)
{
    allow(SANDBOX_READ, "work");
    allow(SANDBOX_READ, "missing");
    ck_assert_str_eq(shell("cat notes ../outside; echo x >notes || echo refused; touch /new || echo refused"),
                     "notes\nrefused\nrefused\n");
    ck_assert_str_eq(shell("test -e /etc/shadow || echo hidden; touch /tmp/new && echo scratch"), "hidden\nscratch\n");
}
END_TEST

START_TEST(deeper_mounts_win_in_any_order)
{
    allow(SANDBOX_READ, "work/private/shown");
    allow(SANDBOX_MASK, "work/private/");
    allow(SANDBOX_MASK, "work/.env");
    allow(SANDBOX_WRITE, "work/.env");
    allow(SANDBOX_WRITE, "work");
    allow(SANDBOX_READ, "work");
    ck_assert_str_eq(
        shell("echo new >notes; cat .env private/*; echo x >.env; rm .env; touch private/x || echo refused"),
        "shown\nrefused\n");
    ck_assert_str_eq(test_read_file("work/notes"), "new\n");
    ck_assert_str_eq(test_read_file("work/.env"), "secret\n");
}
END_TEST

START_TEST(a_link_is_masked_at_its_target_and_is_never_mounted)
{
    ck_assert_int_eq(symlink("notes", "work/alias"), 0);
    allow(SANDBOX_READ, "work");
    allow(SANDBOX_MASK, "work/alias");
    ck_assert_str_eq(shell("cat alias notes"), "");

    ck_assert_int_eq(symlink("../outside", "work/out"), 0);
    allow(SANDBOX_READ, "work/out");
    oa_error error;
    ck_assert(!sandbox_wrap(box, &policy, &(process_command){.argv = PROCESS_ARGV("true")}, test_arena(), &error));
    assert_contains(error.message, "symbolic link");
}
END_TEST

START_TEST(the_whole_machine_can_be_shown_without_its_processes)
{
    sandbox_add(&policy, SANDBOX_READ, "/", test_arena());
    allow(SANDBOX_READ, "work");
    ck_assert_str_eq(shell("test -d /var && echo /proc/[0-9]*"), "/proc/1 /proc/2\n");
}
END_TEST

START_TEST(there_is_no_network_and_no_capability)
{
    allow(SANDBOX_READ, "work");
    const char *ours = test_run("readlink", "/proc/self/ns/net").out;
    ck_assert_str_ne(shell("readlink /proc/self/ns/net"), ours);
    ck_assert_str_eq(shell("grep CapEff /proc/self/status"), "CapEff:\t0000000000000000\n");
    policy.network = true;
    ck_assert_str_eq(shell("readlink /proc/self/ns/net"), ours);
}
END_TEST

START_TEST(the_environment_is_the_commands_own_and_stays_off_the_command_line)
{
    setenv("HOSTS_OWN", "x", 1);
    process_command command = {
        .argv = PROCESS_ARGV("sh", "-c", "echo $HOSTS_OWN,$HOME,$TOKEN,$LD_LIBRARY_PATH"),
        .env = PROCESS_ARGV("HOME=/elsewhere", "TOKEN=sesame", "LD_LIBRARY_PATH=/opt"),
    };
    ck_assert_str_eq(output_of(command), ",/elsewhere,sesame,/opt\n");
    process_command outer = wrapped(command);
    for (const char *const *word = outer.argv; *word; word++)
        ck_assert_ptr_null(strstr(*word, "sesame"));
    for (const char *const *setting = outer.env; *setting; setting++)
        ck_assert_ptr_null(strstr(*setting, "LD_"));
}
END_TEST

/* The pipe ends only when all that hold it are dead. */
START_TEST(even_a_daemon_inside_dies_with_the_host)
{
    process_command command =
        wrapped((process_command){.argv = PROCESS_ARGV("setsid", "-w", "sh", "-c", "echo; sleep 1000")});
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    pid_t host = fork();
    if (host == 0) {
        dup2(ends[1], STDOUT_FILENO);
        process_start(&command, (process_streams){.out = PROCESS_INHERIT}, &(oa_error){0});
        pause();
    }
    close(ends[1]);
    char byte;
    ck_assert_int_eq(read(ends[0], &byte, 1), 1);
    kill(host, SIGKILL);
    waitpid(host, NULL, 0);
    ck_assert_int_eq(read(ends[0], &byte, 1), 0);
}
END_TEST

START_TEST(a_missing_or_broken_bubblewrap_is_explained)
{
    test_write_file("bin/bwrap", "#!/bin/sh\necho no namespaces >&2; exit 1\n");
    test_run("chmod", "+x", "bin/bwrap");
    const char *cases[][2] = {{"work", "install bubblewrap"}, {"bin", "(no namespaces)"}};
    for (size_t i = 0; i < OA_COUNT(cases); i++) {
        setenv("PATH", test_path(cases[i][0]), 1);
        sandbox *other = sandbox_new();
        oa_error error;
        ck_assert(!sandbox_works(other, &error));
        ck_assert_int_eq(error.kind, OA_ERROR_UNAVAILABLE);
        assert_contains(error.message, cases[i][1]);
        sandbox_free(other);
    }
}
END_TEST

Suite *test_suite(void)
{
    skip_unless_possible();
    Suite *suite = suite_create("sandbox");
    TCase *tests = test_case(suite, "sandbox");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, only_what_is_mounted_is_seen_and_reading_is_not_writing);
    tcase_add_test(tests, deeper_mounts_win_in_any_order);
    tcase_add_test(tests, a_link_is_masked_at_its_target_and_is_never_mounted);
    tcase_add_test(tests, the_whole_machine_can_be_shown_without_its_processes);
    tcase_add_test(tests, there_is_no_network_and_no_capability);
    tcase_add_test(tests, the_environment_is_the_commands_own_and_stays_off_the_command_line);
    tcase_add_test(tests, even_a_daemon_inside_dies_with_the_host);
    tcase_add_test(tests, a_missing_or_broken_bubblewrap_is_explained);
    return suite;
}
