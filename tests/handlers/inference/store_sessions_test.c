/* Store sessions, revoking them, their feed, and peers at the inference routes. */
#include "tests/support/clock.h"
#include "tests/support/host.h"
#include "tests/support/scripted_model.h"

#include <regex.h>

#define CHAT "/v1/chat/completions"
#define HELLO JSON({"messages": [{"role": "user", "content": "Hello"}]})
#define SESSION "x-conifer-session"
#define SECRET "x-conifer-session-secret"

typedef struct session {
    const char *id;
    const char *secret;
} session;

static scripted_model *server;
static test_host *host;

static void set_up(void)
{
    test_clock_stop();
    server = scripted_model_start();
    scripted_model_reply(server, .text = "Hi.", .repeats = true);
    host = test_host_start("--upstream", scripted_model_url(server));
}

static void tear_down(void)
{
    test_host_stop(host);
    scripted_model_stop(server);
}

static session open_session(void)
{
    test_reply reply =
        test_post(host, CHAT, HELLO, .headers = TEST_HEADERS(SESSION, "new", "x-conifer-client", "editor"));
    assert_status(reply, 200);
    return (session){test_header(reply, SESSION), test_header(reply, SECRET)};
}

static test_reply chat_in(session caller)
{
    return test_post(host, CHAT, HELLO, .headers = TEST_HEADERS(SESSION, caller.id, SECRET, caller.secret));
}

static const char *revoke_path(const char *id)
{
    return test_format("/agent/v1/sessions/%s/revoke", id);
}

static test_reply revoke_as(session caller)
{
    return test_post(host, revoke_path(caller.id), NULL, .headers = TEST_HEADERS(SECRET, caller.secret));
}

static const oa_json *feed(const char *pointer)
{
    return test_at(test_get(host, "/host/v1/sessions").json, pointer);
}

START_TEST(a_session_shows_its_secret_once_and_then_needs_it)
{
    session mine = open_session(), other = open_session();
    regex_t shape;
    ck_assert_int_eq(regcomp(&shape, "^s[0-9a-f]{8}-2$", REG_EXTENDED), 0);
    ck_assert_int_eq(regexec(&shape, other.id, 0, NULL, 0), 0);
    regfree(&shape);

    test_reply reply = chat_in(mine);
    assert_status(reply, 200);
    ck_assert_str_eq(test_header(reply, SESSION), mine.id);
    ck_assert_ptr_null(test_header(reply, SECRET));
    assert_refused(test_post(host, CHAT, HELLO, .headers = TEST_HEADERS(SESSION, mine.id)), 401, SECRET);
    assert_refused(chat_in((session){mine.id, other.secret}), 401, SECRET);
    assert_status(chat_in((session){"s00000000-9", mine.secret}), 404);
    ck_assert_uint_eq(scripted_model_request_count(server), 3);
}
END_TEST

START_TEST(a_stream_carries_the_headers_too)
{
    test_reply reply = test_post(host, "/api/chat", HELLO, .headers = TEST_HEADERS(SESSION, "new"));
    ck_assert_uint_gt(reply.lines.count, 1);
    assert_status(chat_in((session){test_header(reply, SESSION), test_header(reply, SECRET)}), 200);
}
END_TEST

START_TEST(a_revoke_outlives_the_host_and_spares_other_sessions)
{
    session mine = open_session(), other = open_session();
    assert_json(revoke_as(mine).json,
                test_format(JSON({"verb": "revoke", "target": "%s", "by": "session:%s", "outcome": "applied"}), mine.id,
                                 mine.id));
    test_host_kill(host);
    test_host_restart(host);
    assert_refused(chat_in(mine), 403, "revoked");
    assert_status(test_post(host, "/api/embed",
                            JSON({"input": "a"}), .headers = TEST_HEADERS(SESSION, mine.id, SECRET, mine.secret)), 403);
    assert_status(revoke_as(mine), 401);
    assert_status(chat_in(other), 200);
    ck_assert_uint_eq(oa_json_items(feed("/sessions")).count, 1);
}
END_TEST

START_TEST(only_the_session_or_the_operator_may_revoke)
{
    session mine = open_session(), other = open_session();
    test_reply bare = test_post(host, revoke_path(mine.id), NULL);
    assert_refused(bare, 401, SECRET);
    ck_assert_str_eq(revoke_as((session){mine.id, other.secret}).body, bare.body);
    assert_status(test_post(host, revoke_path("t1"), NULL, .as_operator = true), 404);
    assert_status(chat_in(mine), 200);

    test_reply reply = test_post(host, revoke_path(mine.id), NULL, .as_operator = true);
    ck_assert_str_eq(test_text_at(reply.json, "/by"), "operator");
    ck_assert_str_eq(test_text_at(reply.json, "/outcome"), "applied");
    reply = test_post(host, revoke_path(mine.id), NULL, .as_operator = true);
    ck_assert_str_eq(test_text_at(reply.json, "/outcome"), "refused");
    ck_assert_str_eq(test_text_at(reply.json, "/reason"), "already_revoked");

    const char *acts = test_run(CONIFER_PROGRAM, "journal", "export").out;
    assert_contains(acts, "store_session.revoked");
    assert_contains(acts, "store_session.revoke_refused");
    ck_assert(!strstr(acts, mine.secret) && !strstr(test_host_log(host), mine.secret));
}
END_TEST

START_TEST(the_feed_keeps_sessions_and_forgets_turns_after_ten_minutes)
{
    session mine = open_session();
    test_clock_advance(MS_PER_MINUTE);
    chat_in(mine);
    test_post(host, "/api/generate", JSON({"prompt": "Hello"}));
    assert_json(feed("/sessions"),
                test_format(JSON([{"id": "%s", "client": "editor", "opened_ts": 1893456000, "last_ts": 1893456060, "turns": 2, "tokens": {"prompt": 22, "completion": 14}}]),
                                  mine.id));
    const oa_json *turns = feed("/turns");
    ck_assert_str_eq(test_text_at(turns, "/0/route"), "/api/generate");
    ck_assert_ptr_null(test_at(turns, "/0/session_id"));
    ck_assert_str_eq(test_text_at(turns, "/2/session_id"), mine.id);
    ck_assert_str_eq(test_text_at(turns, "/2/model"), SCRIPTED_MODEL_ID);
    ck_assert_str_eq(test_text_at(turns, "/2/state"), "completed");

    test_clock_advance(9 * MS_PER_MINUTE + 1);
    ck_assert_uint_eq(oa_json_items(feed("/turns")).count, 2);
    test_clock_advance(MS_PER_MINUTE);
    assert_json(feed("/turns"), "[]");
    ck_assert_uint_eq(oa_json_items(feed("/sessions")).count, 1);
}
END_TEST

START_TEST(the_feed_holds_200_turns_and_never_drops_a_running_one)
{
    test_host_stop(host);
    scripted_model_stop(server);
    server = scripted_model_start();
    scripted_model_reply(server, .text = "Wait for it", .held = true);
    scripted_model_reply(server, .text = "Hi.", .repeats = true);
    host = test_host_start("--upstream", scripted_model_url(server), "--quiet");
    test_stream *slow = test_stream_post(host, "/api/chat", HELLO);
    test_stream_next(slow);
    for (int i = 0; i < 205; i++)
        assert_status(test_post(host, CHAT, HELLO), 200);
    ck_assert_uint_eq(oa_json_items(feed("/turns")).count, 200);
    assert_str(oa_json_string(feed("/turns/199/state")), "running");
    test_stream_hang_up(slow);
}
END_TEST

START_TEST(a_peer_infers_over_a_lan_bind_until_it_is_revoked)
{
    test_host_stop(host);
    host = test_host_start("--upstream", scripted_model_url(server), "--bind", "lan", "--host", "127.0.0.1",
                           "--auth-token", "the-hosts-own");
    test_reply minted =
        test_post(host, "/host/v1/peers", JSON({"name": "laptop"}), .as_operator = true, .control = true);
    const char *peer = test_text_at(minted.json, "/token");
    assert_status(test_post(host, CHAT, HELLO, .token = ""), 401);
    assert_status(test_get(host, "/host/v1/sessions", .token = ""), 401);
    assert_status(test_post(host, CHAT, HELLO, .token = peer), 200);
    assert_status(test_post(host, "/api/chat", HELLO, .token = peer), 200);
    assert_status(test_get(host, "/", .token = peer), 200);
    assert_status(test_get(host, "/host/v1/sessions", .token = peer), 200);
    assert_status(test_get(host, "/agent/v1/sessions", .token = peer), 403);
    assert_status(test_post(host, revoke_path(open_session().id), NULL, .as_operator = true), 401);

    assert_status(test_post(host, "/host/v1/peers/laptop/revoke", NULL, .as_operator = true, .control = true), 200);
    assert_refused(test_post(host, CHAT, HELLO, .token = peer), 403, "revoked");
    test_host_restart(host);
    assert_status(test_post(host, "/api/chat", HELLO, .token = peer), 403);
    assert_status(test_post(host, CHAT, HELLO), 200);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("store sessions");
    TCase *tests = test_case(suite, "store sessions");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_session_shows_its_secret_once_and_then_needs_it);
    tcase_add_test(tests, a_stream_carries_the_headers_too);
    tcase_add_test(tests, a_revoke_outlives_the_host_and_spares_other_sessions);
    tcase_add_test(tests, only_the_session_or_the_operator_may_revoke);
    tcase_add_test(tests, the_feed_keeps_sessions_and_forgets_turns_after_ten_minutes);
    tcase_add_test(tests, the_feed_holds_200_turns_and_never_drops_a_running_one);
    tcase_add_test(tests, a_peer_infers_over_a_lan_bind_until_it_is_revoked);
    return suite;
}
