/* The back end for OpenAI-compatible servers, against the ways in which they differ. */
#include "tests/engine/model/chatting.h"
#include "tests/support/scripted_model.h"

#include <stdlib.h>

#define EVENT(...) "data: " #__VA_ARGS__ "\n\n"
#define DELTA(...) "data: {\"choices\": [{\"delta\": " #__VA_ARGS__ "}]}\n\n"
#define CALLS(...) "data: {\"choices\": [{\"delta\": {\"tool_calls\": [" #__VA_ARGS__ "]}}]}\n\n"
#define FINISH(reason) "data: {\"choices\": [{\"delta\": {}, \"finish_reason\": \"" reason "\"}]}\n\ndata: [DONE]\n\n"

static scripted_model *server;
static model *upstream;

static void start(void)
{
    unsetenv(MODEL_API_KEY_VARIABLE);
    server = scripted_model_start();
    upstream = chatting_open((model_options){.upstream_url = scripted_model_url(server)});
}

static void stop(void)
{
    model_close(upstream);
    scripted_model_stop(server);
}

static void reopen(model_options options)
{
    model_close(upstream);
    upstream = chatting_open(options);
}

START_TEST(streams_text_and_counts_usage)
{
    scripted_model_say(server, "Pines are évergreen.");
    assert_str(model_id(upstream, test_arena()), "upstream");
    conversation *chat = chatting_start("Hi");
    model_reply reply = chatting_ask(upstream, chat);
    assert_str(reply.text, "Pines are évergreen.");
    ck_assert_uint_eq(chat->deltas.count, 3);
    ck_assert_int_eq(reply.finish, MODEL_FINISH_STOP);

    scripted_model_say(server, "Again.");
    chatting_ask(upstream, chat);
    model_telemetry telemetry = model_read_telemetry(upstream, test_arena());
    ck_assert_int_eq(telemetry.total.requests, 2);
    ck_assert_int_eq(telemetry.total.usage.prompt_tokens, 2 * SCRIPTED_PROMPT_TOKENS);
    ck_assert_uint_eq(telemetry.models.count, 1);
    assert_str(telemetry.models.items[0].id, SCRIPTED_MODEL_ID);
    ck_assert_int_eq(telemetry.models.items[0].usage.completion_tokens, 2 * SCRIPTED_COMPLETION_TOKENS);
}
END_TEST

START_TEST(sends_tools_and_history_natively)
{
    conversation *chat = chatting_start("Hi");
    model_tool_call call = {OA_STR("c1"), OA_STR("now"), OA_STR("{\"cut")};
    chatting_add(chat, (model_message){.role = MODEL_ROLE_ASSISTANT, .tool_calls = {.items = &call, .count = 1}});
    chatting_add(chat, (model_message){.role = MODEL_ROLE_TOOL, .text = OA_STR("noon"), .tool_call_id = call.id});
    chatting_offer(chat, "now", "The time.", NULL);
    chat->request.must_call = true;
    chat->request.max_tokens = 9;
    chat->request.seed = oa_some_int(4);
    scripted_model_say(server, "Noon.");
    chatting_ask(upstream, chat);
    assert_json(scripted_model_request(server, 0),
                "{\"model\": \"scripted\", \"stream\": true, \"stream_options\": {\"include_usage\": true},"
                " \"max_tokens\": 9, \"seed\": 4, \"tool_choice\": \"required\", \"messages\": ["
                "  {\"role\": \"user\", \"content\": \"Hi\"},"
                "  {\"role\": \"assistant\", \"content\": \"\", \"tool_calls\": [{\"id\": \"c1\","
                "   \"type\": \"function\", \"function\": {\"name\": \"now\", \"arguments\": \"{}\"}}]},"
                "  {\"role\": \"tool\", \"content\": \"noon\", \"tool_call_id\": \"c1\"}],"
                " \"tools\": [{\"type\": \"function\", \"function\": {\"name\": \"now\","
                "  \"description\": \"The time.\", \"parameters\": {\"description\": \"No arguments.\","
                "  \"type\": \"object\", \"properties\": {}}}}]}");
}
END_TEST

/* clang-format off */
/* Each of these says a({"x":1}) and then b({}). */
static const scripted_reply two_calls[] = {
    /* in fragments, as vLLM and llama-server send them */
    {.chunks = {CALLS({"index": 0, "id": "p", "type": "function", "function": {"name": "a"}}),
                CALLS({"index": 0, "id": null, "function": {"name": null, "arguments": "{\"x\""}}),
                CALLS({"index": 0, "function": {"arguments": ":1}"}}),
                CALLS({"index": 1, "id": "q", "function": {"name": "b", "arguments": ""}}), FINISH("tool_calls")}},
    /* whole, each with index 0, and finishing with "stop", as Ollama has sent them */
    {.chunks = {CALLS({"index": 0, "id": "p", "function": {"name": "a", "arguments": "{\"x\":1}"}}),
                CALLS({"index": 0, "id": "q", "function": {"name": "b", "arguments": "{}"}}), FINISH("stop")}},
    /* interleaved */
    {.chunks = {CALLS({"index": 0, "function": {"name": "a"}}, {"index": 1, "function": {"name": "b"}}),
                CALLS({"index": 1, "function": {"arguments": "{}"}}),
                CALLS({"index": 0, "function": {"arguments": "{\"x\":1}"}}), FINISH("tool_calls")}},
    /* without an index, under one id, with objects for arguments */
    {.chunks = {CALLS({"id": "p", "function": {"name": "a", "arguments": {"x": 1}}}),
                CALLS({"id": "p", "function": {"name": "b", "arguments": {}}}), FINISH("tool_calls")}},
    /* from a server that does not stream */
    {.content_type = "application/json",
     .chunks = {JSON({"choices": [{"message": {"content": null, "tool_calls": [
                    {"id": "p", "function": {"name": "a", "arguments": "{\"x\":1}"}},
                    {"id": "q", "function": {"name": "b", "arguments": "{}"}}]}}]})}},
};

/* Each of these says "Hé there". */
static const scripted_reply greetings[] = {
    {.chunks = {"\xef\xbb\xbf: ping\r\n\r\ndata:{\"choices\":[{\"delta\":{\"content\":\"H\xc3",
                "\xa9 there\"},\"finish_reason\":\"stop\"}]}\r\n\r\n"}},
    {.chunks = {DELTA({"reasoning_content": "Hm."}), DELTA({"content": "Hé there"}), FINISH("stop")}},
    {.chunks = {DELTA({"content": "\n<thi"}), DELTA({"content": "nk>a <b></th"}), DELTA({"content": "ink>\n\nHé"}),
                DELTA({"content": " there"}), FINISH("stop")}},
    {.chunks = {DELTA({"content": [{"type": "thinking", "text": "Hm."}, {"type": "text", "text": "Hé there"}]}),
                FINISH("stop")}},
    {.chunks = {DELTA({"content": "Hé there"}), "data: [DONE]\n\n"}, .held = true},
};

static const struct {
    scripted_reply reply;
    oa_error_kind kind;
    const char *says;
} failures[] = {
    {{.status = 429, .error = "slow down"}, OA_ERROR_BUSY, "slow down"},
    {{.status = 400, .error = "it does not support tools"}, OA_ERROR_INVALID, "does not support tools"},
    {{.status = 400, .error = "This model's maximum context length is 9"}, OA_ERROR_TOO_LARGE, "too long"},
    {{.status = 400,
      .chunks = {JSON({"error": {"type": "exceed_context_size_error", "n_prompt_tokens": 90, "n_ctx": 64}})}},
     OA_ERROR_TOO_LARGE, "90 tokens and the context holds 64"},
    {{.status = 401, .error = "no"}, OA_ERROR_UNAVAILABLE, MODEL_API_KEY_VARIABLE},
    {{.status = 404, .chunks = {JSON({"error": "model not found"})}}, OA_ERROR_UNAVAILABLE, "model not found"},
    {{.status = 502, .chunks = {"\x1b[2JBad gateway"}}, OA_ERROR_UNAVAILABLE, "\\u001b[2JBad gateway"},
    {{.text = "Half", .error = "out of memory"}, OA_ERROR_UNAVAILABLE, "out of memory"},
    {{.chunks = {DELTA({"content": "Half"})}}, OA_ERROR_UNAVAILABLE, "cut off"},
    {{.chunks = {"data: {\"choices\": [\n\n"}}, OA_ERROR_UNAVAILABLE, "malformed"},
    {{.chunks = {"<html>Welcome</html>"}, .content_type = "text/html"}, OA_ERROR_UNAVAILABLE, "no chat completion"},
};

static const scripted_reply cut_in_a_call = {
    .chunks = {CALLS({"index": 0, "function": {"name": "a", "arguments": "{}"}}),
               CALLS({"index": 1, "function": {"name": "b", "arguments": "{\"x\": \"ha"}}),
               EVENT({"usage": {"prompt_tokens": 8, "prompt_tokens_details": {"cached_tokens": 5}}}), FINISH("length")},
};
/* clang-format on */

START_TEST(reads_calls_in_every_dialect)
{
    scripted_model_queue(server, &two_calls[_i]);
    model_reply reply = chatting_ask(upstream, chatting_start("Hi"));
    ck_assert_int_eq(reply.finish, MODEL_FINISH_TOOL_CALLS);
    ck_assert_uint_eq(reply.tool_calls.count, 2);
    const model_tool_call *calls = reply.tool_calls.items;
    assert_str(calls[0].name, "a");
    assert_str(calls[0].arguments, "{\"x\":1}");
    assert_str(calls[1].name, "b");
    assert_str(calls[1].arguments, "{}");
    ck_assert(calls[0].id.len > 0 && calls[1].id.len > 0 && !oa_str_equal(calls[0].id, calls[1].id));
}
END_TEST

START_TEST(reads_text_in_every_dialect)
{
    scripted_model_queue(server, &greetings[_i]);
    model_reply reply = chatting_ask(upstream, chatting_start("Hi"));
    assert_str(reply.text, "Hé there");
}
END_TEST

START_TEST(explains_failures)
{
    scripted_model_queue(server, &failures[_i].reply);
    const char *message = chatting_refused(upstream, chatting_start("Hi"), failures[_i].kind);
    assert_contains(message, failures[_i].says);
    ck_assert_int_eq(model_read_telemetry(upstream, test_arena()).total.requests, 0);
}
END_TEST

START_TEST(leaves_out_a_half_written_call)
{
    scripted_model_queue(server, &cut_in_a_call);
    model_reply reply = chatting_ask(upstream, chatting_start("Hi"));
    ck_assert_int_eq(reply.finish, MODEL_FINISH_LENGTH);
    ck_assert_uint_eq(reply.tool_calls.count, 1);
    ck_assert_int_eq(reply.usage.reused_prefix_tokens, 5);
}
END_TEST

START_TEST(hangs_up_when_cancelled)
{
    scripted_model_reply(server, .text = "Once upon", .held = true);
    conversation *chat = chatting_start("Hi");
    chat->after_delta = chatting_cancel;
    chatting_refused(upstream, chat, OA_ERROR_CANCELLED);
    ck_assert(scripted_model_hung_up(server, 0));
}
END_TEST

START_TEST(signs_in_and_never_repeats_the_key)
{
    setenv(MODEL_API_KEY_VARIABLE, "open-sesame-123\n", 1);
    reopen((model_options){.upstream_url = scripted_model_url(server), .upstream_model = "mine"});
    scripted_model_fail(server, 401, "open-sesame-123 is wrong");
    const char *message = chatting_refused(upstream, chatting_start("Hi"), OA_ERROR_UNAVAILABLE);
    assert_contains(message, "*** is wrong");
    assert_contains(scripted_model_request_head(server, 0), "Bearer open-sesame-123\r\n");
    assert_json(oa_json_get(scripted_model_request(server, 0), "model"), "\"mine\"");
}
END_TEST

START_TEST(takes_the_url_as_people_paste_it)
{
    static const char *const endings[] = {"", "/", "/v1/", "/v1/chat/completions", "/v1 "};
    const char *url = scripted_model_url(server);
    reopen((model_options){.upstream_url = test_format("%.*s%s", (int)strlen(url) - 3, url, endings[_i])});
    scripted_model_say(server, "Hello.");
    chatting_ask(upstream, chatting_start("Hi"));
    assert_contains(scripted_model_request_head(server, 0), "POST /v1/chat/completions ");
}
END_TEST

START_TEST(passes_over_embedding_models)
{
    scripted_model_list(server, 200, "{\"data\": [{\"id\": \"nomic-embed-text\"}, {\"id\": \"qwen\"}]}");
    oa_error error;
    assert_ok(model_load(upstream, NULL, NULL, &error), error);
    assert_str(model_id(upstream, test_arena()), "qwen");
}
END_TEST

START_TEST(refuses_options_that_cannot_work)
{
    oa_error error;
    ck_assert(!model_open(&(model_options){.upstream_url = "ftp://localhost"}, &error));
    assert_contains(error.message, "--upstream needs a URL");
    ck_assert(!model_open(&(model_options){.path = "a.gguf", .upstream_url = scripted_model_url(server)}, &error));
    assert_contains(error.message, "choose one");

    reopen((model_options){0});
    ck_assert(!model_is_configured(upstream) && !model_is_resident(upstream));
    const char *message = chatting_refused(upstream, chatting_start("Hi"), OA_ERROR_UNAVAILABLE);
    assert_contains(message, "conifer pull");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("upstream");
    TCase *tests = test_case(suite, "upstream");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, streams_text_and_counts_usage);
    tcase_add_test(tests, sends_tools_and_history_natively);
    tcase_add_loop_test(tests, reads_calls_in_every_dialect, 0, OA_COUNT(two_calls));
    tcase_add_loop_test(tests, reads_text_in_every_dialect, 0, OA_COUNT(greetings));
    tcase_add_loop_test(tests, explains_failures, 0, OA_COUNT(failures));
    tcase_add_test(tests, leaves_out_a_half_written_call);
    tcase_add_test(tests, hangs_up_when_cancelled);
    tcase_add_test(tests, signs_in_and_never_repeats_the_key);
    tcase_add_loop_test(tests, takes_the_url_as_people_paste_it, 0, 5);
    tcase_add_test(tests, passes_over_embedding_models);
    tcase_add_test(tests, refuses_options_that_cannot_work);
    return suite;
}
