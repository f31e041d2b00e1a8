/* The sample API on a free loopback port, for the length of one test. */
#ifndef TESTS_SAMPLE_SERVER_H
#define TESTS_SAMPLE_SERVER_H

#include "sample_api.h"
#include "wire.h"

/* A test case that stops the server after each test. */
TCase *sample_case(Suite *suite, const char *name);

/* Adds a listener and the sample's routes, unless the options have their own. */
oa_server *sample_start(oa_server_options options);
void sample_stop(void);

/* Starts a server whose GET /act runs `action`. */
void sample_start_acting(int (*action)(oa_exchange *exchange));

/* These start a server with the defaults if none is running. */
int sample_port(void);
wire_reply sample_ask(const char *method_and_target, const char *headers, const char *body);

#define sample_get(target) sample_ask(test_format("GET %s", (target)), "", NULL)

#define assert_reply(reply, expected_status, part)                                                       \
    do {                                                                                                 \
        wire_reply checked = (reply);                                                                    \
        ck_assert_msg(checked.status == (expected_status), "%s%.1000s", checked.head, checked.body.ptr); \
        assert_contains(checked.body.ptr, (part));                                                       \
    } while (0)

#endif
