/* What reaches a rack: turns as deltas, a gap for each that is lost, and `conifer record`. */
#include "tests/handlers/proxy/rig.h"

#include <signal.h>
#include <stdlib.h>

#define USER(text) "{\"role\": \"user\", \"content\": \"" text "\"}"
#define ASSISTANT(text) "{\"role\": \"assistant\", \"content\": \"" text "\"}"

static test_host *host;
static test_proxy proxy;
static scripted_model *model;

static void begin_without_proxy(void)
{
    model = scripted_model_start();
    host = test_host_start("--auth-token", "a-test-token");
    test_succeeds(conifer("recorder", "arm", "app"));
}

static proxy_minted_token begin(const char *flag)
{
    begin_without_proxy();
    proxy = test_proxy_start(flag);
    return test_mint(proxy, scripted_model_url(model), ", \"rack_id\": \"rack_app\", \"session_key\": \"work\"");
}

static void end(void)
{
    test_proxy_stop(proxy);
    test_host_stop(host);
    scripted_model_stop(model);
}

static void chat(proxy_minted_token token, const char *messages, const char *answer)
{
    scripted_model_say(model, answer);
    const char *body = test_format("{\"model\": \"m\", \"stream\": true, \"messages\": [%s]}", messages);
    ck_assert_int_eq(test_call(proxy, token, CHAT, body).status, 200);
}

/* Such as "1:whole 2-3:host_offline". */
static const char *outline(void)
{
    oa_json_array lines = oa_json_items(test_export("app"));
    oa_buf text = {.arena = test_arena()};
    for (size_t i = 0; i < lines.count; i++) {
        const oa_json *line = &lines.items[i];
        if (test_at(line, "/conifer.seq_from"))
            oa_buf_printf(&text, "%d-", (int)test_int_at(line, "/conifer.seq_from"));
        oa_buf_printf(&text, "%d:%s%s", (int)test_int_at(line, "/conifer.seq"),
                      test_text_at(line, test_at(line, "/conifer.gap") ? "/conifer.gap" : "/conifer.history"),
                      i + 1 < lines.count ? " " : "");
    }
    return oa_buf_str(&text).ptr;
}

static int64_t queued_turns(void)
{
    oa_error error;
    proxy_probe_proxy_result result;
    assert_ok(proxy_client_probe_proxy(&proxy.link.client, NULL, test_arena(), &result, &error), error);
    return result.ok->queued_turns;
}

/* clang-format off */
START_TEST(a_turn_holds_only_what_is_new)
{
    proxy_minted_token token = begin(NULL);
    chat(token, USER("One"), "First answer");
    chat(token, USER("Aside"), "Unrelated");
    chat(token, USER("One") "," ASSISTANT("First answer") "," USER("Two"), "Second answer");
    test_revoke(proxy, token);
    ck_assert_str_eq(outline(), "1:whole 2:prefix_reset 3:whole 4:continued");
    const oa_json *last = test_at(test_export("app"), "/3");
    ck_assert_ptr_null(strstr(oa_json_text(test_at(last, "/gen_ai.input.messages"), test_arena()).ptr, "One"));
    ck_assert_str_eq(test_text_at(last, "/gen_ai.output.messages/0/parts/0/content"), "Second answer");
    ck_assert_str_eq(test_text_at(last, "/gen_ai.conversation.id"), "work");
    ck_assert_int_eq(test_int_at(last, "/gen_ai.usage.input_tokens"), SCRIPTED_PROMPT_TOKENS);
    end();
}
END_TEST

START_TEST(tools_thoughts_and_images_keep_their_kinds)
{
    proxy_minted_token token = begin(NULL);
    scripted_model_reply(model, .calls = {{"read", JSON({"path": "a"})}, {"list", "{}"}});
    test_call(proxy, token, CHAT, JSON({"stream": true, "messages": [
        {"role": "developer", "content": "Be brief"},
        {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}]},
        {"role": "tool", "tool_call_id": "call_0", "content": "a file"}]}));
    scripted_model_reply(model, .content_type = "application/json", .chunks = {JSON({"id": "resp_1", "output": [
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm"}]},
        {"type": "function_call", "call_id": "c2", "name": "shell", "arguments": "[1]"}], "status": "completed"})});
    test_call(proxy, token, "/v1/responses", JSON({"instructions": "Work", "input": [
        {"type": "function_call_output", "call_id": "c1", "output": "done"}]}));
    test_revoke(proxy, token);

    const oa_json *lines = test_export("app");
    ck_assert_str_eq(test_text_at(lines, "/0/gen_ai.input.messages/0/role"), "system");
    assert_contains(test_text_at(lines, "/0/gen_ai.input.messages/1/parts/0/uri"), "blob:image/png;sha256=");
    assert_json(test_at(lines, "/0/gen_ai.input.messages/2/parts"),
                JSON([{"type": "tool_call_response", "id": "call_0", "response": "a file"}]));
    assert_json(test_at(lines, "/0/gen_ai.output.messages/0/parts/0/arguments"), JSON({"path": "a"}));
    ck_assert_str_eq(test_text_at(lines, "/0/gen_ai.output.messages/0/parts/1/name"), "list");
    ck_assert_str_eq(test_text_at(lines, "/2/gen_ai.input.messages/1/parts/0/response"), "done");
    assert_json(test_at(lines, "/2/gen_ai.output.messages/0/parts"), JSON([{"type": "reasoning", "content": "Hm"}]));
    assert_json(test_at(lines, "/2/gen_ai.output.messages/1/parts"),
                JSON([{"type": "tool_call", "id": "c2", "name": "shell", "arguments": [1]}]));
    end();
}
END_TEST

START_TEST(a_refused_call_is_recorded_too)
{
    begin(NULL);
    proxy_minted_token token =
        test_mint(proxy, scripted_model_url(model), ", \"rack_id\": \"rack_app\", \"budget_nanousd\": 1");
    ck_assert_int_eq(test_call(proxy, token, CHAT, HELLO).status, 402);
    test_revoke(proxy, token);
    ck_assert_str_eq(test_text_at(test_export("app"), "/0/conifer.status"), "refused:budget_exhausted");
    end();
}
END_TEST

START_TEST(turns_wait_for_the_host_while_there_is_room)
{
    proxy_minted_token token = begin("--queue-turns=1");
    test_host_stop(host);
    for (int i = 0; i < 3; i++)
        chat(token, USER("One"), "Answered all the same");
    test_host_restart(host);
    test_revoke(proxy, token);
    ck_assert_str_eq(outline(), "1:whole 2-3:dropped_queue_full");
    end();
}
END_TEST

START_TEST(turns_that_wait_too_long_become_one_gap)
{
    proxy_minted_token token = begin("--hold-secs=0");
    test_host_stop(host);
    chat(token, USER("One"), "Lost");
    chat(token, USER("Two"), "Lost");
    test_wait_until(queued_turns() == 0);
    test_host_restart(host);
    test_wait_until(*outline());
    chat(token, USER("Three"), "Kept");
    test_revoke(proxy, token);
    ck_assert_str_eq(outline(), "1-2:host_offline 3:whole");
    end();
}
END_TEST

START_TEST(a_disarmed_rack_later_hears_that_it_was_off)
{
    proxy_minted_token token = begin(NULL);
    test_succeeds(conifer("recorder", "disarm", "app"));
    chat(token, USER("Private"), "Off the record");
    test_wait_until(queued_turns() == 0);
    test_succeeds(conifer("recorder", "arm", "app"));
    test_revoke(proxy, token);
    ck_assert_str_eq(outline(), "1-1:recording_off");
    end();
}
END_TEST

START_TEST(what_a_crash_lost_is_a_gap_after_the_restart)
{
    proxy_minted_token token = begin(NULL);
    chat(token, USER("One"), "Kept");
    test_wait_until(queued_turns() == 0);
    test_host_stop(host);
    chat(token, USER("Two"), "Lost");
    test_proxy_kill(proxy);
    test_host_restart(host);
    proxy = test_proxy_start(NULL);
    chat(token, USER("Three"), "Kept");
    test_revoke(proxy, token);
    ck_assert_str_eq(outline(), "1:whole 2-2:proxy_restart 3:whole");
    end();
}
END_TEST

START_TEST(a_turn_too_large_for_the_host_does_not_take_the_next_with_it)
{
    proxy_minted_token token = begin(NULL);
    const char *large = test_format("{\"role\": \"user\", \"content\": \"%*s\"}", 5 << 20, "");
    chat(token, large, "Too much");
    chat(token, test_format("%s," USER("Two"), large), "Kept");
    test_wait_until(queued_turns() == 0);
    ck_assert_str_eq(outline(), "1-1:dropped_queue_full 2:broken");
    end();
}
END_TEST

START_TEST(record_starts_a_proxy_and_leaves_a_receipt)
{
    static const char agent[] =
        "test -z \"$VENDOR_KEY\" && curl -sS --noproxy '*' \"$OPENAI_BASE_URL/chat/completions\" --json \"$0\""
        " -H \"Authorization: Bearer $OPENAI_API_KEY\"; exit 3";
    begin_without_proxy();
    setenv("VENDOR_KEY", "the-real-key", 1);
    scripted_model_say(model, "Recorded");
    test_output run = conifer("record", "--rack", "app", "--upstream", scripted_model_url(model), "--price", "1,2",
                              "--credential", "env:VENDOR_KEY", "--port", "0", "--", "sh", "-c", agent, HELLO);
    oa_error error;
    assert_ok(proxy_link_find(getenv("CONIFER_HOME"), test_arena(), &proxy.link, &error), error);
    kill((pid_t)proxy.link.address.pid, SIGTERM);
    test_wait_until(!test_file_exists(test_home_path("proxy.json")));

    ck_assert_int_eq(run.status, 3);
    assert_contains(run.out, "Recorded");
    assert_contains(run.err, "1 turn, 11 tokens in and 7 out, $0.000025");
    assert_contains(scripted_model_request_head(model, 0), "Bearer the-real-key");
    const char *session = test_text_at(test_export("app"), "/0/gen_ai.conversation.id");
    test_reply receipt = test_get(host, test_format("/agent/v1/sessions/%s/receipt", session));
    assert_status(receipt, 200);
    ck_assert_str_eq(test_text_at(receipt.json, "/outcome"), "failed");
    ck_assert_int_eq(test_int_at(receipt.json, "/evidence/exit_code"), 3);
    assert_contains(test_text_at(receipt.json, "/evidence/summary"), "$0.000025");
    test_host_stop(host);
    scripted_model_stop(model);
}
END_TEST

START_TEST(record_sends_heartbeats_and_passes_a_signal_on)
{
    model = scripted_model_start();
    test_write_file(test_home_path("config.toml"), "[serve]\nheartbeat_secs = 1\n");
    host = test_host_start(NULL);
    proxy = test_proxy_start(NULL);
    oa_error error;
    process *recording = process_start(
        &(process_command){.argv = PROCESS_ARGV(CONIFER_PROGRAM, "record", "--", "sleep", "1000")},
        (process_streams){0}, &error);
    test_wait_until(strstr(test_get(host, "/agent/v1/sessions").body, "tokens_claimed"));
    kill(recording->pid, SIGTERM);
    process_wait(recording, -1);
    ck_assert_int_eq(process_stop(recording, 0).status, 128 + SIGTERM);
    assert_contains(conifer("proxy", "tokens").err, "There are no tokens");
    ck_assert_int_eq(conifer("record", "--", "no-such-agent").status, 127);
    end();
}
END_TEST
/* clang-format on */

Suite *test_suite(void)
{
    Suite *suite = suite_create("proxy record");
    TCase *tests = test_case(suite, "proxy record");
    tcase_add_test(tests, a_turn_holds_only_what_is_new);
    tcase_add_test(tests, tools_thoughts_and_images_keep_their_kinds);
    tcase_add_test(tests, a_refused_call_is_recorded_too);
    tcase_add_test(tests, turns_wait_for_the_host_while_there_is_room);
    tcase_add_test(tests, turns_that_wait_too_long_become_one_gap);
    tcase_add_test(tests, a_disarmed_rack_later_hears_that_it_was_off);
    tcase_add_test(tests, what_a_crash_lost_is_a_gap_after_the_restart);
    tcase_add_test(tests, a_turn_too_large_for_the_host_does_not_take_the_next_with_it);
    tcase_add_test(tests, record_starts_a_proxy_and_leaves_a_receipt);
    tcase_add_test(tests, record_sends_heartbeats_and_passes_a_signal_on);
    return suite;
}
