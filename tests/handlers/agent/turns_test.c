/* How a turn copes with a model that misbehaves or runs out of room. */
#include "tests/handlers/agent/scene.h"

#include <stdlib.h>

#define READ_A JSON({"path": "a.txt"})
#define TOO_LONG "This model's maximum context length is 4096 tokens"

static test_reply ask(void)
{
    return test_post(host, "/agent/v1/tasks", JSON({"task": "Hello"}));
}

START_TEST(the_steps_of_a_turn_are_capped)
{
    scene_start("--max-steps", "3");
    for (int i = 0; i < 4; i++)
        scripted_model_call(llm, "read_file", test_format("{\"path\": \"%d.txt\"}", i));
    assert_contains(test_text_at(last_line(ask()), "/reason"), "within 3 steps");
    ck_assert_uint_eq(scripted_model_request_count(llm), 3);
}
END_TEST

START_TEST(the_third_identical_call_stops_the_turn)
{
    scene_start(NULL);
    scripted_model_call(llm, "search", JSON({"pattern": "x", "path": "."}));
    scripted_model_call(llm, "list_dir", "{}");
    scripted_model_reply(llm, .calls = {{"search", JSON({"path":".","pattern":"x"})}}, .repeats = true);
    test_reply reply = ask();
    ck_assert_str_eq(each_event(reply, "tool_call", "/name"), "search list_dir search");
    assert_contains(test_text_at(last_line(reply), "/reason"), "same search call 3 times");
}
END_TEST

START_TEST(reading_again_after_each_edit_is_no_repeat)
{
    scene_start(NULL);
    for (int i = 0; i < 3; i++) {
        scripted_model_call(llm, "write_file", test_format("{\"path\": \"a.txt\", \"content\": \"v%d\"}", i));
        scripted_model_call(llm, "read_file", READ_A);
    }
    scripted_model_say(llm, "Done.");
    ck_assert_str_eq(test_text_at(last_line(ask()), "/type"), "answer");
    ck_assert_str_eq(scripted_model_last_message(llm, 6), "v2");
}
END_TEST

START_TEST(a_repeated_change_is_staged_once)
{
    scene_start(NULL);
    test_write_file(in_root("a.txt"), "end");
    scripted_model_reply(llm, .calls = {{"edit_file", JSON({"path": "a.txt", "old": "end", "new": "more end"})}},
                                        .repeats = true);
    ck_assert_str_eq(each_line(ask(), "/type"), "start tool_call pending tool_call tool_result aborted");
    ck_assert_uint_eq(oa_json_items(queue()).count, 1);
}
END_TEST

START_TEST(bad_calls_go_back_to_the_model)
{
    scene_start(NULL);
    scripted_model_reply(llm, .calls = {{"read_file", "{\"path\": "}, {"teleport", "{}"}, {"read_file", "[]"}});
    scripted_model_say(llm, "Sorry.");
    test_reply reply = ask();
    ck_assert_str_eq(each_event(reply, "tool_result", "/ok"), "false false false");
    ck_assert_str_eq(test_text_at(last_line(reply), "/text"), "Sorry.");
    const oa_json *messages = test_at(scripted_model_request(llm, 1), "/messages");
    ck_assert_str_eq(each_item(messages, "/role"), "system user assistant tool tool tool");
    ck_assert_str_eq(each_item(messages, "/tool_call_id"), each_item(test_at(messages, "/2/tool_calls"), "/id"));
    ck_assert_str_eq(test_text_at(messages, "/2/tool_calls/0/function/arguments"), "{}");
    assert_contains(test_text_at(messages, "/3/content"), "bad arguments: not valid JSON");
}
END_TEST

START_TEST(a_task_that_is_too_long_is_refused)
{
    scene_start(NULL);
    scripted_model_fail(llm, 400, TOO_LONG);
    assert_contains(test_text_at(last_line(ask()), "/reason"), "context");
    ck_assert_uint_eq(scripted_model_request_count(llm), 1);
}
END_TEST

START_TEST(trimming_is_disclosed_to_the_user_and_the_model)
{
    scene_start(NULL);
    test_write_file(in_root("a.txt"), test_format("%04000d", 7));
    scripted_model_call(llm, "read_file", READ_A);
    scripted_model_fail(llm, 400, TOO_LONG);
    scripted_model_fail(llm, 400, TOO_LONG);
    scripted_model_say(llm, "Zeros.");
    test_reply reply = ask();
    ck_assert_str_eq(each_line(reply, "/type"), "start tool_call tool_result tool_result answer");
    assert_contains(test_text_at(reply.lines.items[3], "/summary"), "trimmed");
    ck_assert_str_eq(scripted_model_last_message(llm, 3),
                     test_format("%01000d\n[the rest was cut to fit your context]", 0));
    ck_assert_int_eq(test_int_at(get_json("/agent/v1/tasks/t1"), "/turn/trimmed"), 1);
}
END_TEST

START_TEST(an_answer_that_was_cut_short_says_so)
{
    scene_start(NULL);
    scripted_model_reply(llm, .text = "Once upon", .finish_reason = "length");
    assert_contains(test_text_at(last_line(ask()), "/text"), "Once upon\n\n[The answer was cut short");
    scripted_model_reply(llm, .text = "", .finish_reason = "length");
    assert_contains(test_text_at(last_line(ask()), "/reason"), "length limit");
}
END_TEST

START_TEST(a_stop_ends_the_turn_and_journals_it)
{
    scene_start(NULL);
    scripted_model_reply(llm, .text = "Thinking", .held = true);
    test_stream *stream = test_stream_post(host, "/agent/v1/tasks", JSON({"task": "Hello"}));
    scripted_model_request(llm, 0);
    test_host_restart(host);
    test_stream_hang_up(stream);
    assert_contains(test_text_at(get_json("/agent/v1/tasks/t1"), "/turn/reason"), "the Host stopped");
}
END_TEST

static long peak_kilobytes(void)
{
    const char *line = strstr(test_run("cat", test_format("/proc/%d/status", (int)host->pid)).out, "VmHWM:");
    return strtol(line + strlen("VmHWM:"), NULL, 10);
}

START_TEST(a_turn_keeps_neither_whole_files_nor_past_requests)
{
    setenv("ASAN_OPTIONS", "quarantine_size_mb=0", 1);
    scene_start(NULL);
    test_write_file(in_root("a.txt"), test_format("%03000000d\n", 0));
    long before = peak_kilobytes();
    for (int i = 1; i <= 30; i++)
        scripted_model_call(llm, "read_file", test_format("{\"path\": \"%d/../a.txt\"}", i));
    scripted_model_say(llm, "Zeros.");
    test_reply reply = test_post(host, "/agent/v1/tasks", test_format("{\"task\": \"%02000000d\"}", 0));
    ck_assert_str_eq(test_text_at(last_line(reply), "/type"), "answer");
    ck_assert_int_lt(peak_kilobytes() - before, 55000); /* it read 90 MB, and sent 60 */
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("turns");
    TCase *tests = scene_case(suite, "turns");
    tcase_add_test(tests, the_steps_of_a_turn_are_capped);
    tcase_add_test(tests, the_third_identical_call_stops_the_turn);
    tcase_add_test(tests, reading_again_after_each_edit_is_no_repeat);
    tcase_add_test(tests, a_repeated_change_is_staged_once);
    tcase_add_test(tests, bad_calls_go_back_to_the_model);
    tcase_add_test(tests, a_task_that_is_too_long_is_refused);
    tcase_add_test(tests, trimming_is_disclosed_to_the_user_and_the_model);
    tcase_add_test(tests, an_answer_that_was_cut_short_says_so);
    tcase_add_test(tests, a_stop_ends_the_turn_and_journals_it);
    tcase_add_test(tests, a_turn_keeps_neither_whole_files_nor_past_requests);
    return suite;
}
