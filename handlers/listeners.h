/* The Host's two listeners, with every route table mounted behind the gates. */
#ifndef HANDLERS_LISTENERS_H
#define HANDLERS_LISTENERS_H

#include "engine/engine.h"
#include "oa/server.h"

enum {
    LISTENER_MAIN,    /* on loopback or the LAN */
    LISTENER_CONTROL, /* always on loopback */
    LISTENER_COUNT,
};

typedef struct listeners {
    engine *engine;
    oa_server *server;
    _Atomic int ports[LISTENER_COUNT]; /* a free port is only known once requests can already arrive */
} listeners;

/* Every route table that a Host serves. */
const oa_mount *listeners_mounts(size_t *count);

/* Fails for settings with which it would be unsafe to listen. listeners_start() checks them too. */
bool listeners_check(const control_serve_settings *serve, oa_error *error);

/* `self` must stay where it is until listeners_stop(). */
bool listeners_start(listeners *self, engine *host, oa_error *error);

/* Hangs up on every client, and waits for the handlers. */
void listeners_stop(listeners *self);

/* Where a program on this machine reaches a listener. */
oa_str listeners_url(const listeners *self, size_t listener, oa_arena *arena);

const listeners *listeners_of(const oa_exchange *exchange);

/* Whether the request came to a listener that other machines may reach, whoever sent it. */
bool exchange_is_on_lan(const oa_exchange *exchange);

#endif
