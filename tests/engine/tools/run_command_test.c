#include "tests/engine/tools/workshop.h"
#include "tests/support/sandbox.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static oa_error error;

/* The script holds no double quote or backslash. */
static const char *shell(const char *script, bool writes)
{
    return test_format("{\"argv\": [\"sh\", \"-c\", \"%s\"], \"writes\": %s}", script, writes ? "true" : "false");
}

static tool_result look(const char *script)
{
    return use("run_command", shell(script, false));
}

static tools_outcome change(const char *script)
{
    return approve(stage("run_command", shell(script, true)));
}

START_TEST(only_a_granted_program_runs_and_no_shell_reads_its_arguments)
{
    workshop_open("exec:echo");
    assert_done(use("run_command", JSON({"argv": ["echo", "$HOME; *"]})), "$HOME; *\n");
    tool_result denied = look("echo hi");
    assert_denied(denied, "--grant exec:echo --grant exec:sh");
    assert_str(denied.summary, "run sh -c 'echo hi'");
    assert_denied(use("run_command", JSON({"argv": ["./echo"], "writes": true})), "--grant exec:./echo");
    assert_failed(use("run_command", JSON({"argv": ["echo hi"]})), "there is no shell");
    assert_failed(use("run_command", JSON({"argv": ["echo", "a\u0000b"]})), "NUL");
}
END_TEST

START_TEST(a_failure_gives_its_output_and_its_status)
{
    workshop_open("exec:*");
    assert_failed(look("echo out; echo err >&2; exit 3"), "out\nerr\n[exit status 3]");
    assert_failed(use("run_command", JSON({"argv": ["no-such-program"]})), "No such file");
    tools_outcome outcome = change("exit 4");
    ck_assert(outcome.state == TOOLS_CHANGE_STATE_APPROVED && outcome.ok.set && !outcome.ok.value);
}
END_TEST

START_TEST(a_long_output_keeps_both_its_ends)
{
    workshop_open("exec:sh");
    shop.caller.output_limit = 200;
    tool_result result = look("seq 1000000");
    ck_assert(result.truncated && result.text.len <= 200);
    ck_assert(oa_str_starts_with(result.text, "1\n2\n") && oa_str_ends_with(result.text, "999999\n1000000\n"));
    assert_contains(result.text.ptr, "[cut from 6888896 bytes]");
    result = look("head -c 150 /dev/zero; echo the end");
    ck_assert(result.truncated && oa_str_ends_with(result.text, "the end\n"));
}
END_TEST

START_TEST(a_command_sees_only_what_may_be_read)
{
    test_write_file("root/src/a", "granted\n");
    test_write_file("root/docs/b", "only writable\n");
    test_write_file("outside/c", "outside\n");
    setenv("CONIFER_TOKEN", "secret", 1);
    workshop_open("exec:sh", "read:src", "write:docs");
    assert_done(look("ls . ..; cat src/a; echo $CONIFER_TOKEN"), ".:\nsrc\n\n..:\nroot\nstate\ngranted\n\n");
    assert_done(look("ls -A ../state; grep -c : /proc/net/dev"), "1\n");
    workshop_narrow(JSON({"exec": ["sh"]}));
    assert_done(look("ls -A"), "");
}
END_TEST

START_TEST(secrets_and_pipes_are_masked_whether_or_not_it_writes)
{
    shop.home = "root/state";
    test_write_file("root/.env", "secret\n");
    test_write_file("root/deep/notes", FAKE_KEY);
    test_write_file("root/deep/settings", "secret\n");
    test_write_file("root/.ssh/config", "secret\n");
    test_write_file("root/state/keys/operator", "secret\n");
    test_write_file("root/open", "no secret\n");
    ck_assert(link("root/.env", "root/hard") == 0 && symlink("settings", "root/deep/.env") == 0);
    ck_assert_int_eq(mkfifo("root/pipe", 0600), 0);
    workshop_open("exec:sh");
    const char *script = "test -p pipe || cat .env hard deep/* deep/.env .ssh/* state/*/* open 2>/dev/null | cat";
    assert_done(look(script), "no secret\n");
    assert_str(change(script).output, "no secret\n");
    change("echo x >.env; rm -rf .env .ssh state");
    assert_file("root/.env", "secret\n");
    assert_file("root/state/keys/operator", "secret\n");

    workshop_open("exec:sh", "read:.", "read:.env");
    assert_done(look("cat .env"), "secret\n");
    ck_assert(!change("echo x >.env").ok.value);
}
END_TEST

START_TEST(a_command_writes_only_once_approved_and_only_where_granted)
{
    test_write_file("root/out/.git/config", "old\n");
    workshop_open("exec:sh", "write:out");
    assert_failed(look("echo x >out/a"), "Read-only file system");
    oa_str id = stage("run_command", shell("echo x >b; echo x >out/.git/config; echo x >out/a", true));
    ck_assert(!test_file_exists("root/out/a"));
    workshop_open("exec:sh", "write:.");
    approve(id);
    assert_file("root/out/a", "x\n");
    assert_file("root/out/.git/config", "old\n");
    ck_assert_msg(!test_file_exists("root/b"), "it runs under the grants that it was staged with");

    tools_outcome outcome;
    ck_assert(!pending_undo(shop.parts.pending, id, test_arena(), &outcome, &error));
    assert_contains(error.message, "cannot be undone");
}
END_TEST

START_TEST(a_command_is_told_apart_from_staged_changes)
{
    test_write_file("root/f", "old\n");
    workshop_open("exec:sh");
    use_path("write_file", "f");
    assert_done(look("cat f"), "old\n[the command saw the files without your staged changes]");
}
END_TEST

START_TEST(git_works_beside_a_masked_file)
{
    test_write_file("root/f", "old\n");
    test_write_file("root/test.key", "secret\n");
    test_output setup = test_run(
        "sh", "-c",
        "cd root && git init -q && git add . && git -c user.name=T -c user.email=t@example.com commit -qm first");
    ck_assert_msg(setup.status == 0, "%s", setup.err);
    test_write_file("root/f", "new\n");
    test_write_file("root/test.key", "another secret\n");
    test_write_file("root/.env", "an untracked secret\n");
    workshop_open("exec:git");
    tool_result diff = use("run_command", JSON({"argv": ["git", "diff", "HEAD"]}));
    ck_assert_msg(diff.status == TOOL_DONE && !strstr(diff.text.ptr, "secret"), "%s", diff.text.ptr);
    assert_contains(diff.text.ptr, "-old\n+new\n");
    assert_done(use("run_command", JSON({"argv": ["git", "status", "--short"]})), " M f\n?? .env\n");
}
END_TEST

START_TEST(a_cancelled_command_is_killed)
{
    workshop_open("exec:sh");
    shop.caller.cancelled = once_file_exists;
    shop.caller.context = "root";
    assert_failed(look("sleep 1000"), "cancelled");
}
END_TEST

static void *stop_host_once_started(void *unused)
{
    while (access("root/started", F_OK) != 0)
        usleep(1000);
    toolbox_interrupt(shop.toolbox);
    return unused;
}

START_TEST(a_command_that_was_cut_short_needs_a_person_to_run_again)
{
    workshop_open("exec:sh");
    const char *args = shell("test -e started || { touch started; sleep 1000; }", true);
    oa_str id = stage("run_command", args);
    pthread_t stopper;
    pthread_create(&stopper, NULL, stop_host_once_started, NULL);
    tools_outcome outcome;
    ck_assert(!pending_approve(shop.parts.pending, id, PENDING_BY_POLICY, test_arena(), &outcome, &error));
    pthread_join(stopper, NULL);

    clock_advance(&shop.clock, MS_PER_DAY);
    workshop_open("exec:sh");
    ck_assert_uint_eq(queued().count, 1);
    tool_result again = use("run_command", args);
    ck_assert(again.in_doubt && queued().count == 1);
    ck_assert(!pending_approve(shop.parts.pending, again.change, PENDING_BY_POLICY, test_arena(), &outcome, &error));
    assert_contains(error.message, "a person must approve it");
    ck_assert(approve(again.change).ok.value);
}
END_TEST

START_TEST(a_write_scope_need_not_exist_yet)
{
    workshop_open("exec:sh", "write:build/out", "write:report.txt", "write:stamp.txt", "write:unused/deep",
                  "write:unused.txt");
    ck_assert(!oa_str_is(look("ls build").text, "out\n"));
    ck_assert(
        change("mkdir -p build/out/a && echo x >build/out/a/f && echo y >report.txt && touch stamp.txt").ok.value);
    assert_file("root/build/out/a/f", "x\n");
    assert_file("root/report.txt", "y\n");
    ck_assert_str_eq(test_run("ls", "-A", "root").out, "build\nreport.txt\nstamp.txt\n");
    assert_contains(change("echo z >build/beside").output.ptr, "Read-only file system");
    assert_contains(change("mkdir unused/deep").output.ptr, "[unused/deep did not exist, so it was made");
}
END_TEST

START_TEST(links_among_the_grants_and_the_guards_are_judged_by_where_they_lead)
{
    test_write_file("root/config/dev", "granted\n");
    test_write_file("root/dotfiles/ssh/config", "secret\n");
    test_write_file("root/repos/app/config", "old\n");
    ck_assert(symlink("config/dev", "root/.env") == 0 && symlink("dotfiles/ssh", "root/.ssh") == 0);
    ck_assert_int_eq(symlink("repos/app", "root/.git"), 0);
    workshop_open("exec:sh", "read:.", "read:.env");
    assert_done(look("cat .env; ls -A dotfiles/ssh"), "granted\n");
    ck_assert(!change("echo x >repos/app/config").ok.value);
    assert_file("root/repos/app/config", "old\n");
}
END_TEST

START_TEST(no_command_moves_the_hosts_home_from_under_its_guard)
{
    shop.home = "root/local/share/state";
    workshop_open("exec:sh");
    assert_contains(change("mv local elsewhere; mv local/share local/moved").output.ptr, "busy");
    ck_assert(test_file_exists("root/local/share/state/journal.db"));
    ck_assert(change("echo x >local/share/beside").ok.value);
}
END_TEST

Suite *test_suite(void)
{
    if (!test_sandbox_works(&error))
        test_skip(error.message);

    Suite *suite = suite_create("run_command");
    TCase *tests = workshop_case(suite, "run_command");
    tcase_add_test(tests, only_a_granted_program_runs_and_no_shell_reads_its_arguments);
    tcase_add_test(tests, a_failure_gives_its_output_and_its_status);
    tcase_add_test(tests, a_long_output_keeps_both_its_ends);
    tcase_add_test(tests, a_command_sees_only_what_may_be_read);
    tcase_add_test(tests, secrets_and_pipes_are_masked_whether_or_not_it_writes);
    tcase_add_test(tests, a_command_writes_only_once_approved_and_only_where_granted);
    tcase_add_test(tests, a_command_is_told_apart_from_staged_changes);
    tcase_add_test(tests, git_works_beside_a_masked_file);
    tcase_add_test(tests, a_cancelled_command_is_killed);
    tcase_add_test(tests, a_command_that_was_cut_short_needs_a_person_to_run_again);
    tcase_add_test(tests, a_write_scope_need_not_exist_yet);
    tcase_add_test(tests, links_among_the_grants_and_the_guards_are_judged_by_where_they_lead);
    tcase_add_test(tests, no_command_moves_the_hosts_home_from_under_its_guard);
    return suite;
}
