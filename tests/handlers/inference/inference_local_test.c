/* The inference routes on tiny random models, for what the real one cannot show. */
#include "llamacpp_types.h"
#include "tests/handlers/inference/events.h"
#include "tests/support/tiny_model.h"

#define CONTEXT 300

static test_host *host;

static void set_up(void)
{
    tiny_model_options options = {.chat_template = "chatml", .context_length = CONTEXT, .can_infill = true};
    host = test_host_start("--model", tiny_model_write_with(test_path("coder.gguf"), options), "--threads", "1");
}

static void tear_down(void)
{
    test_host_stop(host);
}

static const char *go_on(const char *settings)
{
    return test_text_at(
        test_post(host, "/completion", test_format("{\"prompt\": \"a\", \"n_predict\": 40, %s}", settings)).json,
        "/content");
}

static double likeness(const oa_json *vectors, size_t first, size_t second)
{
    oa_json_array a = oa_json_items(&vectors->array.items[first]), b = oa_json_items(&vectors->array.items[second]);
    ck_assert_uint_eq(a.count, TINY_MODEL_WIDTH);
    double sum = 0;
    for (size_t i = 0; i < a.count; i++)
        sum += (double)(oa_json_numeric(&a.items[i]) * oa_json_numeric(&b.items[i]));
    return sum;
}

START_TEST(a_gap_is_the_prefix_and_the_suffix_between_the_models_marks)
{
    test_reply by_hand = test_post(host, "/completion", JSON({"prompt": "<unk>ab<s>c</s>", "n_predict": 1}));
    test_reply gap =
        test_post(host, "/infill", JSON({"input_prefix": "a", "prompt": "b", "input_suffix": "c", "n_predict": 8}));
    int64_t tokens = test_int_at(by_hand.json, "/tokens_evaluated");
    ck_assert_int_eq(test_int_at(gap.json, "/tokens_evaluated"), tokens);
    ck_assert_int_eq(test_int_at(gap.json, "/tokens_cached"), tokens - 1);
    ck_assert_int_eq(test_int_at(gap.json, "/tokens_predicted"), 8);
    ck_assert_str_eq(test_text_at(gap.json, "/stop_type"), "limit");

    test_reply other = test_post(host, "/v1/completions", JSON({"prompt": "ab", "suffix": "c"}));
    ck_assert_int_eq(test_int_at(other.json, "/usage/prompt_tokens_details/cached_tokens"), tokens - 1);
    ck_assert_int_eq(test_int_at(other.json, "/usage/completion_tokens"), 16);
    other = test_post(host, "/api/generate", JSON({"prompt": "ab", "suffix": "c", "options": {"num_predict": 1}}));
    ck_assert_int_eq(test_int_at(test_last(other.lines), "/prompt_eval_count"), tokens);
    assert_contains(test_text_at(test_post(host, "/api/show", JSON({"name": "coder:latest"})).json, "/template"),
                                 ".Suffix");
}
END_TEST

START_TEST(files_and_marks_in_the_code_are_read_as_text)
{
    test_reply plain = test_post(host, "/infill", JSON({"input_prefix": "xyz", "n_predict": 0}));
    test_reply marked = test_post(host, "/infill", JSON({"input_prefix": "<s>", "n_predict": 0}));
    ck_assert_int_eq(test_int_at(marked.json, "/tokens_evaluated"), test_int_at(plain.json, "/tokens_evaluated"));
    test_reply more = test_post(
        host, "/infill",
        JSON({"input_prefix": "xyz", "n_predict": 0, "input_extra": [{"filename": "a.c", "text": "0123456789"}]}));
    ck_assert_int_gt(test_int_at(more.json, "/tokens_evaluated"), test_int_at(plain.json, "/tokens_evaluated") + 13);
}
END_TEST

START_TEST(a_character_of_several_tokens_comes_in_one_delta)
{
    const char *request =
        "{\"prompt\": \"a\", \"stream\": true, \"json_schema\": {\"const\": \"é漢🌲\"}, \"n_predict\": %d}";
    oa_json_list events =
        test_events(test_post(host, "/completion", test_format(request, 11)), &llamacpp_reply_descriptor);
    ck_assert_str_eq(test_joined(events, "/content"), "\"é漢🌲\"");
    ck_assert_str_eq(test_text_at(events.items[3], "/content"), "🌲");
    events = test_events(test_post(host, "/completion", test_format(request, 8)), &llamacpp_reply_descriptor);
    ck_assert_str_eq(test_joined(events, "/content"), "\"é漢");
}
END_TEST

START_TEST(a_stop_of_several_tokens_is_never_sent)
{
    ck_assert_str_eq(go_on("\"json_schema\": {\"const\": \"aab-aac-z\"}, \"stop\": [\"\", \"z\", \"aac\"]"), "\"aab-");
    ck_assert_str_eq(go_on("\"json_schema\": {\"const\": \"aab\"}, \"stop\": \"b\\\"!\""), "\"aab\"");
}
END_TEST

START_TEST(the_stop_that_ended_a_reply_is_named)
{
    const char *body = "{\"prompt\": \"a\", \"json_schema\": {\"const\": \"abc\"}, \"stop\": [\"c\", \"b\"]}";
    test_reply reply = test_post(host, "/completion", body);
    ck_assert_str_eq(test_text_at(reply.json, "/stop_type"), "word");
    ck_assert_str_eq(test_text_at(reply.json, "/stopping_word"), "b");
}
END_TEST

static test_reply follow(const char *schema)
{
    return test_post(host, "/completion",
                     test_format("{\"prompt\": \"a\", \"n_predict\": 1, \"json_schema\": %s}", schema));
}

START_TEST(a_schema_that_cannot_be_followed_is_refused)
{
    assert_refused(follow("{\"items\": {\"type\": [\"null\", \"str\"]}}"), 400, "\"str\" is no type");
    assert_refused(follow("{\"$ref\": \"#/$defs/gone\"}"), 400, "\"#/$defs/gone\" names nothing");
    assert_refused(follow("{\"$ref\": \"#\"}"), 400, "leads back to itself");
    assert_refused(follow(test_format("{\"title\": \"%*s\"}", 256 << 10, "")), 400, "256 KiB");
    assert_status(follow("{\"properties\": {\"type\": {\"const\": {\"type\": \"str\"}}}}"), 200);
}
END_TEST

START_TEST(a_pull_succeeds_for_the_model_that_is_served)
{
    test_reply reply = test_post(host, "/api/pull", "{\"model\": \"coder:latest\"}");
    ck_assert_str_eq(test_text_at(reply.json, "/status"), "success");
    reply = test_post(host, "/api/pull", "{\"model\": \"other\"}");
    assert_status(reply, 404);
    assert_contains(reply.body, "conifer pull");
}
END_TEST

START_TEST(the_settings_steer_the_choice_of_tokens)
{
    const char *likeliest = go_on("\"temperature\": 0");
    ck_assert_str_eq(go_on("\"temperature\": 9, \"seed\": 1"), go_on("\"temperature\": 9, \"seed\": 1"));
    ck_assert_str_ne(go_on("\"temperature\": 9, \"seed\": 1"), go_on("\"temperature\": 9, \"seed\": 2"));
    ck_assert_str_ne(go_on("\"seed\": 1"), likeliest);
    ck_assert_str_eq(go_on("\"temperature\": 9, \"top_k\": 1"), likeliest);
    ck_assert_str_eq(go_on("\"temperature\": 9, \"top_p\": 0"), likeliest);
    ck_assert_str_eq(go_on("\"temperature\": 9, \"min_p\": 1"), likeliest);
    ck_assert_str_ne(go_on("\"temperature\": 0, \"repeat_penalty\": 9"), likeliest);
    ck_assert_str_ne(go_on("\"temperature\": 0, \"frequency_penalty\": 2"), likeliest);
}
END_TEST

START_TEST(a_text_past_the_context_is_refused_or_cut_with_a_word)
{
    const char *long_text = test_format("{\"input\": [\"a\", \"%0*d\"], \"prompt\": \"%0*d\"}", CONTEXT, 0, CONTEXT, 0);
    test_reply reply = test_post(host, "/v1/embeddings", long_text);
    assert_refused(reply, 400, "input 1: the text is longer than the 300 tokens");
    ck_assert_str_eq(test_text_at(reply.json, "/error/code"), "context_length_exceeded");
    assert_refused(test_post(host, "/v1/completions", long_text), 400, "context holds 300");
    reply = test_post(host, "/api/embed", long_text);
    ck_assert_str_eq(test_header(reply, "x-conifer-truncated-inputs"), "1");
    ck_assert_double_eq_tol(likeness(test_at(reply.json, "/embeddings"), 1, 1), 1, 1e-9);
}
END_TEST

START_TEST(embedding_leaves_the_chat_model_as_it_was)
{
    const char *before = go_on("\"temperature\": 0");
    const oa_json *vectors =
        test_at(test_post(host, "/api/embed", JSON({"input": ["abc", "xyz", "abc"]})).json, "/embeddings");
    ck_assert_double_eq_tol(likeness(vectors, 0, 2), 1, 1e-9);
    ck_assert_double_lt(likeness(vectors, 0, 1), 0.999);
    ck_assert_str_eq(go_on("\"temperature\": 0"), before);
}
END_TEST

START_TEST(an_encoder_serves_embeddings_beside_the_chat_model)
{
    test_host_stop(host);
    const char *encoder =
        tiny_model_write_with(test_path("bert.gguf"), (tiny_model_options){.is_encoder = true, .context_length = 64});
    host = test_host_start("--model", test_path("coder.gguf"), "--embedding-model", encoder, "--threads", "1");
    test_reply reply =
        test_post(host, "/api/embed", test_format("{\"input\": [\"abc\", \"xyz\", \"abc\", \"%0100d\"]}", 0));
    assert_status(reply, 200);
    ck_assert_str_eq(test_text_at(reply.json, "/model"), "bert");
    ck_assert_double_eq_tol(likeness(test_at(reply.json, "/embeddings"), 0, 2), 1, 1e-9);
    ck_assert_double_lt(likeness(test_at(reply.json, "/embeddings"), 0, 1), 0.999);
    ck_assert_str_ne(go_on("\"seed\": 1"), "");

    assert_json(test_at(test_get(host, "/host/v1/served").json, "/offering/models"),
                JSON([{"id": "coder", "kind": "chat"}, {"id": "bert", "kind": "embedding"}]));
    assert_json(test_at(test_post(host, "/api/show", JSON({"model": "bert"})).json, "/capabilities"),
                        JSON(["embedding"]));
    const oa_json *serve = test_at(test_get(host, "/host/v1/telemetry").json, "/serve");
    ck_assert_int_eq(test_int_at(serve, "/models/bert/prompt_tokens"), test_int_at(reply.json, "/prompt_eval_count"));
    ck_assert_int_eq(test_int_at(serve, "/total/requests"), 2);
}
END_TEST

START_TEST(an_encoder_as_the_chat_model_is_pointed_to_its_flag)
{
    test_host_stop(host);
    host = test_host_start(
        "--model",
        tiny_model_write_with(test_path("bert.gguf"), (tiny_model_options){.is_encoder = true, .context_length = 64}));
    assert_refused(test_post(host, "/v1/completions", JSON({"prompt": "a"})), 503, "--embedding-model");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("inference local");
    TCase *tests = test_case(suite, "inference local");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_gap_is_the_prefix_and_the_suffix_between_the_models_marks);
    tcase_add_test(tests, files_and_marks_in_the_code_are_read_as_text);
    tcase_add_test(tests, a_character_of_several_tokens_comes_in_one_delta);
    tcase_add_test(tests, a_stop_of_several_tokens_is_never_sent);
    tcase_add_test(tests, the_stop_that_ended_a_reply_is_named);
    tcase_add_test(tests, a_schema_that_cannot_be_followed_is_refused);
    tcase_add_test(tests, a_pull_succeeds_for_the_model_that_is_served);
    tcase_add_test(tests, the_settings_steer_the_choice_of_tokens);
    tcase_add_test(tests, a_text_past_the_context_is_refused_or_cut_with_a_word);
    tcase_add_test(tests, embedding_leaves_the_chat_model_as_it_was);
    tcase_add_test(tests, an_encoder_serves_embeddings_beside_the_chat_model);
    tcase_add_test(tests, an_encoder_as_the_chat_model_is_pointed_to_its_flag);
    return suite;
}
