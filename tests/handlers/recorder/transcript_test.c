#include "tests/handlers/recorder/rig.h"

#include <unistd.h>

#define SCHEMA "/observe/v1/surfaces/transcript/schema"

static test_reply query(rig app, const char *body)
{
    test_reply reply =
        test_post(app.host, "/observe/v1/query", test_format("{\"surface\": \"transcript\", \"query\": %s}", body));
    assert_status(reply, 200);
    return reply;
}

#define assert_rows(app, body, rows) assert_json(test_at(query((app), (body)).json, "/data"), (rows))

/* Two racks, four turns of two messages and 12 tokens each, and a gap. */
static rig fill(void)
{
    rig app = rig_start(ARM), web = rig_arm(app.host, "rack_web", ARM);
    rig_ingest(app, test_format("%s,%s,%s", rig_turns(1, 2, "Noted. Fix the parser"), rig_gap(3, "host_offline"),
                                rig_turn(4, "Ship it")));
    web.session = "chat-2";
    rig_ingest(web, rig_turn(1, "Fix the page"));
    return app;
}

/* clang-format off */
START_TEST(turns_gaps_and_tokens_are_counted_across_racks)
{
    rig app = fill();
    assert_rows(app, JSON({"measures": ["turns", "gaps", "input_tokens", "output_tokens"], "dimensions": ["rack_id"],
                           "order": [{"field": "rack_id", "direction": "asc"}]}),
                JSON([{"rack_id": "rack_app", "turns": 3, "gaps": 1, "input_tokens": 30, "output_tokens": 6},
                      {"rack_id": "rack_web", "turns": 1, "gaps": 0, "input_tokens": 10, "output_tokens": 2}]));
    assert_rows(app, JSON({"measures": ["turns"], "dimensions": ["session_key", "model", "status"],
                           "filters": {"field": "rack_id", "op": "eq", "value": "rack_web"}}),
                JSON([{"session_key": "chat-2", "model": "small", "status": "served", "turns": 1}]));
    assert_rows(app, JSON({"measures": ["gaps"], "dimensions": ["gap", "event_id", "seq"],
                           "filters": {"field": "gap", "op": "prefix", "value": "host"}}),
                JSON([{"gap": "host_offline", "event_id": "evt_3", "seq": 3, "gaps": 1}]));
    assert_rows(app, JSON({"measures": ["turns", "gaps"], "time_range": {"since": "2029-12-31T23:00:00.002Z"},
                           "filters": {"field": "rack_id", "op": "in", "value": ["rack_app", "rack_web"]}}),
                JSON([{"turns": 2, "gaps": 1}]));
    assert_rows(app, JSON({"measures": ["turns"], "filters": {"or": [{"field": "rack_id", "op": "eq", "value": "rack_web"},
                                                                     {"field": "seq", "op": "eq", "value": 1}]}}),
                JSON([{"turns": 2}]));
    test_host_stop(app.host);
}
END_TEST

START_TEST(messages_can_be_read_and_searched_and_a_turn_still_counts_once)
{
    rig app = fill();
    assert_rows(app, JSON({"measures": ["turns"], "dimensions": ["message", "role", "text"],
                           "filters": {"field": "seq", "op": "eq", "value": 4}, "order": [{"field": "message", "direction": "asc"}]}),
                JSON([{"message": 1, "role": "user", "text": "Ship it", "turns": 1},
                      {"message": 2, "role": "assistant", "text": "Noted.", "turns": 1}]));
    assert_rows(app, JSON({"measures": ["turns", "input_tokens"], "filters": {"field": "text", "op": "contains", "value": "Noted"}}),
                JSON([{"turns": 4, "input_tokens": 40}]));
    assert_rows(app, JSON({"measures": ["turns"], "filters": {"field": "text", "op": "contains", "value": "Fix the"}}),
                JSON([{"turns": 3}]));
    ck_assert(!rig_home_holds("Ship it"));
    test_host_stop(app.host);
}
END_TEST

START_TEST(a_purged_rack_is_gone_and_one_that_cannot_be_read_is_told_of)
{
    rig app = fill();
    assert_status(test_delete(app.host, RACKS "/rack_web/history"), 200);
    assert_rows(app, JSON({"measures": ["turns"]}), JSON([{"turns": 3}]));
    ck_assert_int_eq(unlink(APP_KEY), 0);
    test_reply reply = query(app, JSON({"measures": ["turns"]}));
    assert_json(test_at(reply.json, "/data"), JSON([{"turns": 0}]));
    assert_contains(test_text_at(reply.json, "/meta/warnings/0"), "the key of rack_app is unavailable");
    test_host_stop(app.host);
}
END_TEST
/* clang-format on */

START_TEST(the_schema_is_small_and_marks_what_others_wrote)
{
    rig app = rig_start(ARM);
    assert_contains(test_get(app.host, "/observe/v1/surfaces").body, "\"transcript\"");
    test_reply schema = test_get(app.host, SCHEMA);
    ck_assert_uint_lt(strlen(schema.body), 4096);
    const oa_json *text = test_at(schema.json, "/data/dimensions/9");
    ck_assert_str_eq(test_text_at(text, "/name"), "text");
    ck_assert_str_eq(test_text_at(text, "/trust"), "external");
    test_host_stop(app.host);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("transcript");
    TCase *tests = test_case(suite, "transcript");
    tcase_add_test(tests, turns_gaps_and_tokens_are_counted_across_racks);
    tcase_add_test(tests, messages_can_be_read_and_searched_and_a_turn_still_counts_once);
    tcase_add_test(tests, a_purged_rack_is_gone_and_one_that_cannot_be_read_is_told_of);
    tcase_add_test(tests, the_schema_is_small_and_marks_what_others_wrote);
    return suite;
}
