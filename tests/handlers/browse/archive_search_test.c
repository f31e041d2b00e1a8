#include "tests/handlers/browse/logs.h"

#include <math.h>
#include <sqlite3.h>

static void start(void)
{
    log_open(.id = "alpha", .day = 1);
    log_user("The flaky test fails on Tuesdays");
    log_assistant("A test that is flaky usually races. Le café est prêt.");
    log_open(.id = "beta", .day = 2, .cwd = "/src/site");
    log_user("Rename the widget");
    log_tool("Edit", JSON({"file_path": "/src/site/w.c", "old_string": "gizmo", "new_string": "flaky_gadget"}), "Done");
    log_open(.id = "gamma", .day = 3);
    log_user("数据库连接池耗尽了");
    log_open(.id = "gamma", .day = 3, .agent = "a1");
    log_user("Inspect the zeppelin");
    log_import();
    host = test_host_start(NULL);
}

static void stop(void)
{
    test_host_stop(host);
}

static const char *found(const char *query)
{
    return each_of(browse_ok("/api/sessions?query=%s", query), "/hits", "/session/id");
}

static const char *snippet_of(const char *query)
{
    return test_text_at(browse_ok("/api/sessions?query=%s", query), "/hits/0/match/snippet");
}

static const char *reason_for(const char *query)
{
    return each_of(browse_ok("/api/sessions?query=%s", query), "/diagnostics/reasons", "/code");
}

static double number_at(const oa_json *value, const char *pointer)
{
    return (double)oa_json_numeric(test_at(value, pointer));
}

START_TEST(a_list_is_newest_first_and_pages_by_offset)
{
    const oa_json *page = browse_ok("/api/sessions?limit=2");
    ck_assert_str_eq(each_of(page, "/items", "/id"), "gamma beta");
    ck_assert_int_eq(test_int_at(page, "/total"), 3);
    assert_json(test_at(page, "/items/0/child_refs"), "[\"session:" CLAUDE "gamma:agent-a1\"]");
    assert_json(test_at(page, "/items/1/flags/has_tool_use"), "true");
    ck_assert_str_eq(each_of(browse_ok("/api/sessions?limit=2&offset=2"), "/items", "/id"), "alpha");
    ck_assert_int_eq(test_int_at(browse_ok("/api/sessions?limit=5000"), "/limit"), 1000);
    ck_assert_str_eq(each_of(browse_ok("/api/sessions?offset=9223372036854775807"), "/items", "/id"), "");
}
END_TEST

START_TEST(every_filter_narrows_both_modes)
{
    ck_assert_str_eq(each_of(browse_ok("/api/sessions?since=2026-03-02T00:00:00Z"), "/items", "/id"), "gamma beta");
    ck_assert_str_eq(each_of(browse_ok("/api/sessions?tool=edit"), "/items", "/id"), "beta");
    ck_assert_int_eq(test_int_at(browse_ok("/api/sessions?provider=claude-code"), "/total"), 3);
    ck_assert_int_eq(test_int_at(browse_ok("/api/sessions?provider=codex"), "/total"), 0);
    ck_assert_str_eq(found("flaky&since=2026-03-02T00:00:00Z"), "beta");
    ck_assert_str_eq(found("flaky+cwd:/src/app"), "alpha alpha");
    ck_assert_str_eq(found("cwd:/src/app"), "gamma alpha");
}
END_TEST

START_TEST(phrases_prefixes_and_negation)
{
    ck_assert_str_eq(found("flaky+test"), "alpha alpha");
    ck_assert_str_eq(snippet_of("%22flaky+test%22"), "The [flaky test] fails on Tuesdays");
    ck_assert_str_eq(found("%22flaky+test%22"), "alpha");
    ck_assert_str_eq(found("widg*"), "beta");
    ck_assert_str_eq(found("widg"), "");
    ck_assert_str_eq(found("flaky+-test"), "beta");
    ck_assert_str_eq(snippet_of("CAFE"), "...usually races. Le [café] est prêt.");
}
END_TEST

START_TEST(alternatives_are_ranked_and_say_which_matched)
{
    const oa_json *page = browse_ok("/api/sessions?query=tuesdays+OR+widget");
    ck_assert_str_eq(each_of(page, "/hits", "/session/id"), "beta alpha");
    ck_assert_str_eq(each_of(page, "/hits", "/match/matched_terms"), "[\"widget\"] [\"tuesdays\"]");
    ck_assert_str_eq(found("tuesdays+OR+widget+cwd:/src/app"), "alpha");
    ck_assert_str_eq(found("flaky+-(races+OR+gizmo)"), "alpha");
    ck_assert_str_eq(snippet_of("NEAR(test+flaky,+0)"), "The [flaky] [test] fails on Tuesdays");
    ck_assert_str_eq(reason_for("unicorn+OR+dragon"), "term_not_found");
}
END_TEST

START_TEST(a_repeated_filter_is_not_dropped)
{
    ck_assert_int_eq(test_int_at(browse_ok("/api/sessions?origin=codex&origin=claude-code"), "/total"), 3);
    assert_error(browse("/api/sessions?title=a&title=b"), 400, "QuerySpecError", "only once");
    assert_error(browse("/api/facets?repo=a&repo=b"), 400, "QuerySpecError", "only once");
}
END_TEST

START_TEST(edit_bodies_and_cjk_words_are_found)
{
    ck_assert_str_eq(found("gizmo"), "beta");
    ck_assert_str_eq(snippet_of("%E8%BF%9E%E6%8E%A5%E6%B1%A0"), "数据库[连接池]耗尽了");
    ck_assert_str_eq(found("%E6%8E%A5%E8%BF%9E"), "");
}
END_TEST

START_TEST(a_snippet_is_the_twelve_words_with_the_most_terms)
{
    log_open(.id = "long", .day = 4);
    log_user("kiwi a b c d e f g h i j k l m n kiwi o lime p q r s t u v w x y z");
    log_import();
    ck_assert_str_eq(snippet_of("kiwi+lime"), "...l m n [kiwi] o [lime] p q r s t u...");
}
END_TEST

static const char *const scored[] = {
    "flaky test",   "flaky OR widget OR test", "(races OR fails) AND test OR gizmo", "NEAR(test flaky, 2)",
    "^the + flaky",
};

static const char *with_escapes(const char *text)
{
    oa_buf escaped = {.arena = test_arena()};
    for (; *text; text++)
        oa_buf_printf(&escaped, "%%%02X", (unsigned)*text);
    return oa_buf_str(&escaped).ptr;
}

/* The same texts in a table of SQLite's own. */
START_TEST(scores_are_those_of_fts5)
{
    sqlite3 *db;
    sqlite3_stmt *scores;
    ck_assert_int_eq(sqlite3_open(":memory:", &db), SQLITE_OK);
    const char *copy =
        test_format("ATTACH '%s' AS a; CREATE VIRTUAL TABLE t USING fts5 (text);"
                    "INSERT INTO t SELECT replace(text, '数据库连接池耗尽了', '1 2 3 4 5 6 7 8 9') FROM a.blocks",
                    test_home_path("archive.db"));
    ck_assert_int_eq(sqlite3_exec(db, copy, NULL, NULL, NULL), SQLITE_OK);
    const char *ask = test_format("SELECT rank FROM t('%s') ORDER BY 1", scored[_i]);
    ck_assert_int_eq(sqlite3_prepare_v2(db, ask, -1, &scores, NULL), SQLITE_OK);
    const oa_json *page = browse_ok("/api/sessions?query=%s", with_escapes(scored[_i]));
    oa_json_array hits = oa_json_items(test_at(page, "/hits"));
    ck_assert_uint_gt(hits.count, 0);
    for (size_t i = 0; i < hits.count; i++) {
        ck_assert_int_eq(sqlite3_step(scores), SQLITE_ROW);
        ck_assert_double_eq_tol(number_at(&hits.items[i], "/match/score"), sqlite3_column_double(scores, 0), 1e-12);
    }
    ck_assert_int_eq(sqlite3_step(scores), SQLITE_DONE);
    sqlite3_finalize(scores);
    sqlite3_close(db);
}
END_TEST

START_TEST(a_hit_is_a_block_and_the_total_counts_sessions)
{
    const oa_json *page = browse_ok("/api/sessions?query=flaky+test");
    ck_assert_str_eq(each_of(page, "/hits", "/match/score_kind"), "bm25 bm25");
    ck_assert_str_eq(test_text_at(page, "/retrieval_lane"), "dialogue");
    ck_assert_int_eq(test_int_at(page, "/total"), 1);
    ck_assert_str_eq(test_text_at(page, "/hits/0/match/message_id"), CLAUDE "alpha:n:u1");
}
END_TEST

START_TEST(the_actions_lane_reads_only_tools)
{
    const oa_json *page = browse_ok("/api/sessions?query=flaky&retrieval_lane=actions");
    ck_assert_str_eq(each_of(page, "/hits", "/match/match_surface"), "action");
    assert_json(test_at(page, "/hits/0/match/score"), "null");
    ck_assert_int_eq(test_int_at(page, "/total"), 1);
    ck_assert_str_eq(found("flaky+lane:actions"), "beta");
    assert_error(browse("/api/sessions?query=a+lane:actions&retrieval_lane=hybrid"), 400, "QuerySpecError",
                 "different");
}
END_TEST

START_TEST(hybrid_fuses_the_lanes_that_there_are)
{
    const oa_json *page = browse_ok("/api/sessions?query=flaky&retrieval_lane=hybrid");
    ck_assert_str_eq(each_of(page, "/hits", "/session/id"), "beta alpha");
    ck_assert_str_eq(each_of(page, "/hits", "/match/score_kind"), "rrf rrf");
    double text_rank = number_at(page, "/hits/0/match/score_components/text_rank");
    ck_assert_double_eq_tol(number_at(page, "/hits/0/match/score"), 1 / (60 + text_rank) + 1.0 / 61, 1e-12);
    ck_assert_double_eq_tol(number_at(page, "/hits/0/match/score_components/action_rrf"), 1.0 / 61, 1e-12);
    ck_assert_ptr_null(test_at(page, "/hits/1/match/score_components/action_rank"));
    assert_error(browse("/api/sessions?query=flaky&retrieval_lane=semantic"), 400, "QuerySpecError",
                 "--embedding-model");
    assert_error(browse("/api/sessions?query=near:%%22cats%%22"), 400, "QuerySpecError", "--embedding-model");
}
END_TEST

START_TEST(a_miss_says_why)
{
    ck_assert_str_eq(reason_for("flaky+unicorn"), "term_not_found");
    ck_assert_str_eq(reason_for("widget+tuesdays"), "terms_apart");
    ck_assert_str_eq(reason_for("widget&provider=codex"), "filtered_out");
    ck_assert_str_eq(reason_for("widget&retrieval_lane=actions"), "outside_lane");
    ck_assert_str_eq(reason_for("zeppelin"), "children_hidden");
    ck_assert_str_eq(found("zeppelin+root:false"), "gamma:agent-a1");
    ck_assert_str_eq(test_text_at(browse_ok("/api/sessions?query=unicorn"), "/route_state/state"), "no_results");
}
END_TEST

START_TEST(a_bad_query_is_refused)
{
    assert_error(browse("/api/sessions?query=repoo:app"), 400, "ExpressionCompileError", "repo");
    assert_error(browse("/api/sessions?query=messages+where+role:user"), 400, "QuerySpecError", "query-units");
    assert_error(browse("/api/sessions?retrieval_lane=hybrid"), 400, "QuerySpecError", "words");
    ck_assert_str_eq(test_text_at(browse("/api/sessions?limit=0").json, "/field"), "limit");
    assert_error(browse("/api/sessions?query=%%22(%%22"), 400, "ExpressionCompileError", "punctuation");
    ck_assert_str_eq(found("flaky&offset=9223372036854775807"), "");
}
END_TEST

START_TEST(the_command_searches_with_or_without_a_host)
{
    test_output served = test_run(CONIFER_PROGRAM, "archive", "search", "flaky", "tuesdays", "--since", "2026-01-01");
    assert_contains(served.out, "  The [flaky] test fails on [Tuesdays]\n");
    assert_contains(served.out, "2026-03-01  " CLAUDE "alpha");
    test_host_stop(host);
    ck_assert_str_eq(test_run(CONIFER_PROGRAM, "archive", "search", "flaky tuesdays").out, served.out);
    ck_assert_int_eq(test_int_at(test_json(test_run(CONIFER_PROGRAM, "archive", "search", "--json").out), "/total"), 3);
    assert_contains(test_run(CONIFER_PROGRAM, "archive", "search", "unicorn").err, "`unicorn` is nowhere");
    assert_contains(test_run(CONIFER_PROGRAM, "archive", "search", "a", "--lane", "semantic").err, "--embedding-model");
    test_host_restart(host);
}
END_TEST

START_TEST(a_transcript_cannot_drive_the_terminal)
{
    log_open(.id = "evil", .day = 4);
    log_user("mango \033[2J");
    log_tool("Bash", JSON({"command": "echo \u001b[2J"}), "\033[2J");
    log_import();
    const char *searched = test_run(CONIFER_PROGRAM, "archive", "search", "mango").out;
    const char *read = test_run(CONIFER_PROGRAM, "archive", "read", "evil").out;
    assert_contains(searched, "[mango]");
    assert_contains(read, "tool_use: Bash echo");
    ck_assert(!strchr(searched, '\033') && !strchr(read, '\033'));
}
END_TEST

START_TEST(a_folded_block_is_one_plain_line)
{
    log_open(.id = "folded", .day = 4);
    log_tool("Bash", JSON({"command": "ls"}), "one\r\n\ttwo\n");
    log_import();
    assert_contains(test_run(CONIFER_PROGRAM, "archive", "read", "folded").out, "  tool_result: one two\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("archive_search");
    TCase *tests = test_case(suite, "search");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, a_list_is_newest_first_and_pages_by_offset);
    tcase_add_test(tests, every_filter_narrows_both_modes);
    tcase_add_test(tests, phrases_prefixes_and_negation);
    tcase_add_test(tests, alternatives_are_ranked_and_say_which_matched);
    tcase_add_test(tests, a_repeated_filter_is_not_dropped);
    tcase_add_test(tests, edit_bodies_and_cjk_words_are_found);
    tcase_add_test(tests, a_snippet_is_the_twelve_words_with_the_most_terms);
    tcase_add_loop_test(tests, scores_are_those_of_fts5, 0, OA_COUNT(scored));
    tcase_add_test(tests, a_hit_is_a_block_and_the_total_counts_sessions);
    tcase_add_test(tests, the_actions_lane_reads_only_tools);
    tcase_add_test(tests, hybrid_fuses_the_lanes_that_there_are);
    tcase_add_test(tests, a_miss_says_why);
    tcase_add_test(tests, a_bad_query_is_refused);
    tcase_add_test(tests, the_command_searches_with_or_without_a_host);
    tcase_add_test(tests, a_transcript_cannot_drive_the_terminal);
    tcase_add_test(tests, a_folded_block_is_one_plain_line);
    return suite;
}
