/* What the inference routes ask of an upstream server, and what they make of its answers. */
#include "openai_types.h"
#include "responses_types.h"
#include "tests/handlers/inference/events.h"
#include "tests/support/mock_server.h"
#include "tests/support/scripted_model.h"

#define CHAT "/v1/chat/completions"

static scripted_model *server;
static test_host *host;

static void set_up(void)
{
    server = scripted_model_start();
    host = test_host_start("--upstream", scripted_model_url(server));
}

static void tear_down(void)
{
    test_host_stop(host);
    scripted_model_stop(server);
}

static void script_two_calls(void)
{
    scripted_model_reply(server, .text = "On it.", .calls = {{"add", JSON({"a": 1})}, {"add", JSON({"a": 2})}});
}

static bool answer_embeddings(void *answer, const mock_request *request)
{
    bool is_expected =
        strcmp(request->target, "/v1/embeddings") == 0 &&
        oa_str_is(request->body, "{\"model\":\"vectors\",\"input\":[\"a\",\"b\"],\"encoding_format\":\"float\"}");
    return mock_reply(request, is_expected ? 200 : 404, "", oa_cstr(*(const char *_Atomic *)answer));
}

START_TEST(every_setting_of_a_chat_reaches_the_server)
{
    scripted_model_say(server, "{}");
    test_reply reply = test_post(
        host, CHAT,
        JSON({
        "model": "any", "user": "ada", "max_completion_tokens": 9, "seed": 4, "temperature": 0.5, "top_p": 0.25, "stop": "END",
        "presence_penalty": null, "frequency_penalty": 1, "parallel_tool_calls": false,
        "messages": [{"role": "developer", "content": [{"type": "text", "text": "Be"}, {"type": "text", "text": "brief"}]}],
        "tools": [{"type": "web_search"}, {"type": "function", "function": {"name": "f"}}, {"type": "function", "function": {"name": "g"}}],
        "tool_choice": {"type": "function", "function": {"name": "g"}},
        "response_format": {"type": "json_schema", "json_schema": {"name": "x", "schema": {"type": "array"}}}
    }));
    ck_assert_str_eq(test_text_at(reply.json, "/model"), SCRIPTED_MODEL_ID);
    assert_json(
        scripted_model_request(server, 0),
        JSON({
        "model": "scripted", "stream": true, "stream_options": {"include_usage": true}, "max_tokens": 9, "seed": 4,
        "temperature": 0.5, "top_p": 0.25, "stop": ["END"], "frequency_penalty": 1, "parallel_tool_calls": false,
        "messages": [{"role": "system", "content": "Be\nbrief"}], "tool_choice": "required",
        "tools": [{"type": "function", "function": {"name": "g", "parameters": {"description": "No arguments.", "type": "object", "properties": {}}}}],
        "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": {"type": "array"}}}
    }));
}
END_TEST

START_TEST(parallel_calls_are_numbered_in_each_protocol)
{
    script_two_calls();
    test_reply reply = test_post(host, CHAT, JSON({"messages": [{"role": "user", "content": "Add"}], "stream": true}));
    oa_json_list chunks = test_events(reply, &openai_chat_chunk_descriptor);
    ck_assert_str_eq(test_joined(chunks, "/choices/0/delta/content"), "On it.");
    ck_assert_int_eq(test_int_at(chunks.items[chunks.count - 2], "/choices/0/delta/tool_calls/0/index"), 1);
    ck_assert_str_eq(test_text_at(test_last(chunks), "/choices/0/finish_reason"), "tool_calls");
    ck_assert(oa_str_ends_with(oa_cstr(reply.body), "data: [DONE]\n\n"));

    script_two_calls();
    oa_json_list lines = test_post(host, "/api/chat", JSON({"messages": [{"role": "user", "content": "Add"}]})).lines;
    assert_json(test_at(lines.items[lines.count - 2], "/message/tool_calls/1/function"),
                JSON({"index": 1, "name": "add", "arguments": {"a": 2}}));
    ck_assert_int_eq(test_int_at(test_last(lines), "/eval_count"), SCRIPTED_COMPLETION_TOKENS);

    script_two_calls();
    oa_json_list events = test_events(test_post(host, "/v1/responses", JSON({"input": "Add", "stream": true})),
                                                &responses_event_descriptor);
    ck_assert_str_eq(test_text_at(events.items[0], "/type"), "response.created");
    ck_assert_int_eq(test_int_at(events.items[events.count - 2], "/output_index"), 2);
    ck_assert_str_eq(test_text_at(events.items[events.count - 2], "/item/arguments"), JSON({"a": 2}));
    ck_assert_str_eq(test_text_at(test_last(events), "/response/output/0/content/0/text"), "On it.");
}
END_TEST

START_TEST(a_call_gets_no_id_that_an_earlier_host_gave)
{
    const char *unnamed = "{\"choices\": [{\"message\": {\"tool_calls\": [{\"function\": {\"name\": \"add\"}}]}}]}";
    const char *ids[2];
    for (size_t i = 0; i < OA_COUNT(ids); i++) {
        tear_down();
        set_up();
        scripted_model_reply(server, .chunks = {unnamed}, .content_type = "application/json");
        test_reply reply = test_post(host, "/v1/responses", "{\"input\": \"Add\"}");
        ids[i] = test_text_at(reply.json, "/output/0/call_id");
    }
    ck_assert_str_ne(ids[0], ids[1]);
}
END_TEST

START_TEST(only_the_allowed_tools_are_offered)
{
    /* clang-format off */
    static const char *const requests[][2] = {
        {CHAT, JSON({"messages": [{"role": "user", "content": "Go"}],
                     "tools": [{"type": "function", "function": {"name": "a"}}, {"type": "function", "function": {"name": "b"}}],
                     "tool_choice": {"type": "allowed_tools", "allowed_tools": {
                         "mode": "required", "tools": [{"type": "function", "function": {"name": "b"}}]}}})},
        {"/v1/responses", JSON({"input": "Go", "tools": [{"type": "function", "name": "a"}, {"type": "function", "name": "b"}],
                                "tool_choice": {"type": "allowed_tools", "mode": "required",
                                                "tools": [{"type": "function", "name": "b"}]}})},
    };
    /* clang-format on */
    for (size_t i = 0; i < OA_COUNT(requests); i++) {
        scripted_model_reply(server, .calls = {{"b", "{}"}});
        assert_status(test_post(host, requests[i][0], requests[i][1]), 200);
        const oa_json *sent = scripted_model_request(server, i);
        ck_assert_uint_eq(oa_json_items(test_at(sent, "/tools")).count, 1);
        ck_assert_str_eq(test_text_at(sent, "/tools/0/function/name"), "b");
        ck_assert_str_eq(test_text_at(sent, "/tool_choice"), "required");
    }
}
END_TEST

START_TEST(a_response_repeats_its_settings)
{
    scripted_model_say(server, "Hi.");
    const char *body = "{\"input\": \"Hi\", \"metadata\": {\"job\": \"7\"}, \"max_output_tokens\": 9, \"top_p\": 0.5}";
    test_reply reply = test_post(host, "/v1/responses", body);
    ck_assert_str_eq(test_text_at(reply.json, "/metadata/job"), "7");
    ck_assert_int_eq(test_int_at(reply.json, "/max_output_tokens"), 9);
    assert_json(test_at(reply.json, "/top_p"), "0.5");
}
END_TEST

START_TEST(ollamas_results_are_paired_with_their_calls)
{
    scripted_model_say(server, "3");
    test_reply reply =
        test_post(host, "/api/chat",
                  JSON({
        "stream": false, "format": "json", "options": {"num_predict": -1, "seed": -1, "num_ctx": 4096, "top_k": 5},
        "messages": [{"role": "assistant", "tool_calls": [{"function": {"name": "f", "arguments": {"a": 1}}}, {"function": {"name": "g"}}]},
                     {"role": "tool", "content": "1"}, {"role": "tool", "content": "2"}]
    }),
                                                                  .content_type = "application/x-www-form-urlencoded");
    ck_assert_str_eq(test_text_at(reply.json, "/message/content"), "3");
    const oa_json *sent = scripted_model_request(server, 0);
    ck_assert_str_eq(test_text_at(sent, "/messages/0/tool_calls/0/function/arguments"), "{\"a\":1}");
    ck_assert_str_eq(test_text_at(sent, "/messages/2/tool_call_id"), test_text_at(sent, "/messages/0/tool_calls/1/id"));
    ck_assert_str_ne(test_text_at(sent, "/messages/2/tool_call_id"), test_text_at(sent, "/messages/1/tool_call_id"));
    ck_assert_str_eq(test_text_at(sent, "/response_format/type"), "json_object");
    ck_assert_int_eq(test_int_at(sent, "/top_k"), 5);
    ck_assert(!test_at(sent, "/seed") && !test_at(sent, "/max_tokens") && !test_at(sent, "/temperature"));
}
END_TEST

START_TEST(the_items_of_a_response_become_messages)
{
    scripted_model_reply(server, .text = "It is", .finish_reason = "length");
    test_reply reply = test_post(
        host, "/v1/responses",
        JSON({
        "instructions": "Be brief", "store": false, "tools": [{"type": "web_search"}, {"type": "namespace", "name": "n"}],
        "input": [{"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Add"}]},
                  {"type": "reasoning", "summary": [], "content": null},
                  {"type": "function_call", "call_id": "c1", "name": "add", "arguments": "{}"},
                  {"type": "function_call_output", "call_id": "c1", "output": "3"}]
    }));
    ck_assert_str_eq(test_text_at(reply.json, "/status"), "incomplete");
    ck_assert_str_eq(test_text_at(reply.json, "/incomplete_details/reason"), "max_output_tokens");
    assert_json(
        test_at(scripted_model_request(server, 0), "/messages"),
        JSON([
        {"role": "system", "content": "Be brief"}, {"role": "user", "content": "Add"},
        {"role": "assistant", "content": "", "tool_calls": [{"id": "c1", "type": "function", "function": {"name": "add", "arguments": "{}"}}]},
        {"role": "tool", "content": "3", "tool_call_id": "c1"}
    ]));
}
END_TEST

START_TEST(telemetry_counts_completions_apart_from_an_agents_steps)
{
    scripted_model_reply(server, .text = "Hi.", .repeats = true);
    test_reply reply =
        test_post(host, CHAT, JSON({"messages": [{"role": "user", "content": "Hi"}], "n": 2, "seed": 7}));
    ck_assert_int_eq(test_int_at(reply.json, "/choices/1/index"), 1);
    ck_assert_int_eq(test_int_at(scripted_model_request(server, 1), "/seed"), 8);
    assert_status(test_post(host, "/agent/v1/tasks", JSON({"task": "Hi"})), 200);

    const oa_json *telemetry = test_get(host, "/host/v1/telemetry").json;
    assert_json(test_at(telemetry, "/served"), JSON({"completions": 1, "tasks": 1, "workflow_runs": 0}));
    ck_assert_int_eq(test_int_at(telemetry, "/serve/models/scripted/prompt_tokens"),
                     INT64_C(3) * SCRIPTED_PROMPT_TOKENS);
    ck_assert_int_eq(test_int_at(test_get(host, "/host/v1/info").json, "/completions_served"), 1);
}
END_TEST

/* As llama-server if `has_infill`, and else as Ollama. */
static bool answer_gap(void *has_infill, const mock_request *request)
{
    if (*(_Atomic bool *)has_infill && strstr(request->body.ptr, "\"input_prefix\":\"a\",\"input_suffix\":\"c\""))
        return mock_reply(
            request, 200, "",
            OA_STR("data: {\"content\": \"b\", \"stop\": false}\n\n"
                   "data: {\"content\": \"\", \"stop\": true, \"stop_type\": \"limit\", \"tokens_predicted\": 1}\n\n"));
    if (strcmp(request->target, "/v1/completions") == 0 &&
        strstr(request->body.ptr, "\"prompt\":\"x\\n\\na\",\"suffix\":\"c\""))
        return mock_reply(request, 200, "",
                          OA_STR("data: {\"choices\": [{\"text\": \"B\", \"finish_reason\": \"stop\"}]}\n\n"));
    return mock_reply(request, 404, "", OA_STR("404 page not found"));
}

START_TEST(a_gap_goes_to_the_route_that_the_server_has)
{
    static const char gap[] = JSON({"input_prefix": "a", "input_suffix": "c", "input_extra": [{"text": "x"}]});
    _Atomic bool has_infill = true;
    mock_server *coder = mock_server_start(answer_gap, (void *)&has_infill);
    test_host_stop(host);
    host = test_host_start("--upstream", mock_server_url(coder), "--upstream-model", "coder");

    test_reply reply = test_post(host, "/infill", gap);
    ck_assert_str_eq(test_text_at(reply.json, "/content"), "b");
    ck_assert_str_eq(test_text_at(reply.json, "/stop_type"), "limit");
    ck_assert_int_eq(test_int_at(reply.json, "/tokens_predicted"), 1);
    has_infill = false;
    ck_assert_str_eq(test_text_at(test_post(host, "/infill", gap).json, "/content"), "B");
    mock_server_stop(coder);
}
END_TEST

START_TEST(embeddings_are_put_in_order_and_scaled)
{
    const char *_Atomic answer = JSON({"data": [{"index": 1, "embedding": [0, 2]}, {"index": 0, "embedding": [3, 4]}], "usage": {"prompt_tokens": 2}});
    mock_server *embedder = mock_server_start(answer_embeddings, (void *)&answer);
    test_host_stop(host);
    host = test_host_start("--upstream", mock_server_url(embedder), "--upstream-model", "words",
                           "--upstream-embedding-model", "vectors");

    test_reply reply = test_post(host, "/api/embed", JSON({"input": ["a", "b"]}));
    assert_json(test_at(reply.json, "/embeddings"), "[[0.6, 0.8], [0, 1]]");
    ck_assert_int_eq(test_int_at(reply.json, "/prompt_eval_count"), 2);
    reply = test_post(host, "/v1/embeddings", JSON({"input": ["a", "b"], "encoding_format": "base64"}));
    ck_assert_str_eq(test_text_at(reply.json, "/data/1/embedding"), "AAAAAAAAgD8=");
    assert_refused(test_post(host, "/v1/embeddings", JSON({"input": ["a", "b"], "dimensions": 3})), 400,
                             "have 2 dimensions");

    answer = JSON({"data": [{"index": 0, "embedding": [1]}, {"index": 0, "embedding": [1]}]});
    assert_refused(test_post(host, "/v1/embeddings", JSON({"input": ["a", "b"]})), 503, "for each input");
    mock_server_stop(embedder);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("inference upstream");
    TCase *tests = test_case(suite, "inference upstream");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, every_setting_of_a_chat_reaches_the_server);
    tcase_add_test(tests, parallel_calls_are_numbered_in_each_protocol);
    tcase_add_test(tests, a_call_gets_no_id_that_an_earlier_host_gave);
    tcase_add_test(tests, only_the_allowed_tools_are_offered);
    tcase_add_test(tests, a_response_repeats_its_settings);
    tcase_add_test(tests, ollamas_results_are_paired_with_their_calls);
    tcase_add_test(tests, the_items_of_a_response_become_messages);
    tcase_add_test(tests, telemetry_counts_completions_apart_from_an_agents_steps);
    tcase_add_test(tests, a_gap_goes_to_the_route_that_the_server_has);
    tcase_add_test(tests, embeddings_are_put_in_order_and_scaled);
    return suite;
}
