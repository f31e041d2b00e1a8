/* Where an account's calls go, and with which key. */
#ifndef ENGINE_PROXY_UPSTREAM_H
#define ENGINE_PROXY_UPSTREAM_H

#include "oa/http.h"
#include "proxy_types.h"

#include <pthread.h>

typedef struct upstream_target {
    oa_str base; /* without a closing slash */
    oa_url url;
    oa_str secret; /* may be absent */
    bool is_host;  /* it is this home's Host */
} upstream_target;

/* Checks a base URL as a user gives it, and reads it. */
bool upstream_parse(oa_str text, oa_arena *arena, upstream_target *target, oa_error *error);

/* `secret` is the value of the terms' credential, or absent to look that up. */
bool upstream_resolve(const char *home, const proxy_terms *terms, oa_str secret, oa_arena *arena,
                      upstream_target *target, oa_error *error);

/* Adds the key, as this upstream expects it from a client of Anthropic's API or of OpenAI's. */
void upstream_authorize(const upstream_target *target, bool is_anthropic, oa_http_header_list *headers,
                        oa_arena *arena);

/* Open connections, which save each call a TLS handshake. Start one as `{.lock = PTHREAD_MUTEX_INITIALIZER}`. */
#define UPSTREAM_IDLE_LINES 16
typedef struct upstream_pool {
    pthread_mutex_t lock;
    oa_http *idle[UPSTREAM_IDLE_LINES];
    size_t count;
} upstream_pool;

/* oa_http_send(), from any thread. */
bool upstream_send(upstream_pool *pool, const oa_http_request *request, oa_arena *arena, oa_http_reply *reply,
                   oa_error *error);
void upstream_pool_close(upstream_pool *pool);

#endif
