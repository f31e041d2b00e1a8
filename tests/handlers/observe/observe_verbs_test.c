#include "tests/handlers/observe/repos.h"

START_TEST(repositories_are_enrolled_without_a_host)
{
    make_app();
    output_of(conifer("observe", "add", test_path("app/src")));
    enrol("app");
    const oa_json *listed = test_json(output_of(conifer("observe", "list", "--json")));
    ck_assert_str_eq(each_item(test_at(listed, "/repositories"), "/name"), "app");
    ck_assert_str_eq(test_text_at(listed, "/repositories/0/state"), "waiting");
    observe_start(NULL);
    test_wait_until(strstr(output_of(conifer("observe", "list")), "synced  4"));
}
END_TEST

START_TEST(what_cannot_be_enrolled_is_refused_with_its_cause)
{
    make_app();
    make_repo("other/app", ":");
    enrol("app");
    assert_contains(failure_of(conifer("observe", "add", test_path("other"))), "not a git repository");
    assert_contains(failure_of(conifer("observe", "add", test_path("other/app"))), "app is already the name of");
    assert_contains(failure_of(conifer("observe", "add", test_path("app"), "--name", "b")), "already enrolled, as app");
    assert_contains(failure_of(conifer("observe", "remove", "none")), "none is not enrolled");
    output_of(conifer("observe", "add", test_path("other/app"), "--name", "second"));
}
END_TEST

static const struct {
    const char *text;
    const char *cause;
} unusable_roots[] = {
    {JSON({"roots": [{"path": "app"}]}), "not an absolute path"},
     {JSON({"version": 2, "roots": {}}), "newer Conifer"},
      {"{\"roots\": [{\"name\": \"app\\u0000\", \"path\": \"/app\"}]}", "the name of /app holds a NUL"},
};

START_TEST(a_roots_file_that_cannot_be_used_is_left_alone)
{
    const char *text = unusable_roots[_i].text;
    const char *cause = unusable_roots[_i].cause;
    make_app();
    observe_start(NULL);
    test_write_file(test_home_path("observe-roots.json"), text);
    assert_contains(failure_of(conifer("observe", "add", test_path("app"))), cause);
    assert_refused(test_get(host, "/control/v1/observe/sweep", .as_operator = true), 409, cause);
    assert_refused(try_question("team_activity", "{}"), 500, cause);
    ck_assert_str_eq(test_read_file(test_home_path("observe-roots.json")), text);
}
END_TEST

START_TEST(a_removed_repository_is_forgotten)
{
    make_app();
    make_repo("lib", "save Cy 2029-12-01T00:00:00Z One");
    observe_start(NULL);
    enrol("app");
    enrol("lib");
    output_of(conifer("observe", "remove", _i ? "app" : test_path("app")));
    assert_json(rows_of(try_query(JSON({"dimensions": ["repo"]}))), JSON([{"repo": "lib"}]));
}
END_TEST

START_TEST(answers_are_tables_that_cannot_drive_the_terminal)
{
    make_app();
    in_repo("app", "save Bob 2029-12-31T11:00:00Z \"$(printf 'Red \\033[31m')\"");
    observe_start(NULL);
    enrol("app");
    const char *query = JSON({"dimensions": ["author"], "measures": ["commits"]});
    ck_assert_str_eq(output_of(conifer("observe", "query", query)), "AUTHOR  COMMITS\nAnn     3\nBob     2\n");
    ck_assert_int_eq(
        test_int_at(test_json(output_of(conifer_fed(query, "observe", "query", "-", "--json"))), "/meta/row_count"), 2);
    test_output newest = conifer("observe", "ask", "whats_merged_since", "since=7d", "limit=1");
    assert_contains(output_of(newest), "Red \\u001b[31m");
    assert_contains(newest.err, "more rows");
    assert_contains(failure_of(conifer("observe", "ask", "team")), "did you mean team_activity");
    assert_contains(failure_of(conifer("observe", "query", "commits")), "not JSON");
    ck_assert_int_eq(conifer("observe", "ask", "team_activity", "7d").status, 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("observe verbs");
    TCase *tests = scene_case(suite, "verbs");
    tcase_add_test(tests, repositories_are_enrolled_without_a_host);
    tcase_add_test(tests, what_cannot_be_enrolled_is_refused_with_its_cause);
    tcase_add_loop_test(tests, a_roots_file_that_cannot_be_used_is_left_alone, 0, OA_COUNT(unusable_roots));
    tcase_add_loop_test(tests, a_removed_repository_is_forgotten, 0, 2);
    tcase_add_test(tests, answers_are_tables_that_cannot_drive_the_terminal);
    return suite;
}
