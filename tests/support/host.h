/*
 * Drives the real `conifer serve` from a test. Link `test_host`, which also builds the program.
 *
 *     test_host *host = test_host_start("--upstream", url);
 *     test_reply reply = test_post(host, "/agent/v1/agents", JSON({"name": "scribe"}));
 *     assert_status(reply, 201);
 *     ck_assert_str_eq(test_text_at(reply.json, "/name"), "scribe");
 *     test_host_stop(host);
 *
 * Every reply is checked against its operation's contract, and counted for the report of exercised statuses. Anything
 * that goes wrong fails the test. A Host dies with the test that started it. Call these from the test's own thread;
 * results live in test_arena(). CONIFER_PROGRAM is the path of the command.
 */
#ifndef TESTS_SUPPORT_HOST_H
#define TESTS_SUPPORT_HOST_H

#include "oa/codec.h"
#include "tests/support/test.h"

#include <sys/types.h>

typedef struct test_host {
    pid_t pid; /* 0 while it is not running */
    int port;
    int control_port;
    const char *root;         /* its working folder, and so its default --root: test_path("root") */
    const char *token;        /* the bearer that requests carry; starts as the value of --auth-token, or NULL */
    const char *const *flags; /* what the next start passes; ends with NULL */
} test_host;

/* Starts a Host on free ports, in the test's CONIFER_HOME, and waits until it listens. For no flags, pass NULL. */
#define test_host_start(...) test_host_start_argv((const char *const[]){__VA_ARGS__, NULL})
test_host *test_host_start_argv(const char *const *flags);

/* SIGTERM. The Host must exit with 0, so end each test with this: it is how a sanitizer's report fails the test. */
void test_host_stop(test_host *host);

/* SIGKILL. */
void test_host_kill(test_host *host);

/* Starts it again on new ports, after a clean stop if it is still running. */
void test_host_restart(test_host *host);

/* All that the Hosts of this test have written to standard output and standard error. */
const char *test_host_log(const test_host *host);

/* The absolute path of `name` in CONIFER_HOME. */
const char *test_home_path(const char *name);

/* The operator credential. */
const char *test_host_operator(const test_host *host);

typedef struct test_request {
    const char *method;
    const char *path;           /* with its query, escaped */
    const char *body;           /* may be NULL */
    const char *content_type;   /* default: the operation's own, else JSON */
    const char *const *headers; /* TEST_HEADERS("Origin", "https://example.com") */
    const char *token;          /* a bearer other than the Host's; "" sends none */
    bool as_operator;           /* adds the operator credential */
    bool control;               /* goes to the control port, not the main one */
    bool is_page;               /* asks for one of the console's files, which no contract describes */
    const oa_type *shape;       /* of a successful reply, or of each of its lines, where no contract gives one */
} test_request;

#define TEST_HEADERS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct test_reply {
    int status;
    const char *body;
    const oa_json *json; /* NULL unless the body is JSON */
    oa_json_list lines;  /* of an NDJSON body */
    oa_str_list headers; /* name, value, name, value... */
} test_reply;

/* The arguments after the path (or the body) are further members of test_request: `.control = true`. */
#define test_get(host, ...) test_send((host), (test_request){.method = "GET", .path = __VA_ARGS__})
#define test_delete(host, ...) test_send((host), (test_request){.method = "DELETE", .path = __VA_ARGS__})
#define test_post(host, to, ...) test_send((host), (test_request){.method = "POST", .path = (to), .body = __VA_ARGS__})
#define test_put(host, to, ...) test_send((host), (test_request){.method = "PUT", .path = (to), .body = __VA_ARGS__})
test_reply test_send(const test_host *host, test_request request);

/* NULL if the reply has no such header. */
const char *test_header(test_reply reply, const char *name);

/* A request that goes on in the background. End each with test_stream_finish() or test_stream_hang_up(). */
typedef struct test_stream test_stream;

#define test_stream_post(host, to, ...) \
    test_stream_open((host), (test_request){.method = "POST", .path = (to), .body = __VA_ARGS__})
test_stream *test_stream_open(const test_host *host, test_request request);

/* Waits for the next NDJSON line. NULL once there are no more. */
const oa_json *test_stream_next(test_stream *stream);

/* Reads on to the first line that has `text` at the JSON pointer: test_stream_until(stream, "/type", "answer"). */
const oa_json *test_stream_until(test_stream *stream, const char *pointer, const char *text);

/* Waits for the end. The reply holds every line, those already read too. */
test_reply test_stream_finish(test_stream *stream);

/* Closes the connection. It is also how to end a stream whose Host was killed. */
void test_stream_hang_up(test_stream *stream);

/* The value at a JSON pointer, or NULL. The other two fail the test unless they find a value of their kind. */
const oa_json *test_at(const oa_json *value, const char *pointer);
const char *test_text_at(const oa_json *value, const char *pointer);
int64_t test_int_at(const oa_json *value, const char *pointer);

/* The first line of the reply that has `text` at the JSON pointer, or NULL. */
const oa_json *test_find_line(test_reply reply, const char *pointer, const char *text);

/* Evaluates `condition` until it holds, and fails the test if a minute passes first. */
#define test_wait_until(condition)                       \
    for (int test_tries = 0; !(condition); test_tries++) \
    test_pause(test_tries, #condition)
void test_pause(int tries, const char *condition);

/* Each evaluates `reply` once, so it may be a call. */
#define assert_status(reply, status) test_assert_reply((reply), (status), NULL, __FILE__, __LINE__)
#define assert_refused(reply, status, message_part) \
    test_assert_reply((reply), (status), (message_part), __FILE__, __LINE__)
void test_assert_reply(test_reply reply, int status, const char *message_part, const char *file, int line);

#endif
