/* Crowds, slow clients, hang-ups and stopping. A timeout of an hour shows that no test passes by waiting it out. */
#include "sample_server.h"

#include <semaphore.h>
#include <sys/socket.h>
#include <unistd.h>

#define HOUR_MS 3600000

static sem_t arrived;
static sem_t finished;

static int count_arrival(oa_exchange *exchange)
{
    (void)exchange;
    return sem_post(&arrived);
}

static void count_finish(void *context, const oa_log_entry *entry)
{
    (void)context;
    (void)entry;
    sem_post(&finished);
}

static void start(size_t max_connections, int timeout_ms)
{
    sem_init(&arrived, 0, 0);
    sem_init(&finished, 0, 0);
    sample_start((oa_server_options){
        .max_connections = max_connections, .timeout_ms = timeout_ms, .gate = count_arrival, .log = count_finish});
}

static int open_with(const char *bytes)
{
    int socket = wire_connect(sample_port());
    wire_send(socket, bytes);
    return socket;
}

/* Returns once the server has the request. */
static int open_request(const char *method_and_target, const char *headers)
{
    int socket = open_with(wire_request(method_and_target, headers, NULL));
    sem_wait(&arrived);
    return socket;
}

static const char *const stalls[] = {
    "",
    "GET /items/a HT",
    "GET /items/a HTTP/1.1\r\nHost: x\r\n\r\n",
    "POST /text HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\nslow",
    "POST /nowhere HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\nslow",
};

START_TEST(stalled_clients_lock_nobody_out)
{
    start(8, HOUR_MS);
    for (int i = 0; i < 10; i++)
        open_with(stalls[_i]);
    assert_reply(sample_get("/items/served"), 200, "served");
}
END_TEST

/* At a second each, which is a stalled transfer's grace on a crowded server, this would outlast the test. */
START_TEST(a_long_queue_of_stalled_clients_is_cleared)
{
    start(2, HOUR_MS);
    for (int i = 0; i < 400; i++)
        open_with("POST /text HTTP/1.1\r\nHost: h\r\nContent-Length: 9\r\n\r\n");
    assert_reply(sample_get("/items/served"), 200, "served");
}
END_TEST

START_TEST(the_oldest_idle_connection_goes_first)
{
    start(4, HOUR_MS);
    int working = open_request("GET /wait", "");
    int oldest = open_request("GET /items/a", "");
    wire_read(oldest);
    /* The watchdog's clock is coarse. */
    ck_assert(!wire_stirs(oldest, 100));
    int newer = open_request("GET /items/a", "");
    wire_read(newer);
    open_request("GET /wait", "");

    ck_assert(wire_ends(oldest));
    ck_assert(!wire_stirs(newer, 0));
    ck_assert(!wire_stirs(working, 0));
}
END_TEST

START_TEST(a_crowded_server_keeps_no_connection)
{
    start(4, HOUR_MS);
    for (int i = 0; i < 3; i++)
        open_request("GET /wait", "");
    wire_reply reply = sample_get("/items/a");
    assert_contains(reply.head, "Connection: close\r\n");
}
END_TEST

START_TEST(a_burst_is_served_in_full)
{
    start(4, HOUR_MS);
    int sockets[100];
    for (size_t i = 0; i < OA_COUNT(sockets); i++)
        sockets[i] = open_with(wire_request(test_format("GET /items/n%zu", i), "", NULL));
    for (size_t i = 0; i < OA_COUNT(sockets); i++) {
        assert_reply(wire_read(sockets[i]), 200, test_format("\"n%zu\"", i));
        close(sockets[i]);
    }
}
END_TEST

START_TEST(a_trickled_body_times_out)
{
    start(8, 300);
    int socket = open_request("POST /text", "Content-Length: 100000\r\n");
    while (!wire_stirs(socket, 20))
        send(socket, "x", 1, MSG_NOSIGNAL);
    assert_reply(wire_read(socket), 408, "too slowly");
}
END_TEST

START_TEST(an_idle_connection_times_out)
{
    start(8, 100);
    ck_assert(wire_ends(open_with(stalls[_i])));
}
END_TEST

static int flood(oa_exchange *exchange)
{
    static const char block[1 << 16];
    while (oa_stream_send_bytes(exchange, 200, "text/plain", (oa_str){block, sizeof block}))
        continue;
    return sem_post(&finished);
}

START_TEST(a_client_that_does_not_read_is_dropped)
{
    sem_init(&finished, 0, 0);
    static sample_action action = {flood};
    sample_start((oa_server_options){.timeout_ms = 300, .context = &action});
    int socket = open_with(wire_request("GET /act", "", NULL));
    sem_wait(&finished);
    ck_assert(!wire_read(socket).complete);
}
END_TEST

START_TEST(a_handler_sees_a_hang_up)
{
    start(8, HOUR_MS);
    int staying = open_request("GET /wait", "");
    close(open_request(_i == 0 ? "GET /wait" : "GET /count", ""));
    sem_wait(&finished);
    ck_assert(!wire_stirs(staying, 0));
}
END_TEST

START_TEST(streams_are_capped)
{
    start(4, HOUR_MS);
    int first = open_request("GET /wait?stream", "");
    wire_read_head(first);
    wire_read_head(open_request("GET /wait?stream", ""));

    wire_reply refused = sample_get("/count?lines=1");
    assert_reply(refused, 503, "all 2 streams are in use");
    assert_contains(refused.head, "Retry-After: 1\r\n");
    ck_assert_int_eq(sample_get("/wait?stream").status, 503);
    ck_assert_int_eq(sample_get("/items/a").status, 200);

    close(first);
    for (int i = 0; i < 4; i++)
        sem_wait(&finished);
    assert_reply(sample_get("/count?lines=1"), 200, "1\n");
    assert_reply(sample_get("/count?lines=1"), 200, "1\n");
}
END_TEST

START_TEST(stopping_ends_everything_and_lets_handlers_reply)
{
    start(16, HOUR_MS);
    int port = sample_port();
    int silent = open_with("");
    int uploading = open_request("POST /text", "Content-Length: 100\r\n");
    int working = open_request("GET /wait", "");
    open_request("GET /count", "");
    sample_stop();

    ck_assert(wire_ends(silent));
    assert_reply(wire_read(uploading), 503, "stopping");
    assert_reply(wire_read(working), 200, "hung up");
    sample_start((oa_server_options){.listeners = &(oa_listener){.port = port}, .listener_count = 1});
    ck_assert_int_eq(sample_get("/items/a").status, 200);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("connections");
    TCase *tests = sample_case(suite, "connections");
    tcase_add_loop_test(tests, stalled_clients_lock_nobody_out, 0, OA_COUNT(stalls));
    tcase_add_test(tests, a_long_queue_of_stalled_clients_is_cleared);
    tcase_add_test(tests, the_oldest_idle_connection_goes_first);
    tcase_add_test(tests, a_crowded_server_keeps_no_connection);
    tcase_add_test(tests, a_burst_is_served_in_full);
    tcase_add_test(tests, a_trickled_body_times_out);
    tcase_add_loop_test(tests, an_idle_connection_times_out, 0, 2);
    tcase_add_test(tests, a_client_that_does_not_read_is_dropped);
    tcase_add_loop_test(tests, a_handler_sees_a_hang_up, 0, 2);
    tcase_add_test(tests, streams_are_capped);
    tcase_add_test(tests, stopping_ends_everything_and_lets_handlers_reply);
    return suite;
}
