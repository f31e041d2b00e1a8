#include "tests/handlers/recorder/rig.h"

#define recorder(...) test_run(CONIFER_PROGRAM, "recorder", __VA_ARGS__)

#define assert_fails(run, part)              \
    do {                                     \
        test_output failed = (run);          \
        ck_assert_int_ne(failed.status, 0);  \
        assert_contains(failed.err, (part)); \
    } while (0)

static const char *says(const char *role, const char *text)
{
    return test_format("{\"role\": \"%s\", \"parts\": [{\"type\": \"text\", \"text\": \"%s\"}]}", role, text);
}

/* clang-format off */
/* It follows the prefix of turn `after`, or none if that is 0, and is answered with aSEQ. */
static const char *chained(int seq, int after, const char *messages)
{
    return test_format(JSON({"kind": "turn", "event_id": "evt_%d", "seq": %d, "ts_ms": %d000, "operation": "chat",
                             "dialect": "anthropic", "venue": "cloud", "status": "served", "response_messages": [%s],
                             "request_delta": {"prefix_hash": "p%d", "prev_prefix_hash": "p%d", "full": %s,
                                               "new_messages": [%s]}}),
                       seq, seq, seq, says("assistant", test_format("a%d", seq)), seq, after, after ? "false" : "true", messages);
}
/* clang-format on */

static const char *input_of(const oa_json *line)
{
    oa_buf text = {.arena = test_arena()};
    oa_buf_printf(&text, "%s:", test_text_at(line, "/conifer.history"));
    oa_json_array messages = oa_json_items(test_at(line, "/gen_ai.input.messages"));
    for (size_t i = 0; i < messages.count; i++)
        oa_buf_printf(&text, " %s", test_text_at(&messages.items[i], "/parts/0/content"));
    return oa_buf_str(&text).ptr;
}

START_TEST(a_rack_is_armed_listed_disarmed_and_purged)
{
    rig app = {.host = test_host_start("--auth-token", "open-sesame"), .rack_id = "rack_app", .session = "chat-1"};
    assert_contains(recorder("racks").err, "no racks");
    test_output armed = recorder("arm", "app", "--days", "90", "--max-mib", "100", "--tool-io-full");
    assert_contains(armed.err, "recorded on this machine");
    app.token = test_format("%.43s", armed.out);
    rig_ingest(app, rig_turn(1, "hi"));
    assert_contains(recorder("racks").out, "recording");
    assert_contains(recorder("racks").out, "90d, 100 MiB");

    assert_fails(recorder("disarm", "apq"), "did you mean rack_app?");
    assert_fails(recorder("purge", "apq"), "did you mean rack_app?");
    assert_fails(recorder("arm", "My App"), "lower-case");
    assert_fails(recorder("arm", "app", "--days", "0"), "/policy/days");
    assert_fails(recorder("arm", "app", "--max-mib", "9223372036854775807"), "--max-mib");
    assert_health(app, "recording");
    ck_assert_int_eq(recorder("disarm", "rack_app").status, 0);
    assert_health(app, "off");

    assert_json(test_at(test_json(recorder("arm", "app", "--json").out), "/data/policy"),
                "{\"days\": 90, \"max_bytes\": 104857600}");
    assert_json(test_at(test_json(recorder("racks", "--json").out), "/data/racks/0/tool_io_full"), "true");
    assert_contains(recorder("purge", "app").out, "Purged rack_app");
    assert_contains(recorder("purge", "app").out, "empty already");
    assert_contains(recorder("racks").out, "arm it again");
    assert_fails(recorder("show", "app"), "rack_app has no history");
    test_host_stop(app.host);
}
END_TEST

/* clang-format off */
START_TEST(an_export_speaks_opentelemetry_and_needs_no_host)
{
    rig app = rig_start(ARM);
    rig_ingest(app, JSON({
        "kind": "turn", "event_id": "evt_1", "seq": 1, "ts_ms": 1767225600250, "operation": "chat", "dialect": "anthropic",
        "provider": "anthropic", "model_requested": "large", "model_effective": "large-2", "response_id": "msg_1",
        "venue": "cloud", "status": "served", "finish_reasons": ["tool_use"], "usage": {"input_tokens": 12, "output_tokens": 0},
        "request_delta": {"prefix_hash": "p", "full": true, "new_messages": [
            {"role": "user", "parts": [{"type": "text", "text": "Look"}, {"type": "uri", "uri": "cat.png?v=2", "hash": "4be1"}]},
            {"role": "tool", "parts": [{"type": "tool_call_response", "text": "48", "tool_call": {"id": "call_0"}}]}]},
        "response_messages": [{"role": "assistant", "parts": [
            {"type": "thinking", "text": "Hm"},
            {"type": "tool_call", "tool_call": {"id": "call_1", "name": "read", "arguments": "{\"path\": \"a\"}"}},
            {"type": "tool_call", "tool_call": {"name": "read", "arguments": "{\"pa"}},
            {"type": "other", "other": {"pages": [3]}}]}]}));
    test_host_stop(app.host);
    assert_json(rig_export(app, NULL).items[0], JSON({
        "timestamp": "2026-01-01T00:00:00.250Z", "gen_ai.conversation.id": "chat-1", "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "anthropic", "gen_ai.request.model": "large", "gen_ai.response.model": "large-2",
        "gen_ai.response.id": "msg_1", "gen_ai.response.finish_reasons": ["tool_use"],
        "gen_ai.usage.input_tokens": 12, "gen_ai.usage.output_tokens": 0,
        "gen_ai.input.messages": [
            {"role": "user", "parts": [{"type": "text", "content": "Look"},
                                       {"type": "uri", "uri": "cat.png?v=2", "modality": "image", "hash": "4be1"}]},
            {"role": "tool", "parts": [{"type": "tool_call_response", "id": "call_0", "response": "48"}]}],
        "gen_ai.output.messages": [{"role": "assistant", "finish_reason": "tool_call", "parts": [
            {"type": "reasoning", "content": "Hm"},
            {"type": "tool_call", "id": "call_1", "name": "read", "arguments": {"path": "a"}},
            {"type": "tool_call", "name": "read", "arguments": "{\"pa"},
            {"type": "other", "other": {"pages": [3]}}]}],
        "conifer.event_id": "evt_1", "conifer.seq": 1, "conifer.status": "served", "conifer.history": "whole"}));
}
END_TEST
/* clang-format on */

START_TEST(prefix_chains_rebuild_each_turns_input_and_say_where_they_break)
{
    rig app = rig_start(ARM), other = app;
    other.session = "chat-2";
    rig_ingest(app, chained(1, 0, says("user", "q1")));
    rig_ingest(app, chained(2, 1, test_format("%s,%s", says("assistant", "a1"), says("user", "q2"))));
    rig_ingest(app, chained(3, 2, says("user", "q3")));
    rig_ingest(app, chained(4, 1, says("user", "branch")));
    rig_ingest(app, chained(6, 5, says("user", "q6")));
    rig_ingest(app, chained(7, 6, says("user", "q7")));
    rig_ingest(app, chained(8, 0, says("user", "anew")));
    rig_ingest(other, chained(9, 8, says("user", "elsewhere")));
    static const char *const inputs[][2] = {
        {"whole: q1", "whole: q1"},
        {"continued: a1 q2", "whole: q1 a1 q2"},
        {"continued: q3", "whole: q1 a1 q2 a2 q3"},
        {"continued: branch", "whole: q1 a1 branch"},
        {"broken: q6", "broken: q6"},
        {"continued: q7", "broken: q6 a6 q7"},
        {"whole: anew", "whole: anew"},
        {"broken: elsewhere", "broken: elsewhere"},
    };
    oa_json_list deltas = rig_export(app, NULL), full = rig_export(app, "--full");
    ck_assert_uint_eq(deltas.count, OA_COUNT(inputs));
    for (size_t i = 0; i < OA_COUNT(inputs); i++) {
        ck_assert_str_eq(input_of(deltas.items[i]), inputs[i][0]);
        ck_assert_str_eq(input_of(full.items[i]), inputs[i][1]);
    }
    ck_assert_uint_eq(rig_export(app, "--session=chat-2").count, 1);
    ck_assert_str_eq(input_of(rig_export(app, "--since=1970-01-01T00:00:03Z").items[0]), "continued: q3");
    test_host_stop(app.host);
}
END_TEST

START_TEST(show_prints_each_message_once_and_keeps_text_from_the_terminal)
{
    rig app = rig_start(ARM);
    rig_ingest(app, chained(1, 0, says("user", "q1\\r\\nassistant:\\u001b[2J")));
    rig_ingest(app, chained(2, 1, test_format("%s,%s", says("assistant", "a1"), says("user", "q2"))));
    rig_ingest(app, rig_gap(3, "host_offline"));
    ck_assert_str_eq(recorder("show", "app").out, "1970-01-01T00:00:01Z  chat-1 #1  served\n"
                                                  "user:\n    q1\n    assistant:\\u001b[2J\n"
                                                  "assistant:\n    a1\n\n"
                                                  "1970-01-01T00:00:02Z  chat-1 #2  served\n"
                                                  "user:\n    q2\n"
                                                  "assistant:\n    a2\n\n"
                                                  "2029-12-31T23:00:00.003Z  chat-1 #3  gap: host_offline\n");
    ck_assert_str_eq(recorder("show", "app", "--json").out, recorder("export", "app").out);
    assert_contains(recorder("show", "app", "--session", "none").err, "nothing that matches");
    test_host_stop(app.host);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("recorder_verbs");
    TCase *tests = test_case(suite, "verbs");
    tcase_add_test(tests, a_rack_is_armed_listed_disarmed_and_purged);
    tcase_add_test(tests, an_export_speaks_opentelemetry_and_needs_no_host);
    tcase_add_test(tests, prefix_chains_rebuild_each_turns_input_and_say_where_they_break);
    tcase_add_test(tests, show_prints_each_message_once_and_keeps_text_from_the_terminal);
    return suite;
}
