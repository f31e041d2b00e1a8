#include "oa/http.h"
#include "tests/support/mock_server.h"
#include "tests/support/test.h"

#include <stdlib.h>

static mock_server *server;
static oa_http_reply reply;
static oa_error error;

static bool redirect(const mock_request *request, int status, const char *location)
{
    const char *headers = oa_str_format(request->arena, "Location: %s\r\nConnection: close\r\n", location).ptr;
    return mock_reply(request, status, headers, OA_STR("moved"));
}

static bool answer(void *context, const mock_request *request)
{
    (void)context;
    oa_str target = oa_cstr(request->target);
    if (oa_str_starts_with(target, "/302?") || oa_str_starts_with(target, "/307?"))
        return redirect(request, (int)strtol(target.ptr + 1, NULL, 10), target.ptr + 5);
    if (oa_str_is(target, "/loop"))
        return redirect(request, 302, "/loop");
    if (oa_str_is(target, "/missing"))
        return mock_reply(request, 404, "X-Why:  gone \r\n", OA_STR("no such thing"));
    if (oa_str_is(target, "/connection"))
        return mock_reply(request, 200, "", oa_str_format(request->arena, "%d", request->connection));
    if (oa_str_is(target, "/cut") || oa_str_is(target, "/stall")) {
        mock_send(request, OA_STR("HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nstart"));
        return oa_str_is(target, "/stall");
    }
    if (oa_str_is(target, "/hints"))
        mock_send(request, OA_STR("HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"));
    return oa_str_is(target, "/silent") ||
           mock_reply(request, 200, "", oa_str_format(request->arena, "%s%s", request->head, request->body.ptr));
}

static void start(void)
{
    server = mock_server_start(answer, NULL);
}

static void stop(void)
{
    mock_server_stop(server);
}

static bool send_to(const char *target, oa_http_request request)
{
    request.url = test_format("%s%s", mock_server_url(server), target);
    return oa_http_send(NULL, &request, test_arena(), &reply, &error);
}

static void assert_fails(const char *target, oa_http_request request, oa_error_kind kind, const char *words)
{
    ck_assert(!send_to(target, request));
    assert_contains(error.message, words);
    ck_assert_int_eq(error.kind, kind);
}

static oa_http_header_list header(const char *name, const char *value)
{
    oa_http_header_list headers = {0};
    oa_http_header_add(test_arena(), &headers, name, oa_cstr(value));
    return headers;
}

START_TEST(a_request_goes_as_written)
{
    oa_http_request request = {.method = "PATCH", .headers = header("X-Empty", ""), .body = OA_STR("hello")};
    assert_ok(send_to("/echo?a=b", request), error);
    assert_contains(reply.body.ptr, "PATCH /echo?a=b HTTP/1.1\r\n");
    assert_contains(reply.body.ptr, "X-Empty:\r\n");
    assert_contains(reply.body.ptr, "\r\n\r\nhello");
    ck_assert(!strstr(reply.body.ptr, "Content-Type"));
}

START_TEST(an_error_status_is_a_reply)
{
    assert_ok(send_to("/missing", (oa_http_request){0}), error);
    ck_assert_int_eq(reply.status, 404);
    assert_str(oa_http_header_find(reply.headers, "x-why"), "gone");
    assert_str(reply.body, "no such thing");
}

START_TEST(an_interim_reply_is_passed_over)
{
    assert_ok(send_to("/hints", (oa_http_request){0}), error);
    ck_assert_int_eq(reply.status, 200);
    ck_assert_ptr_null(oa_http_header_find(reply.headers, "Link").ptr);
}

START_TEST(text_cannot_become_a_header)
{
    assert_fails("/", (oa_http_request){.headers = header("A", "b\r\nC: d")}, OA_ERROR_INVALID, "line break");
    assert_fails("/", (oa_http_request){.headers = header("A: b", "c")}, OA_ERROR_INVALID, "header's name");
    assert_fails("/", (oa_http_request){.method = "GET /x"}, OA_ERROR_INVALID, "method");
    assert_fails("/\r\nA: b", (oa_http_request){0}, OA_ERROR_INVALID, "malformed");
}

START_TEST(a_long_body_is_refused_or_cut)
{
    assert_ok(send_to("/missing", (oa_http_request){.max_body = 13}), error);
    assert_fails("/missing", (oa_http_request){.max_body = 12}, OA_ERROR_TOO_LARGE, "limit of 12 bytes");
    assert_ok(send_to("/missing", (oa_http_request){.max_body = 7, .truncate = true}), error);
    assert_str(reply.body, "no such");
    ck_assert(reply.truncated);
}

static bool log_head(void *log, const oa_http_reply *head, oa_error *unused)
{
    (void)unused;
    oa_buf_printf(log, "[%d]", head->status);
    return true;
}

static bool log_and_stop(void *log, oa_str bytes, oa_error *why)
{
    oa_buf_add(log, bytes);
    return oa_fail(why, OA_ERROR_CONFLICT, "enough");
}

START_TEST(a_stream_shows_its_status_first_and_can_be_stopped)
{
    oa_buf log = {.arena = test_arena()};
    oa_http_request request = {.context = &log, .on_head = log_head, .on_body = log_and_stop};
    assert_fails("/stall", request, OA_ERROR_CONFLICT, "enough");
    assert_ok(send_to("/missing", request), error);
    assert_str(oa_buf_str(&log), "[200]start[404]");
    assert_str(reply.body, "no such thing");
}

static bool cancel_in_the_end(void *polls)
{
    return ++*(int *)polls > 4;
}

START_TEST(every_wait_can_be_ended)
{
    int polls = 0;
    oa_http_request cancelled = {.context = &polls, .cancelled = cancel_in_the_end};
    assert_fails("/silent", cancelled, OA_ERROR_CANCELLED, "cancelled");
    assert_fails("/silent", (oa_http_request){.timeout_ms = 100}, OA_ERROR_UNAVAILABLE, "within 0.1 s");
    assert_fails("/stall", (oa_http_request){.stall_timeout_ms = 100}, OA_ERROR_UNAVAILABLE, "nothing for 0.1 s");
}

START_TEST(a_cut_body_is_an_error)
{
    assert_fails("/cut", (oa_http_request){0}, OA_ERROR_UNAVAILABLE, "lost the connection to 127.0.0.1:");
}

static bool refuse(void *context, const char *url, oa_error *why)
{
    (void)context;
    return oa_fail(why, OA_ERROR_DENIED, "not %s", url);
}

START_TEST(a_redirect_is_followed_only_with_approval)
{
    assert_ok(send_to("/302?/echo", (oa_http_request){0}), error);
    ck_assert_int_eq(reply.status, 302);
    const char *refusal = test_format("not %s/echo", mock_server_url(server));
    assert_fails("/302?/echo", (oa_http_request){.on_redirect = refuse}, OA_ERROR_DENIED, refusal);

    oa_http_request request = {.on_redirect = oa_http_follow_any};
    assert_fails("/loop", request, OA_ERROR_UNAVAILABLE, "10 redirects");
    test_write_file("secret", "secret");
    assert_fails(test_format("/302?file://%s", test_path("secret")), request, OA_ERROR_INVALID, "http://");
}

START_TEST(only_a_307_repeats_a_post)
{
    oa_http_request request = {.method = "POST", .body = OA_STR("hello"), .on_redirect = oa_http_follow_any};
    assert_ok(send_to("/307?/echo", request), error);
    assert_contains(reply.body.ptr, "hello");
    assert_ok(send_to("/302?/echo", request), error);
    ck_assert(oa_str_starts_with(reply.body, "GET /echo") && !strstr(reply.body.ptr, "hello"));
}

START_TEST(credentials_stay_with_their_origin)
{
    oa_http_request request = {.headers = header("X-Api-Key", "secret"), .on_redirect = oa_http_follow_any};
    oa_http_header_add(test_arena(), &request.headers, "Range", OA_STR("bytes=5-"));
    assert_ok(send_to("/302?/echo", request), error);
    assert_contains(reply.body.ptr, "secret");

    mock_server *other = mock_server_start(answer, NULL);
    assert_ok(send_to(test_format("/302?%s/echo", mock_server_url(other)), request), error);
    assert_contains(reply.url, mock_server_url(other));
    assert_contains(reply.body.ptr, "Range: bytes=5-");
    ck_assert(!strstr(reply.body.ptr, "secret"));
    mock_server_stop(other);
}

START_TEST(a_handle_keeps_its_connection)
{
    oa_http *http = oa_http_open();
    oa_http_request request = {.url = test_format("%s/connection", mock_server_url(server))};
    for (int i = 0; i < 3; i++) {
        assert_ok(oa_http_send(http, &request, test_arena(), &reply, &error), error);
        assert_str(reply.body, "1");
    }
    oa_http_close(http);
}

START_TEST(loopback_passes_no_proxy)
{
    unsetenv("no_proxy");
    unsetenv("NO_PROXY");
    setenv("http_proxy", mock_server_url(server), 1);
    assert_ok(send_to("/echo", (oa_http_request){0}), error);
    assert_contains(reply.body.ptr, "GET /echo "); /* a proxy would be sent the whole URL */
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("http client");
    TCase *tests = test_case(suite, "requests");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, a_request_goes_as_written);
    tcase_add_test(tests, an_error_status_is_a_reply);
    tcase_add_test(tests, an_interim_reply_is_passed_over);
    tcase_add_test(tests, text_cannot_become_a_header);
    tcase_add_test(tests, a_long_body_is_refused_or_cut);
    tcase_add_test(tests, a_stream_shows_its_status_first_and_can_be_stopped);
    tcase_add_test(tests, every_wait_can_be_ended);
    tcase_add_test(tests, a_cut_body_is_an_error);
    tcase_add_test(tests, a_redirect_is_followed_only_with_approval);
    tcase_add_test(tests, only_a_307_repeats_a_post);
    tcase_add_test(tests, credentials_stay_with_their_origin);
    tcase_add_test(tests, a_handle_keeps_its_connection);
    tcase_add_test(tests, loopback_passes_no_proxy);
    return suite;
}
