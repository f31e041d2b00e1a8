/* The parts of HTTP that civetweb gets wrong or leaves out. */
#include "sample_server.h"

#include <sys/socket.h>

#define GET_ITEM "GET /items/next HTTP/1.1\r\nHost: x\r\n\r\n"

static int open_with(const char *bytes)
{
    int socket = wire_connect(sample_port());
    wire_send(socket, bytes);
    return socket;
}

static void assert_last_reply(int socket, int status, const char *part)
{
    wire_reply reply = wire_read(socket);
    assert_reply(reply, status, part);
    assert_contains(reply.head, "Connection: close\r\n");
    ck_assert(wire_ends(socket));
}

static const char *repeat(const char *text, size_t times)
{
    oa_buf all = {.arena = test_arena()};
    for (size_t i = 0; i < times; i++)
        oa_buf_puts(&all, text);
    return oa_buf_str(&all).ptr;
}

START_TEST(a_connection_carries_many_requests)
{
    int socket =
        open_with(test_format("%s%s%s", wire_request("POST /text", "", "one"),
                              wire_request("POST /nowhere", "", GET_ITEM), wire_request("POST /text", "", "two")));
    assert_reply(wire_read(socket), 200, "one");
    assert_reply(wire_read(socket), 404, "nowhere");
    assert_reply(wire_read(socket), 200, "two");
    wire_send(socket, GET_ITEM);
    assert_reply(wire_read(socket), 200, "next");
}
END_TEST

static const struct {
    const char *head;
    int status;
    const char *message;
} bad_heads[] = {
    {"POST /text HTTP/1.1\r\n", 400, "one Host"},
    {"POST /text HTTP/1.1\r\nHost: a\r\nHost: b\r\n", 400, "one Host"},
    {"POST /text HTTP/1.1\r\nHost: x\r\nContent-Length: 0\r\nContent-Length: 38\r\n", 400, "one Content-Length"},
    {"POST /text HTTP/1.1\r\nHost: x\r\nContent-Length: 3\r\nTransfer-Encoding: chunked\r\n", 400,
     "one Content-Length"},
    {"POST /text HTTP/1.1\r\nHost: x\r\nContent-Length: 0x26\r\n", 400, "a number of bytes"},
    {"POST /text HTTP/1.1\r\nHost: x\r\nContent-Length: +0\r\n", 400, "a number of bytes"},
    {"POST /text HTTP/1.1\r\nHost: x\r\nContent-Length: 99999999999999999999\r\n", 400, "a number of bytes"},
    {"POST /text HTTP/1.1\r\nHost: x\r\nContent-Length: many\r\n", 400, "malformed"},
    {"POST /text HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: identity\r\n", 400, "chunked"},
    {"GET /items/café HTTP/1.1\r\nHost: x\r\n", 400, "percent-encode"},
    {"GET /items/a HTTP/3.0\r\nHost: x\r\n", 505, "HTTP/1.1"},
};

START_TEST(a_bad_head_ends_the_connection)
{
    int socket = open_with(test_format("%s\r\n" GET_ITEM, bad_heads[_i].head));
    assert_last_reply(socket, bad_heads[_i].status, bad_heads[_i].message);
}
END_TEST

START_TEST(no_header_is_dropped_in_silence)
{
    assert_reply(sample_ask("POST /text", repeat("A: b\r\n", 61), "fits"), 200, "fits");
    assert_last_reply(open_with(wire_request("POST /text", repeat("A: b\r\n", 63), GET_ITEM)), 431, "fewer than 64");
    assert_last_reply(open_with(wire_request("GET /items/a", test_format("A: %s\r\n", repeat("b", 40000)), NULL)), 400,
                      "32 KiB");
}
END_TEST

START_TEST(civetweb_answers_nothing_itself)
{
    wire_reply preflight =
        sample_ask("OPTIONS /notes", "Origin: http://a.test\r\nAccess-Control-Request-Method: PUT\r\n", NULL);
    ck_assert_int_eq(preflight.status, 405);
    ck_assert_ptr_null(strstr(preflight.head, "Access-Control"));
    assert_reply(sample_get("/ITEMS/a"), 404, "not_found");
    assert_reply(sample_get("/items/a/b"), 404, "not_found");
    assert_reply(sample_get("/x/../items/a"), 404, "not_found");
    assert_reply(sample_get(test_format("http://localhost:%d/items/whole", sample_port())), 200, "whole");
}
END_TEST

START_TEST(says_when_it_will_close)
{
    assert_last_reply(open_with(wire_request("GET /items/a", "Connection: close\r\n", NULL)), 200, "\"a\"");
    assert_last_reply(open_with(wire_request("GET /items/a", "Connection: Upgrade\r\nUpgrade: h2c\r\n", NULL)), 200,
                      "\"a\"");
    assert_last_reply(open_with("GET /items/a HTTP/1.0\r\n\r\n"), 200, "\"a\"");
    assert_last_reply(open_with("GET /count?lines=2 HTTP/1.0\r\nConnection: keep-alive\r\n\r\n"), 200, "1\n2\n");

    int socket = open_with("GET /items/a HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n" GET_ITEM);
    wire_reply kept = wire_read(socket);
    assert_contains(kept.head, "Connection: keep-alive\r\n");
    assert_reply(wire_read(socket), 200, "next");
}
END_TEST

START_TEST(head_has_no_body)
{
    size_t length = sample_get("/items/a").body.len;
    int socket = open_with("HEAD /items/a HTTP/1.1\r\nHost: x\r\n\r\nHEAD /none HTTP/1.1\r\nHost: x\r\n\r\n"
                           "HEAD /count HTTP/1.1\r\nHost: x\r\n\r\n" GET_ITEM);
    wire_reply first = wire_read_head(socket);
    assert_contains(first.head, test_format("Content-Length: %zu\r\n", length));
    ck_assert_int_eq(wire_read_head(socket).status, 404);
    ck_assert_int_eq(wire_read_head(socket).status, 200);
    assert_reply(wire_read(socket), 200, "next");
}
END_TEST

START_TEST(a_body_is_invited_only_if_it_is_wanted)
{
    int socket = open_with(wire_request("POST /text", "Expect: 100-continue\r\nContent-Length: 4\r\n", NULL));
    ck_assert_int_eq(wire_read_head(socket).status, 100);
    wire_send(socket, "late");
    assert_reply(wire_read(socket), 200, "late");
    wire_send(socket, wire_request("POST /text", "Expect: 100-continue\r\nContent-Length: 5000000\r\n", NULL));
    assert_last_reply(socket, 413, "4194304");
}
END_TEST

START_TEST(a_large_body_arrives_whole)
{
    const char *piece = repeat("0123456789", 10000);
    const char *chunks = repeat(test_format("%zx\r\n%s\r\n", strlen(piece), piece), 8);
    const char *whole = repeat(piece, 8);
    int socket = open_with(wire_request("POST /text", "Transfer-Encoding: chunked\r\n", NULL));
    wire_send(socket, test_format("%s0\r\n\r\n", chunks));
    ck_assert(oa_str_is(wire_read(socket).body, whole));
    wire_send(socket, wire_request("POST /text", "", whole));
    ck_assert(oa_str_is(wire_read(socket).body, whole));
}
END_TEST

START_TEST(a_cut_body_is_not_served)
{
    const char *requests[] = {
        wire_request("POST /text", "Content-Length: 10\r\n", NULL),
        test_format("%s5\r\n", wire_request("POST /text", "Transfer-Encoding: chunked\r\n", NULL)),
        test_format("%s3\r\nabc\r\n", wire_request("POST /text", "Transfer-Encoding: chunked\r\n", NULL)),
    };
    int socket = open_with(test_format("%s123", requests[_i]));
    shutdown(socket, SHUT_WR);
    assert_last_reply(socket, 400, "breaks off");
}
END_TEST

START_TEST(a_client_that_sends_everything_first_sees_the_refusal)
{
    int socket = open_with(wire_request("POST /text", "Content-Length: 20000000\r\n", NULL));
    const char *piece = repeat("0123456789", 10000);
    for (int i = 0; i < 200; i++)
        wire_send(socket, piece);
    assert_last_reply(socket, 413, "limit");
}
END_TEST

START_TEST(an_endless_body_is_not_drained)
{
    int socket = open_with(wire_request("POST /text", "Content-Length: 9000000000000\r\n", NULL));
    oa_str piece = oa_cstr(repeat("0123456789", 10000));
    int sent = 0;
    while (sent < 2000 && send(socket, piece.ptr, piece.len, MSG_NOSIGNAL) > 0)
        sent++;
    ck_assert_int_lt(sent, 2000);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("protocol");
    TCase *tests = sample_case(suite, "protocol");
    tcase_add_test(tests, a_connection_carries_many_requests);
    tcase_add_loop_test(tests, a_bad_head_ends_the_connection, 0, OA_COUNT(bad_heads));
    tcase_add_test(tests, no_header_is_dropped_in_silence);
    tcase_add_test(tests, civetweb_answers_nothing_itself);
    tcase_add_test(tests, says_when_it_will_close);
    tcase_add_test(tests, head_has_no_body);
    tcase_add_test(tests, a_body_is_invited_only_if_it_is_wanted);
    tcase_add_test(tests, a_large_body_arrives_whole);
    tcase_add_loop_test(tests, a_cut_body_is_not_served, 0, 3);
    tcase_add_test(tests, a_client_that_sends_everything_first_sees_the_refusal);
    tcase_add_test(tests, an_endless_body_is_not_drained);
    return suite;
}
