/* The metering proxy's work, without its listener. Any thread may call. */
#ifndef ENGINE_PROXY_PROXY_H
#define ENGINE_PROXY_PROXY_H

#include "engine/proxy/record/feed.h"
#include "engine/proxy/upstream.h"

#define PROXY_DEFAULT_QUEUE_TURNS 256
#define PROXY_DEFAULT_HOLD_SECS 60

typedef struct proxy_options {
    const char *home; /* whose proxy.lock the caller holds; it outlives the proxy */
    int64_t queue_turns;
    int64_t hold_secs;
} proxy_options;

typedef struct proxy {
    const char *home;
    wall_clock clock;
    ledger *ledger;
    rack_feed *feed;
    upstream_pool pool;
} proxy;

proxy *proxy_open(const proxy_options *options, oa_error *error);

/* No call may be running. Takes NULL. */
void proxy_close(proxy *self);

/* Checks that the terms can be served, and issues a token. Leaves `minted->url` unset. */
bool proxy_issue(proxy *self, const proxy_mint_request *request, oa_arena *arena, proxy_minted_token *minted,
                 oa_error *error);

/* Ends a token, and gives its account once its calls have settled and reached their rack. */
bool proxy_retire(proxy *self, oa_str id, oa_arena *arena, proxy_account *account, oa_error *error);

/* To be called every second or so. Says whether any token is live, or any turn unsent. */
bool proxy_tend(proxy *self);

#endif
