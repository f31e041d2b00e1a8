/* The Host and a real worker, on a model with random weights. */
#include "tests/engine/model/chatting.h"
#include "tests/support/sandbox.h"
#include "tests/support/tiny_model.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static model *tiny;

static void start(void)
{
    tiny = chatting_open_file(tiny_model_write(test_path("Tiny.GGUF")), 0);
}

static void stop(void)
{
    model_close(tiny);
}

static void reopen(const char *path, int context_tokens)
{
    model_close(tiny);
    tiny = chatting_open_file(path, context_tokens);
}

static conversation *short_chat(const char *question)
{
    conversation *chat = chatting_start(question);
    chat->request.max_tokens = 24;
    return chat;
}

static const char *letters(size_t count)
{
    char *text = OA_NEW_ARRAY(test_arena(), char, count + 1);
    return memset(text, 'a', count);
}

static pid_t worker_pid(void)
{
    return tiny_model_worker(getpid());
}

static void kill_worker(conversation *chat)
{
    chat->after_delta = NULL;
    kill(worker_pid(), SIGKILL);
}

static void freeze_worker_and_cancel(conversation *chat)
{
    kill(worker_pid(), SIGSTOP);
    chatting_cancel(chat);
}

/* Goes on for thousands of tokens. */
static conversation *long_chat(void (*after_delta)(conversation *))
{
    conversation *chat = chatting_start("Hi");
    chat->request.max_tokens = 4000;
    chat->after_delta = after_delta;
    return chat;
}

START_TEST(generates_and_reuses_the_prefix)
{
    conversation *chat = short_chat("Hello");
    model_reply first = chatting_ask(tiny, chat);
    assert_str(model_id(tiny, test_arena()), "Tiny");
    ck_assert(model_is_resident(tiny));
    ck_assert_int_eq(first.finish, MODEL_FINISH_LENGTH);
    ck_assert_int_eq(first.usage.completion_tokens, 24);
    ck_assert_int_eq(first.usage.reused_prefix_tokens, 0);

    model_reply again = chatting_ask(tiny, chat);
    ck_assert_int_eq(again.usage.reused_prefix_tokens, first.usage.prompt_tokens - 1);
    ck_assert(oa_str_equal(again.text, first.text));

    model_usage other = chatting_ask(tiny, short_chat("Help")).usage;
    ck_assert_int_eq(other.reused_prefix_tokens, 4 + (int64_t)strlen("<|im_start|>user\nHel"));
}
END_TEST

static oa_str sampled_with(int64_t seed)
{
    conversation *chat = short_chat("Hello");
    chat->request.temperature = oa_some_number(2);
    chat->request.seed = oa_some_int(seed);
    return chatting_ask(tiny, chat).text;
}

START_TEST(a_seed_repeats_a_sample)
{
    oa_str first = sampled_with(-1);
    ck_assert(!oa_str_equal(sampled_with(2), first));
    ck_assert(oa_str_equal(sampled_with(-1), first));
}
END_TEST

START_TEST(even_random_weights_make_calls_that_parse)
{
    conversation *chat = chatting_start("Go");
    chatting_offer(chat, "move", "Move.",
                   "{\"properties\": {\"to\": {\"enum\": [\"up\", \"down\"]}, \"fast\": {\"type\": \"boolean\"}},"
                   " \"required\": [\"to\", \"fast\"]}");
    chat->request.must_call = true;
    chat->request.temperature = oa_some_number(1.5);
    for (int seed = 0; seed < 4; seed++) {
        chat->request.seed = oa_some_int(seed);
        model_reply reply = chatting_ask(tiny, chat);
        ck_assert_int_eq(reply.finish, MODEL_FINISH_TOOL_CALLS);
        assert_str(reply.tool_calls.items[0].name, "move");
        const oa_json *arguments = test_json(reply.tool_calls.items[0].arguments.ptr);
        oa_str to = oa_json_string(oa_json_get(arguments, "to"));
        ck_assert(oa_str_is(to, "up") || oa_str_is(to, "down"));
        ck_assert(oa_json_is(oa_json_get(arguments, "fast"), OA_JSON_BOOL));
    }

    chatting_offer(chat, "loop", "", "{\"$ref\": \"#\"}");
    chatting_refused(tiny, chat, OA_ERROR_INVALID);
}
END_TEST

START_TEST(refuses_a_prompt_that_does_not_fit)
{
    reopen(test_path("Tiny.GGUF"), 100);
    const char *message = chatting_refused(tiny, chatting_start(letters(60)), OA_ERROR_TOO_LARGE);
    assert_contains(message, "has 114 tokens and the model's context holds 100");
    message = chatting_refused(tiny, chatting_start(letters(1 << 20)), OA_ERROR_TOO_LARGE);
    assert_contains(message, "at least");

    model_reply reply = chatting_ask(tiny, chatting_start(letters(40)));
    ck_assert_int_eq(reply.finish, MODEL_FINISH_LENGTH);
    ck_assert_int_eq(reply.usage.prompt_tokens + reply.usage.completion_tokens, 100);
}
END_TEST

START_TEST(a_reply_that_loops_is_cut_short)
{
    model_reply reply = chatting_ask(tiny, chatting_start("Hi"));
    ck_assert_int_eq(reply.finish, MODEL_FINISH_LENGTH);
    ck_assert_int_lt(reply.usage.completion_tokens, 2000);
}
END_TEST

START_TEST(cancelling_keeps_the_worker_and_its_cache)
{
    chatting_refused(tiny, long_chat(chatting_cancel), OA_ERROR_CANCELLED);
    ck_assert_int_gt(chatting_ask(tiny, short_chat("Hi")).usage.reused_prefix_tokens, 0);
}
END_TEST

static bool always(void *context)
{
    (void)context;
    return true;
}

START_TEST(cancelling_stops_prompt_processing)
{
    chatting_ask(tiny, short_chat("Hi"));
    pid_t worker = worker_pid();
    conversation *chat = short_chat(letters(2000));
    chat->request.is_cancelled = always;
    chatting_refused(tiny, chat, OA_ERROR_CANCELLED);

    ck_assert_int_lt(chatting_ask(tiny, short_chat(letters(2000))).usage.reused_prefix_tokens, 2000);
    ck_assert_int_eq(worker_pid(), worker);
}
END_TEST

START_TEST(a_worker_that_ignores_a_cancellation_is_replaced)
{
    chatting_refused(tiny, long_chat(freeze_worker_and_cancel), OA_ERROR_CANCELLED);
    ck_assert_int_eq(chatting_ask(tiny, short_chat("Hi")).usage.reused_prefix_tokens, 0);
}
END_TEST

START_TEST(a_killed_worker_fails_one_request)
{
    const char *message = chatting_refused(tiny, long_chat(kill_worker), OA_ERROR_UNAVAILABLE);
    assert_contains(message, "the next request restarts it");
    ck_assert(!model_is_resident(tiny));
    ck_assert_int_eq(chatting_ask(tiny, short_chat("Hi")).usage.completion_tokens, 24);

    kill(worker_pid(), SIGKILL); /* between requests, it fails none */
    ck_assert_int_eq(chatting_ask(tiny, short_chat("Hi")).usage.completion_tokens, 24);
}
END_TEST

START_TEST(the_worker_sees_neither_files_nor_secrets)
{
    setenv("SOME_KEY", "hunter2", 1);
    test_write_file(test_path("private.txt"), "mine");
    reopen(test_path("Tiny.GGUF"), 0);
    oa_error error;
    assert_ok(model_load(tiny, NULL, NULL, &error), error);
    const char *worker = test_format("/proc/%d", worker_pid());
    ck_assert_int_eq(test_run("grep", "-q", "hunter2", test_format("%s/environ", worker)).status, 1);

    bool sandboxed = test_sandbox_works(&error);
    ck_assert(test_file_exists(test_format("%s/root%s", worker, test_path("Tiny.GGUF"))));
    ck_assert(test_file_exists(test_format("%s/root%s", worker, test_path("private.txt"))) == !sandboxed);
}
END_TEST

START_TEST(a_bad_file_is_named)
{
    oa_error error;
    test_write_file("page.gguf", "<html>");
    ck_assert(!model_open(&(model_options){.path = "page.gguf"}, &error));
    assert_contains(error.message, "page.gguf is not a GGUF file");
    ck_assert(!model_open(&(model_options){.path = "Tiny.GGUF", .worker_program = "missing"}, &error));
    assert_contains(error.message, "no llama.cpp");

    ck_assert_int_eq(truncate(tiny_model_write("cut.gguf"), 50000), 0);
    reopen("cut.gguf", 0);
    const char *message = chatting_refused(tiny, short_chat("Hi"), OA_ERROR_UNAVAILABLE);
    assert_contains(message, "cut.gguf does not load: ");
    assert_contains(message, "incomplete");
}
END_TEST

START_TEST(uses_the_models_own_template)
{
    int64_t chatml = chatting_ask(tiny, short_chat("Hi")).usage.prompt_tokens;
    reopen(tiny_model_write_with("plain.gguf", (tiny_model_options){0}), 0);
    ck_assert_int_eq(chatting_ask(tiny, short_chat("Hi")).usage.prompt_tokens, chatml);
    reopen(tiny_model_write_with("phi.gguf", (tiny_model_options){.chat_template = "phi3"}), 0);
    ck_assert_int_eq(chatting_ask(tiny, short_chat("Hi")).usage.prompt_tokens,
                     4 + (int64_t)strlen("<|user|>\nHi<|end|>\n<|assistant|>\n"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("local");
    TCase *tests = test_case(suite, "local");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, generates_and_reuses_the_prefix);
    tcase_add_test(tests, a_seed_repeats_a_sample);
    tcase_add_test(tests, even_random_weights_make_calls_that_parse);
    tcase_add_test(tests, refuses_a_prompt_that_does_not_fit);
    tcase_add_test(tests, a_reply_that_loops_is_cut_short);
    tcase_add_test(tests, cancelling_keeps_the_worker_and_its_cache);
    tcase_add_test(tests, cancelling_stops_prompt_processing);
    tcase_add_test(tests, a_worker_that_ignores_a_cancellation_is_replaced);
    tcase_add_test(tests, a_killed_worker_fails_one_request);
    tcase_add_test(tests, the_worker_sees_neither_files_nor_secrets);
    tcase_add_test(tests, a_bad_file_is_named);
    tcase_add_test(tests, uses_the_models_own_template);
    return suite;
}
