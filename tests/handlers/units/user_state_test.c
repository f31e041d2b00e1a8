/* What the user keeps in the archive. */
#include "tests/handlers/units/scene.h"
#include "tests/support/clock.h"

static void assert_outcome(test_reply reply, int status, const char *outcome)
{
    assert_status(reply, status);
    ck_assert_str_eq(test_text_at(reply.json, "/status"), outcome);
}

static test_reply discard(const char *path)
{
    return test_delete(host, path, .control = true);
}

static const char *listed(const char *path, const char *pointer)
{
    return each_of(browse_ok("%s", path), "/items", pointer);
}

static const char *add_claim(const char *body)
{
    test_reply reply = post("/api/user/assertions", body);
    assert_outcome(reply, 201, "ok");
    return test_text_at(reply.json, "/resource_id");
}

START_TEST(a_mark_is_there_or_not)
{
    const char *star = JSON({"session_id": "fi", "mark_type": "star"});
    assert_outcome(post("/api/user/marks", star), 201, "ok");
    assert_outcome(post("/api/user/marks", star), 200, "unchanged");
    assert_outcome(post("/api/user/marks", JSON({"session_id": "fix", "mark_type": "star", "message_id": "u8"})), 201,
                        "ok");
    assert_outcome(post("/api/user/marks", JSON({"session_id": "site", "mark_type": "pin", "target_type": "message", "target_id": "site:n:u16"})),
                        201, "ok");

    ck_assert_str_eq(listed("/api/user/marks", "/target_id"), "site:n:u16 fix:n:u8 fix");
    ck_assert_str_eq(listed("/api/user/marks?mark_type=pin", "/created_at"), "1893456000000");
    ck_assert_str_eq(listed("/api/user/marks?session_id=fix&target_type=message", "/target_id"), "fix:n:u8");
    ck_assert_str_eq(listed("/api/user/marks?target_id=fix", "/target_id"), "fix");
    ck_assert_str_eq(listed("/api/user/marks?message_id=site:n:u16", "/mark_type"), "pin");
    ck_assert_str_eq(found("mark:pin | runs", "/session_id"), "site");

    assert_outcome(discard("/api/user/marks?session_id=fix&mark_type=star"), 200, "deleted");
    assert_outcome(discard("/api/user/marks?session_id=fix&mark_type=star"), 200, "not_found");
    ck_assert_str_eq(listed("/api/assertions?kind=mark", "/key"), "pin star");
}
END_TEST

START_TEST(a_target_must_be_archived)
{
    const char *path = "/api/user/marks";
    assert_error(post(path, JSON({"session_id": "gone", "mark_type": "pin"})), 404, "not_found", "no session");
    assert_error(post(path, JSON({"session_id": "fix", "mark_type": "pin", "message_id": "site:n:u16"})), 404,
                      "not_found", "no message");
    assert_error(post(path, JSON({"session_id": "fix", "mark_type": "pin", "target_id": "site"})), 400,
                      "invalid_request", "different sessions");
    assert_error(post(path, JSON({"session_id": "fix", "mark_type": "pin", "target_type": "message"})), 400,
                      "invalid_request", "message_id");
    assert_error(post(path, JSON({"session_id": "fix", "mark_type": "heart"})), 400, "invalid_request", "mark_type");
    assert_error(post("/api/user/annotations", JSON({"session_id": "fix", "note_text": " "})), 400, "invalid_request",
                      "note_text");
    ck_assert_str_eq(listed("/api/assertions?kind=all", "/kind"), "");
}
END_TEST

START_TEST(a_tag_is_one_however_it_is_typed)
{
    assert_outcome(post("/api/user/tags", JSON({"session_id": "fix", "tag": " Flaky "})), 201, "ok");
    assert_outcome(post("/api/user/tags", JSON({"session_id": "fix", "tag": "flaky"})), 200, "unchanged");
    assert_outcome(post("/api/user/tags", JSON({"session_id": "site", "tag": "flaky"})), 201, "ok");
    assert_error(post("/api/user/tags", JSON({"session_id": "fix", "tag": "a,b"})), 400, "invalid_request", "comma");
    ck_assert_str_eq(listed("/api/user/tags", "/session_count"), "2");
    assert_outcome(discard("/api/user/tags?session_id=site&tag=FLAKY"), 200, "deleted");
    ck_assert_str_eq(listed("/api/user/tags?session_id=site", "/tag"), "");
    ck_assert_str_eq(listed("/api/sessions?tag=flaky", "/tags/0"), "flaky");
}
END_TEST

/* Each has the id `mine`, and says `first` where a change says `second`. */
static const struct resource {
    const char *path;
    const char *body;
    const char *pointer;
} resources[] = {
    {"/api/user/annotations", JSON({"annotation_id": "mine", "session_id": "fix", "note_text": "%s"}), "/note_text"},
     {"/api/user/saved-views",
      JSON({"view_id": "mine", "name": "n", "query": {"query": "%s", "limit": 5}}), "/query/query"},
      {"/api/user/recall-packs",
       JSON({"pack_id": "mine", "label": "l", "payload": {"items": [{"session_id": "%s", "why": 1}]}}),
             "/session_ids/0"},
            {"/api/user/workspaces", JSON({"workspace_id": "mine", "name": "n", "layout": {"left": "%s"}}),
                                           "/layout/left"},
};

static test_reply save(const struct resource *resource, const char *word)
{
    return post(resource->path, test_format(resource->body, word));
}

START_TEST(a_resource_is_saved_replaced_and_deleted)
{
    for (size_t i = 0; i < OA_COUNT(resources); i++)
        assert_outcome(save(&resources[i], "first"), 201, "ok");
    for (const struct resource *each = resources; each < resources + OA_COUNT(resources); each++) {
        const char *own_path = test_format("%s/mine", each->path);
        assert_outcome(save(each, "first"), 200, "unchanged");
        test_clock_advance(1000);
        assert_outcome(save(each, "second"), 200, "ok");
        ck_assert_str_eq(listed(each->path, each->pointer), "second");
        ck_assert_str_eq(test_text_at(browse_ok("%s", own_path), "/created_at"), "1893456000000");
        assert_outcome(discard(own_path), 200, "deleted");
        assert_outcome(discard(own_path), 200, "not_found");
        assert_error(browse("%s", own_path), 404, "not_found", "`mine`");
    }
}
END_TEST

START_TEST(a_saved_view_must_be_one_that_runs)
{
    const char *path = "/api/user/saved-views";
    assert_error(post(path, JSON({"name": "n", "query": {"query": "rpeo:a"}})), 400, "invalid_query", "`repo`");
    assert_error(post(path, JSON({"name": "n", "query": {"since": "soon"}})), 400, "invalid_query", "no date");
    assert_error(post(path, JSON({"name": "n", "query": {"retrieval_lane": "fast"}})), 400, "invalid_query",
                      "retrieval_lane");
    assert_outcome(post(path, JSON({"name": "n", "query": {"repo": "a"}})), 201, "ok");
    assert_outcome(post(path, JSON({"name": "n", "query": {"expression": "runs | count"}})), 201, "ok");
    ck_assert_str_eq(listed(path, "/query_json"), "{\"expression\":\"runs | count\"} {\"repo\":\"a\"}");
}
END_TEST

START_TEST(claims_are_listed_by_each_parameter)
{
    const char *old = add_claim(JSON({"target_ref": "fix", "kind": "decision", "body_text": "sleep"}));
    add_claim(test_format(
        JSON({"target_ref": "session:fix", "kind": "decision", "body_text": "wait", "supersedes": ["%s"]}), old));
    add_claim(JSON({"target_ref": "site:n:u16", "kind": "caveat", "body_text": "accents", "status": "candidate"}));
    add_claim(JSON({"target_ref": "repo:app", "kind": "lesson", "body_text": "clocks", "scope_ref": "repo:app",
                    "context_inject": true, "author_ref": "agent:scribe", "evidence_refs": ["fix::fix:n:u7"]}));
    assert_status(post("/api/user/annotations", JSON({"session_id": "fix", "note_text": "noted"})), 201);

    static const char *const lists[][2] = {
        {"", "clocks accents wait"},
        {"limit=1", "clocks"},
        {"status=all&target_ref=session:fix", "wait sleep"},
        {"status=superseded,candidate", "accents sleep"},
        {"kind=lesson&kind=annotation,caveat", "noted clocks accents"},
        {"scope_ref=repo:app", "clocks"},
        {"context_inject=false", "accents wait"},
    };
    for (size_t i = 0; i < OA_COUNT(lists); i++)
        ck_assert_str_eq(listed(test_format("/api/assertions?%s", lists[i][0]), "/body_text"), lists[i][1]);
    assert_error(browse("/api/assertions?kind=leson"), 400, "invalid_request", "did you mean `lesson`?");

    ck_assert_str_eq(found("assertions where author_kind:agent AND evidence:u7", "/context_policy/inject"), "true");
    ck_assert_str_eq(found("assertions where NOT session.repo:app", "/body_text"), "clocks accents");
    ck_assert_str_eq(found("NOT exists assertion(kind:(lesson|caveat)) | runs", "/session_id"), "fix fix:agent-scout");
    assert_outcome(discard(test_format("/api/user/assertions/%s", old)), 200, "deleted");
}
END_TEST

START_TEST(a_faulty_claim_changes_nothing)
{
    const char *path = "/api/user/assertions";
    add_claim(JSON({"assertion_id": "a", "target_ref": "fix", "kind": "note", "key": "k"}));
    assert_error(post(path, JSON({"target_ref": "fix", "kind": "note", "key": "k", "supersedes": ["a", "b"]})), 404,
                      "not_found", "`b`");
    assert_error(post(path, JSON({"target_ref": "sessoin:fix", "kind": "note", "key": "k"})), 404, "not_found",
                      "repo:NAME");
    assert_error(post(path, JSON({"target_ref": "fix", "kind": "tag", "key": "k"})), 400, "invalid_request",
                      "own route");
    assert_error(post(path, JSON({"target_ref": "fix", "kind": "note"})), 400, "invalid_request", "say something");
    ck_assert_str_eq(listed("/api/assertions?status=all", "/status"), "active");
}
END_TEST

START_TEST(another_origin_cannot_write)
{
    test_reply reply = test_post(host, "/api/user/tags",
                                 JSON({"session_id": "fix", "tag": "t"}), .control = true,
                                      .headers = TEST_HEADERS("Origin", "https://example.com"));
    assert_status(reply, 403);
    ck_assert_str_eq(listed("/api/user/tags", "/tag"), "");
}
END_TEST

START_TEST(nothing_is_lost_to_an_import_a_rebuild_or_a_kill)
{
    for (size_t i = 0; i < OA_COUNT(resources); i++)
        assert_status(save(&resources[i], "first"), 201);
    assert_status(post("/api/user/marks", JSON({"session_id": "fix", "mark_type": "pin", "message_id": "u8"})), 201);
    assert_status(post("/api/user/tags", JSON({"session_id": "site", "tag": "keep"})), 201);
    add_claim(JSON({"target_ref": "fix", "kind": "lesson", "value": {"n": 1}, "confidence": 0.5}));
    test_reply before = browse("/api/assertions?kind=all");
    ck_assert_int_eq(test_int_at(before.json, "/total"), 7);

    test_host_kill(host);
    log_open(.id = "fix", .day = 3);
    log_user("One more thing");
    log_import();
    ck_assert_int_eq(test_run(CONIFER_PROGRAM, "archive", "rebuild").status, 0);
    test_host_restart(host);
    ck_assert_str_eq(browse("/api/assertions?kind=all").body, before.body);
    ck_assert_str_eq(found("tag:keep OR mark:pin | runs", "/session_id"), "fix site");

    ck_assert_int_eq(test_run(CONIFER_PROGRAM, "archive", "forget", "site").status, 0);
    assert_outcome(discard("/api/user/tags?tag=keep&session_id=" CLAUDE "site"), 200, "deleted");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("user_state");
    TCase *tests = test_case(suite, "state");
    tcase_add_checked_fixture(tests, scene_start, scene_stop);
    tcase_add_test(tests, a_mark_is_there_or_not);
    tcase_add_test(tests, a_target_must_be_archived);
    tcase_add_test(tests, a_tag_is_one_however_it_is_typed);
    tcase_add_test(tests, a_resource_is_saved_replaced_and_deleted);
    tcase_add_test(tests, a_saved_view_must_be_one_that_runs);
    tcase_add_test(tests, claims_are_listed_by_each_parameter);
    tcase_add_test(tests, a_faulty_claim_changes_nothing);
    tcase_add_test(tests, another_origin_cannot_write);
    tcase_add_test(tests, nothing_is_lost_to_an_import_a_rebuild_or_a_kill);
    return suite;
}
