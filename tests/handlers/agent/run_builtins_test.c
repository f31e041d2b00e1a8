/* Each built-in Ensemble, forked and run on a real repository. */
#include "tests/handlers/agent/scene.h"
#include "tests/support/clock.h"

#define GIT(...) ck_assert_int_eq(test_run("git", "-C", host->root, __VA_ARGS__).status, 0)

static void fork_in_a_repository(const char *name)
{
    test_clock_stop();
    scene_start("--enable", name, "--grant", "exec:git");
    test_write_file(in_root("main.c"), "int answer = 41; /* FIXME: off by one */\n");
    GIT("init");
    GIT("add", ".");
    GIT("-c", "user.name=Tester", "-c", "user.email=tester@example.com", "commit", "-m", "Add the answer");
    assert_status(test_post(host, test_format("/agent/v1/workflows/%s/fork", name), NULL), 201);
}

START_TEST(todo_triage_gives_the_model_each_comment)
{
    fork_in_a_repository("todo-triage");
    scripted_model_say(llm, "One likely bug.");
    run_flow("todo-triage", NULL);
    ck_assert_str_eq(result_of("r1"), "One likely bug.");
    assert_contains(scripted_model_last_message(llm, 0), "main.c:1:");
}
END_TEST

START_TEST(change_review_asks_only_when_something_differs)
{
    fork_in_a_repository("change-review");
    run_flow("change-review", NULL);
    ck_assert_str_eq(result_of("r1"), "Nothing differs from HEAD.");
    test_write_file(in_root("main.c"), "int answer = 42;\n");
    scripted_model_say(llm, "No faults.");
    run_flow("change-review", NULL);
    ck_assert_str_eq(result_of("r2"), "No faults.");
    assert_contains(scripted_model_last_message(llm, 0), "\n+int answer = 42;\n");
    run_flow("change-review", JSON({"inputs": {"base": "no-such-branch"}}));
    assert_contains(test_text_at(await_run("r3", "failed"), "/error"), "no-such-branch");
}
END_TEST

START_TEST(release_notes_take_feedback_and_are_saved_on_approval)
{
    fork_in_a_repository("release-notes");
    scripted_model_say(llm, "Long notes.");
    scripted_model_say(llm, "Notes.");
    run_flow("release-notes", NULL);
    assert_contains(scripted_model_last_message(llm, 0), "- Add the answer");
    assert_status(steer("r1", "resume", JSON({"inputs": {"verdict": "redo", "feedback": "Shorter."}})), 200);
    await_run("r1", "suspended");
    assert_contains(scripted_model_last_message(llm, 1), "Shorter.");
    assert_status(steer("r1", "resume", "{}"), 200);
    test_wait_until(test_at(get_run("r1"), "/progress/pending"));
    approve(test_text_at(queue(), "/0/id"));
    await_run("r1", "completed");
    ck_assert_str_eq(test_read_file(in_root("RELEASE_NOTES.md")), "Notes.\n");
}
END_TEST

/* The second day's digest is the same as the first's, which leaves nothing to write. */
START_TEST(daily_digest_writes_its_file_each_day)
{
    fork_in_a_repository("daily-digest");
    scripted_model_reply(llm, .text = "- An answer.", .repeats = true);
    run_flow("daily-digest", NULL);
    for (int day = 1; day <= 2; day++) {
        test_clock_advance(MS_PER_DAY);
        assert_status(as_operator("workflows/sweep", NULL), 200);
        ck_assert_int_eq(test_int_at(await_run("r1", "suspended"), "/wrapper_cycle"), day);
        ck_assert_str_eq(test_read_file(in_root("DIGEST.md")), "# The last day\n\n- An answer.\n");
    }
    assert_contains(scripted_model_last_message(llm, 1), "- Tester: Add the answer");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("run builtins");
    TCase *tests = scene_case(suite, "run builtins");
    tcase_add_test(tests, todo_triage_gives_the_model_each_comment);
    if (has_sandbox()) {
        tcase_add_test(tests, change_review_asks_only_when_something_differs);
        tcase_add_test(tests, release_notes_take_feedback_and_are_saved_on_approval);
        tcase_add_test(tests, daily_digest_writes_its_file_each_day);
    }
    return suite;
}
