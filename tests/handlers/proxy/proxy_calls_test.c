/* What the proxy passes on, what it keeps back, and what it reads as usage. */
#include "tests/handlers/proxy/rig.h"

#include <stdlib.h>
#include <sys/stat.h>

static test_proxy proxy;
static scripted_model *model;

static proxy_minted_token begin(const char *terms)
{
    model = scripted_model_start();
    proxy = test_proxy_start(NULL);
    return test_mint(proxy, scripted_model_url(model), terms);
}

static void end(void)
{
    test_proxy_stop(proxy);
    scripted_model_stop(model);
}

static int status_with(const char *path, const char *name, const char *value, oa_str bearer)
{
    oa_error error;
    oa_http_reply reply;
    oa_http_request request = {.url = test_format("%s%s", proxy.link.address.url.ptr, path)};
    oa_http_header_add(test_arena(), &request.headers, name, oa_cstr(value));
    oa_http_header_add(test_arena(), &request.headers, "Authorization", oa_cstr(test_format("Bearer %s", bearer.ptr)));
    assert_ok(oa_http_send(NULL, &request, test_arena(), &reply, &error), error);
    return reply.status;
}

/* clang-format off */
START_TEST(only_its_own_live_tokens_get_past_the_gates)
{
    proxy_minted_token token = begin("");
    ck_assert_int_eq(status_with("/v1/models", "Accept", "*/*", token.token), 200);
    ck_assert_int_eq(status_with("/v1/models", "x-api-key", token.token.ptr, OA_STR("the-users-own")), 200);
    ck_assert_int_eq(status_with("/v1/models", "Accept", "*/*", OA_STR("sk-conifer-guess")), 401);
    ck_assert_int_eq(status_with("/v1/unknown", "Accept", "*/*", OA_STR("none")), 401);
    ck_assert_int_eq(status_with("/v1/embeddings", "Accept", "*/*", token.token), 404);
    ck_assert_int_eq(status_with("/v1/models", "Host", "rebound.example", token.token), 403);
    ck_assert_int_eq(status_with("/v1/models", "Origin", "https://page.example", token.token), 403);
    ck_assert_int_eq(status_with("/proxy/v1/tokens", "x-conifer-operator", token.token.ptr, token.token), 401);
    test_revoke(proxy, token);
    oa_http_reply reply = test_call(proxy, token, CHAT, HELLO);
    ck_assert_int_eq(reply.status, 401);
    assert_json(test_json(reply.body.ptr), JSON({"type": "error", "error": {
        "type": "authentication_error", "code": "unauthorized", "message": "this token is revoked"}}));
    ck_assert_uint_eq(scripted_model_request_count(model), 0);
    end();
}
END_TEST

START_TEST(the_upstream_gets_the_real_key_and_nobody_else_does)
{
    setenv("VENDOR_KEY", "the-real-key", 1);
    proxy_minted_token token = begin(", \"credential\": \"env:VENDOR_KEY\"");
    scripted_model_fail(model, 401, "the-real-key is wrong");
    oa_http_reply reply = test_call(proxy, token, CHAT, HELLO);
    ck_assert_int_eq(reply.status, 401);
    assert_contains(reply.body.ptr, "[REDACTED] is wrong");
    assert_contains(scripted_model_request_head(model, 0), "Bearer the-real-key");
    ck_assert_ptr_null(strstr(scripted_model_request_head(model, 0), token.token.ptr));
    proxy_account account = test_account(proxy, token);
    ck_assert(account.turns == 0 && account.spent_nanousd == 0 && account.reserved_nanousd == 0);
    ck_assert_int_eq(test_run("grep", "-rlF", "-e", "the-real-key", "-e", token.token.ptr, test_home_path("")).status, 1);
    struct stat status;
    ck_assert(stat(test_home_path("proxy.db"), &status) == 0 && (status.st_mode & 0777) == 0600);
    end();
}
END_TEST

START_TEST(a_stream_arrives_before_it_ends_and_a_hang_up_keeps_the_reservation)
{
    proxy_minted_token token = begin("");
    scripted_model_reply(model, .text = "Half an answer", .held = true);
    background_call *call = test_call_begin(proxy, token, HELLO);
    test_call_await_bytes(call);
    int64_t held = test_account(proxy, token).reserved_nanousd;
    ck_assert_int_eq(held, ((int64_t)strlen(HELLO) + 1024) * 1000 + INT64_C(16384) * 2000);
    test_call_hang_up(call);
    test_call_finish(call);
    ck_assert(scripted_model_hung_up(model, 0));
    proxy_account account = test_revoke(proxy, token);
    ck_assert(account.spent_nanousd == held && account.unreported_nanousd == held && account.reserved_nanousd == 0);
    end();
}
END_TEST

START_TEST(usage_is_asked_for_and_shown_only_to_who_asked)
{
    proxy_minted_token token = begin("");
    scripted_model_reply(model, .text = "Good day", .repeats = true);
    oa_http_reply reply = test_call(proxy, token, CHAT, HELLO);
    ck_assert(oa_json_is_true(test_at(scripted_model_request(model, 0), "/stream_options/include_usage")));
    ck_assert(strstr(reply.body.ptr, "Good") && oa_str_ends_with(reply.body, "data: [DONE]\n\n"));
    ck_assert_ptr_null(strstr(reply.body.ptr, "prompt_tokens"));

    const char *asks = "{ \"stream\":true,  \"stream_options\": {\"include_usage\": true}, \"x\": 1.10, \"messages\": []}";
    assert_contains(test_call(proxy, token, CHAT, asks).body.ptr, "prompt_tokens");
    ck_assert_str_eq(scripted_model_request_text(model, 1), asks);
    ck_assert_int_eq(test_account(proxy, token).spent_nanousd, 2 * REPLY_COST);
    end();
}
END_TEST

START_TEST(every_dialect_counts_cached_tokens_once)
{
    static const struct { const char *path; scripted_reply reply; } cases[] = {
        {CHAT, {.content_type = "application/json", .chunks = {JSON({"choices": [{"message": {}}], "usage": {
            "prompt_tokens": 100, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 60}}})}}},
        {"/v1/responses", {.chunks = {SSE({"type": "response.created", "response": {"status": "in_progress"}}),
            "data: {\"type\": \"response.completed\", \"response\": {\"status\": \"completed\", \"usage\": {\"input_",
            "tokens\": 100, \"output_tokens\": 10, \"input_tokens_details\": {\"cached_tokens\": 60}}}}\r\n\r\n"}}},
        {"/v1/messages", {.chunks = {
            SSE({"type": "message_start", "message": {"usage": {
                "input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 1}}}),
            SSE({"type": "message_delta", "usage": {"output_tokens": 10}})}}},
    };
    begin("");
    for (size_t i = 0; i < OA_COUNT(cases); i++) {
        proxy_minted_token token;
        oa_error error;
        const char *minted = test_succeeds(conifer("proxy", "mint", "editor", "--upstream", scripted_model_url(model),
                                                   "--price", "3, 15,$0.30", "--json"));
        assert_ok(proxy_minted_token_decode(oa_cstr(minted), test_arena(), &token, &error), error);
        scripted_model_queue(model, &cases[i].reply);
        ck_assert_int_eq(test_call(proxy, token, cases[i].path, "{}").status, 200);
        proxy_account account = test_account(proxy, token);
        ck_assert(account.usage.input_tokens == 100 && account.usage.cache_read_tokens == 60);
        ck_assert_int_eq(account.spent_nanousd, 40 * 3000 + 60 * 300 + 10 * 15000);
    }
    assert_contains(test_succeeds(conifer("proxy", "tokens")), "$0.000288");
    assert_contains(test_succeeds(conifer("proxy", "revoke", "k2")), "1 turn, 100 tokens in and 10 out, $0.000288");
    end();
}
END_TEST

START_TEST(a_running_total_is_not_taken_for_the_usage)
{
    proxy_minted_token token = begin("");
    scripted_model_reply(model, .chunks = {SSE({"type": "message_start", "message": {"usage": {
        "input_tokens": 4, "output_tokens": 1}}})});
    const char *body = JSON({"max_tokens": 100});
    test_call(proxy, token, "/v1/messages", body);
    ck_assert_int_eq(test_account(proxy, token).unreported_nanousd, ((int64_t)strlen(body) + 1024) * 1000 + 200000);
    end();
}
END_TEST

START_TEST(an_upstream_that_is_down_costs_nothing)
{
    proxy_minted_token token = begin("");
    scripted_model_stop(model);
    oa_http_reply reply = test_call(proxy, token, CHAT, HELLO);
    ck_assert_int_eq(reply.status, 502);
    assert_contains(reply.body.ptr, "cannot reach");
    proxy_account account = test_account(proxy, token);
    ck_assert(account.turns == 0 && account.spent_nanousd == 0);
    test_proxy_stop(proxy);
}
END_TEST

START_TEST(the_host_can_be_the_upstream_and_gets_its_own_token)
{
    begin("");
    test_host *host = test_host_start("--upstream", scripted_model_url(model), "--auth-token", "the-hosts-token");
    proxy_minted_token token = test_mint(proxy, test_format("http://localhost:%d/", host->port), "");
    scripted_model_say(model, "Through the Host");
    oa_http_reply reply = test_call(proxy, token, "/v1/responses", JSON({"model": "scripted", "input": "Hello"}));
    assert_contains(reply.body.ptr, "Through the Host");
    ck_assert_int_eq(test_account(proxy, token).spent_nanousd, REPLY_COST);
    test_host_stop(host);
    end();
}
END_TEST

START_TEST(bad_terms_are_named)
{
    begin("");
    const char *url = scripted_model_url(model);
    assert_contains(conifer("proxy", "mint", "x", "--upstream", url, "--budget", "1").err, "--budget needs --price");
    assert_contains(conifer("proxy", "mint", "x", "--upstream", url, "--price", "3").err, "--price: prices are IN,OUT");
    assert_contains(conifer("proxy", "mint", "x", "--upstream", url, "--credential", "env:UNSET").err, "UNSET is not set");
    assert_contains(conifer("proxy", "mint", "x", "--upstream", url, "--rack", "app").err, "conifer recorder arm");
    assert_contains(conifer("proxy", "mint", "x", "--upstream", "http://me:pw@127.0.0.1").err, "no user, password");
    const char *complaint = conifer("proxy", "mint", "x", "--credential", "sk-pasted-key").err;
    ck_assert(strstr(complaint, "never the key itself") && !strstr(complaint, "pasted"));
    assert_contains(conifer("proxy", "--port", "0").err, "already running");
    end();
}
END_TEST
/* clang-format on */

Suite *test_suite(void)
{
    Suite *suite = suite_create("proxy calls");
    TCase *tests = test_case(suite, "proxy calls");
    tcase_add_test(tests, only_its_own_live_tokens_get_past_the_gates);
    tcase_add_test(tests, the_upstream_gets_the_real_key_and_nobody_else_does);
    tcase_add_test(tests, a_stream_arrives_before_it_ends_and_a_hang_up_keeps_the_reservation);
    tcase_add_test(tests, usage_is_asked_for_and_shown_only_to_who_asked);
    tcase_add_test(tests, every_dialect_counts_cached_tokens_once);
    tcase_add_test(tests, a_running_total_is_not_taken_for_the_usage);
    tcase_add_test(tests, an_upstream_that_is_down_costs_nothing);
    tcase_add_test(tests, the_host_can_be_the_upstream_and_gets_its_own_token);
    tcase_add_test(tests, bad_terms_are_named);
    return suite;
}
