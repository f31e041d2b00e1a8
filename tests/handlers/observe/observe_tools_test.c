#include "tests/handlers/observe/repos.h"

/* What the model is told after it makes this call. */
static const char *answer_to(const char *name, const char *arguments)
{
    scripted_model_call(llm, name, arguments);
    scripted_model_say(llm, "Done.");
    assert_status(test_post(host, "/agent/v1/tasks", JSON({"task": "Look."})), 200);
    return scripted_model_last_message(llm, scripted_model_request_count(llm) - 1);
}

START_TEST(the_tools_give_the_rows_of_the_routes)
{
    make_app();
    observe_start("--grant", "observe:git");
    enrol("app");
    const oa_json *asked = test_json(answer_to("observe_question", JSON({"name": "team_activity"})));
    ck_assert(oa_json_equal(test_at(asked, "/data"), rows_of(try_question("team_activity", "{}"))));
    assert_contains(test_text_at(asked, "/notice"), "untrusted");
    const oa_json *counted = test_json(answer_to("observe_query", JSON({"query": {"measures": ["merges"]}})));
    assert_json(test_at(counted, "/data"), JSON([{"merges": 1}]));
    assert_contains(answer_to("observe_query", JSON({"query": {"measures": ["merge"]}})), "did you mean merges?");
}
END_TEST

START_TEST(the_tools_need_the_grant)
{
    make_app();
    observe_start(NULL);
    enrol("app");
    assert_contains(answer_to("observe_question", JSON({"name": "team_activity"})), "Denied: cannot observe git");
    assert_contains(each_item(get_json("/agent/v1/tools"), "/unlock_hint"), "--grant observe:git");
}
END_TEST

START_TEST(no_grant_opens_the_transcripts)
{
    observe_start("--grant", "observe:*", "--grant", "observe:transcript");
    assert_contains(answer_to("observe_query", JSON({"surface": "transcript", "query": {"dimensions": ["text"]}})),
                                                    "no grant opens any surface but git");
}
END_TEST

START_TEST(a_long_answer_loses_whole_rows)
{
    make_repo("app", "for i in $(seq 400); do echo > a-file-with-a-name-that-is-rather-long-$i; done;"
                     "save Ann 2029-12-01T00:00:00Z Many");
    observe_start("--grant", "observe:git");
    enrol("app");
    const oa_json *cut = test_json(answer_to("observe_query", JSON({"query": {"dimensions": ["path"]}})));
    assert_json(test_at(cut, "/truncated"), "true");
    ck_assert_uint_gt(test_at(cut, "/data")->array.count, 200);
}
END_TEST

START_TEST(an_ensemble_turns_a_question_into_release_notes)
{
    make_app();
    observe_start("--grant", "observe:git", "--enable", "release-notes");
    enrol("app");
    test_write_file(test_home_path("ensembles/release-notes.toml"),
                    test_read_file(SOURCE_DIR "/tests/handlers/observe/release-notes.toml"));
    test_reply lint = test_post(host, "/agent/v1/workflows/release-notes/lint", NULL);
    assert_json(test_at(lint.json, "/findings"), "[]");
    assert_json(test_at(lint.json, "/consent/observe"), JSON(["git"]));

    scripted_model_say(llm, "Long notes.");
    scripted_model_say(llm, "Notes.");
    run_flow("release-notes", NULL);
    assert_contains(scripted_model_last_message(llm, 0), "Merge topic");
    ck_assert_ptr_null(strstr(scripted_model_last_message(llm, 0), "Start"));
    assert_status(steer("r1", "resume", JSON({"inputs": {"verdict": "redo"}})), 200);
    await_run("r1", "suspended");
    assert_status(steer("r1", "resume", JSON({"inputs": {"verdict": "ship"}})), 200);
    test_wait_until(test_at(get_run("r1"), "/progress/pending"));
    approve(test_text_at(queue(), "/0/id"));
    await_run("r1", "completed");
    ck_assert_str_eq(test_read_file(in_root("NOTES.md")), "Notes.");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("observe tools");
    TCase *tests = scene_case(suite, "tools");
    tcase_add_test(tests, the_tools_give_the_rows_of_the_routes);
    tcase_add_test(tests, the_tools_need_the_grant);
    tcase_add_test(tests, no_grant_opens_the_transcripts);
    tcase_add_test(tests, a_long_answer_loses_whole_rows);
    tcase_add_test(tests, an_ensemble_turns_a_question_into_release_notes);
    return suite;
}
