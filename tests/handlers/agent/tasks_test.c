/* runTask and getTask: the stream, the agent, grants, approvals and the journal. */
#include "tests/handlers/agent/scene.h"
#include "tests/support/clock.h"

#include <unistd.h>

#define TASKS "/agent/v1/tasks"
#define HELLO JSON({"task": "Hello"})
#define EDIT JSON({"path": "a.txt", "old": "two", "new": "2"})

static void script_an_edit(void)
{
    test_write_file(in_root("a.txt"), "one\ntwo\nthree\n");
    scripted_model_call(llm, "read_file", JSON({"path": "a.txt"}));
    scripted_model_call(llm, "edit_file", EDIT);
    scripted_model_say(llm, "Edited.");
}

static const char *system_prompt(size_t request)
{
    return test_text_at(scripted_model_request(llm, request), "/messages/0/content");
}

START_TEST(a_stream_runs_from_start_to_answer_and_is_journaled)
{
    scene_start(NULL);
    scripted_model_say(llm, "Hi there.");
    test_reply reply = test_post(host, TASKS, JSON({"task": "Hello", "unknown": 1}));
    assert_contains(test_header(reply, "Content-Type"), "application/x-ndjson");
    ck_assert_str_eq(each_line(reply, "/type"), "start answer");
    assert_json(reply.lines.items[0], JSON({"type": "start", "task_id": "t1", "agent": "default"}));
    assert_json(last_line(reply), JSON({"type": "answer", "text": "Hi there."}));
    ck_assert_str_eq(scripted_model_last_message(llm, 0), "Hello");

    const oa_json *detail = get_json(TASKS "/t1");
    ck_assert_str_eq(test_text_at(detail, "/kind"), "task");
    ck_assert_str_eq(test_text_at(detail, "/state"), "completed");
    assert_json(test_at(detail, "/ok"), "true");
    assert_json(test_at(detail, "/turn"), JSON({"task": "Hello", "answer": "Hi there.", "model_calls": 1, "tool_calls": 0, "denied": 0, "trimmed": 0}));
    assert_json(test_at(receipt_of("t1"), "/tokens"), JSON({"prompt": 11, "completion": 7}));
    ck_assert_str_eq(test_text_at(receipt_of("t1"), "/route/model"), SCRIPTED_MODEL_ID);
    ck_assert_str_eq(each_item(test_at(get_json("/agent/v1/sessions"), "/sessions"), "/id"), "host t1");
}
END_TEST

START_TEST(get_task_refuses_other_ids)
{
    scene_start(NULL);
    assert_refused(test_get(host, TASKS "/t9"), 404, "no task");
    assert_refused(test_get(host, TASKS "/host"), 404, "no task");
    assert_refused(test_get(host, TASKS "/r1"), 404, "GET /agent/v1/runs/r1");
}
END_TEST

START_TEST(the_agent_is_named_inline_or_the_default)
{
    scene_start(NULL);
    scripted_model_reply(llm, .text = "Yes.", .repeats = true);
    test_write_file(test_home_path("agents/scribe.toml"), "persona = 'You are Scribe.'\n");
    ck_assert_str_eq(each_line(test_post(host, TASKS, JSON({"task": "Hi", "agent": "scribe"})), "/agent"), "scribe");
    assert_contains(system_prompt(0), "You are Scribe.");

    ck_assert_str_eq(each_line(test_post(
        host, TASKS, JSON({"task": "Hi", "agent": {"name": "temp", "system": "You are Temp."}})), "/agent"), "temp");
    assert_contains(system_prompt(1), "You are Temp.");
    assert_status(test_get(host, "/agent/v1/agents/temp"), 404);

    test_write_file(test_home_path("agents/default.toml"),
                    "persona = 'You are Mine.'\n[model.model]\nkind = 'named'\nname = 'other'\n");
    ck_assert_str_eq(each_line(test_post(host, TASKS, HELLO), "/agent"), "default");
    assert_contains(system_prompt(2), "You are Mine.");
    ck_assert_str_eq(test_text_at(receipt_of("t3"), "/route/model"), SCRIPTED_MODEL_ID);
}
END_TEST

static const char *refused_at(const char *body)
{
    test_reply reply = test_post(host, TASKS, body);
    assert_status(reply, 400);
    return each_item(test_at(reply.json, "/error/violations"), "/path");
}

START_TEST(a_bad_request_starts_nothing)
{
    scene_start(NULL);
    test_write_file(test_home_path("agents/wide.toml"), "grants = { exec = ['make'] }\n");
    ck_assert_str_eq(refused_at(JSON({"task": " \n"})), "/task");
    ck_assert_str_eq(refused_at(JSON({"task": "Hi", "agent": "ghost"})), "/agent");
    assert_refused(test_post(host, TASKS, JSON({"task": "Hi", "agent": "ghost"})), 400,
                             "/agent cannot be used: there is no agent named");
    ck_assert_str_eq(refused_at(JSON({"task": "Hi", "agent": ""})), "/agent");
    ck_assert_str_eq(refused_at(JSON({"task": "Hi", "agent": "wide"})), "/agent/grants/exec/0");
    ck_assert_str_eq(refused_at(JSON({"task": "Hi", "agent": "wide", "grants": {}})), "/agent/grants/exec/0");
    ck_assert_str_eq(refused_at(JSON({"task": "Hi", "agent": {"name": "a", "grants": {"x": []}}})), "/agent/grants/x");
    ck_assert_str_eq(refused_at(JSON({"task": "Hi", "grants": {"network": ["example.com"]}})), "/grants/network/0");
    assert_status(test_post(host, TASKS, "{}"), 400);
    ck_assert_uint_eq(scripted_model_request_count(llm), 0);
    assert_status(test_get(host, TASKS "/t1"), 404);
}
END_TEST

START_TEST(grants_narrow_what_is_offered_and_allowed)
{
    scene_start(NULL);
    scripted_model_call(llm, "write_file", JSON({"path": "b.txt", "content": "x"}));
    scripted_model_reply(llm, .text = "No.", .repeats = true);
    test_reply reply =
        test_post(host, TASKS,
                  JSON({"task": "Hi", "agent": {"name": "a", "grants": {"write": ["."]}}, "grants": {"read": ["."]}}));
    ck_assert_str_eq(each_line(reply, "/type"), "start tool_call denied answer");
    ck_assert_str_eq(each_item(test_at(scripted_model_request(llm, 0), "/tools"), "/function/name"),
                     "read_file list_dir search");
    ck_assert_int_eq(test_int_at(get_json(TASKS "/t1"), "/turn/denied"), 1);

    assert_status(test_post(host, TASKS, JSON({"task": "Hi", "grants": {}})), 200);
    ck_assert_ptr_null(test_at(scripted_model_request(llm, 2), "/tools"));
}
END_TEST

START_TEST(an_edit_is_staged_with_its_diff_and_waits_for_approval)
{
    scene_start(NULL);
    script_an_edit();
    test_reply reply = test_post(host, TASKS, HELLO);
    ck_assert_str_eq(each_line(reply, "/type"), "start tool_call tool_result tool_call pending answer");
    assert_json(test_at(reply.lines.items[3], "/args"), EDIT);
    ck_assert_str_eq(scripted_model_last_message(llm, 1), "one\ntwo\nthree\n");

    const oa_json *staged = queue();
    ck_assert_str_eq(each_item(staged, "/id"), each_event(reply, "pending", "/id"));
    ck_assert_str_eq(each_item(staged, "/summary"), each_event(reply, "pending", "/summary"));
    assert_contains(test_text_at(staged, "/0/diff"), "@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n");
    ck_assert_str_eq(test_read_file(in_root("a.txt")), "one\ntwo\nthree\n");
    approve(test_text_at(staged, "/0/id"));
    ck_assert_str_eq(test_read_file(in_root("a.txt")), "one\n2\nthree\n");
}
END_TEST

START_TEST(a_discard_changes_no_file)
{
    scene_start(NULL);
    script_an_edit();
    discard(each_event(test_post(host, TASKS, HELLO), "pending", "/id"));
    ck_assert_str_eq(test_read_file(in_root("a.txt")), "one\ntwo\nthree\n");
    ck_assert_int_eq(test_int_at(receipt_of("t1"), "/evidence/ops_discarded"), 1);
}
END_TEST

START_TEST(every_way_out_of_the_root_is_denied_with_the_fix)
{
    scene_start(NULL);
    test_write_file(test_path("secret.txt"), "classified");
    ck_assert_int_eq(symlink(test_path("secret.txt"), in_root("link.txt")), 0);
    const char *paths[] = {"../secret.txt", test_path("secret.txt"), "link.txt"};
    for (size_t i = 0; i < OA_COUNT(paths); i++)
        scripted_model_call(llm, "read_file", test_format("{\"path\": \"%s\"}", paths[i]));
    scripted_model_say(llm, "I cannot.");
    test_reply reply = test_post(host, TASKS, HELLO);
    ck_assert_str_eq(each_line(reply, "/type"), "start tool_call denied tool_call denied tool_call denied answer");
    for (size_t line = 2; line <= 6; line += 2)
        assert_contains(test_text_at(reply.lines.items[line], "/fix"), "conifer serve --root");
    ck_assert_ptr_null(strstr(scripted_model_request_text(llm, 3), "classified"));
}
END_TEST

START_TEST(auto_applies_after_the_turn)
{
    scene_start(NULL);
    test_write_file(in_root("a.txt"), "two");
    scripted_model_call(llm, "edit_file", EDIT);
    scripted_model_reply(llm, .text = "Edited.", .held = true);
    test_stream *stream =
        test_stream_post(host, TASKS, JSON({"task": "Hi", "agent": {"name": "a", "approvals": "auto"}}));
    scripted_model_request(llm, 1);
    ck_assert_str_eq(test_read_file(in_root("a.txt")), "two");
    scripted_model_release(llm);
    test_reply reply = test_stream_finish(stream);
    ck_assert_str_eq(each_line(reply, "/type"), "start tool_call pending tool_result answer");
    assert_contains(each_event(reply, "tool_result", "/summary"), "applied");
    ck_assert_str_eq(test_read_file(in_root("a.txt")), "2");
    ck_assert_int_eq(test_int_at(receipt_of("t1"), "/evidence/ops_approved"), 1);
}
END_TEST

START_TEST(auto_leaves_an_aborted_turns_changes_to_a_person)
{
    scene_start(NULL);
    test_write_file(in_root("a.txt"), "two");
    scripted_model_call(llm, "edit_file", EDIT);
    scripted_model_fail(llm, 500, "out of memory");
    test_reply reply = test_post(host, TASKS, JSON({"task": "Hi", "agent": {"name": "a", "approvals": "auto"}}));
    assert_contains(test_text_at(last_line(reply), "/reason"), "out of memory");
    ck_assert_str_eq(test_read_file(in_root("a.txt")), "two");
    ck_assert_str_eq(each_item(queue(), "/id"), each_event(reply, "pending", "/id"));
}
END_TEST

START_TEST(deny_discards_after_the_turn)
{
    scene_start(NULL);
    script_an_edit();
    test_reply reply =
        test_post(host, TASKS, JSON({"task": "Hi", "agent": {"name": "a", "approvals": {"policy": "deny"}}}));
    ck_assert_str_eq(each_event(reply, "tool_result", "/ok"), "true false");
    ck_assert_str_eq(test_read_file(in_root("a.txt")), "one\ntwo\nthree\n");
    assert_json(queue(), "[]");
}
END_TEST

START_TEST(a_live_task_shows_and_a_hang_up_cancels_it)
{
    scene_start(NULL);
    scripted_model_reply(llm, .text = "Thinking", .held = true);
    test_stream *stream = test_stream_post(host, TASKS, HELLO);
    scripted_model_request(llm, 0);
    ck_assert_str_eq(test_text_at(get_json(TASKS "/t1"), "/state"), "running");
    assert_status(cancel_session("t1"), 409);
    test_stream_hang_up(stream);
    ck_assert(scripted_model_hung_up(llm, 0));
    test_wait_until(test_at(get_json(TASKS "/t1"), "/ok"));
    assert_json(test_at(get_json(TASKS "/t1"), "/ok"), "false");
    assert_contains(test_text_at(get_json(TASKS "/t1"), "/turn/reason"), "hung up");
}
END_TEST

START_TEST(without_a_model_the_task_aborts_with_the_fix)
{
    host = test_host_start(NULL);
    test_reply reply = test_post(host, TASKS, HELLO);
    ck_assert_str_eq(each_line(reply, "/type"), "start aborted");
    assert_contains(test_text_at(last_line(reply), "/reason"), "conifer serve --model");
    ck_assert_str_eq(test_text_at(get_json(TASKS "/t1"), "/state"), "failed");
    ck_assert_ptr_null(test_at(receipt_of("t1"), "/route"));
    ck_assert_ptr_null(test_at(receipt_of("t1"), "/tokens"));
}
END_TEST

START_TEST(the_task_its_receipt_and_its_change_survive_kill_9)
{
    scene_start(NULL);
    script_an_edit();
    const char *change = each_event(test_post(host, TASKS, HELLO), "pending", "/id");
    scripted_model_reply(llm, .text = "Thinking", .held = true);
    test_stream *cut_short = test_stream_post(host, TASKS, HELLO);
    scripted_model_request(llm, 3);
    test_host_kill(host);
    test_stream_hang_up(cut_short);
    test_host_restart(host);

    ck_assert_str_eq(test_text_at(get_json(TASKS "/t1"), "/turn/answer"), "Edited.");
    ck_assert_str_eq(test_text_at(get_json(TASKS "/t1"), "/turn/staged/0"), change);
    ck_assert_str_eq(test_text_at(receipt_of("t1"), "/outcome"), "completed");
    assert_contains(test_text_at(get_json(TASKS "/t2"), "/turn/reason"), "the Host died");
    approve(change);
    ck_assert_str_eq(test_read_file(in_root("a.txt")), "one\n2\nthree\n");
    scripted_model_say(llm, "Again.");
    ck_assert_str_eq(each_line(test_post(host, TASKS, HELLO), "/task_id"), "t3");
}
END_TEST

START_TEST(a_fix_repeats_the_agent_and_the_task)
{
    scene_start(NULL);
    test_write_file(test_home_path("agents/idle.toml"), "grants = {}\n");
    const char *tasks[][2] = {{"-v means $what?", "-- '-v means $what?'"}, {"Two\\nlines", "TASK"}};
    for (size_t i = 0; i < OA_COUNT(tasks); i++) {
        scripted_model_call(llm, "read_file", JSON({"path": "a"}));
        scripted_model_say(llm, "I cannot.");
        test_reply reply = test_post(host, TASKS, test_format("{\"task\": \"%s\", \"agent\": \"idle\"}", tasks[i][0]));
        ck_assert_str_eq(each_event(reply, "denied", "/fix"),
                         test_format("conifer run --grant read:a --grant write: --agent idle %s", tasks[i][1]));
    }
}
END_TEST

START_TEST(a_change_does_not_expire_during_its_turn)
{
    test_clock_stop();
    scene_start(NULL);
    scripted_model_call(llm, "write_file", JSON({"path": "a.txt", "content": "x"}));
    scripted_model_reply(llm, .text = "At last.", .held = true);
    test_stream *stream = test_stream_post(host, TASKS, HELLO);
    scripted_model_request(llm, 1);
    test_clock_advance(2 * MS_PER_HOUR);
    ck_assert_uint_eq(oa_json_items(queue()).count, 1);
    scripted_model_release(llm);
    test_stream_finish(stream);
    test_clock_advance(MS_PER_HOUR - 1);
    ck_assert_uint_eq(oa_json_items(queue()).count, 1);
    test_clock_advance(1);
    assert_json(queue(), "[]");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("tasks");
    TCase *tests = scene_case(suite, "tasks");
    tcase_add_test(tests, a_stream_runs_from_start_to_answer_and_is_journaled);
    tcase_add_test(tests, get_task_refuses_other_ids);
    tcase_add_test(tests, the_agent_is_named_inline_or_the_default);
    tcase_add_test(tests, a_bad_request_starts_nothing);
    tcase_add_test(tests, grants_narrow_what_is_offered_and_allowed);
    tcase_add_test(tests, an_edit_is_staged_with_its_diff_and_waits_for_approval);
    tcase_add_test(tests, a_discard_changes_no_file);
    tcase_add_test(tests, every_way_out_of_the_root_is_denied_with_the_fix);
    tcase_add_test(tests, auto_applies_after_the_turn);
    tcase_add_test(tests, auto_leaves_an_aborted_turns_changes_to_a_person);
    tcase_add_test(tests, deny_discards_after_the_turn);
    tcase_add_test(tests, a_live_task_shows_and_a_hang_up_cancels_it);
    tcase_add_test(tests, without_a_model_the_task_aborts_with_the_fix);
    tcase_add_test(tests, the_task_its_receipt_and_its_change_survive_kill_9);
    tcase_add_test(tests, a_fix_repeats_the_agent_and_the_task);
    tcase_add_test(tests, a_change_does_not_expire_during_its_turn);
    return suite;
}
