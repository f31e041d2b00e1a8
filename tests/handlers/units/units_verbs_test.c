/* conifer archive query, explain and assert. */
#include "search_types.h"
#include "tests/handlers/units/scene.h"

#define archive(...) test_run(CONIFER_PROGRAM, "archive", __VA_ARGS__)

static const char *output_of(test_output run)
{
    ck_assert_msg(run.status == 0, "%s", run.err);
    return run.out;
}

static void assert_fails(test_output run, int status, const char *says)
{
    ck_assert_int_eq(run.status, status);
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, says);
}

START_TEST(query_prints_a_table_of_any_source)
{
    static const char *const shown[][2] = {
        {"messages", "Fix the flaky clock test"},
        {"actions", "make test"},
        {"blocks", "Edit /src/app/clock.c 100%_sure"},
        {"files", "/src/application/école.html"},
        {"runs", CLAUDE "fix:agent-scout"},
        {"observed-events", "Bash failed: make test"},
        {"context-snapshots", "subagent_start"},
        {"delegations", "Find the sleeps"},
    };
    for (size_t i = 0; i < OA_COUNT(shown); i++)
        assert_contains(output_of(archive("query", shown[i][0], "| limit 50")), shown[i][1]);
    ck_assert_str_eq(
        output_of(archive("query", "actions where tool:(bash|read) | group by tool | agg count, avg:is_error")),
        "tool  count  avg_is_error\n"
        "Bash  2      0.50\n"
        "Read  1      0.00\n");
    assert_contains(archive("query", "assertions | group by kind").err, "Nothing matches");
}
END_TEST

START_TEST(query_pages)
{
    assert_contains(archive("query", "--limit", "2", "runs | limit 9").err, "--all");
    oa_str lines =
        oa_str_trim(oa_cstr(output_of(archive("query", "--all", "--limit", "2", "--json", "runs | limit 9"))));
    oa_buf pages = {.arena = test_arena()};
    for (oa_str line; oa_str_split(&lines, '\n', &line);)
        oa_buf_printf(&pages, "[%s]", each_of(test_json(oa_str_copy(test_arena(), line).ptr), "/items", "/session_id"));
    assert_str(oa_buf_str(&pages), "[fix fix:agent-scout][site]");
    assert_fails(archive("query", "--limit", "0", "runs | count"), 2, "--limit");
}
END_TEST

START_TEST(archived_text_cannot_control_the_terminal)
{
    log_open(.id = "odd", .day = 4);
    log_tool("Read", "{\"file_path\": \"/a\\u001b[2J\\nb\"}", "x");
    log_import();
    const char *table = output_of(archive("query", "files where session.id:odd"));
    ck_assert_ptr_null(strchr(table, '\033'));
    assert_contains(table, "[2J\\u000ab");
}
END_TEST

START_TEST(a_fault_is_pointed_at)
{
    assert_fails(archive("query", "messages where rol:user"), 1,
                 "did you mean `role`?\n"
                 "  messages where rol:user\n"
                 "                 ^\n");
    assert_fails(archive("explain", "a OR repo:b"), 1, "`~a`");
    assert_fails(archive("query", "semantic:clocks | runs"), 1, "conifer serve");
    host = test_host_start(NULL);
    assert_fails(archive("query", "semantic:clocks | runs"), 1, "--embedding-model");
    test_host_stop(host);
}
END_TEST

START_TEST(explain_prints_the_contracts_tree)
{
    search_query_expression_explanation_ast explanation;
    oa_error error;
    oa_str printed = oa_cstr(output_of(archive("explain", "files", "where", "path:a")));
    assert_ok(search_query_expression_explanation_ast_decode(printed, test_arena(), &explanation, &error), error);
    assert_str(explanation.ast->unit_source->predicate.field.field, "path");
}
END_TEST

START_TEST(assert_works_with_or_without_a_host)
{
    const oa_json *saved =
        test_json(output_of(archive("assert", "lesson", "fix", "Move", "the clock", "--json", "--inject",
                                    "--confidence", "0.8", "--value", "[1]", "--scope", "repo:app")));
    host = test_host_start(NULL);
    output_of(archive("assert", "tag", "session:site", "Keep"));
    output_of(archive("assert", "mark", "fix:n:u8", "star"));
    output_of(archive("assert", "annotation", "message:" CLAUDE "site:n:u16", "Accents matter"));
    const oa_json *claim = test_at(browse_ok("/api/assertions?context_inject=true&scope_ref=repo:app"), "/items/0");
    ck_assert_str_eq(test_text_at(claim, "/body_text"), "Move the clock");
    assert_json(test_at(claim, "/confidence"), "0.8");
    assert_json(test_at(claim, "/value"), "[1]");
    ck_assert_str_eq(each_of(browse_ok("/api/user/marks"), "/items", "/message_id"), "fix:n:u8");
    assert_contains(output_of(archive("query", "tag:keep | assertions where kind:annotation")), "Accents matter");

    output_of(archive("assert", "--delete", test_text_at(saved, "/resource_id")));
    ck_assert_int_eq(test_int_at(browse_ok("/api/assertions"), "/total"), 0);
    test_host_stop(host);
}
END_TEST

START_TEST(assert_names_what_is_wrong)
{
    assert_fails(archive("assert", "leson", "fix", "x"), 1, "did you mean `lesson`?");
    assert_fails(archive("assert", "lesson", "gone", "x"), 1, "`gone`");
    assert_fails(archive("assert", "lesson", "fix", "x", "--confidence", "2"), 1, "confidence");
    assert_fails(archive("assert", "lesson", "fix", "--value", "{"), 1, "--value");
    assert_fails(archive("assert", "mark", "fix", "heart"), 1, "star, pin or archive");
    assert_fails(archive("assert", "tag", "fix", "x", "--status", "candidate"), 2, "no flags");
    assert_fails(archive("assert", "lesson"), 2, "what it is about");
    assert_fails(archive("assert", "--delete", "none"), 1, "no assertion `none`");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("units_verbs");
    TCase *tests = test_case(suite, "verbs");
    tcase_add_checked_fixture(tests, scene_import, NULL);
    tcase_add_test(tests, query_prints_a_table_of_any_source);
    tcase_add_test(tests, query_pages);
    tcase_add_test(tests, archived_text_cannot_control_the_terminal);
    tcase_add_test(tests, a_fault_is_pointed_at);
    tcase_add_test(tests, explain_prints_the_contracts_tree);
    tcase_add_test(tests, assert_works_with_or_without_a_host);
    tcase_add_test(tests, assert_names_what_is_wrong);
    return suite;
}
