/* What queryUnits, the completions and the references answer. */
#include "tests/handlers/units/scene.h"

static const struct {
    const char *expression;
    const char *pointer;
    const char *expected;
} answers[] = {
    {"messages where role:user", "/message_id", "fix:n:u1 fix:agent-scout:n:u13 site:n:u16 site:n:u22"},
    {"messages where role:user | sort by time desc | limit 2 | offset 1", "/position", "0 0"},
    {"messages where text:école AND role:user", "/text", "Traduis la page ÉCOLE"},
    {"messages where ~\"flaky clock\" OR ~tradu*", "/message_id", "fix:n:u1 site:n:u16"},
    {"messages where tool:BASH AND output:fail", "/message_id", "fix:n:u6"},
    {"messages where words between 8 and 8 AND type:message AND output_tokens:10", "/message_id", "fix:n:u8"},
    {"messages where time > 2026-03-09T10:00:20Z", "/text", "Done. Thanks"},
    {"messages where role:user AND NOT model:haiku AND session.root:false", "/text", "Find the sleeps"},
    {"messages where role:user AND exists file(path:.html)", "/session_id", "site site"},
    {"messages where text:\"' OR 1=1 --\"", "/text", ""},
    {"actions where text:%_", "/tool_name", "Edit"},
    {"actions where action:(git|other)", "/tool_name", "Bash mcp__docs__lookup"},
    {"actions where NOT command:make AND session.id:fix", "/tool_name", "Read Edit Task Bash"},
    {"actions where is_error:true", "/followup_class", "acknowledged wordless_continuation"},
    {"actions where ~committed", "/tool_command", "git commit"},
    {"blocks where type:tool_use AND path:école", "/block_id", "site:n:u19:0"},
    {"files where path:src", "/action_count", "2 1"},
    {"files where action:file_edit", "/first_tool_use_block_id", "fix:n:u4:0"},
    {"runs where lineage:run:claude-code-session:fix", "/role", "main subagent"},
    {"observed-events where status:failed", "/summary", "Bash failed: make test mcp__docs__lookup failed"},
    {"observed-events where kind:session_started", "/session_id", "fix fix:agent-scout site"},
    {"context-snapshots where metadata:haiku", "/boundary", "subagent_start"},
    {"delegations where instruction:sleeps AND child_model:haiku", "/mapping_state", "resolved"},

    {"cwd:/src/app/ | runs", "/session_id", "fix fix:agent-scout"},
    {"lineage:id:fix:agent-scout | runs", "/session_id", "fix fix:agent-scout"},
    {"id:gone OR id:si | runs", "/session_id", "site"},
    {"NOT exists delegation(result_status:ok) AND has:tools | runs", "/session_id", "fix:agent-scout site"},
    {"seq(action:file_read -> is_error:true -> action:git) | runs", "/session_id", "fix"},
    {"seq(action:git -> action:file_read) | runs", "/session_id", ""},
    {"seq(action:file_read ->[next] action:shell) | runs", "/session_id", ""},
    {"seq(action:file_read ->[within:4s] action:shell) | runs", "/session_id", "fix"},
    {"seq(action:file_read ->[within:3s] action:shell) | runs", "/session_id", ""},

    {"actions | group by action | limit 3", "/group_key", "[missing] file_edit file_read"},
    {"actions | group by tool | count | limit 2", "/count", "2 1"},
    {"actions where is_error:1 | group by tool | sort by key desc", "/group_key", "mcp__docs__lookup Bash"},
    {"actions where tool:bash | group by is_error, session.origin | limit 1", "/group_key",
     "{\"is_error\":\"0\",\"session.origin\":\"claude-code-session\"}"},
    {"files | group by path | sort by key", "/count", "1 1"},
    {"observed-events where handler:mcp | count", "/count", "1"},
    {"blocks where type:image | count", "/count", "0"},
    {"messages where role:user | agg count, avg:word_count, p50:word_count, p51:words, max:duration_ms", "/metrics",
     "{\"count\":4,\"avg_word_count\":3.25,\"p50_word_count\":3,\"p51_words\":4,\"max_duration_ms\":null}"},
};

START_TEST(an_expression_finds_its_units)
{
    for (size_t i = 0; i < OA_COUNT(answers); i++) {
        const char *actual = found(answers[i].expression, answers[i].pointer);
        ck_assert_msg(strcmp(actual, answers[i].expected) == 0, "%s: %s", answers[i].expression, actual);
    }
}
END_TEST

START_TEST(a_missing_number_differs_from_nothing)
{
    log_open(.id = "codes", .day = 4);
    log_call("Bash", JSON({"command": "two"}), "Exit code 2", .failed = true);
    log_call("Bash", JSON({"command": "seven"}), "Exit code 7", .failed = true);
    log_tool("Bash", JSON({"command": "none"}), "fine");
    log_import();
    ck_assert_str_eq(found("actions where exit_code != 0", "/tool_command"), "two seven");
    ck_assert_str_eq(found("actions where exit_code != (0|7)", "/tool_command"), "two");
    ck_assert_str_eq(found("id:codes | actions where NOT exit_code:7", "/tool_command"), "two none");
}
END_TEST

static const char *const filtered[][2] = {
    {"origin=codex-session", ""},
    {"origin=claude-code&repo=app", "fix fix:agent-scout"},
    {"repo=none&repo=application", "site"},
    {"tag=keep", "site"},
    {"exclude_tag=other,KEEP", "fix fix:agent-scout"},
    {"has_type=image", ""},
    {"referenced_path=clock.c,app", "fix"},
    {"cwd_prefix=/src/appl", "site"},
    {"cwd_prefix=/src/app/", "fix fix:agent-scout"},
    {"tool=bash,read", "fix"},
    {"tool=bash,grep", ""},
    {"exclude_tool=bash,grep", "site"},
    {"action=search", "fix:agent-scout"},
    {"exclude_action=search", "fix site"},
    {"action_sequence=file_edit,git", "fix"},
    {"action_sequence=git,file_edit", ""},
    {"action_text=school", "site"},
    {"title=FLAKY", "fix"},
    {"since=2026-03-05", "site"},
    {"until=2026-03-09", "fix fix:agent-scout"},
    {"has_tool_use=true&typed_only=true&has_thinking=false", "fix fix:agent-scout site"},
    {"has_thinking=true", ""},
    {"has_paste_evidence=1", ""},
    {"min_messages=7&max_messages=7", "site"},
    {"min_words=100000", ""},
    {"max_words=0", ""},
    {"message_type=summary", ""},
};

START_TEST(each_parameter_narrows_the_sessions)
{
    assert_status(post("/api/user/tags", JSON({"session_id": "site", "tag": "keep"})), 201);
    for (size_t i = 0; i < OA_COUNT(filtered); i++) {
        const char *actual =
            each_of(json_of_ok(ask("runs | limit 9", test_format("&%s", filtered[i][0]))), "/items", "/session_id");
        ck_assert_msg(strcmp(actual, filtered[i][1]) == 0, "%s: %s", filtered[i][0], actual);
    }
}
END_TEST

START_TEST(rows_say_all_that_is_known)
{
    /* clang-format off */
    assert_json(test_at(ask("actions where command:make", "").json, "/items"), JSON([{
        "unit": "action", "session_id": "claude-code-session:fix", "origin": "claude-code-session",
        "title": "Fix the flaky clock test", "message_id": "claude-code-session:fix:n:u6",
        "tool_use_block_id": "claude-code-session:fix:n:u6:0", "tool_result_block_id": "claude-code-session:fix:n:u7:0",
        "tool_name": "Bash", "semantic_type": "shell", "tool_command": "make test", "tool_path": null,
        "occurred_at_ms": 1772445606000, "output_text": "FAIL: clock_test", "is_error": 1, "exit_code": null,
        "followup_class": "acknowledged", "followup_message_ref": "message:claude-code-session:fix:n:u8"}]));
    assert_json(test_at(ask("runs where role:subagent", "").json, "/items/0/lineage_refs"),
                JSON(["run:claude-code-session:fix", "run:claude-code-session:fix:agent-scout"]));
    assert_json(test_at(ask("~x | runs | group by role | agg count | sort by key | limit 2", "").json, "/pipeline_stages"), JSON([
        {"kind": "session_scope", "predicate": {"kind": "fts", "unit": "session", "text": "x"}},
        {"kind": "group", "field": "role"}, {"kind": "count", "metric": "count"},
        {"kind": "sort", "sort": {"field": "key", "direction": "asc"}}, {"kind": "limit", "value": 2}]));
    /* clang-format on */
    const oa_json *delegation = test_at(ask("delegations | limit 1", "").json, "/items/0");
    ck_assert_str_eq(test_text_at(delegation, "/child_session_id"), CLAUDE "fix:agent-scout");
    ck_assert_str_eq(test_text_at(delegation, "/artifact_preview"), "Two sleeps");
    ck_assert_str_eq(test_text_at(delegation, "/requested_model"), "haiku");
    ck_assert_str_eq(test_text_at(delegation, "/dispatch_turn_model"), LOG_MODEL);
}
END_TEST

START_TEST(nothing_is_ignored)
{
    test_reply reply = ask("messages where rol:user", "");
    assert_error(reply, 400, "invalid_query", "column 16: messages have no field `rol`: did you mean `role`?");
    ck_assert_str_eq(test_text_at(reply.json, "/field"), "rol");
    assert_error(ask("repo:app", ""), 400, "invalid_query", "selects whole sessions");
    assert_error(browse("/api/query-units"), 400, "invalid_query", "no expression");
    assert_error(ask("runs | count", "&rpeo=app"), 400, "invalid_query", "did you mean `repo`?");
    assert_error(ask("runs | count", "&action=shel"), 400, "invalid_query", "did you mean `shell`?");
    assert_error(ask("runs | count", "&since=soon"), 400, "invalid_query", "no date");
    assert_error(ask("id:claude | runs", ""), 400, "invalid_query", "several sessions");
    assert_contains(ask("semantic:clocks | runs", "").body, "embedding");
}
END_TEST

static const oa_json *resolve(const char *ref)
{
    return browse_ok("/api/refs/resolve?ref=%s", escaped(ref));
}

/* Resolves each text that is held under a name for references, and counts them. */
static size_t resolve_all(const oa_json *row)
{
    size_t count = 0;
    for (size_t i = 0; i < row->object.count; i++) {
        const oa_json_member *member = &row->object.members[i];
        if (!strstr(member->key.ptr, "_ref") || oa_str_is(member->key, "agent_ref") ||
            oa_json_is(&member->value, OA_JSON_NULL))
            continue;
        oa_json_array refs =
            oa_json_is(&member->value, OA_JSON_ARRAY) ? member->value.array : (oa_json_array){&member->value, 1};
        for (size_t j = 0; j < refs.count; j++, count++)
            ck_assert_msg(oa_json_is_true(test_at(resolve(refs.items[j].string.ptr), "/resolved")), "%s",
                          refs.items[j].string.ptr);
    }
    return count;
}

START_TEST(every_reference_in_a_row_resolves)
{
    log_open(.id = "site", .day = 9, .agent = "stray");
    log_user("No call names this one");
    log_import();
    ck_assert_str_eq(found("delegations | sort by time", "/mapping_state"), "resolved edge_only");

    const char *const sources[] = {"actions", "runs", "observed-events", "context-snapshots", "delegations"};
    for (size_t i = 0; i < OA_COUNT(sources); i++) {
        oa_json_array rows = oa_json_items(test_at(ask(test_format("%s | limit 99", sources[i]), "").json, "/items"));
        size_t count = 0;
        for (size_t j = 0; j < rows.count; j++)
            count += resolve_all(&rows.items[j]);
        ck_assert_uint_gt(count, 1);
    }
}
END_TEST

START_TEST(a_reference_has_one_full_form)
{
    const char *const spellings[] = {"message:fix:n:u1", "fix:n:u1", " " CLAUDE "fix::" CLAUDE "fix:n:u1",
                                     "message:" CLAUDE "fix:" CLAUDE "fix:n:u1"};
    for (size_t i = 0; i < OA_COUNT(spellings); i++)
        ck_assert_str_eq(test_text_at(resolve(spellings[i]), "/normalized_ref"), "message:" CLAUDE "fix:n:u1");
    ck_assert_str_eq(test_text_at(resolve("fix::fix:n:u7::0"), "/payload/text"), "FAIL: clock_test");
    assert_json(test_at(resolve("delegation:fix:n:u9:0"), "/payload"),
                oa_json_text(test_at(ask("delegations | limit 1", "").json, "/items/0"), test_arena()).ptr);

    const char *const missing[] = {"session:gone",
                                   "block:fix:n:u1:7",
                                   "delegation:fix:n:u2:0",
                                   "context-snapshot:fix:subagent_start",
                                   "observed-event:fix:n:u1:0:tool_finished",
                                   "message:",
                                   "::",
                                   "block::"};
    for (size_t i = 0; i < OA_COUNT(missing); i++)
        assert_json(test_at(resolve(missing[i]), "/resolved"), "false");
    assert_error(browse("/api/refs/resolve"), 400, "invalid_request", "ref");
}
END_TEST

static const char *completions(const char *parameters)
{
    return each_of(browse_ok("/api/query-completions?%s", parameters), "/query_completions/candidates", "/insert");
}

START_TEST(completions_come_from_the_language_and_the_archive)
{
    ck_assert_str_eq(completions("incomplete=R"), "repo: root:");
    ck_assert_str_eq(completions("kind=terminal-field&unit=messages&incomplete=ti"), "time >= ");
    ck_assert_str_eq(completions("kind=structural-field&unit=action&incomplete=session.re"), "session.repo:");
    ck_assert_str_eq(completions("kind=terminal-source&incomplete=a"), "actions where  assertions where ");
    ck_assert_str_eq(completions("kind=structural-unit&incomplete=d"), "delegation(");
    ck_assert_str_eq(completions("kind=stage&incomplete=g"), "group by ");
    ck_assert_str_eq(completions("kind=count-operator&incomplete=%3E"), ">=  > ");
    ck_assert_str_eq(completions("kind=value&field=repo"), "app application");
    ck_assert_str_eq(completions("kind=value&unit=actions&field=action&incomplete=file_"),
                     "file_read file_write file_edit");
    assert_status(post("/api/user/tags", JSON({"session_id": "fix", "tag": "To Do"})), 201);
    ck_assert_str_eq(completions("kind=value&field=tag&incomplete=T"), "\"to do\"");
    assert_error(browse("/api/query-completions?kind=terminal-field"), 400, "invalid_request", "`unit`");
    assert_error(browse("/api/query-completions?kind=value&field=rpeo"), 400, "invalid_request", "`repo`");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("units_query");
    TCase *tests = test_case(suite, "query");
    tcase_add_checked_fixture(tests, scene_start, scene_stop);
    tcase_add_test(tests, an_expression_finds_its_units);
    tcase_add_test(tests, a_missing_number_differs_from_nothing);
    tcase_add_test(tests, each_parameter_narrows_the_sessions);
    tcase_add_test(tests, rows_say_all_that_is_known);
    tcase_add_test(tests, nothing_is_ignored);
    tcase_add_test(tests, every_reference_in_a_row_resolves);
    tcase_add_test(tests, a_reference_has_one_full_form);
    tcase_add_test(tests, completions_come_from_the_language_and_the_archive);
    return suite;
}
