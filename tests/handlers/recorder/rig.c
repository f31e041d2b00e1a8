#include "tests/handlers/recorder/rig.h"

#include "engine/recorder/reader.h"

rig rig_arm(test_host *host, const char *rack_id, const char *grant)
{
    test_reply armed = test_put(host, test_format(RACKS "/%s", rack_id), grant);
    assert_status(armed, 200);
    return (rig){host, rack_id, test_text_at(armed.json, "/data/write_token"), "chat-1"};
}

rig rig_start(const char *grant)
{
    test_clock_stop();
    return rig_arm(test_host_start("--auth-token", "open-sesame"), "rack_app", grant);
}

const char *rig_turn_of(int seq, const char *role, const char *parts)
{
    /* clang-format off */
    return test_format(JSON({"kind": "turn", "event_id": "evt_%d", "seq": %d, "ts_ms": %lld, "operation": "chat",
                             "dialect": "openai-chat", "venue": "local", "status": "served", "model_requested": "small",
                             "usage": {"input_tokens": 10, "output_tokens": 2},
                             "request_delta": {"prefix_hash": "p%d", "full": true,
                                               "new_messages": [{"role": "%s", "parts": [%s]}]},
                             "response_messages": [{"role": "assistant", "parts": [{"type": "text", "text": "Noted."}]}]}),
                       seq, seq, (long long)TEST_CLOCK_START - MS_PER_HOUR + seq, seq, role, parts);
    /* clang-format on */
}

const char *rig_turn(int seq, const char *text)
{
    return rig_turn_of(seq, "user", test_format("{\"type\": \"text\", \"text\": \"%s\"}", text));
}

const char *rig_gap(int seq, const char *kind)
{
    return test_format("{\"kind\": \"gap\", \"event_id\": \"evt_%d\", \"seq\": %d, \"ts_ms\": %lld, \"gap\": \"%s\"}",
                       seq, seq, (long long)TEST_CLOCK_START - MS_PER_HOUR + seq, kind);
}

const char *rig_turns(int first, int count, const char *text)
{
    oa_buf events = {.arena = test_arena()};
    for (int i = 0; i < count; i++)
        oa_buf_printf(&events, "%s%s", i > 0 ? "," : "", rig_turn(first + i, text));
    return oa_buf_str(&events).ptr;
}

const char *rig_batch(rig self, const char *events)
{
    return test_format("{\"rack_id\": \"%s\", \"session_key\": \"%s\", \"events\": [%s]}", self.rack_id, self.session,
                       events);
}

test_reply rig_post(rig self, const char *body)
{
    return test_post(self.host, INGEST, body, .headers = TEST_HEADERS(WRITE_HEADER, self.token));
}

const oa_json *rig_ingest(rig self, const char *events)
{
    test_reply reply = rig_post(self, rig_batch(self, events));
    assert_status(reply, 200);
    return test_at(reply.json, "/data");
}

const oa_json *rig_row(rig self)
{
    test_reply reply = test_get(self.host, RACKS);
    assert_status(reply, 200);
    oa_json_array rows = oa_json_items(test_at(reply.json, "/data/racks"));
    for (size_t i = 0; i < rows.count; i++) {
        if (strcmp(test_text_at(&rows.items[i], "/rack_id"), self.rack_id) == 0)
            return &rows.items[i];
    }
    return NULL;
}

oa_json_list rig_export(rig self, const char *flag)
{
    test_output run = test_run(CONIFER_PROGRAM, "recorder", "export", self.rack_id, flag);
    ck_assert_msg(run.status == 0, "%s", run.err);
    oa_json_list lines = {0};
    for (oa_str rest = oa_cstr(run.out), line; oa_str_split(&rest, '\n', &line) && line.len > 0;)
        OA_APPEND(test_arena(), &lines, test_json(oa_str_copy(test_arena(), line).ptr));
    return lines;
}

const char *rig_stored_turn(rig self)
{
    rack_reader reader;
    oa_error error;
    reader_open(&reader, test_home_path(""), oa_cstr(self.rack_id), (store_filter){.with_turns = true}, test_arena());
    const stored_event *first = reader_next(&reader);
    const char *turn = first ? oa_str_copy(test_arena(), first->turn).ptr : "";
    assert_ok(reader_close(&reader, &error), error);
    return turn;
}

const char *rig_repeat(const char *text, size_t times)
{
    oa_buf all = {.arena = test_arena()};
    for (size_t i = 0; i < times; i++)
        oa_buf_puts(&all, text);
    return oa_buf_str(&all).ptr;
}

bool rig_home_holds(const char *text)
{
    test_output search = test_run("grep", "-raqF", "-e", text, test_home_path(""));
    ck_assert_msg(search.status <= 1, "%s", search.err);
    return search.status == 0;
}
