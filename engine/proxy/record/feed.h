/*
 * The queue between the relay and the racks, and the thread that empties it. Nobody who adds to it ever waits. Each
 * call reaches its rack as a turn or within a gap, in order. Any thread may call.
 */
#ifndef ENGINE_PROXY_RECORD_FEED_H
#define ENGINE_PROXY_RECORD_FEED_H

#include "engine/proxy/ledger.h"
#include "engine/proxy/record/capture.h"

typedef struct rack_feed rack_feed;

/* All of it outlives the feed. */
typedef struct rack_feed_options {
    const char *home;
    wall_clock *clock;
    ledger *ledger;
    size_t max_turns; /* in the queue */
    int64_t hold_ms;  /* how long a turn waits for a Host that is away */
} rack_feed_options;

/* What the last proxy left unsent becomes proxy_restart gaps. */
rack_feed *rack_feed_open(const rack_feed_options *options, oa_error *error);

/* Waits briefly for the queue to empty. Takes NULL. */
void rack_feed_close(rack_feed *self);

/* Takes over the capture. */
void rack_feed_add(rack_feed *self, const proxy_account *account, capture *turn);

/* Waits briefly until the account's turns are sent, unless the Host is away. */
void rack_feed_drain(rack_feed *self, oa_str account);

size_t rack_feed_queued(rack_feed *self);

#endif
