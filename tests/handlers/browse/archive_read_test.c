#include "tests/handlers/browse/logs.h"

#include "browse_types.h"

static const char *repo;

static const char *git(const char *script)
{
    test_output run =
        test_run("/bin/sh", "-ec",
                 "mkdir -p \"$0\"; cd \"$0\"; git init -q; git config user.name A; git config user.email a@b;"
                 "save() { echo $1 > $2; git add .; GIT_COMMITTER_DATE=$3 git commit -qm $1; }; eval \"$1\"",
                 repo, script);
    ck_assert_msg(run.status == 0, "%s", run.err);
    return test_format("%.*s", OA_STR_ARG(oa_str_trim(oa_cstr(run.out))));
}

static void start(void)
{
    repo = test_path("app");
    log_open(.id = "abc-1", .day = 1, .cwd = repo);
    log_user(test_format("Fix #12 in %s/main.c, as in PR #7 and https://github.com/o/r/pull/9", repo));
    log_tool("Edit", test_format("{\"file_path\":\"%s/main.c\"}", repo), "Edited");
    log_assistant("Fixed.");
    log_open(.id = "abc-1", .day = 1, .cwd = repo, .agent = "a1");
    log_user("Help");
    log_open(.id = "abc-2", .day = 2, .cwd = repo, .model = "homemade");
    log_user("Again");
    log_tool("Read", test_format("{\"file_path\":\"%s/main.c\"}", repo), "int main;");
    log_open(.id = "far", .day = 20, .cwd = "/elsewhere");
    log_user("Other work");
    log_import();
    host = test_host_start(NULL);
}

static void stop(void)
{
    test_host_stop(host);
}

/* The contract leaves the payload free, so it is held to the shape in ours. */
static const oa_json *payload_of(const char *session, const char *view, const oa_type *shape)
{
    oa_error error;
    const oa_json *payload = test_at(browse_ok("/api/sessions/%s/read?view=%s", session, view), "/payload");
    assert_ok(oa_validate(shape, payload, test_arena(), &error), error);
    return payload;
}

START_TEST(a_session_is_found_by_any_unique_start_of_its_id)
{
    ck_assert_str_eq(test_text_at(browse_ok("/api/sessions/claude-code-session%%3Aabc-1"), "/id"), CLAUDE "abc-1");
    ck_assert_str_eq(test_text_at(browse_ok("/api/sessions/fa"), "/id"), CLAUDE "far");
    ck_assert_str_eq(test_text_at(browse_ok("/api/sessions/abc-1:agent"), "/branch_type"), "subagent");
    ck_assert_ptr_null(test_at(browse_ok("/api/sessions/far?shape=summary"), "/messages"));
    static const char *const routes[] = {
        "", "/read", "/messages", "/raw", "/cost", "/topology/parent-chain", "/topology", "/similar", "/attachments"};
    for (size_t i = 0; i < OA_COUNT(routes); i++) {
        assert_status(browse("/api/sessions/far%s", routes[i]), 200);
        assert_error(browse("/api/sessions/abc%s", routes[i]), 400, "invalid_request", "several");
        assert_error(browse("/api/sessions/%%25%s", routes[i]), 404, "not_found", "no session");
    }
    assert_error(browse("/api/sessions/far/read?view=gist"), 400, "unsupported_read_view", "");
    assert_error(browse("/api/sessions/far/read?format=xml"), 400, "invalid_format", "");
}
END_TEST

START_TEST(messages_come_in_pages_with_their_blocks)
{
    const oa_json *page = payload_of("abc-1", "messages&offset=1&limit=2", &browse_message_page_descriptor);
    ck_assert(oa_json_equal(page, browse_ok("/api/sessions/abc-1/messages?offset=1&limit=2")));
    ck_assert_str_eq(each_of(page, "/messages", "/message_type"), "tool_use tool_result");
    ck_assert_str_eq(each_of(page, "/messages", "/blocks/0/tool_use_block_id"), "abc-1:n:u2:0 abc-1:n:u2:0");
    ck_assert_str_eq(each_of(page, "/messages", "/parent_message_id"), "abc-1:n:u1 abc-1:n:u2");
    ck_assert_str_eq(test_text_at(page, "/messages/1/text"), "Edited");
    ck_assert_int_eq(test_int_at(page, "/total"), 4);
    ck_assert_int_eq(test_int_at(page, "/next_offset"), 3);
    ck_assert_int_eq(
        test_int_at(browse_ok("/api/sessions/abc-1/messages?limit=2&around=" CLAUDE "abc-1:n:u4"), "/offset"), 2);
    assert_contains(test_run(CONIFER_PROGRAM, "archive", "read", "abc-1", "--offset", "3").out, "\nFixed.\n");
}
END_TEST

START_TEST(raw_names_the_source_and_holds_no_text)
{
    const oa_json *raw = payload_of("far", "raw", &browse_raw_descriptor);
    ck_assert_str_eq(test_text_at(raw, "/raw_artifacts/0/source_path"), test_path("logs/far.jsonl"));
    ck_assert_int_eq(test_int_at(raw, "/raw_artifacts/0/blob_size"),
                     (int64_t)strlen(test_read_file(test_path("logs/far.jsonl"))));
    assert_json(test_at(raw, "/working_directories"), JSON(["/elsewhere"]));
}
END_TEST

START_TEST(lineage_is_a_tree)
{
    const oa_json *tree = browse_ok("/api/sessions/abc-1:agent-a1/topology");
    ck_assert_str_eq(each_of(tree, "/nodes", "/session_id"), "abc-1 abc-1:agent-a1");
    ck_assert_str_eq(each_of(tree, "/edges", "/kind"), "subagent");
    ck_assert_str_eq(each_of(browse_ok("/api/sessions/abc-1:agent-a1/topology/parent-chain"), "/ancestors", ""),
                     "abc-1");
    ck_assert_str_eq(each_of(browse_ok("/api/sessions/abc-1/topology/parent-chain"), "/descendants", ""),
                     "abc-1:agent-a1");

    log_open(.id = "gone", .day = 3, .agent = "b");
    log_user("An orphan");
    log_import();
    assert_json(test_at(browse_ok("/api/sessions/gone/topology"), "/edges/0/resolved"), "false");
    assert_json(test_at(browse_ok("/api/sessions/gone/messages"), "/lineage_complete"), "false");
}
END_TEST

START_TEST(context_gathers_related_sessions_and_notes)
{
    test_reply noted =
        test_post(host, "/api/user/annotations", "{\"session_id\":\"" CLAUDE "abc-1\",\"note_text\":\"Mind the lock\"}",
                  .control = true);
    assert_status(noted, 201);
    const oa_json *context = payload_of("abc-2", "context", &browse_context_descriptor);
    ck_assert_str_eq(each_of(context, "/recent_related_sessions", "/id"), "abc-1");
    ck_assert_str_eq(each_of(context, "/blackboard_notes", "/text"), "Mind the lock");
    ck_assert_str_eq(test_text_at(context, "/project_state/branch"), "main");
}
END_TEST

START_TEST(an_image_keeps_to_its_limits)
{
    const oa_type *shape = &browse_context_image_descriptor;
    ck_assert_ptr_null(strstr(oa_json_text(payload_of("abc-1", "context-image", shape), test_arena()).ptr, repo));
    assert_contains(test_text_at(payload_of("abc-1", "context-image&no_redact=true", shape), "/segments/1/markdown"),
                    repo);
    ck_assert_str_eq(each_of(payload_of("abc-1", "context-image&include_messages=false", shape), "/segments", "/kind"),
                     "summary");

    log_open(.id = "long", .day = 3);
    for (int i = 0; i < 30; i++)
        log_user(test_format("%02d é%03000d", i, 0));
    log_import();
    const oa_json *image = payload_of("long", "context-image", shape);
    assert_json(test_at(image, "/omitted"), JSON([{"reason": "message_limit", "count": 6}]));
    ck_assert_uint_eq(oa_utf8_count(oa_cstr(test_text_at(image, "/segments/1/markdown"))), 1800);
    ck_assert_mem_eq(test_text_at(image, "/segments/1/markdown"), "06", 2);
    image = payload_of("long", "context-image&max_tokens=1000", shape);
    ck_assert_int_le(test_int_at(image, "/token_estimate"), 1000);
    ck_assert_mem_eq(test_text_at(image, "/segments/2/markdown"), "29", 2);
}
END_TEST

START_TEST(neighbors_come_with_their_reasons)
{
    const oa_type *shape = &browse_neighbors_descriptor;
    const oa_json *near = payload_of("abc-1", "neighbors&window_hours=48", shape);
    ck_assert_str_eq(each_of(near, "/neighbors", "/session/id"), "abc-1:agent-a1 abc-2");
    assert_contains(each_of(near, "/neighbors/1/reasons", "/kind"), "shared_files nearby_time");
    ck_assert_str_eq(each_of(payload_of("abc-1", "neighbors&window_hours=1", shape), "/neighbors", "/rank"), "1");
    ck_assert_str_eq(each_of(payload_of("abc-1", "neighbors&window_hours=9223372036854775807&limit=9", shape),
                             "/neighbors", "/rank"),
                     "1 2 3");
}
END_TEST

START_TEST(correlation_weighs_the_commits_of_the_window)
{
    const oa_type *shape = &browse_correlation_descriptor;
    assert_contains(test_text_at(browse_ok("/api/sessions/abc-1/read?view=correlation"), "/caveats/0"),
                    "no commits were read");
    const char *sha =
        git("save early main.c 2026-03-01T05:00:00Z; save overlap main.c 2026-03-01T10:30:00Z;"
            "save other b.c 2026-03-01T10:40:00Z; save named c.c 2026-03-01T10:50:00Z; git log -1 --format=%h");
    log_open(.id = "abc-1", .day = 1, .cwd = repo);
    log_tool("Bash", JSON({"command": "git commit"}), test_format("[main %s] named\n[main 1234567] amended away", sha));
    log_import();

    const oa_json *found = payload_of("abc-1", "correlation", shape);
    ck_assert_str_eq(each_of(found, "/commits", "/detection_method"), "explicit_ref file_overlap");
    assert_contains(each_of(found, "/disagreements", ""), "1234567");
    ck_assert_str_eq(each_of(found, "/issue_refs", "/number"), "12");
    ck_assert_str_eq(each_of(found, "/pr_refs", "/number"), "7 9");
    found = payload_of("abc-1", "correlation&confidence_threshold=0&since_hours=6", shape);
    ck_assert_str_eq(each_of(found, "/commits", "/subject"), "named other overlap early");
    ck_assert_str_eq(each_of(payload_of("abc-1", "correlation&repo_path=/", shape), "/commits", "/subject"), "");
}
END_TEST

START_TEST(usage_is_summed_and_priced)
{
    const oa_json *cost = browse_ok("/api/sessions/abc-1/cost");
    ck_assert_int_eq(test_int_at(cost, "/usage/total_tokens"), 2260);
    ck_assert_double_eq_tol(oa_json_numeric(test_at(cost, "/total_usd")), 2 * (300 + 150 + 300 + 75) / 1e6, 1e-12);
    const oa_json *report = browse_ok("/api/provider-usage");
    ck_assert_str_eq(each_of(report, "/days", "/key"), "2026-03-01 2026-03-02");
    ck_assert_str_eq(each_of(report, "/pricing_lanes", "/unpriced_tokens"), "0 1130");
    ck_assert_int_eq(
        test_int_at(browse_ok("/api/provider-usage?origin=codex-session"), "/model_rollup_usage/total_tokens"), 0);

    test_write_file(test_home_path("prices.toml"), "\xEF\xBB\xBF[homemade]\r\ninput = 1\r\noutput = 2\r\n");
    ck_assert_double_eq_tol(oa_json_numeric(test_at(browse_ok("/api/sessions/abc-2/cost"), "/total_usd")), 1140 / 1e6,
                            1e-12);
    test_write_file(test_home_path("prices.toml"), "[homemade]\ninput = \"cheap\"\noutput = 2\n");
    assert_error(browse("/api/provider-usage"), 409, "conflict", "prices.toml:2");
    assert_error(browse("/api/sessions/far/cost"), 409, "conflict", "prices.toml:2");
    test_write_file(test_home_path("prices.toml"), "[gpt-5.4]\ninput = 1\noutput = 2\n");
    assert_error(browse("/api/provider-usage"), 409, "conflict", "in quotes");
}
END_TEST

START_TEST(facets_count_what_a_query_finds)
{
    const oa_json *facets = browse_ok("/api/facets?query=again&include_deferred=1");
    assert_json(test_at(facets, "/action_types"), JSON({"file_read": 1}));
    assert_json(test_at(facets, "/global/origins"), JSON({"claude-code-session": 3}));
    ck_assert_int_eq(test_int_at(facets, "/total_messages"), 3);
    ck_assert_ptr_null(test_at(browse_ok("/api/facets"), "/repos"));
    assert_status(browse("/api/facets?query=nofield:1"), 400);
}
END_TEST

START_TEST(health_tells_the_totals)
{
    ck_assert_int_eq(test_int_at(browse_ok("/healthz/live"), "/pid"), host->pid);
    ck_assert_str_eq(test_text_at(browse_ok("/api/health"), "/quick_check"), "pass");
    ck_assert_str_eq(test_text_at(browse_ok("/api/health/check"), "/status"), "healthy");
    assert_contains(browse("/metrics").body, "\npolylogue_archive_sessions 4");
    ck_assert_str_eq(each_of(browse_ok("/api/overview"), "/recent", "/id"), "far abc-2 abc-1");
    ck_assert_int_eq(test_int_at(browse_ok("/api/read-view-profiles"), "/total"), 6);
    ck_assert_str_eq(each_of(browse_ok("/api/action-affordances"), "/actions", "/id"), "read query assert forget");
}
END_TEST

START_TEST(events_tell_of_imports_by_any_process)
{
    int seen = (int)test_int_at(browse_ok("/api/events?poll=1"), "/last_event_id");
    assert_json(test_at(browse_ok("/api/events?poll=1&since=%d", seen), "/events"), "[]");
    log_open(.id = "far", .day = 21);
    log_user("More");
    log_import();
    ck_assert_str_eq(each_of(browse_ok("/api/events?poll=1&since=%d", seen), "/events/0/payload/session_ids", ""),
                     "far");
    test_reply stream = test_get(host, "/api/events?max_seconds=1", .control = true,
                                 .headers = TEST_HEADERS("Last-Event-ID", test_format("%d", seen)));
    assert_contains(stream.body, "\nevent: ingest\ndata: {");
    ck_assert_ptr_null(strstr(stream.body, "abc-1"));
    assert_error(browse("/api/events?kinds=ingest,weather"), 400, "invalid_request", "weather");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("archive_read");
    TCase *tests = test_case(suite, "read");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, a_session_is_found_by_any_unique_start_of_its_id);
    tcase_add_test(tests, messages_come_in_pages_with_their_blocks);
    tcase_add_test(tests, raw_names_the_source_and_holds_no_text);
    tcase_add_test(tests, lineage_is_a_tree);
    tcase_add_test(tests, context_gathers_related_sessions_and_notes);
    tcase_add_test(tests, an_image_keeps_to_its_limits);
    tcase_add_test(tests, neighbors_come_with_their_reasons);
    tcase_add_test(tests, correlation_weighs_the_commits_of_the_window);
    tcase_add_test(tests, usage_is_summed_and_priced);
    tcase_add_test(tests, facets_count_what_a_query_finds);
    tcase_add_test(tests, health_tells_the_totals);
    tcase_add_test(tests, events_tell_of_imports_by_any_process);
    return suite;
}
