/* listPending, approvePending, discardPending and undoChange. */
#include "tests/handlers/agent/scene.h"
#include "tests/support/clock.h"
#include "tools_types.h"

#include <stdlib.h>

#define DIFF_CAP (256 << 10)

/* Runs a task that makes one call, and gives its `pending` event. */
static const oa_json *stage_event(const char *tool_name, const char *args)
{
    scripted_model_call(llm, tool_name, args);
    scripted_model_say(llm, "Done.");
    const oa_json *event =
        test_find_line(test_post(host, "/agent/v1/tasks", JSON({"task": "Go."})), "/type", "pending");
    ck_assert_ptr_nonnull(event);
    return event;
}

static const char *stage_write(const char *path)
{
    return test_text_at(stage_event("write_file", test_format("{\"path\": \"%s\", \"content\": \"new\\n\"}", path)),
                        "/id");
}

static test_reply settle(const char *id, const char *verb, const char *body)
{
    return test_post(host, test_format("/agent/v1/pending/%s/%s", id, verb), body, .shape = &tools_outcome_descriptor);
}

static test_reply undo(const char *body)
{
    return as_operator("undo", body);
}

static void start_with_file(void)
{
    scene_start(NULL);
    test_write_file(in_root("f"), "old\n");
}

START_TEST(the_list_repeats_each_event_in_order_with_its_files_and_diff)
{
    start_with_file();
    assert_json(queue(), "[]");
    const oa_json *event = stage_event("delete_file", JSON({"path": "./f"}));
    stage_write("g");
    const oa_json *listed = queue();
    assert_json(test_at(listed, "/0"),
                test_format(JSON({"id": "%s", "summary": "%s", "files": ["f"], "seq": 1, "truncated": false,
                                  "diff": "--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n", "added_lines": 0,
                                  "removed_lines": 1, "session": "t1", "tool": "delete_file"}),
                                  test_text_at(event, "/id"), test_text_at(event, "/summary")));
    ck_assert_int_eq(test_int_at(listed, "/1/seq"), 2);
    test_write_file(in_root("f"), "edited since\n");
    ck_assert_msg(oa_json_equal(queue(), listed), "a diff is the one from staging");
}
END_TEST

START_TEST(a_long_diff_is_cut_and_says_so_but_is_applied_whole)
{
    scene_start(NULL);
    const char *content = test_format("%*s", 2 * DIFF_CAP, "end");
    const oa_json *event = stage_event("write_file", test_format("{\"path\": \"big\", \"content\": \"%s\"}", content));
    const oa_json *listed = test_at(queue(), "/0");
    ck_assert(oa_json_is_true(test_at(listed, "/truncated")));
    ck_assert_uint_eq(strlen(test_text_at(listed, "/diff")), DIFF_CAP);
    ck_assert_str_eq(test_text_at(listed, "/summary"), "create big");
    approve(test_text_at(event, "/id"));
    ck_assert(strcmp(test_read_file(in_root("big")), content) == 0);
}
END_TEST

START_TEST(a_binary_change_has_no_diff)
{
    scene_start(NULL);
    stage_event("write_file", JSON({"path": "blob", "content": "a\u0000b"}));
    const oa_json *listed = test_at(queue(), "/0");
    assert_json(test_at(listed, "/files"), JSON(["blob"]));
    ck_assert(!test_at(listed, "/diff") && !test_at(listed, "/added_lines"));
}
END_TEST

START_TEST(an_mcp_call_has_its_arguments_and_no_files)
{
    test_write_file(test_format("%s/config.toml", getenv("CONIFER_HOME")),
                    "[mcp.s]\ncommand = \"" BUILD_DIR "/tests/scripted_mcp_server\"\n");
    scene_start("--grant", "mcp:s");
    const oa_json *event = stage_event("s__write", test_format("{\"text\": \"%1000s\"}", ""));
    assert_contains(scripted_model_request_text(llm, 0), "s__do_it");
    const oa_json *listed = test_at(queue(), "/0");
    ck_assert(!test_at(listed, "/files") && !test_at(listed, "/diff"));
    ck_assert_uint_lt(strlen(test_text_at(listed, "/summary")), 250);
    ck_assert_uint_eq(strlen(test_text_at(listed, "/args/text")), 1000);
    ck_assert_str_eq(test_text_at(settle(test_text_at(event, "/id"), "approve", NULL).json, "/output"), "write");
}
END_TEST

START_TEST(a_change_is_settled_once)
{
    start_with_file();
    const char *approved = stage_write("f"), *discarded = stage_write("g");
    assert_json(settle(approved, "approve", NULL).json,
                JSON({"id": "p1", "summary": "replace f", "state": "approved", "ok": true}));
    assert_json(settle(discarded, "discard", NULL).json,
                JSON({"id": "p2", "summary": "create g", "state": "discarded"}));
    assert_json(queue(), "[]");
    const char *verbs[] = {"approve", "discard"};
    for (size_t i = 0; i < OA_COUNT(verbs); i++) {
        assert_refused(settle(approved, verbs[i], NULL), 404, "it is approved");
        assert_refused(settle(discarded, verbs[i], NULL), 404, "it is discarded");
        assert_refused(settle("p99", verbs[i], NULL), 404, "there is no change p99");
    }
    ck_assert_str_eq(test_read_file(in_root("f")), "new\n");
    ck_assert(!test_file_exists(in_root("g")));
}
END_TEST

START_TEST(approving_after_the_file_changed_is_a_conflict)
{
    start_with_file();
    const char *id = stage_write("f");
    test_write_file(in_root("f"), "mine\n");
    assert_refused(settle(id, "approve", NULL), 409, "f has changed");
    ck_assert_str_eq(test_read_file(in_root("f")), "mine\n");
    ck_assert_str_eq(each_item(queue(), "/id"), id);
}
END_TEST

START_TEST(a_change_survives_a_restart_but_not_an_hour)
{
    test_clock_stop();
    start_with_file();
    const char *id = stage_write("f");
    test_host_kill(host);
    test_clock_advance(59 * MS_PER_MINUTE);
    test_host_restart(host);
    ck_assert_str_eq(each_item(queue(), "/id"), id);
    test_clock_advance(MS_PER_MINUTE);
    assert_json(queue(), "[]");
    assert_refused(settle(id, "approve", NULL), 404, "it is expired");
}
END_TEST

static const char *note_of(size_t characters)
{
    oa_buf body = {.arena = test_arena()};
    oa_buf_puts(&body, "{\"note\": \"");
    while (characters-- > 0)
        oa_buf_puts(&body, "é");
    oa_buf_puts(&body, "\"}");
    return oa_buf_str(&body).ptr;
}

START_TEST(a_malformed_discard_leaves_the_change_alone)
{
    start_with_file();
    const char *id = stage_write("f");
    const char *bodies[] = {"[]", "\"no\"", "{", JSON({"note": 7}), JSON({"note": null}), note_of(2001)};
    for (size_t i = 0; i < OA_COUNT(bodies); i++)
        assert_status(settle(id, "discard", bodies[i]), 400);
    ck_assert_str_eq(each_item(queue(), "/id"), id);
    assert_status(settle(id, "discard", note_of(2000)), 200);
}
END_TEST

START_TEST(a_note_is_recorded_and_not_delivered)
{
    start_with_file();
    assert_status(settle(stage_write("f"), "discard", JSON({"note": "too hasty"})), 200);
    assert_contains(test_run(CONIFER_PROGRAM, "journal", "export").out,
                    "\"state\":\"discarded\",\"note\":\"too hasty\"");
    stage_write("f");
    ck_assert_uint_eq(scripted_model_request_count(llm), 4);
    ck_assert(!strstr(scripted_model_request_text(llm, 3), "too hasty"));
}
END_TEST

START_TEST(undo_puts_the_file_back_unless_it_has_changed)
{
    start_with_file();
    assert_refused(undo(NULL), 404, "no approved change");
    const char *id = stage_write("f"), *by_id = test_format("{\"id\": \"%s\"}", id);
    assert_refused(undo(by_id), 409, "is staged");
    approve(id);
    test_host_restart(host);
    assert_refused(test_post(host, "/control/v1/undo", by_id), 401, "operator");

    test_write_file(in_root("f"), "mine\n");
    assert_refused(undo(by_id), 409, "f has changed");
    ck_assert_str_eq(test_read_file(in_root("f")), "mine\n");
    test_write_file(in_root("f"), "new\n");
    assert_json(undo(NULL).json, JSON({"id": "p1", "summary": "replace f"}));
    ck_assert_str_eq(test_read_file(in_root("f")), "old\n");
    assert_refused(undo(by_id), 409, "is undone");
    assert_refused(undo(JSON({"id": "p99"})), 404, "p99");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pending routes");
    TCase *tests = scene_case(suite, "pending routes");
    tcase_add_test(tests, the_list_repeats_each_event_in_order_with_its_files_and_diff);
    tcase_add_test(tests, a_long_diff_is_cut_and_says_so_but_is_applied_whole);
    tcase_add_test(tests, a_binary_change_has_no_diff);
    tcase_add_test(tests, an_mcp_call_has_its_arguments_and_no_files);
    tcase_add_test(tests, a_change_is_settled_once);
    tcase_add_test(tests, approving_after_the_file_changed_is_a_conflict);
    tcase_add_test(tests, a_change_survives_a_restart_but_not_an_hour);
    tcase_add_test(tests, a_malformed_discard_leaves_the_change_alone);
    tcase_add_test(tests, a_note_is_recorded_and_not_delivered);
    tcase_add_test(tests, undo_puts_the_file_back_unless_it_has_changed);
    return suite;
}
