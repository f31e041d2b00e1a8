#include "tests/support/clock.h"
#include "tests/support/host.h"

#include <stdlib.h>

#define PEERS "/host/v1/peers"
#define SERVED "/host/v1/served"

static test_host *start(void)
{
    return test_host_start("--auth-token", "open-sesame");
}

static test_reply try_to_mint(const test_host *host, const char *name_as_json)
{
    return test_post(host, PEERS, test_format("{\"name\": \"%s\"}", name_as_json), .as_operator = true);
}

static const char *mint(const test_host *host, const char *name)
{
    return test_text_at(try_to_mint(host, name).json, "/token");
}

static test_reply revoke_peer(const test_host *host, const char *escaped_name)
{
    return test_post(host, test_format(PEERS "/%s/revoke", escaped_name), NULL, .as_operator = true);
}

static const oa_json *roster(const test_host *host)
{
    return test_at(test_get(host, PEERS, .as_operator = true).json, "/peers");
}

START_TEST(a_token_is_shown_once_and_the_list_has_name_time_and_standing)
{
    test_clock_stop();
    long long now = test_clock_now() / MS_PER_SECOND;
    test_host *host = start();
    test_reply minted = try_to_mint(host, " laptop ");
    ck_assert_str_eq(test_text_at(minted.json, "/name"), "laptop");
    ck_assert_pstr_eq(test_header(minted, "Cache-Control"), "no-store");
    ck_assert_str_ne(mint(host, "desk"), test_text_at(minted.json, "/token"));
    assert_status(revoke_peer(host, "desk"), 200);
    assert_json(roster(host), test_format(JSON([{"name": "laptop", "minted_ts": %lld, "revoked": false},
                                                {"name": "desk", "minted_ts": %lld, "revoked": true}]),
                                                now, now));
    test_host_stop(host);
}
END_TEST

START_TEST(each_operation_needs_both_the_bearer_and_the_operator_credential)
{
    test_host *host = start();
    const char *peer = mint(host, "laptop");
    const test_request requests[] = {
        {.method = "GET", .path = PEERS},
        {.method = "POST",
         .path = PEERS,
         .body = JSON({"name": "desk"})}, {.method = "POST", .path = PEERS "/laptop/revoke"},
        };
    for (size_t i = 0; i < OA_COUNT(requests); i++) {
        test_request request = requests[i];
        assert_refused(test_send(host, request), 401, "x-conifer-operator");
        request.headers = TEST_HEADERS("x-conifer-operator", host->token);
        assert_refused(test_send(host, request), 401, "x-conifer-operator");
        request.headers = TEST_HEADERS("x-conifer-operator", test_host_operator(host));
        request.token = "";
        assert_refused(test_send(host, request), 401, "bearer");
        request.token = peer;
        assert_refused(test_send(host, request), 403, "peer's token");
    }
    ck_assert_uint_eq(oa_json_items(roster(host)).count, 1);
    assert_status(test_get(host, SERVED, .token = peer), 200);
    test_host_stop(host);
}
END_TEST

START_TEST(a_name_that_could_not_be_shown_or_revoked_is_refused)
{
    const char *const names[] = {"", "  ", "a\\nb", "a\\u0000", "\\u001b[2J", "..", test_format("%0129d", 0)};
    test_host *host = start();
    for (size_t i = 0; i < OA_COUNT(names); i++) {
        test_reply reply = try_to_mint(host, names[i]);
        assert_status(reply, 400);
        ck_assert_str_eq(test_text_at(reply.json, "/error/violations/0/path"), "/name");
    }
    assert_json(roster(host), "[]");
    assert_status(try_to_mint(host, "Zoë's Mac/2"), 200);
    ck_assert_str_eq(test_text_at(revoke_peer(host, "Zo%C3%AB's%20Mac%2F2").json, "/target"), "Zoë's Mac/2");
    test_host_stop(host);
}
END_TEST

START_TEST(a_name_has_one_live_token_even_when_mints_race)
{
    test_host *host = start();
    test_stream *mints[6];
    for (size_t i = 0; i < OA_COUNT(mints); i++)
        mints[i] = test_stream_post(host, PEERS, JSON({"name": "laptop"}), .as_operator = true);
    int conflicts = 0;
    for (size_t i = 0; i < OA_COUNT(mints); i++)
        conflicts += test_stream_finish(mints[i]).status == 409;
    ck_assert_int_eq(conflicts, 5);
    ck_assert_uint_eq(oa_json_items(roster(host)).count, 1);
    test_host_stop(host);
}
END_TEST

START_TEST(a_revoke_denies_one_peer_for_good)
{
    test_host *host = start();
    const char *first = mint(host, "laptop");
    const char *other = mint(host, "desk");
    assert_json(revoke_peer(host, "laptop").json,
                JSON({"verb": "revoke", "target": "laptop", "by": "operator", "outcome": "applied"}));
    assert_refused(test_get(host, SERVED, .token = first), 403, "revoked");
    const char *second = mint(host, "laptop");

    test_host_kill(host);
    test_host_restart(host);
    assert_status(test_get(host, SERVED, .token = first), 403);
    assert_status(test_get(host, SERVED, .token = second), 200);
    assert_status(revoke_peer(host, "laptop"), 200);
    assert_status(test_get(host, SERVED, .token = second), 403);
    assert_status(test_get(host, SERVED, .token = other), 200);
    assert_status(test_get(host, SERVED, .token = test_format("%sx", other)), 401);

    test_host_stop(host);
    host = test_host_start(NULL);
    assert_status(test_get(host, SERVED, .token = first), 403);
    test_host_stop(host);
}
END_TEST

START_TEST(applied_and_refused_revokes_are_journaled)
{
    test_host *host = start();
    mint(host, "laptop");
    assert_refused(revoke_peer(host, "desk"), 404, "no peer `desk`");
    assert_status(revoke_peer(host, "laptop"), 200);
    assert_refused(revoke_peer(host, "laptop"), 409, "already revoked");
    test_host_stop(host);

    const char *history = test_run(CONIFER_PROGRAM, "journal", "export").out;
    assert_contains(history, "\"peer.minted\"");
    assert_contains(history, "\"target\":\"laptop\",\"by\":\"operator\",\"outcome\":\"applied\"");
    assert_contains(history, "\"outcome\":\"refused\",\"reason\":\"already_revoked\"");
}
END_TEST

START_TEST(the_home_holds_no_peers_token)
{
    test_host *host = start();
    const char *secret = mint(host, "laptop") + strlen("sk-conifer-");
    test_host_kill(host);
    ck_assert_int_eq(test_run("grep", "-rq", "laptop", getenv("CONIFER_HOME")).status, 0);
    ck_assert_int_eq(test_run("grep", "-rq", secret, getenv("CONIFER_HOME")).status, 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("peers");
    TCase *tests = test_case(suite, "peers");
    tcase_add_test(tests, a_token_is_shown_once_and_the_list_has_name_time_and_standing);
    tcase_add_test(tests, each_operation_needs_both_the_bearer_and_the_operator_credential);
    tcase_add_test(tests, a_name_that_could_not_be_shown_or_revoked_is_refused);
    tcase_add_test(tests, a_name_has_one_live_token_even_when_mints_race);
    tcase_add_test(tests, a_revoke_denies_one_peer_for_good);
    tcase_add_test(tests, applied_and_refused_revokes_are_journaled);
    tcase_add_test(tests, the_home_holds_no_peers_token);
    return suite;
}
