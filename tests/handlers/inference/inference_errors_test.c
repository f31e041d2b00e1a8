/* How the inference routes refuse and fail, and the queue that they share with agents. */
#include "openai_types.h"
#include "responses_types.h"
#include "tests/handlers/inference/events.h"
#include "tests/support/scripted_model.h"

#define CHAT "/v1/chat/completions"
#define HELLO "\"messages\": [{\"role\": \"user\", \"content\": \"Hello\"}]"
#define UPSTREAM_SLOTS 16

static scripted_model *server;
static test_host *host;

static void set_up(void)
{
    server = scripted_model_start();
    host = test_host_start("--upstream", scripted_model_url(server), "--queue-limit", "1");
}

static void tear_down(void)
{
    test_host_stop(host);
    scripted_model_stop(server);
}

static size_t turn_count(void)
{
    return oa_json_items(test_at(test_get(host, "/host/v1/sessions").json, "/turns")).count;
}

static const char *last_turn_state(void)
{
    return test_text_at(test_get(host, "/host/v1/sessions").json, "/turns/0/state");
}

START_TEST(each_protocol_has_its_own_error_shape)
{
    test_reply reply = test_post(host, CHAT, JSON({"messages": []}));
    assert_status(reply, 400);
    ck_assert_str_eq(test_text_at(reply.json, "/error/type"), "invalid_request_error");
    ck_assert_str_eq(test_text_at(reply.json, "/error/param"), "/messages");
    reply = test_post(host, "/api/chat", JSON({"options": {"top_p": 2}}));
    assert_contains(test_text_at(reply.json, "/error"), "/options/top_p must be at most 1");
    ck_assert_int_eq(test_int_at(test_post(host, "/infill", "{").json, "/error/code"), 400);
    reply = test_post(host, CHAT, "{" HELLO "}", .headers = TEST_HEADERS("Origin", "https://example.com"));
    ck_assert_str_eq(test_text_at(reply.json, "/error/type"), "permission_error");
}
END_TEST

START_TEST(what_cannot_be_honoured_is_refused_by_name)
{
    /* clang-format off */
    static const struct {
        const char *path, *body, *cause;
    } cases[] = {
        {CHAT, "{" HELLO ", \"logprobs\": true}", "logprobs"},
        {CHAT, "{" HELLO ", \"logit_bias\": {\"5\": 1}}", "logit_bias"},
        {CHAT, "{" HELLO ", \"tool_choice\": \"required\"}", "has no function"},
        {CHAT, "{" HELLO ", \"tool_choice\": {\"function\": {\"name\": \"f\"}}}", "names `f`"},
        {CHAT, "{" HELLO ", \"tools\": [{\"type\": \"function\"}]}", "function's name"},
        {CHAT, "{" HELLO ", \"response_format\": {\"type\": \"json_schema\"}}", "needs `json_schema`"},
        {CHAT, JSON({"messages": [{"role": "user", "content": [{"type": "image_url"}]}]}), "image_url"},
        {"/v1/completions", JSON({"prompt": ["a", "b", "c", "d", "e", "f", "g", "h", "i"], "n": 16}), "at most 128"},
        {"/v1/embeddings", JSON({"input": [[1, 2]]}), "/input/0 must be a string"},
        {"/v1/responses", JSON({"input": "Hi", "previous_response_id": "resp_1"}), "previous_response_id"},
        {"/v1/responses", JSON({"input": [{"type": "item_reference"}]}), "item_reference"},
        {"/api/chat", JSON({"messages": [{"role": "user", "images": ["AA=="]}]}), "images"},
        {"/api/generate", JSON({"prompt": "Hi", "format": "yaml"}), "format"},
        {CHAT, "{" HELLO ", \"max_tokens\": 0}", "at least 1"},
        {CHAT, "{" HELLO ", \"functions\": [{\"name\": \"f\"}]}", "send them as `tools`"},
        {CHAT, "{" HELLO ", \"audio\": {}}", "audio"},
        {CHAT, "{" HELLO ", \"tool_choice\": {\"type\": \"custom\"}}", "needs a `function` or `allowed_tools`"},
        {CHAT, JSON({"messages": [{"role": "user", "contents": "Hi"}]}), "/messages/0: a user's message needs"},
        {"/v1/completions", JSON({"prompt": "a", "max_tokens": 0}), "at least 1"},
        {"/v1/completions", JSON({"prompt": [1, 2]}), "token ids"},
        {"/v1/responses", JSON({"input": [{"role": "user"}]}), "needs its `content`"},
        {"/v1/responses", JSON({"input": "Hi", "text": {"format": {"type": "json_schema"}}}), "needs `schema`"},
        {"/v1/responses", JSON({"input": "Hi", "prompt": {"id": "p"}}), "stored `prompt`"},
        {"/v1/responses", JSON({"input": "Hi", "top_logprobs": 1}), "logprobs"},
        {"/v1/responses", JSON({"input": "Hi", "tool_choice": {"type": "web_search"}}), "function's `name`"},
        {"/api/chat", "{" HELLO ", \"logprobs\": true}", "logprobs"},
        {"/api/generate", JSON({"prompt": "Hi", "logprobs": true}), "logprobs"},
        {"/completion", JSON({"prompt": "Hi", "grammar": "root ::= [a]"}), "`grammar`"},
        {"/completion", JSON({"prompt": "Hi", "n_probs": 1}), "n_probs"},
        {"/infill", JSON({"logit_bias": [[5, 1]]}), "logit_bias"},
    };
    /* clang-format on */
    for (size_t i = 0; i < OA_COUNT(cases); i++) {
        test_reply reply = test_post(host, cases[i].path, cases[i].body);
        assert_status(reply, 400);
        assert_contains(reply.body, cases[i].cause);
    }
    ck_assert_uint_eq(scripted_model_request_count(server), 0);
}
END_TEST

START_TEST(the_control_listener_has_none_of_them)
{
    assert_status(test_get(host, "/v1/models", .control = true), 404);
    assert_status(test_get(host, "/api/tags", .control = true), 404);
    assert_status(test_post(host, "/infill", "{}", .control = true), 404);
}
END_TEST

START_TEST(a_body_may_have_32_mib)
{
    scripted_model_say(server, "Hi.");
    assert_status(test_post(host, CHAT, test_format("{" HELLO "%*s}", 31 << 20, "")), 200);
    assert_status(test_post(host, CHAT, test_format("{" HELLO "%*s}", 32 << 20, "")), 413);
}
END_TEST

START_TEST(a_prompt_that_is_too_long_is_a_400_even_for_a_stream)
{
    scripted_model_fail(server, 400, "the maximum context length is 8 tokens");
    test_reply reply = test_post(host, CHAT, "{" HELLO ", \"stream\": true}");
    assert_status(reply, 400);
    ck_assert_str_eq(test_text_at(reply.json, "/error/code"), "context_length_exceeded");
    ck_assert_str_eq(last_turn_state(), "failed");
}
END_TEST

START_TEST(a_stream_that_fails_says_so_last)
{
    scripted_model_reply(server, .text = "Half an", .error = "out of memory", .repeats = true);
    test_reply reply = test_post(host, CHAT, "{" HELLO ", \"stream\": true}");
    assert_contains(test_text_at(test_last(test_events(reply, &openai_chat_chunk_descriptor)), "/error/message"),
                    "out of memory");
    ck_assert_ptr_null(strstr(reply.body, "[DONE]"));

    reply = test_post(host, "/v1/responses", JSON({"input": "Hello", "stream": true}));
    const oa_json *last = test_last(test_events(reply, &responses_event_descriptor));
    ck_assert_str_eq(test_text_at(last, "/type"), "response.failed");
    assert_contains(test_text_at(last, "/response/error/message"), "out of memory");

    assert_contains(test_text_at(test_last(test_post(host, "/api/chat", "{" HELLO "}").lines), "/error"),
                    "out of memory");
    ck_assert_int_eq(test_int_at(test_get(host, "/host/v1/info").json, "/completions_served"), 0);
}
END_TEST

START_TEST(a_hang_up_ends_the_work)
{
    scripted_model_reply(server, .text = "Half an", .held = true);
    test_stream *stream = test_stream_post(host, "/api/chat", "{" HELLO "}");
    test_stream_next(stream);
    ck_assert_str_eq(last_turn_state(), "running");
    test_stream_hang_up(stream);
    ck_assert(scripted_model_hung_up(server, 0));
    test_wait_until(strcmp(last_turn_state(), "cancelled") == 0);
}
END_TEST

START_TEST(agents_and_clients_fill_one_queue)
{
    scripted_model_reply(server, .text = "Wait for it", .held = true, .repeats = true);
    test_stream *streams[UPSTREAM_SLOTS + 1];
    for (size_t i = 0; i < UPSTREAM_SLOTS; i++) {
        streams[i] = test_stream_post(host, "/agent/v1/tasks", JSON({"task": "Hello"}));
        scripted_model_request(server, i);
    }
    streams[UPSTREAM_SLOTS] = test_stream_post(host, "/api/generate", JSON({"prompt": "My turn"}));
    test_wait_until(turn_count() == 1);

    test_reply refused = test_post(host, CHAT, "{" HELLO "}");
    assert_status(refused, 429);
    ck_assert_str_eq(test_text_at(refused.json, "/error/type"), "rate_limit_error");
    ck_assert_str_eq(test_header(refused, "Retry-After"), "1");
    assert_status(test_post(host, "/api/embed", JSON({"input": "Hello"})), 429);

    scripted_model_release(server);
    ck_assert_str_eq(scripted_model_last_message(server, UPSTREAM_SLOTS), "My turn");
    for (size_t i = 0; i < OA_COUNT(streams); i++)
        test_stream_hang_up(streams[i]);
}
END_TEST

START_TEST(without_a_model_the_fix_is_named_and_not_retried)
{
    test_host_stop(host);
    host = test_host_start(NULL);
    test_reply reply = test_post(host, CHAT, "{" HELLO "}");
    assert_refused(reply, 503, "conifer pull");
    ck_assert_str_eq(test_header(reply, "x-should-retry"), "false");
    assert_json(test_get(host, "/v1/models").json, JSON({"object": "list", "data": []}));
    assert_json(test_get(host, "/api/tags").json, JSON({"models": []}));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("inference errors");
    TCase *tests = test_case(suite, "inference errors");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, each_protocol_has_its_own_error_shape);
    tcase_add_test(tests, what_cannot_be_honoured_is_refused_by_name);
    tcase_add_test(tests, the_control_listener_has_none_of_them);
    tcase_add_test(tests, a_body_may_have_32_mib);
    tcase_add_test(tests, a_prompt_that_is_too_long_is_a_400_even_for_a_stream);
    tcase_add_test(tests, a_stream_that_fails_says_so_last);
    tcase_add_test(tests, a_hang_up_ends_the_work);
    tcase_add_test(tests, agents_and_clients_fill_one_queue);
    tcase_add_test(tests, without_a_model_the_fix_is_named_and_not_retried);
    return suite;
}
