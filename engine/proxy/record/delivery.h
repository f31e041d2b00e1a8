/* Sending one turn or gap to its rack. */
#ifndef ENGINE_PROXY_RECORD_DELIVERY_H
#define ENGINE_PROXY_RECORD_DELIVERY_H

#include "engine/proxy/record/capture.h"

typedef host_recorder_gap_event_gap gap_kind;

#define GAP(name) HOST_RECORDER_GAP_EVENT_GAP_##name

/* A turn, or a run of turns that were lost for one reason. */
typedef struct parcel {
    capture *turn;
    gap_kind lost_as;
    int64_t calls;
    int64_t made_ms;
    char stamp[40]; /* names its events, the same each time that it is sent */
    struct parcel *next;
} parcel;

OA_NEVER_NULL parcel *parcel_new(int64_t now);
void parcel_free(parcel *self);

/* Where one account's turns go, and how far they have got. */
typedef struct rack_session {
    oa_str rack_id;
    oa_str key;
    int64_t last_seq;
    prefix_chain chain;
} rack_session;

typedef struct courier {
    const char *home;
    bool (*is_cancelled)(void *context);
    void *context;
} courier;

/*
 * Returns 0 once the rack has the parcel, and moves the session on. Otherwise it says what stood in the way:
 * host_offline may pass, recording_off lasts until the rack is armed, and dropped_queue_full is for a turn that the
 * Host will never take.
 */
gap_kind deliver(const courier *by, rack_session *session, const parcel *item);

#endif
