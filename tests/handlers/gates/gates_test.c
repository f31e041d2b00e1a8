/* The gates, the error shape and the request log, on a real Host. */
#include "tests/support/host.h"

#define TOKEN "open-sesame"
#define SERVED "/host/v1/served"
#define PEERS "/host/v1/peers"

static test_reply get_as(const test_host *host, const char *name)
{
    return test_get(host, "/health", .headers = TEST_HEADERS("Host", name));
}

static test_reply get_from(const test_host *host, const char *origin)
{
    return test_get(host, "/health", .headers = TEST_HEADERS("Origin", origin));
}

START_TEST(the_host_header_is_localhost_an_address_or_a_listed_name)
{
    static const char *const good[] = {"localhost", "LocalHost:80", "192.0.2.7:1", "[::1]", "[::1]:8080", "My.Test:9"};
    static const char *const bad[] = {"other.test", "localhost.other.test",    "127.0.0.1.other.test",
                                      "a.my.test",  "localhost:80@other.test", "[other.test]",
                                      ":80"};
    test_host *host = test_host_start("--allowed-hosts", "my.test");
    for (size_t i = 0; i < OA_COUNT(good); i++)
        assert_status(get_as(host, good[i]), 200);
    for (size_t i = 0; i < OA_COUNT(bad); i++)
        assert_refused(get_as(host, bad[i]), 403, "allowed_hosts");
    assert_status(test_get(host, "/host/v1/health", .control = true, .headers = TEST_HEADERS("Host", bad[0])), 403);
    test_host_stop(host);
}
END_TEST

START_TEST(a_foreign_origin_is_refused_and_the_hosts_own_is_not)
{
    test_host *host = test_host_start(NULL);
    assert_status(get_from(host, test_format("http://127.0.0.1:%d", host->port)), 200);
    assert_refused(get_from(host, test_format("http://127.0.0.1:%d", host->control_port)), 403, "allowed_origins");
    assert_status(get_from(host, "http://localhost:3000"), 403);
    assert_status(get_from(host, "null"), 403);

    test_reply refused =
        test_post(host, PEERS,
                  JSON({"name": "page"}), .as_operator = true, .headers = TEST_HEADERS("Origin", "https://other.test"));
    assert_status(refused, 403);
    ck_assert_ptr_null(test_header(refused, "Access-Control-Allow-Origin"));
    assert_json(test_get(host, PEERS, .as_operator = true).json, JSON({"peers": []}));
    test_host_stop(host);
}
END_TEST

START_TEST(a_listed_origin_gets_its_preflight_and_still_needs_the_token)
{
    const char *origin = "https://app.test";
    test_host *host = test_host_start("--allowed-origins", "https://App.test:443/", "--auth-token", TOKEN);
    test_request preflight = {.method = "OPTIONS", .path = SERVED, .token = ""};
    preflight.headers = TEST_HEADERS("Origin", origin, "Access-Control-Request-Method", "GET",
                                     "Access-Control-Request-Headers", "authorization");
    test_reply reply = test_send(host, preflight);
    assert_status(reply, 204);
    ck_assert_pstr_eq(test_header(reply, "Access-Control-Allow-Headers"), "authorization");

    reply = test_get(host, SERVED, .token = "", .headers = TEST_HEADERS("Origin", origin));
    assert_status(reply, 401);
    ck_assert_pstr_eq(test_header(reply, "Access-Control-Allow-Origin"), origin);
    assert_status(get_from(host, "http://app.test"), 403);
    test_host_stop(host);
}
END_TEST

START_TEST(a_missing_and_a_wrong_token_get_the_same_401)
{
    static const char *const wrong[] = {"x", "open-sesam", TOKEN "!", "OPEN-SESAME"};
    test_host *host = test_host_start("--auth-token", TOKEN);
    test_reply missing = test_get(host, SERVED, .token = "");
    assert_status(missing, 401);
    ck_assert_pstr_eq(test_header(missing, "WWW-Authenticate"), "Bearer");
    for (size_t i = 0; i < OA_COUNT(wrong); i++)
        ck_assert_str_eq(test_get(host, SERVED, .token = wrong[i], .control = i % 2).body, missing.body);
    assert_status(test_get(host, SERVED, .token = test_host_operator(host), .as_operator = true), 401);
    assert_status(test_get(host, SERVED, .token = "", .headers = TEST_HEADERS("Authorization", "Basic " TOKEN)), 401);
    assert_status(test_get(host, SERVED, .token = "", .headers = TEST_HEADERS("authorization", "bearer  " TOKEN)), 200);
    test_host_stop(host);
}
END_TEST

START_TEST(the_gates_come_in_order_and_before_routing_and_the_body)
{
    test_host *host = test_host_start("--auth-token", TOKEN);
    const char *const *both = TEST_HEADERS("Host", "other.test", "Origin", "https://third.test");
    assert_refused(test_post(host, PEERS, "{", .token = "", .headers = both), 403, "Host header");
    assert_refused(test_post(host, PEERS, "{", .token = "", .headers = both + 2), 403, "origin");
    assert_refused(test_post(host, PEERS, "{", .token = ""), 401, "bearer");
    assert_refused(test_post(host, PEERS, "{"), 401, "x-conifer-operator");
    assert_status(test_post(host, PEERS, "{", .as_operator = true), 400);

    assert_status(test_get(host, "/nothing", .token = ""), 401);
    assert_status(test_get(host, "/nothing"), 404);
    assert_status(test_delete(host, SERVED, .token = ""), 401);
    test_reply reply = test_delete(host, SERVED);
    assert_status(reply, 405);
    assert_contains(test_header(reply, "Allow"), "GET");
    test_host_stop(host);
}
END_TEST

START_TEST(another_spelling_of_a_path_meets_the_same_gate)
{
    test_host *host = test_host_start(NULL);
    assert_status(test_get(host, "/host/v1/%70eers"), 401);
    assert_status(test_get(host, "/host/v1/%70eers", .as_operator = true), 200);
    test_host_stop(host);
}
END_TEST

START_TEST(without_a_token_the_host_is_open_but_three_planes_are_closed)
{
    static const char *const closed[] = {"/observe/v1/surfaces/git/schema", "/canopy/v1/tasks", "/recorder/v1/unknown"};
    test_host *host = test_host_start(NULL);
    assert_status(test_get(host, SERVED), 200);
    assert_status(test_get(host, SERVED, .token = "any-api-key"), 200);
    for (size_t i = 0; i < OA_COUNT(closed); i++)
        assert_refused(test_get(host, closed[i], .token = "any", .as_operator = true), 401, "`conifer token`");
    test_host_stop(host);
}
END_TEST

START_TEST(on_the_lan_only_the_control_port_serves_the_local_planes)
{
    static const char *const local[] = {PEERS, "/lab/v1/graph", "/canopy/v1/tasks", "/control/v1/anything"};
    test_host *host = test_host_start("--bind", "lan", "--auth-token", TOKEN);
    for (size_t i = 0; i < OA_COUNT(local); i++) {
        assert_status(test_get(host, local[i], .token = ""), 401);
        assert_refused(test_get(host, local[i], .as_operator = true), 404, "not served on the LAN");
    }
    assert_status(test_post(host, PEERS, JSON({"name": "laptop"}), .as_operator = true), 404);
    assert_status(test_post(host, PEERS, JSON({"name": "laptop"}), .as_operator = true, .control = true), 200);
    assert_status(test_post(host, PEERS "/laptop/revoke", NULL, .as_operator = true), 404);
    assert_status(test_post(host, PEERS "/laptop/revoke", NULL, .as_operator = true, .control = true), 200);

    const char *sockets = test_read_file(test_format("/proc/%d/net/tcp", host->pid));
    assert_contains(sockets, test_format(" 00000000:%04X 00000000:0000 0A", host->port));
    assert_contains(sockets, test_format(" 0100007F:%04X 00000000:0000 0A", host->control_port));
    test_host_stop(host);
}
END_TEST

START_TEST(an_error_has_a_code_a_sentence_and_each_violation)
{
    test_host *host = test_host_start(NULL);
    test_reply reply = test_post(host, PEERS, JSON({"name": 7}), .as_operator = true);
    assert_status(reply, 400);
    ck_assert_str_eq(test_text_at(reply.json, "/error/violations/0/path"), "/name");
    reply = test_get(host, "/nothing");
    ck_assert_str_eq(test_text_at(reply.json, "/error/code"), "not_found");
    assert_json(test_at(reply.json, "/error/violations"), "[]");
    assert_status(test_post(host, PEERS, "<a/>", .content_type = "text/xml", .as_operator = true), 415);
    assert_status(test_post(host, PEERS, test_format("%*s", (4 << 20) + 1, "{}"), .as_operator = true), 413);
    test_host_stop(host);
}
END_TEST

START_TEST(the_log_has_a_line_for_each_request_and_no_secret)
{
    test_host *host = test_host_start("--auth-token", TOKEN);
    const char *peer = test_text_at(test_post(host, PEERS, JSON({"name": "a"}), .as_operator = true).json, "/token");
    assert_status(test_get(host, SERVED "?key=" TOKEN, .token = peer), 200);
    assert_status(test_post(host, test_format(PEERS "/%s/revoke", peer), NULL, .as_operator = true), 404);
    assert_status(test_get(host, "/" TOKEN "/%1b%0a", .token = "mistyped-secret"), 401);
    test_host_stop(host);

    const char *log = test_host_log(host);
    assert_contains(log, "127.0.0.1 GET " SERVED " 200 ");
    assert_contains(log, "POST " PEERS "/.../revoke 404 ");
    assert_contains(log, "GET /.../%1b%0a 401 ");
    const char *const secrets[] = {TOKEN, peer, test_host_operator(host), "mistyped-secret"};
    for (size_t i = 0; i < OA_COUNT(secrets); i++)
        ck_assert_ptr_null(strstr(log, secrets[i]));
}
END_TEST

START_TEST(a_quiet_host_logs_no_request)
{
    test_host *host = test_host_start("--quiet");
    assert_status(test_get(host, SERVED), 200);
    test_host_stop(host);
    ck_assert_ptr_null(strstr(test_host_log(host), SERVED));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gates");
    TCase *tests = test_case(suite, "gates");
    tcase_add_test(tests, the_host_header_is_localhost_an_address_or_a_listed_name);
    tcase_add_test(tests, a_foreign_origin_is_refused_and_the_hosts_own_is_not);
    tcase_add_test(tests, a_listed_origin_gets_its_preflight_and_still_needs_the_token);
    tcase_add_test(tests, a_missing_and_a_wrong_token_get_the_same_401);
    tcase_add_test(tests, the_gates_come_in_order_and_before_routing_and_the_body);
    tcase_add_test(tests, another_spelling_of_a_path_meets_the_same_gate);
    tcase_add_test(tests, without_a_token_the_host_is_open_but_three_planes_are_closed);
    tcase_add_test(tests, on_the_lan_only_the_control_port_serves_the_local_planes);
    tcase_add_test(tests, an_error_has_a_code_a_sentence_and_each_violation);
    tcase_add_test(tests, the_log_has_a_line_for_each_request_and_no_secret);
    tcase_add_test(tests, a_quiet_host_logs_no_request);
    return suite;
}
