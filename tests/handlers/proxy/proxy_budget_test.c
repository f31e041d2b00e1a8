/* Nothing is spent past a limit. */
#include "tests/handlers/proxy/rig.h"
#include "tests/support/clock.h"

#include <inttypes.h>

#define CALLERS 20

/* What is held for a request's input. */
#define INPUT_HOLD(body) (((int64_t)strlen(body) + 1024) * 1000)

static test_proxy proxy;
static scripted_model *model;

static proxy_minted_token mint_budget(int64_t nanousd)
{
    return test_mint(proxy, scripted_model_url(model), test_format(", \"budget_nanousd\": %" PRId64, nanousd));
}

static void begin(void)
{
    model = scripted_model_start();
    proxy = test_proxy_start(NULL);
}

static void end(void)
{
    test_proxy_stop(proxy);
    scripted_model_stop(model);
}

/* clang-format off */
/* Each reply uses all that it may, and the budget pays for five. */
START_TEST(twenty_calls_at_once_never_overspend)
{
    static const char body[] = JSON({"stream": true, "max_tokens": 1000, "messages": []});
    const int64_t each = INPUT_HOLD(body) + 2000000, budget = 5 * each + INPUT_HOLD(body);
    begin();
    proxy_minted_token token = mint_budget(budget);
    scripted_model_reply(model, .held = true, .repeats = true, .chunks = {test_format(
        "data: {\"choices\": [], \"usage\": {\"prompt_tokens\": %zu, \"completion_tokens\": 1000}}\n\n",
        strlen(body) + 1024)});
    background_call *calls[CALLERS];
    for (size_t i = 0; i < CALLERS; i++)
        calls[i] = test_call_begin(proxy, token, body);
    scripted_model_request(model, 4);
    ck_assert_int_eq(test_account(proxy, token).reserved_nanousd, 5 * each);
    for (size_t i = 0; i < CALLERS; i++)
        scripted_model_release(model);
    int served = 0, refused = 0;
    for (size_t i = 0; i < CALLERS; i++) {
        int status = test_call_finish(calls[i]);
        served += status == 200;
        refused += status == 402;
    }
    ck_assert(served == 5 && refused == CALLERS - 5);
    ck_assert_uint_eq(scripted_model_request_count(model), 5);
    proxy_account account = test_account(proxy, token);
    ck_assert(account.spent_nanousd == 5 * each && account.exhausted == PROXY_LIMIT_BUDGET);
    end();
}
END_TEST

START_TEST(calls_that_do_not_fit_together_take_turns)
{
    begin();
    proxy_minted_token token = mint_budget(2 * INPUT_HOLD(HELLO) + CALLERS * REPLY_COST);
    scripted_model_reply(model, .text = "Brief", .repeats = true);
    background_call *calls[CALLERS];
    for (size_t i = 0; i < CALLERS; i++)
        calls[i] = test_call_begin(proxy, token, HELLO);
    for (size_t i = 0; i < CALLERS; i++)
        ck_assert_int_eq(test_call_finish(calls[i]), 200);
    ck_assert_int_eq(test_account(proxy, token).spent_nanousd, CALLERS * REPLY_COST);
    end();
}
END_TEST

START_TEST(output_is_bounded_by_what_is_left)
{
    static const struct { const char *path, *asked, *sent; } cases[] = {
        {CHAT, "{}", JSON({"max_tokens": 3000})},
        {CHAT, "{ \"model\": \"}\" }\r\n", JSON({"model": "}", "max_tokens": 3000})},
        {CHAT, JSON({"max_tokens": 50}), JSON({"max_tokens": 50})},
        {CHAT, JSON({"max_tokens": -1, "n_predict": -1}), JSON({"max_tokens": 3000, "n_predict": 3000})},
        {CHAT, JSON({"max_completion_tokens": 1e9}), JSON({"max_tokens": 3000, "max_completion_tokens": 3000})},
        {CHAT, JSON({"n": 3}), JSON({"n": 3, "max_tokens": 1000})},
        {"/v1/responses", JSON({"max_output_tokens": null}), JSON({"max_output_tokens": 3000})},
        {"/v1/messages", JSON({"max_tokens": 9000, "thinking": {"type": "enabled", "budget_tokens": 8000}}),
                         JSON({"max_tokens": 3000, "thinking": {"type": "enabled", "budget_tokens": 1500}})},
    };
    begin();
    scripted_model_reply(model, .text = "Fine", .repeats = true);
    for (size_t i = 0; i < OA_COUNT(cases); i++) {
        proxy_minted_token token = mint_budget(INPUT_HOLD(cases[i].asked) + 6000000 + 1999);
        ck_assert_int_eq(test_call(proxy, token, cases[i].path, cases[i].asked).status, 200);
        assert_json(scripted_model_request(model, i), cases[i].sent);
    }
    end();
}
END_TEST

START_TEST(a_call_whose_cost_has_no_bound_needs_a_token_without_a_budget)
{
    static const char *const bodies[] = {
        JSON({"previous_response_id": "resp_1"}),
        JSON({"background": true}),
        JSON({"n": "9"}),
        JSON({"input": [{"type": "additional_tools", "tools": [{"type": "file_search"}]}]}),
        JSON({"tools": [{"type": "web_search_20250305"}]}),
        JSON({"input": [{"role": "user", "content": [{"type": "input_file", "file_id": "file_1"}]}]}),
    };
    begin();
    proxy_minted_token bounded = mint_budget(1000000000), open = test_mint(proxy, scripted_model_url(model), "");
    scripted_model_reply(model, .text = "Fine", .repeats = true);
    for (size_t i = 0; i < OA_COUNT(bodies); i++) {
        oa_http_reply reply = test_call(proxy, bounded, "/v1/responses", bodies[i]);
        ck_assert(reply.status == 400 && strstr(reply.body.ptr, "has no bound"));
        ck_assert_int_eq(test_call(proxy, open, "/v1/responses", bodies[i]).status, 200);
        ck_assert_str_eq(scripted_model_request_text(model, i), bodies[i]);
    }
    end();
}
END_TEST

START_TEST(turns_are_counted_and_the_model_is_pinned)
{
    begin();
    proxy_minted_token token = test_mint(proxy, scripted_model_url(model), ", \"max_turns\": 1, \"model\": \"cheap\"");
    scripted_model_fail(model, 429, "slow down");
    scripted_model_say(model, "Once");
    ck_assert_int_eq(test_call(proxy, token, CHAT, HELLO).status, 429);
    ck_assert_int_eq(test_call(proxy, token, CHAT, HELLO).status, 200);
    ck_assert_str_eq(test_text_at(scripted_model_request(model, 1), "/model"), "cheap");
    oa_http_reply reply = test_call(proxy, token, CHAT, HELLO);
    ck_assert_int_eq(reply.status, 402);
    ck_assert_str_eq(test_text_at(test_json(reply.body.ptr), "/error/code"), "turns_exhausted");
    assert_str(oa_http_header_find(reply.headers, "x-should-retry"), "false");
    end();
}
END_TEST

START_TEST(spend_and_reservations_survive_a_crash)
{
    begin();
    proxy_minted_token token = mint_budget(REPLY_COST + INPUT_HOLD(HELLO) + 200000);
    scripted_model_say(model, "Paid for");
    scripted_model_reply(model, .text = "Cut off", .held = true);
    test_call(proxy, token, CHAT, HELLO);
    background_call *call = test_call_begin(proxy, token, HELLO);
    test_call_await_bytes(call);
    test_proxy_kill(proxy);
    ck_assert_int_eq(test_call_finish(call), 0);

    proxy = test_proxy_start(NULL);
    proxy_account account = test_account(proxy, token);
    ck_assert_int_eq(account.spent_nanousd, account.terms.budget_nanousd.value);
    ck_assert_int_eq(account.unreported_nanousd, account.spent_nanousd - REPLY_COST);
    ck_assert_int_eq(test_call(proxy, token, CHAT, HELLO).status, 402);
    end();
}
END_TEST

START_TEST(a_token_that_ends_cuts_off_its_calls)
{
    test_clock_stop();
    begin();
    oa_error error;
    process *holder = process_start(&(process_command){.argv = PROCESS_ARGV("sleep", "1000")}, (process_streams){0}, &error);
    const char *url = scripted_model_url(model);
    const proxy_minted_token tokens[] = {test_mint(proxy, url, ""), test_mint(proxy, url, ", \"lifetime_secs\": 60"),
                                         test_mint(proxy, url, test_format(", \"holder_pid\": %d", (int)holder->pid))};
    scripted_model_reply(model, .text = "On and on", .held = true, .repeats = true);
    for (size_t i = 0; i < OA_COUNT(tokens); i++) {
        background_call *call = test_call_begin(proxy, tokens[i], HELLO);
        test_call_await_bytes(call);
        if (i == 0)
            ck_assert_int_gt(test_revoke(proxy, tokens[i]).unreported_nanousd, 0);
        else if (i == 1)
            test_clock_advance(MS_PER_MINUTE);
        else
            process_stop(holder, 0);
        ck_assert_int_eq(test_call_finish(call), 0);
        ck_assert_int_eq(test_call(proxy, tokens[i], CHAT, HELLO).status, 401);
    }
    ck_assert_int_eq(test_account(proxy, tokens[1]).state, PROXY_ACCOUNT_STATE_EXPIRED);
    end();
}
END_TEST
/* clang-format on */

Suite *test_suite(void)
{
    Suite *suite = suite_create("proxy budget");
    TCase *tests = test_case(suite, "proxy budget");
    tcase_add_test(tests, twenty_calls_at_once_never_overspend);
    tcase_add_test(tests, calls_that_do_not_fit_together_take_turns);
    tcase_add_test(tests, output_is_bounded_by_what_is_left);
    tcase_add_test(tests, a_call_whose_cost_has_no_bound_needs_a_token_without_a_budget);
    tcase_add_test(tests, turns_are_counted_and_the_model_is_pinned);
    tcase_add_test(tests, spend_and_reservations_survive_a_crash);
    tcase_add_test(tests, a_token_that_ends_cuts_off_its_calls);
    return suite;
}
