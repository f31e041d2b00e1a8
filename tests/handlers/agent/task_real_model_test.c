/* A task on the downloaded model that CONIFER_TEST_MODEL names. */
#include "tests/handlers/agent/scene.h"

#include <stdlib.h>

START_TEST(the_model_reads_a_file_through_the_grammar)
{
    host = test_host_start("--model", getenv("CONIFER_TEST_MODEL"), "--threads", "1");
    test_write_file(in_root("notes.txt"), "The launch is on Tuesday.\n");
    test_stream *stream = test_stream_post(host, "/agent/v1/tasks", JSON({"task": "Read the file notes.txt."}));
    assert_json(test_stream_until(stream, "/type", "tool_call"),
                JSON({"type": "tool_call", "name": "read_file", "args": {"path": "notes.txt"}}));
    assert_json(test_at(test_stream_next(stream), "/ok"), "true");
    test_stream_hang_up(stream);
}
END_TEST

Suite *test_suite(void)
{
    if (!getenv("CONIFER_TEST_MODEL"))
        test_skip("CONIFER_TEST_MODEL is not set");
    Suite *suite = suite_create("task real model");
    tcase_add_test(scene_case(suite, "task real model"), the_model_reads_a_file_through_the_grammar);
    return suite;
}
