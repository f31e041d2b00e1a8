/* What handlers send: whole replies and streams. */
#include "sample_server.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

static int reply_with_headers(oa_exchange *exchange)
{
    char long_value[2000] = {0};
    memset(long_value, 'v', sizeof long_value - 1);
    ck_assert(oa_reply_header(exchange, "X-Long", oa_cstr(long_value)));
    ck_assert(oa_reply_header(exchange, "content-type", OA_STR("image/png")));
    ck_assert(!oa_reply_header(exchange, "X-Bad", OA_STR("a\r\nSet-Cookie: b")));
    ck_assert(!oa_reply_header(exchange, "X-Bad", OA_STR("a\0b")));
    ck_assert(!oa_reply_header(exchange, "X-Bad: a\r\nB", OA_STR("c")));
    ck_assert(!oa_reply_header(exchange, "content-length", OA_STR("1")));
    oa_reply_bytes(exchange, 201, "text/plain", OA_STR("first"));
    ck_assert_int_eq(oa_reply_bytes(exchange, 500, "text/plain", OA_STR("second")), 201);
    return 201;
}

START_TEST(headers_stay_headers)
{
    sample_start_acting(reply_with_headers);
    int socket = wire_connect(sample_port());
    wire_send(socket, wire_request("GET /act", "Connection: close\r\n", NULL));
    wire_reply reply = wire_read(socket);
    assert_str(reply.body, "first");
    assert_contains(reply.head, "HTTP/1.1 201 Created\r\n");
    assert_contains(reply.head, "vv\r\ncontent-type: image/png\r\n\r\n");
    ck_assert_ptr_null(strstr(reply.head, "text/plain"));
    ck_assert(wire_ends(socket));

    struct tm date = {0};
    ck_assert_ptr_nonnull(strptime(strstr(reply.head, "Date: "), "Date: %a, %d %b %Y %T GMT", &date));
    ck_assert_double_eq_tol(difftime(time(NULL), timegm(&date)), 0, 600);
}
END_TEST

static unsigned segments_received(int socket)
{
    struct tcp_info info = {0};
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info.tcpi_data_segs_in;
}

START_TEST(a_reply_is_one_segment)
{
    int socket = wire_connect(sample_port());
    wire_send(socket, wire_request("GET /items/a", "", NULL));
    wire_read(socket);
    ck_assert_uint_eq(segments_received(socket), 1);

    wire_send(socket, wire_request("GET /count?lines=3", "", NULL));
    wire_reply stream = wire_read(socket);
    assert_str(stream.body, "1\n2\n3\n");
    assert_contains(stream.head, "Content-Type: application/x-ndjson\r\n");
    ck_assert(stream.complete);
    ck_assert_uint_eq(stream.chunks, 3);
    ck_assert_uint_le(segments_received(socket), 1 + 3 + 1);

    wire_send(socket, wire_request("GET /count?lines=0", "", NULL));
    stream = wire_read(socket);
    ck_assert(stream.status == 200 && stream.complete && stream.body.len == 0);
}
END_TEST

static sem_t client_has_read;

static int send_and_wait(oa_exchange *exchange)
{
    int no_delay = 0;
    getsockopt(oa_exchange_socket(exchange), IPPROTO_TCP, TCP_NODELAY, &no_delay, &(socklen_t){sizeof no_delay});
    ck_assert(no_delay);
    oa_stream_send_bytes(exchange, 200, "text/event-stream", OA_STR("data: 1\n\n"));
    sem_wait(&client_has_read);
    oa_stream_send_bytes(exchange, 200, "text/event-stream", OA_STR(""));
    oa_stream_send_bytes(exchange, 200, "text/event-stream", OA_STR("data: 2\n\n"));
    return 200;
}

START_TEST(a_stream_is_live)
{
    sem_init(&client_has_read, 0, 0);
    sample_start_acting(send_and_wait);
    int socket = wire_connect(sample_port());
    wire_send(socket, wire_request("GET /act", "", NULL));
    ck_assert(!wire_ends(socket));
    sem_post(&client_has_read);
    wire_reply reply = wire_read(socket);
    assert_str(reply.body, "data: 1\n\ndata: 2\n\n");
    ck_assert(reply.complete);
}
END_TEST

static int fail_in_stream(oa_exchange *exchange)
{
    oa_stream_send(exchange, 200, &sample_lines, &(int64_t){1});
    return oa_refuse(exchange, 500, &(oa_error){.message = "too late"});
}

START_TEST(a_failed_stream_is_incomplete)
{
    sample_start_acting(fail_in_stream);
    wire_reply reply = sample_get("/act");
    assert_str(reply.body, "1\n");
    ck_assert(!reply.complete);
}
END_TEST

static int forget_to_reply(oa_exchange *exchange)
{
    (void)exchange;
    return 200;
}

START_TEST(every_request_gets_a_reply)
{
    assert_reply(sample_get("/act"), 501, "{\"code\":\"not_implemented\",\"message\":\"act is not implemented\"}");
    sample_stop();
    sample_start_acting(forget_to_reply);
    assert_reply(sample_get("/act"), 500, "no reply");
}
END_TEST

static int use_much_stack(oa_exchange *exchange)
{
    char block[2 << 20];
    memset(block, 'x', sizeof block);
    return oa_reply_bytes(exchange, 200, "text/plain", (oa_str){block, 3});
}

START_TEST(handlers_have_a_real_stack)
{
    sample_start_acting(use_much_stack);
    assert_reply(sample_get("/act"), 200, "xxx");

    pthread_attr_t others;
    size_t size;
    pthread_attr_init(&others);
    pthread_attr_setstacksize(&others, 1 << 20);
    pthread_attr_getstacksize(&others, &size);
    pthread_attr_destroy(&others);
    ck_assert_uint_eq(size, 1 << 20);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("replies");
    TCase *tests = sample_case(suite, "replies");
    tcase_add_test(tests, headers_stay_headers);
    tcase_add_test(tests, a_reply_is_one_segment);
    tcase_add_test(tests, a_stream_is_live);
    tcase_add_test(tests, a_failed_stream_is_incomplete);
    tcase_add_test(tests, every_request_gets_a_reply);
    tcase_add_test(tests, handlers_have_a_real_stack);
    return suite;
}
