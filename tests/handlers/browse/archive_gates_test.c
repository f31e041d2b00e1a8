#include "tests/handlers/browse/logs.h"
#include "tests/support/clock.h"

#include <arpa/inet.h>
#include <sys/fsuid.h>
#include <unistd.h>

#define PASS_PATH "/api/web-auth/session"
#define NOBODY 65534

static const char *origin;

static void start_with(const char *token)
{
    test_clock_stop();
    test_write_file(test_home_path("config.toml"), "[serve]\nallowed_origins = [\"https://friend.example\"]\n");
    host = token ? test_host_start("--auth-token", token) : test_host_start(NULL);
    origin = test_format("http://127.0.0.1:%d", host->control_port);
}

static void stop(void)
{
    test_host_stop(host);
}

#define as_browser(verb, to, ...) \
    test_send(host,               \
              (test_request){     \
                  .method = (verb), .path = (to), .control = true, .token = "", .headers = TEST_HEADERS(__VA_ARGS__)})

static const char *cookie_of(test_reply issued)
{
    assert_status(issued, 201);
    const char *line = test_header(issued, "Set-Cookie");
    return test_format("%.*s", (int)strcspn(line, ";"), line);
}

static const char *sign_in(void)
{
    return cookie_of(as_browser("POST", PASS_PATH, "Origin", origin));
}

static test_reply read_with(const char *cookie)
{
    return as_browser("GET", "/api/sessions", "Cookie", cookie, "Sec-Fetch-Site", "same-origin");
}

static void assert_state(test_reply reply, int status, const char *state)
{
    assert_error(reply, status, test_format("web_credential_%s", state), "");
    ck_assert_str_eq(test_header(reply, "X-Polylogue-Web-Credential-State"), test_text_at(reply.json, "/error"));
}

START_TEST(a_pass_travels_only_in_its_cookie)
{
    start_with("sesame");
    test_reply issued = as_browser("POST", PASS_PATH, "Origin", origin);
    const char *cookie = cookie_of(issued);
    assert_contains(test_header(issued, "Set-Cookie"), "; Path=/; Max-Age=300; HttpOnly; SameSite=Strict");
    ck_assert_ptr_null(strstr(issued.body, strchr(cookie, '=') + 1));
    assert_json(test_at(issued.json, "/credential"), JSON({"state": "ready", "expires_at": "2030-01-01T00:05:00Z", "scopes": ["events", "read", "user_state"]}));
    assert_status(read_with(cookie), 200);
    assert_status(
        as_browser("GET", "/api/events?poll=1", "Cookie", cookie, "Referer", test_format("%s/app?q=1", origin)), 200);
    assert_status(as_browser("GET", "/host/v1/info", "Cookie", cookie, "Origin", origin), 401);
}
END_TEST

START_TEST(each_failure_has_its_state)
{
    start_with("sesame");
    const char *cookie = sign_in();
    assert_state(as_browser("GET", "/api/sessions", "X-Polylogue-Web-Client", "1"), 401, "missing");
    assert_state(read_with("polylogue_web_credential=guess"), 401, "invalid");
    assert_state(as_browser("GET", "/api/sessions", "Cookie", cookie), 403, "wrong_origin");
    assert_state(as_browser("GET", "/api/sessions", "Cookie", cookie, "Referer", "http://127.0.0.1:1/"), 403,
                 "wrong_origin");
    const char *other_name = test_format("localhost:%d", host->control_port);
    assert_state(
        as_browser("GET", "/api/sessions", "Cookie", cookie, "Host", other_name, "Sec-Fetch-Site", "same-origin"), 403,
        "wrong_origin");
    assert_state(as_browser("POST", "/api/ingest", "Cookie", cookie, "Origin", origin), 403, "insufficient_scope");
    test_clock_advance(300 * MS_PER_SECOND);
    assert_state(read_with(cookie), 401, "expired");
}
END_TEST

START_TEST(a_pass_ends_when_it_is_revoked_or_replaced)
{
    start_with(NULL);
    const char *first = sign_in();
    const char *second = cookie_of(as_browser("POST", PASS_PATH, "Origin", origin, "Cookie", first));
    assert_state(as_browser("DELETE", PASS_PATH, "Origin", origin, "Cookie", first), 401, "revoked");
    assert_state(as_browser("DELETE", PASS_PATH, "Origin", "http://127.0.0.1:1", "Cookie", second), 403,
                 "wrong_origin");
    test_reply revoked = as_browser("DELETE", PASS_PATH, "Origin", origin, "Cookie", second);
    assert_status(revoked, 200);
    assert_contains(test_header(revoked, "Set-Cookie"), "Max-Age=0");
    assert_state(as_browser("DELETE", PASS_PATH, "Origin", origin, "Cookie", second), 401, "revoked");
    assert_state(as_browser("DELETE", PASS_PATH, "Origin", origin), 401, "missing");
}
END_TEST

START_TEST(only_the_hosts_own_origin_signs_in)
{
    start_with("sesame");
    assert_state(test_post(host, PASS_PATH, NULL, .control = true), 403, "wrong_origin");
    assert_state(as_browser("POST", PASS_PATH, "Origin", "https://friend.example"), 403, "wrong_origin");
    assert_state(as_browser("POST", PASS_PATH, "Origin", "http://evil.example", "Host", "evil.example"), 403,
                 "wrong_origin");
    assert_status(
        test_get(host, "/api/sessions", .control = true, .headers = TEST_HEADERS("Origin", "https://friend.example")),
        200);
}
END_TEST

START_TEST(every_operation_has_the_same_gates)
{
    static const char *const paths[] = {"/api/sessions?",   "/api/sessions/x/read?", "/api/query-units?",
                                        "/api/assertions?", "/api/facets?",          "/api/nothing?"};
    start_with("sesame");
    for (size_t i = 0; i < OA_COUNT(paths); i++) {
        assert_error(test_get(host, paths[i], .control = true, .token = ""), 401, "unauthorized", "bearer");
        assert_error(test_get(host, paths[i], .control = true, .token = "wrong"), 401, "unauthorized", "bearer");
        assert_error(as_browser("GET", paths[i], "Host", "evil.example"), 403, "host_not_allowed", "Host");
        assert_error(browse("%sAPI_KEY=1", paths[i]), 400, "credential_in_query", "header");
        assert_error(browse("%sa=1&t%%6Fken=sesame", paths[i]), 400, "credential_in_query", "header");
    }
    assert_error(as_browser("POST", PASS_PATH "?token=1", "Origin", origin), 400, "credential_in_query", "");
    assert_error(as_browser("DELETE", PASS_PATH "?secret", "Origin", origin), 400, "credential_in_query", "");
    assert_status(test_get(host, "/healthz/ready", .control = true, .token = ""), 200);
    assert_status(test_get(host, "/metrics", .control = true, .token = ""), 200);
}
END_TEST

/* A socket belongs to the file-system user of the thread that makes it. */
static int status_as(uid_t user, const char *line, const char *headers)
{
    setfsuid(user);
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setfsuid(geteuid());
    struct sockaddr_in address = {AF_INET, htons((uint16_t)host->control_port), {htonl(INADDR_LOOPBACK)}, {0}};
    ck_assert_int_eq(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    const char *request = test_format("%s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nOrigin: %s\r\nContent-Length: 0\r\n%s\r\n",
                                      line, host->control_port, origin, headers);
    ck_assert_int_eq(write(connection, request, strlen(request)), (ssize_t)strlen(request));
    char head[sizeof "HTTP/1.1 200" - 1];
    ck_assert_int_eq(recv(connection, head, sizeof head, MSG_WAITALL), (ssize_t)sizeof head);
    close(connection);
    int64_t status;
    ck_assert(oa_str_to_int((oa_str){head + sizeof head - 3, 3}, &status));
    return (int)status;
}

START_TEST(another_user_needs_the_token)
{
    start_with("sesame");
    ck_assert_int_eq(status_as(geteuid(), "POST " PASS_PATH, ""), 201);
    ck_assert_int_eq(status_as(NOBODY, "POST " PASS_PATH, ""), 403);
    ck_assert_int_eq(status_as(NOBODY, "GET /api/sessions", test_format("Cookie: %s\r\n", sign_in())), 403);
    ck_assert_int_eq(status_as(NOBODY, "GET /api/sessions", "Authorization: Bearer sesame\r\n"), 200);
    test_host_stop(host);
    start_with(NULL);
    ck_assert_int_eq(status_as(NOBODY, "GET /api/sessions", "Authorization: Bearer any\r\n"), 403);
    ck_assert_int_eq(status_as(NOBODY, "GET /healthz/live", ""), 200);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("archive_gates");
    TCase *tests = test_case(suite, "gates");
    tcase_add_checked_fixture(tests, NULL, stop);
    tcase_add_test(tests, a_pass_travels_only_in_its_cookie);
    tcase_add_test(tests, each_failure_has_its_state);
    tcase_add_test(tests, a_pass_ends_when_it_is_revoked_or_replaced);
    tcase_add_test(tests, only_the_hosts_own_origin_signs_in);
    tcase_add_test(tests, every_operation_has_the_same_gates);
    if (geteuid() == 0) /* nobody else can pose as another user */
        tcase_add_test(tests, another_user_needs_the_token);
    return suite;
}
