/*
 * One user of a site, for one thread at a time.
 *
 * A client's first fault sticks, and turns all that it does next into nothing, so an errand needs no branch for
 * failure. It notes what the Host acknowledged as promises: requests whose answers must hold from then on.
 */
#ifndef TESTS_SOAK_CLIENT_H
#define TESTS_SOAK_CLIENT_H

#include "oa/http.h"
#include "tests/soak/site.h"

#include <stdatomic.h>

/* In the fault of a request that got no whole reply. */
#define CLIENT_CUT_OFF "was cut off"

typedef enum listener {
    TO_MAIN,
    TO_CONTROL,
    TO_PROXY,
    TO_ROOT /* no request: `path` is a file in the root */
} listener;

typedef struct call {
    const char *method;
    const char *path;
    const char *body;
    const char *content_type; /* default: JSON */
    const char *token;        /* default: the Host's */
    oa_http_header header;
    listener to;
    bool hangs_up; /* at the first bytes of the reply's body */

    int status;        /* default: 200 */
    const char *holds; /* a text that the reply must have */
    int or_status;     /* another that is no fault */
    bool once;         /* of a promise: keeping it uses it up */
} call;

typedef struct client {
    const site *site;
    int number;
    unsigned short random[3];
    int64_t names;
    bool takes_promises;
    oa_http *http;
    oa_arena arena; /* of one errand */
    _Atomic int64_t requests;

    atomic_bool failed;
    char fault[2048];

    oa_arena promise_arena;
    struct {
        OA_LIST_OF(call);
    } promises;
    size_t promises_kept;
} client;

void client_open(client *self, const site *place, int number, int64_t seed);
void client_close(client *self);

OA_PRINTF(2, 3) void client_fail(client *self, const char *format, ...);

/* The reply's status is 0, and its body empty, once the client has failed. */
#define ask(self, verb, ...) client_ask((self), (call){.method = (verb), .path = __VA_ARGS__})
oa_http_reply client_ask(client *self, call request);

/* Asks again until the reply has the `awaited` text. */
#define await(self, awaited, verb, ...) client_await((self), (awaited), (call){.method = (verb), .path = __VA_ARGS__})
oa_http_reply client_await(client *self, const char *awaited, call request);

#define promise(self, verb, ...) client_promise((self), (call){.method = (verb), .path = __VA_ARGS__})
void client_promise(client *self, call request);

/* Tries the promises that have not been tried, or else all, and returns how many. */
size_t client_check_promises(client *self, bool all);

/* The first string under `key`, at any depth of the reply or of its lines. */
const char *client_member(client *self, oa_http_reply reply, const char *key);

/* These last for the errand. No name comes twice in a test, or is the start of another. */
OA_PRINTF(2, 3) const char *client_format(client *self, const char *format, ...);
const char *client_name(client *self);

/* A seeded number below `bound`. */
size_t client_draw(client *self, size_t bound);

#endif
