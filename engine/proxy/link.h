/* Finding the proxy of a home, and starting one. A home has at most one, which holds proxy.lock and writes proxy.json.
 */
#ifndef ENGINE_PROXY_LINK_H
#define ENGINE_PROXY_LINK_H

#include "proxy_client.h"

#define PROXY_DEFAULT_PORT 8402
#define PROXY_LOCK_FILE "proxy.lock"

typedef struct proxy_link {
    proxy_address address;
    oa_client client; /* for proxy_client.h; it carries the operator credential */
} proxy_link;

/* Finds the proxy and probes it, writing nothing. OA_ERROR_UNAVAILABLE if none answers. */
bool proxy_link_find(const char *home, oa_arena *arena, proxy_link *link, oa_error *error);

/*
 * The same, but if none answers it first starts one, from this very program, which is `conifer`. That one listens on
 * `port` (0 picks a free one), outlives the caller, and stops once it has had nothing to do for a minute.
 */
bool proxy_link_ensure(const char *home, int port, oa_arena *arena, proxy_link *link, oa_error *error);

/* Mints a token. An `env:` credential is read from the caller's environment, which the proxy need not share. */
bool proxy_link_mint(const proxy_link *link, const proxy_terms *terms, oa_arena *arena, proxy_minted_token *minted,
                     oa_error *error);

/* Only for the holder of the lock. */
bool proxy_address_publish(const char *home, const proxy_address *address, oa_arena *arena, oa_error *error);
void proxy_address_withdraw(const char *home, oa_arena *arena);

#endif
