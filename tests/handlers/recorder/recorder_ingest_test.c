#include "tests/handlers/recorder/rig.h"

#define MAX_BODY ((size_t)4 << 20)
#define FIRST_PART "/gen_ai.input.messages/0/parts/0"

/* Made here, so that no file holds anything shaped like a secret. */
static const char *made_up_key(void)
{
    return test_format("%s-%s-%s", "sk", "ant", rig_repeat("Zq7", 10));
}

static const char *replace(const char *text, char mark, const char *with)
{
    oa_buf out = {.arena = test_arena()};
    for (; *text; text++)
        oa_buf_add(&out, *text == mark ? oa_cstr(with) : (oa_str){text, 1});
    return oa_buf_str(&out).ptr;
}

static const char *padded(const char *body, size_t size)
{
    return test_format("%s%s", body, rig_repeat(" ", size - strlen(body)));
}

START_TEST(the_bearer_comes_first_then_the_write_token_then_the_size_then_the_body)
{
    rig app = rig_start(ARM), stranger = app;
    const char *too_large = padded("{", MAX_BODY + 1);
    stranger.token = "wrong";
    assert_status(test_post(app.host, INGEST, too_large, .token = "", .headers = TEST_HEADERS(WRITE_HEADER, app.token)),
                  401);
    test_reply wrong = rig_post(stranger, too_large);
    assert_code(wrong, 403, "WRITE_TOKEN_INVALID");
    ck_assert_str_eq(test_post(app.host, INGEST, "{").body, wrong.body);
    assert_code(rig_post(app, too_large), 413, "PAYLOAD_TOO_LARGE");
    assert_code(test_post(app.host, INGEST, too_large,
                          .headers = TEST_HEADERS(WRITE_HEADER, app.token, "Transfer-Encoding", "chunked")),
                413, "PAYLOAD_TOO_LARGE");
    assert_code(rig_post(app, "{"), 400, "INVALID_BODY");
    assert_status(rig_post(app, padded(rig_batch(app, ""), MAX_BODY)), 200);

    stranger.token = rig_arm(app.host, "rack_other", ARM).token;
    ck_assert_str_eq(rig_post(stranger, rig_batch(app, rig_turn(1, "hi"))).body, wrong.body);
    rig_arm(app.host, "rack_app", ARM);
    ck_assert_str_eq(rig_post(app, "{").body, wrong.body);
    ck_assert_int_eq(test_int_at(rig_row(app), "/turns"), 0);
    test_host_stop(app.host);
}
END_TEST

/* clang-format off */
START_TEST(a_fault_of_the_request_refuses_all_of_it)
{
    rig app = rig_start(ARM);
    const char *good = rig_turn(1, "hi");
    const char *const cases[][2] = {
        {"[]", "must be an object"},
        {"", "is required"},
        {test_format(JSON({"rack_id": "rack_app", "session_key": "s", "events": [%s], "source": 1}), good), "/source"},
        {test_format(JSON({"rack_id": "rack_app", "events": [%s]}), good), "/session_key"},
        {test_format(JSON({"rack_id": "../app", "session_key": "s", "events": [%s]}), good), "/rack_id"},
        {JSON({"rack_id": "rack_app", "session_key": "s", "events": {}}), "/events"},
        {rig_batch(app, rig_turns(1, 257, "hi")), "at most 256"},
    };
    for (size_t i = 0; i < OA_COUNT(cases); i++) {
        assert_code(rig_post(app, cases[i][0]), 400, "INVALID_BODY");
        assert_refused(rig_post(app, cases[i][0]), 400, cases[i][1]);
    }
    static const char *const keys[] = {"authorization", "X-Api-Key", "cookie", "Set-Cookie"};
    for (size_t i = 0; i < OA_COUNT(keys); i++) {
        const char *bad = rig_turn_of(2, "user", test_format(JSON({"type": "other", "other": {"a": [{"%s": 1}]}}), keys[i]));
        assert_refused(rig_post(app, rig_batch(app, test_format("%s,%s", good, bad))), 400,
                       test_format("/events/1/request_delta/new_messages/0/parts/0/other/a/0/%s", keys[i]));
    }
    ck_assert_int_eq(test_int_at(rig_row(app), "/turns"), 0);
    ck_assert_int_eq(test_int_at(rig_ingest(app, rig_turns(1, 256, "authorization")), "/accepted"), 256);
    test_host_stop(app.host);
}
END_TEST

START_TEST(a_fault_of_an_event_refuses_it_alone)
{
    const char *const cases[][2] = {
        {rig_gap(2, "evicted"), "/gap"},
        {rig_gap(2, "redactor_unavailable"), "/gap"},
        {rig_turn_of(2, "model", ""), "/role"},
        {JSON({"kind": "gap", "event_id": "evt_2", "seq": 2, "ts_ms": 1, "gap": "host_offline", "headers": 1}), "/headers"},
        {JSON({"kind": "gap", "event_id": "evt_2", "seq": 2, "ts_ms": 1, "gap": "host_offline", "seq_from": 2, "seq_to": 1}), "/seq_to"},
        {JSON({"kind": "gap", "event_id": "", "seq": 2, "ts_ms": 1, "gap": "host_offline"}), "/event_id"},
        {JSON({"kind": "note", "event_id": "evt_2"}), "/kind"},
        {"7", "object"},
    };
    rig app = rig_start(ARM);
    for (int i = 0; i < (int)OA_COUNT(cases); i++) {
        const oa_json *result = rig_ingest(app, test_format("%s,%s", cases[i][0], rig_turn(10 + i, "hi")));
        ck_assert_int_eq(test_int_at(result, "/accepted"), 1);
        ck_assert_str_eq(test_text_at(result, "/refused/0/code"), "INVALID_EVENT");
        assert_contains(test_text_at(result, "/refused/0/message"), cases[i][1]);
        ck_assert_pstr_eq(oa_json_string(test_at(result, "/refused/0/event_id")).ptr,
                          oa_json_string(test_at(test_json(cases[i][0]), "/event_id")).ptr);
    }
    ck_assert_uint_eq(rig_export(app, NULL).count, OA_COUNT(cases));
    test_host_stop(app.host);
}
END_TEST

START_TEST(an_event_is_stored_once_however_often_it_comes)
{
    rig app = rig_start(ARM);
    const char *events = test_format("%s,%s,%s", rig_turn(1, "first"), rig_turn(1, "second"), rig_gap(2, "prefix_reset"));
    assert_json(rig_ingest(app, events), JSON({"accepted": 2, "deduped": 1, "gapped": [], "refused": []}));
    test_host_restart(app.host);
    assert_json(rig_ingest(app, events), JSON({"accepted": 0, "deduped": 3, "gapped": [], "refused": []}));
    ck_assert_str_eq(test_text_at(rig_export(app, NULL).items[0], FIRST_PART "/content"), "first");
    ck_assert_int_eq(test_int_at(rig_ingest(rig_arm(app.host, "rack_other", ARM), events), "/accepted"), 2);
    test_host_stop(app.host);
}
END_TEST

START_TEST(every_string_of_an_event_is_redacted)
{
    rig app = rig_start(ARM);
    const char *parts = JSON(
        {"type": "text", "text": "a ~"}, {"type": "thinking", "text": "~"}, {"type": "uri", "uri": "~", "hash": "~"},
        {"type": "tool_call", "tool_call": {"id": "~", "name": "~", "arguments": "[\"~\"]"}},
        {"type": "other", "other": {"~": [{"deep": "~"}]}});
    const char *event = test_format(JSON({
        "kind": "turn", "event_id": "~", "seq": 1, "ts_ms": 1, "operation": "~", "dialect": "anthropic", "provider": "~",
        "model_requested": "~", "model_effective": "~", "request_id": "~", "response_id": "~", "venue": "cloud",
        "endpoint_id": "~", "route_reason": "~", "status": "~", "finish_reasons": ["~"],
        "request_delta": {"prefix_hash": "~", "prev_prefix_hash": "~", "full": true,
                          "new_messages": [{"role": "user", "parts": [%s]}]},
        "response_messages": [{"role": "assistant", "parts": [%s]}]}), parts, parts);
    app.session = made_up_key();
    rig_ingest(app, replace(event, '~', made_up_key()));
    assert_json(test_json(rig_stored_turn(app)), replace(event, '~', "[REDACTED]"));
    ck_assert_str_eq(test_text_at(rig_export(app, NULL).items[0], "/gen_ai.conversation.id"), "[REDACTED]");

    const char *twin = replace(event, '~', test_format("%sx", made_up_key()));
    ck_assert_int_eq(test_int_at(rig_ingest(app, twin), "/accepted"), 1);
    rig_ingest(app, rig_turn(3, test_format("%s, %s and %s", app.token, app.host->token, test_host_operator(app.host))));
    ck_assert_str_eq(test_text_at(rig_export(app, NULL).items[2], FIRST_PART "/content"),
                     "[REDACTED], [REDACTED] and [REDACTED]");
    test_host_stop(app.host);
}
END_TEST

START_TEST(tool_results_are_cut_after_redaction_unless_the_rack_keeps_them_whole)
{
    const char *lead = rig_repeat("é", 8186), *tail = rig_repeat(" é", 100);
    const char *result = test_format("%s %s%s", lead, made_up_key(), tail);
    const char *event = rig_turn_of(1, "user", test_format(
        JSON({"type": "tool_call_response", "text": "%s"}, {"type": "text", "text": "%s"},
             {"type": "other", "other": {"page": "%s"}}, {"type": "uri", "uri": "data:image/png;base64,AAAA"}),
        result, result, result));
    rig app = rig_start(ARM), whole = rig_arm(app.host, "rack_whole", JSON({"armed": "true", "tool_io_full": "true"}));
    rig_ingest(app, event);
    rig_ingest(whole, event);

    const char *redacted = test_format("%s [REDACTED]%s", lead, tail);
    const oa_json *parts = test_at(rig_export(app, NULL).items[0], "/gen_ai.input.messages/0/parts");
    assert_json(test_at(parts, "/0"),
                test_format(JSON({"type": "tool_call_response", "response": "%s [REDACTED] ", "truncated": true}), lead));
    ck_assert(strcmp(test_text_at(parts, "/1/content"), redacted) == 0);
    ck_assert_uint_le(strlen(test_text_at(parts, "/2/other/json")), 16384);
    assert_json(test_at(parts, "/2/truncated"), "true");
    assert_contains(test_text_at(parts, "/3/uri"), "blob:image/png;sha256=");
    ck_assert_str_eq(test_text_at(parts, "/3/modality"), "image");
    assert_json(test_at(rig_export(whole, NULL).items[0], FIRST_PART),
                test_format(JSON({"type": "tool_call_response", "response": "%s"}), redacted));
    test_host_stop(app.host);
}
END_TEST

START_TEST(a_broken_redactor_turns_content_into_gaps_and_nothing_is_armed_into_it)
{
    rig app = rig_start(ARM);
    test_write_file(test_home_path("redact.txt"), "# ours\nProject (Osprey\n");
    assert_json(rig_ingest(app, test_format("%s,%s", rig_turn(1, "Project Osprey"), rig_gap(2, "prefix_reset"))),
                JSON({"accepted": 1, "deduped": 0, "gapped": [{"event_id": "evt_1", "gap": "redactor_unavailable"}],
                      "refused": []}));
    assert_broken(app, "redactor_unavailable");
    assert_code(test_put(app.host, RACKS "/rack_new", ARM), 503, "RECORDER_BROKEN");
    assert_refused(test_put(app.host, APP, ARM), 503, "redact.txt:2");

    test_write_file(test_home_path("redact.txt"), "Project (Osprey|Tern)\n");
    rig_ingest(app, rig_turn(3, "on Project Osprey"));
    assert_health(app, "degraded");
    oa_json_list lines = rig_export(app, NULL);
    assert_json(lines.items[0], JSON({"timestamp": "2029-12-31T23:00:00.001Z", "gen_ai.conversation.id": "chat-1",
                                      "conifer.event_id": "evt_1", "conifer.seq": 1, "conifer.gap": "redactor_unavailable"}));
    ck_assert_str_eq(test_text_at(lines.items[2], FIRST_PART "/content"), "on [REDACTED]");
    test_host_stop(app.host);
}
END_TEST

START_TEST(a_low_disk_turns_content_into_gaps_and_breaks_the_rack)
{
    rig app = rig_start(ARM);
    test_write_file(test_home_path("config.toml"), "[recorder]\nmin_free_bytes = 4_000_000_000_000_000_000\n");
    test_host_restart(app.host);
    assert_broken(app, "disk_low");
    assert_json(rig_ingest(app, rig_turn(1, "hi")),
                JSON({"accepted": 0, "deduped": 0, "gapped": [{"event_id": "evt_1", "gap": "disk_low"}], "refused": []}));
    ck_assert_ptr_null(test_at(rig_export(app, NULL).items[0], "/gen_ai.input.messages"));
    test_write_file(test_home_path("config.toml"), "");
    test_host_restart(app.host);
    assert_health(app, "degraded");
    test_host_stop(app.host);
}
END_TEST
/* clang-format on */

START_TEST(the_review_counts_what_is_stored_and_a_loss_degrades_it_for_an_hour)
{
    rig app = rig_start(ARM);
    rig_ingest(app, test_format("%s,%s", rig_turns(1, 3, "hi"), rig_gap(4, "prefix_reset")));
    assert_health(app, "recording");
    test_clock_advance(5);
    rig_ingest(app, rig_gap(5, "dropped_queue_full"));
    const oa_json *row = rig_row(app);
    ck_assert_str_eq(test_text_at(row, "/health"), "degraded");
    ck_assert_ptr_null(test_at(row, "/broken_reason"));
    ck_assert_int_eq(test_int_at(row, "/turns"), 3);
    ck_assert_int_eq(test_int_at(row, "/gaps"), 2);
    ck_assert_int_eq(test_int_at(row, "/oldest_ts_ms"), TEST_CLOCK_START - MS_PER_HOUR + 1);
    ck_assert_int_eq(test_int_at(row, "/newest_ts_ms"), TEST_CLOCK_START - MS_PER_HOUR + 5);
    ck_assert_int_eq(test_int_at(row, "/last_ingest_ms"), TEST_CLOCK_START + 5);
    test_clock_advance(MS_PER_HOUR);
    assert_health(app, "recording");
    test_host_stop(app.host);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("recorder_ingest");
    TCase *tests = test_case(suite, "ingest");
    tcase_add_test(tests, the_bearer_comes_first_then_the_write_token_then_the_size_then_the_body);
    tcase_add_test(tests, a_fault_of_the_request_refuses_all_of_it);
    tcase_add_test(tests, a_fault_of_an_event_refuses_it_alone);
    tcase_add_test(tests, an_event_is_stored_once_however_often_it_comes);
    tcase_add_test(tests, every_string_of_an_event_is_redacted);
    tcase_add_test(tests, tool_results_are_cut_after_redaction_unless_the_rack_keeps_them_whole);
    tcase_add_test(tests, a_broken_redactor_turns_content_into_gaps_and_nothing_is_armed_into_it);
    tcase_add_test(tests, a_low_disk_turns_content_into_gaps_and_breaks_the_rack);
    tcase_add_test(tests, the_review_counts_what_is_stored_and_a_loss_degrades_it_for_an_hour);
    return suite;
}
