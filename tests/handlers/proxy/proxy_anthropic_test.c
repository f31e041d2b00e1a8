/* Anthropic's own SDK through `conifer record`. What it checks on its side is in anthropic.js. */
#include "tests/handlers/proxy/rig.h"

#include <stdlib.h>

#define EVENT(name, ...) "event: " name "\ndata: {\"type\": \"" name "\", " #__VA_ARGS__ "}\n\n"

/* clang-format off */
static void script(scripted_model *model)
{
    scripted_model_reply(model, .chunks = {
        EVENT("message_start", "message": {"id": "msg_1", "type": "message", "role": "assistant", "model": "large-1",
              "content": [], "usage": {"input_tokens": 20, "cache_creation_input_tokens": 100, "output_tokens": 1}}),
        EVENT("content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}),
        EVENT("content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": "Look it up."}),
        EVENT("content_block_stop", "index": 0),
        EVENT("content_block_start", "index": 1,
              "content_block": {"type": "tool_use", "id": "toolu_1", "name": "weather", "input": {}}),
        EVENT("content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "{\"city\": "}),
        EVENT("content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "\"Paris\"}"}),
        EVENT("content_block_stop", "index": 1),
        EVENT("message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 30}),
        "event: message_stop\ndata: {\"type\": \"message_stop\"}\n\n"});
    scripted_model_reply(model, .content_type = "application/json", .chunks = {JSON({"input_tokens": 9})});
    scripted_model_reply(model, .content_type = "application/json", .chunks = {JSON({
        "id": "msg_2", "type": "message", "role": "assistant", "model": "large-1", "stop_reason": "end_turn",
        "content": [{"type": "text", "text": "It is sunny."}],
        "usage": {"input_tokens": 40, "cache_read_input_tokens": 100, "output_tokens": 5}})});
}

START_TEST(it_streams_calls_tools_and_is_stopped_at_its_limit)
{
    scripted_model *model = scripted_model_start();
    test_host *host = test_host_start("--auth-token", "a-test-token");
    test_proxy proxy = test_proxy_start(NULL);
    test_succeeds(conifer("recorder", "arm", "app"));
    script(model);
    setenv("ANTHROPIC_API_KEY", "the-real-key", 1);
    test_output run = conifer("record", "--json", "--rack", "app", "--upstream", scripted_model_url(model),
                              "--credential", "env:ANTHROPIC_API_KEY", "--price", "3,15,0.3,3.75", "--budget", "1",
                              "--max-turns", "2", "--", "node", SOURCE_DIR "/tests/handlers/proxy/anthropic.js");
    test_succeeds(run);
    ck_assert_int_eq(test_int_at(test_json(strstr(run.err, "{\"id\"")), "/spent_nanousd"),
                     60 * 3000 + 100 * 3750 + 100 * 300 + 35 * 15000);
    const char *head = scripted_model_request_head(model, 2);
    assert_contains(head, "POST /v1/messages?beta=true ");
    assert_contains(head, "x-api-key: the-real-key");
    assert_contains(head, "anthropic-beta: some-beta");
    assert_contains(head, "anthropic-version: ");

    const oa_json *lines = test_export("app");
    assert_json(test_at(lines, "/0/gen_ai.output.messages/0/parts"), JSON([
        {"type": "reasoning", "content": "Look it up."},
        {"type": "tool_call", "id": "toolu_1", "name": "weather", "arguments": {"city": "Paris"}}]));
    ck_assert_str_eq(test_text_at(lines, "/1/conifer.history"), "continued");
    ck_assert_int_eq(test_int_at(lines, "/1/gen_ai.usage.input_tokens"), 140);
    ck_assert_str_eq(test_text_at(lines, "/2/conifer.status"), "refused:turns_exhausted");
    ck_assert_ptr_null(test_at(lines, "/3"));
    test_proxy_stop(proxy);
    test_host_stop(host);
    scripted_model_stop(model);
}
END_TEST
/* clang-format on */

Suite *test_suite(void)
{
    if (!test_file_exists(SOURCE_DIR "/tests/node_modules/@anthropic-ai/sdk"))
        test_skip("Anthropic's SDK is not installed; tools/test installs it");
    Suite *suite = suite_create("anthropic sdk");
    TCase *tests = test_case(suite, "anthropic sdk");
    tcase_add_test(tests, it_streams_calls_tools_and_is_stopped_at_its_limit);
    return suite;
}
