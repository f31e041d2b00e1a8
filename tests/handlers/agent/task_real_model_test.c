/* Tasks on the downloaded model that CONIFER_TEST_MODEL names. */
#include "tests/handlers/agent/scene.h"

#include <stdlib.h>

#define TIME_LIMIT_SECS 500

static test_reply ask(const char *task)
{
    return test_post(host, "/agent/v1/tasks", test_format("{\"task\": \"%s\"}", task));
}

static const char *text_in(test_reply turn, const char *type, const char *pointer)
{
    const oa_json *event = test_find_line(turn, "/type", type);
    ck_assert_msg(event, "no %s in %s", type, turn.body);
    return test_text_at(event, pointer);
}

/* One test, since the first prompt costs more than all the rest. */
START_TEST(answers_reads_and_stages)
{
    host = test_host_start("--model", getenv("CONIFER_TEST_MODEL"), "--threads", "1");
    test_write_file(in_root("notes.txt"), "The meeting is on Tuesday at 3pm in room 42.\n");
    test_write_file(in_root("README.md"), "# Acorn\n\nAcorn is a small library that resizes images.\n");

    test_reply turn = ask("What is the capital of France?");
    assert_contains(text_in(turn, "answer", "/text"), "Paris");

    turn = ask("Read notes.txt and tell me when the meeting is.");
    assert_json(test_find_line(turn, "/type", "tool_call"),
                JSON({"type": "tool_call", "name": "read_file", "args": {"path": "notes.txt"}}));
    assert_contains(text_in(turn, "answer", "/text"), "Tuesday");

    turn = ask("Summarize README.md"); /* here the small model would make its call twice */
    assert_contains(text_in(turn, "answer", "/text"), "images");

    turn = ask("Create hello.txt containing Hello, world!");
    assert_contains(text_in(turn, "pending", "/summary"), "hello.txt");

    const oa_json *usage = test_at(get_json("/host/v1/telemetry"), "/serve/total");
    ck_assert_int_gt(test_int_at(usage, "/reused_prefix_tokens"), test_int_at(usage, "/prompt_tokens") / 2);
}
END_TEST

Suite *test_suite(void)
{
    if (!getenv("CONIFER_TEST_MODEL"))
        test_skip("CONIFER_TEST_MODEL names no model; tools/test gets one");
    Suite *suite = suite_create("task real model");
    TCase *tests = scene_case(suite, "task real model");
    tcase_set_timeout(tests, TIME_LIMIT_SECS);
    tcase_add_test(tests, answers_reads_and_stages);
    return suite;
}
