/* The proxy's one listener, on loopback, with its gates. */
#ifndef HANDLERS_PROXY_LISTENER_H
#define HANDLERS_PROXY_LISTENER_H

#include "engine/proxy/proxy.h"
#include "oa/server.h"

/* The caller sets the first two members. */
typedef struct proxy_listener {
    proxy *proxy;
    oa_str operator_credential;
    oa_server *server;
    _Atomic int port;
    _Atomic int64_t wanted_at; /* when the operator last called, by clock_steady() */
} proxy_listener;

extern const oa_mount proxy_mount;

/* `self` must stay where it is until its server is stopped. Port 0 picks a free one. */
bool proxy_listener_start(proxy_listener *self, int port, oa_error *error);

proxy_address proxy_listener_address(const proxy_listener *self, oa_arena *arena);

static inline proxy_listener *proxy_listener_of(const oa_exchange *exchange)
{
    return oa_exchange_context(exchange);
}

/* Refuses a model call in the shape that its client reads. */
int proxy_refuse_call(oa_exchange *exchange, int status, const char *code, const oa_error *error);

#endif
