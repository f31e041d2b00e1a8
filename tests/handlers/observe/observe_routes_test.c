#include "tests/handlers/observe/repos.h"

#include <sqlite3.h>

#define COMMITS JSON({"measures": ["commits"]})

static void start_with_app(void)
{
    make_app();
    observe_start(NULL);
    enrol("app");
}

static void assert_code(test_reply reply, int status, const char *code, const char *suggestion)
{
    assert_status(reply, status);
    ck_assert_str_eq(test_text_at(reply.json, "/error/code"), code);
    assert_json(test_at(reply.json, "/data"), "null");
    if (suggestion)
        ck_assert_str_eq(test_text_at(reply.json, "/error/did_you_mean/0"), suggestion);
}

START_TEST(every_route_needs_the_token)
{
    scene_start(NULL);
    assert_refused(test_get(host, "/observe/v1/surfaces"), 403, "conifer token");
    assert_refused(try_query(COMMITS), 401, "conifer token");
    test_host_stop(host);
    observe_start(NULL);
    host->token = "wrong";
    assert_status(test_get(host, "/observe/v1/surfaces"), 401);
    assert_status(test_get(host, "/observe/v1/surfaces/git/schema"), 401);
    assert_json(
        try_query(COMMITS).json,
        JSON({"data": null, "meta": {}, "error": {"code": "INTERNAL", "message": "a valid bearer token is required"}}));
    assert_status(try_query(COMMITS), 401);
    assert_status(try_question("team_activity", "{}"), 401);
}
END_TEST

START_TEST(each_surface_describes_itself_in_under_4_kb)
{
    observe_start(NULL);
    const oa_json *catalog = rows_of(test_get(host, "/observe/v1/surfaces"));
    assert_json(test_at(catalog, "/0/questions"), JSON(["team_activity", "whats_merged_since", "contributor_summary"]));
    for (size_t i = 0; i < catalog->array.count; i++) {
        const char *name = test_text_at(&catalog->array.items[i], "/name");
        test_reply schema = test_get(host, test_format("/observe/v1/surfaces/%s/schema", name));
        ck_assert_str_eq(test_text_at(rows_of(schema), "/surface"), name);
        ck_assert_uint_lt(strlen(schema.body), 4000);
    }
    const oa_json *dimensions = test_at(rows_of(test_get(host, "/observe/v1/surfaces/git/schema")), "/dimensions");
    ck_assert_str_eq(each_item(dimensions, "/name"), "repo author author_email sha subject path time is_merge");
    ck_assert_str_eq(each_item(dimensions, "/trust"),
                     "internal external external internal external external internal internal");
}
END_TEST

START_TEST(unknown_surfaces_and_questions_are_404_with_suggestions)
{
    start_with_app();
    assert_code(test_get(host, "/observe/v1/surfaces/gti/schema"), 404, "UNKNOWN_SURFACE", "git");
    assert_code(test_post(host, "/observe/v1/query", JSON({"surface": "svn", "query": {}})), 404, "UNKNOWN_SURFACE",
                          "git");
    assert_code(test_post(host, "/observe/v1/questions/x", JSON({"surface": ""})), 404, "UNKNOWN_SURFACE", "git");
    test_reply unknown = try_question("contributor_sumary", "{}");
    assert_code(unknown, 404, "UNKNOWN_QUESTION", "contributor_summary");
    ck_assert_uint_eq(test_at(unknown.json, "/error/did_you_mean")->array.count, 3);
    assert_code(try_question("team_activity", JSON({"repo": "apq"})), 404, "NOT_WATCHED", "app");
}
END_TEST

START_TEST(nothing_is_answered_before_the_first_sweep)
{
    make_app();
    observe_start(NULL);
    test_reply early = try_query(COMMITS);
    assert_code(early, 503, "NOT_SYNCED", NULL);
    assert_contains(early.body, "conifer observe add");
    assert_json(test_at(early.json, "/meta/freshness"), JSON({"synced_at": null, "schema_version": 1}));
    assert_code(try_question("team_activity", "{}"), 503, "NOT_SYNCED", NULL);

    /* As an editor may save it. */
    test_write_file(test_home_path("observe-roots.json"),
                    test_format("\xef\xbb\xbf{\"roots\": [\r\n{\"path\": \"%s/\"}]}\r\n", test_path("app")));
    test_wait_until(try_query(COMMITS).status == 200);
    assert_json(rows_of(try_query(JSON({"dimensions": ["repo"], "measures": ["commits"]}))),
                        JSON([{"repo": "app", "commits": 4}]));
}
END_TEST

START_TEST(rows_come_with_their_query_and_freshness)
{
    start_with_app();
    const char *query = JSON({"measures": ["commits"], "dimensions": ["author"], "time_range": {"since": "30d"}, "bucket": "week",
        "filters": {"and": [{"field": "repo", "op": "eq", "value": "app"}, {"not": {"field": "subject", "op": "contains", "value": "wip"}}]},
        "order": [{"field": "bucket", "direction": "desc"}], "limit": 2});
    test_reply reply = try_query(query);
    assert_json(rows_of(reply), JSON([{"bucket": "2029-12-31", "author": "Ann", "commits": 1}, {"bucket": "2029-12-24", "author": "Ann", "commits": 1}]));
    const oa_json *meta = test_at(reply.json, "/meta");
    assert_json(test_at(meta, "/query_echo"), query);
    assert_json(test_at(meta, "/truncated"), "true");
    assert_json(test_at(meta, "/verified"), "false");
    assert_json(test_at(meta, "/untrusted"), JSON(["author"]));
    ck_assert_int_eq(test_int_at(meta, "/row_count"), 2);
    ck_assert_int_eq(test_int_at(meta, "/freshness/synced_at"), TEST_CLOCK_START / MS_PER_SECOND);
    const char *compiled = test_text_at(meta, "/compiled_query");
    assert_contains(compiled, "c.repo IS ?");
    ck_assert(!strstr(compiled, "wip") && !strstr(compiled, "app"));
}
END_TEST

static const char *plan_of(test_reply reply)
{
    sqlite3 *db;
    sqlite3_stmt *plan;
    ck_assert_int_eq(sqlite3_open_v2(test_home_path("observe.db"), &db, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    const char *explain = test_format("EXPLAIN QUERY PLAN %s", test_text_at(reply.json, "/meta/compiled_query"));
    ck_assert_int_eq(sqlite3_prepare_v2(db, explain, -1, &plan, NULL), SQLITE_OK);
    ck_assert_int_eq(sqlite3_step(plan), SQLITE_ROW);
    const char *first_step = test_format("%s", (const char *)sqlite3_column_text(plan, 3));
    sqlite3_finalize(plan);
    sqlite3_close(db);
    return first_step;
}

START_TEST(a_range_reads_only_its_commits_unless_that_would_need_a_sort)
{
    start_with_app();
    const char *range = JSON({"since": "7d", "until": "1d"});
    assert_contains(plan_of(try_question("whats_merged_since", JSON({"since": "7d"}))), "commits_by_time (at>?)");
    assert_contains(plan_of(try_question("whats_merged_since", range)), "commits_by_time (at>? AND at<?)");
    assert_contains(plan_of(try_question("team_activity", range)), "commits_by_author");
}
END_TEST

START_TEST(a_misplaced_member_draws_a_warning)
{
    start_with_app();
    test_reply asked = test_post(host, "/observe/v1/questions/team_activity", JSON({"since": "7d"}));
    assert_contains(test_text_at(asked.json, "/meta/warnings/0"), "\"since\" was ignored");
    test_reply queried = test_post(host, "/observe/v1/query", JSON({"query": {"measures": ["commits"]}, "limit": 1}));
    assert_contains(test_text_at(queried.json, "/meta/warnings/0"), "\"limit\" was ignored");
}
END_TEST

START_TEST(a_commit_counts_once_however_many_files_match)
{
    start_with_app();
    assert_json(rows_of(try_query(JSON({"measures": ["commits", "files_changed", "lines_added", "lines_removed"],
                                        "filters": {"field": "path", "op": "prefix", "value": "src/"}}))),
                        JSON([{"commits": 2, "files_changed": 3, "lines_added": 15, "lines_removed": 2}]));
}
END_TEST

static const struct {
    const char *query;
    const char *code;
    const char *suggestion;
} bad_queries[] = {
    {JSON({"measures": ["comits"]}), "UNKNOWN_MEASURE", "commits"},
     {JSON({"dimensions": ["auther"]}), "UNKNOWN_FIELD", "author"},
      {JSON({"measure": ["commits"]}), "UNKNOWN_FIELD", "measures"},
       {JSON({"measures": ["commits"], "order": [{"field": "merges"}]}), "UNKNOWN_FIELD", "commits"},
             {JSON({"measures": ["commits"], "filters": {"field": "pth", "op": "eq", "value": "a"}}), "UNKNOWN_FIELD",
                    "path"},
              {JSON({"measures": ["commits"], "filters": {"field": "path", "op": "like", "value": "a"}}),
                     "INVALID_FILTER", NULL},
               {JSON({"measures": ["commits"], "filters": {"field": "path", "op": "eq", "value": 1}}), "INVALID_FILTER",
                      NULL},
                {JSON({"measures": ["commits"], "filters": {"field": "path", "op": "in", "value": "a"}}),
                       "INVALID_FILTER", NULL},
                 {JSON({"measures": ["commits"], "filters": {"field": "time", "op": "prefix", "value": "1d"}}),
                        "INVALID_FILTER", NULL},
                  {JSON({"measures": ["commits"], "filters": {"field": "path", "op": "eq"}}), "INVALID_FILTER", NULL},
                   {JSON({"measures": ["commits"], "filters": {"and": [], "or": []}}), "INVALID_FILTER", NULL},
                         {JSON({"measures": ["commits"], "time_range": {"since": "lately"}}), "INVALID_FILTER", NULL},
                          {JSON({"measures": ["commits"], "time_range": {"since": "2029-02-30"}}), "INVALID_FILTER",
                                 NULL},
                           {JSON({"measures": ["commits"], "time_range": {"since": "2029-02-03T10:00:00"}}),
                                  "INVALID_FILTER", NULL},
                            {JSON({"measures": ["commits"], "time_range": {"since": 1893456000000}}), "INVALID_FILTER",
                                   NULL},
                             {JSON({"measures": ["commits"], "time_range": {"since": "1d", "until": "2d"}}),
                                    "INVALID_FILTER", NULL},
                              {JSON({"measures": ["commits"], "time_range": {"since": "2000-01-01"}, "bucket": "hour"}),
                                     "RANGE_TOO_LARGE", NULL},
                               {JSON({"measures": ["commits"], "limit": 10001}), "LIMIT_EXCEEDED", NULL},
                                {JSON({"measures": ["commits", "commits"]}), "INVALID_FILTER", NULL},
                                 {"{}", "INVALID_FILTER", NULL}, {"\"SELECT 1\"", "INVALID_FILTER", NULL},
                                 {"{", "INVALID_FILTER", NULL},
};

START_TEST(bad_queries_have_closed_codes)
{
    observe_start(NULL);
    for (size_t i = 0; i < OA_COUNT(bad_queries); i++)
        assert_code(try_query(bad_queries[i].query), 400, bad_queries[i].code, bad_queries[i].suggestion);
}
END_TEST

START_TEST(filters_work_up_to_their_stated_depth)
{
    start_with_app();
    const char *filter = JSON({"field": "subject", "op": "contains", "value": "%"});
    for (int depth = 1; depth < 16; depth++)
        filter = test_format(JSON({"or": [{"field": "sha", "op": "in", "value": []}, %s]}), filter);
    assert_json(rows_of(try_query(test_format(JSON({"measures": ["commits"], "filters": %s}), filter))),
                        JSON([{"commits": 1}]));
    assert_code(try_query(test_format(JSON({"measures": ["commits"], "filters": {"not": %s}}), filter)), 400,
                          "LIMIT_EXCEEDED", NULL);
}
END_TEST

START_TEST(questions_are_verified_and_equal_their_echoed_query)
{
    start_with_app();
    test_reply team = try_question("team_activity", JSON({"since": "7d", "repo": "app"}));
    assert_json(rows_of(team), JSON([
        {"author": "Ann", "author_email": "Ann@example.com", "commits": 2, "merges": 1, "lines_added": 1, "lines_removed": 0, "files_changed": 1},
        {"author": "Bob", "author_email": "Bob@example.com", "commits": 1, "merges": 0, "lines_added": 0, "lines_removed": 2, "files_changed": 1}]));
    assert_json(test_at(team.json, "/meta/verified"), "true");
    const char *echo = oa_json_text(test_at(team.json, "/meta/query_echo"), test_arena()).ptr;
    ck_assert(oa_json_equal(rows_of(try_query(echo)), rows_of(team)));

    const oa_json *merged = rows_of(try_question("whats_merged_since", JSON({"since": "2029-12-28"})));
    ck_assert_str_eq(each_item(merged, "/subject"), "Merge topic Explain");
    assert_json(
        rows_of(try_question("contributor_summary", JSON({"identity": "Ann@example.com", "until": "2029-12-31"}))),
                JSON([{"author": "Ann", "repo": "app", "commits": 2, "merges": 0, "lines_added": 17, "lines_removed": 0, "files_changed": 4,
                       "first_commit_at": "2029-12-03T10:00:00Z", "last_commit_at": "2029-12-28T10:00:00Z"}]));
}
END_TEST

START_TEST(missing_and_mistyped_parameters_are_400)
{
    observe_start(NULL);
    assert_code(try_question("whats_merged_since", "{}"), 400, "INVALID_FILTER", NULL);
    assert_code(try_question("whats_merged_since", JSON({"since": true})), 400, "INVALID_FILTER", NULL);
    assert_code(try_question("contributor_summary", JSON({"identity": 7})), 400, "INVALID_FILTER", NULL);
    assert_code(try_question("team_activity", JSON({"limit": 0})), 400, "INVALID_FILTER", NULL);
    assert_code(try_question("team_activity", JSON({"snice": "7d"})), 400, "INVALID_FILTER", "since");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("observe routes");
    TCase *tests = scene_case(suite, "routes");
    tcase_add_test(tests, every_route_needs_the_token);
    tcase_add_test(tests, each_surface_describes_itself_in_under_4_kb);
    tcase_add_test(tests, unknown_surfaces_and_questions_are_404_with_suggestions);
    tcase_add_test(tests, nothing_is_answered_before_the_first_sweep);
    tcase_add_test(tests, rows_come_with_their_query_and_freshness);
    tcase_add_test(tests, a_range_reads_only_its_commits_unless_that_would_need_a_sort);
    tcase_add_test(tests, a_misplaced_member_draws_a_warning);
    tcase_add_test(tests, a_commit_counts_once_however_many_files_match);
    tcase_add_test(tests, bad_queries_have_closed_codes);
    tcase_add_test(tests, filters_work_up_to_their_stated_depth);
    tcase_add_test(tests, questions_are_verified_and_equal_their_echoed_query);
    tcase_add_test(tests, missing_and_mistyped_parameters_are_400);
    return suite;
}
