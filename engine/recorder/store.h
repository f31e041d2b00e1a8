/*
 * A rack's SQLite file. Beside its times, a row holds only sealed text and a keyed fingerprint of its id, and each
 * seal covers the rest of the row. As with the journal, the first failure sticks until store_end() or store_settle().
 */
#ifndef ENGINE_RECORDER_STORE_H
#define ENGINE_RECORDER_STORE_H

#include "engine/journal/sql.h"
#include "engine/recorder/seal.h"
#include "recorder_types.h"

typedef struct store {
    sql *db;
    sealer *key; /* the caller's */
} store;

typedef struct stored_event {
    int64_t id; /* the order of arrival */
    int64_t arrived_ms;
    int64_t ts_ms;
    oa_str mark; /* no two rows have the same */
    recorder_facts facts;
    oa_str turn;  /* a RecorderTurnEvent as JSON; absent for a gap, and when it was not asked for */
    bool damaged; /* its seal is broken, so it has neither facts nor a turn */
} stored_event;

typedef struct stored_event_list {
    OA_LIST_OF(stored_event);
} stored_event_list;

typedef struct store_totals {
    int64_t turns;
    int64_t gaps;
    oa_opt_int oldest_ts_ms;
    oa_opt_int newest_ts_ms;
    oa_opt_int last_arrival_ms;
    oa_opt_int last_loss_ms; /* the arrival of the last gap that stands for turns that should have been kept */
} store_totals;

/* `path` outlives the store. A writer sets up a blank file for `key`. */
store store_open(const char *path, bool to_write, sealer *key);
void store_close(store *self);

/* Whether the file was set up with the store's key. */
bool store_key_fits(const store *self, oa_arena *arena);

/* Hands over the failure, if there was one. OA_ERROR_BUSY is another program's lock; the rest are UNAVAILABLE. */
bool store_settle(const store *self, oa_error *error);

/* Around writes. True means that they are on the disk; otherwise none is. */
void store_begin(const store *self);
bool store_end(const store *self, oa_error *error);

/* The marks of an event, and of the gap that eviction leaves in a session. */
oa_str store_mark_of_event(const store *self, oa_str event_id, oa_arena *arena);
oa_str store_mark_of_eviction(const store *self, oa_str session_key, oa_arena *arena);

int64_t store_last_id(const store *self);

/* False if a row has its mark. */
bool store_add(const store *self, const stored_event *event, oa_arena *arena);
bool store_find(const store *self, oa_str mark, oa_arena *arena, stored_event *event);
void store_remove(const store *self, int64_t id);

typedef struct store_filter {
    oa_opt_int since_ts_ms;
    bool with_turns;
} store_filter;

/* Each gives only the first few. A page is in order of arrival; the other two leave out the gaps of evictions. */
stored_event_list store_page(const store *self, int64_t after_id, store_filter filter, oa_arena *arena);
stored_event_list store_oldest(const store *self, oa_arena *arena);
stored_event_list store_arrived_before(const store *self, int64_t time, oa_arena *arena);

/* Removes the gaps of evictions before that time, and tells whether there were any. */
bool store_forget_evictions(const store *self, int64_t time);

/* What the file would take without its free pages. */
int64_t store_used_bytes(const store *self);

/* Gives the free pages and the log back to the disk. */
void store_shrink(const store *self);

store_totals store_count(const store *self);

/* Reads all of the file, and fails if its pages or indexes disagree. */
void store_verify(const store *self, oa_arena *arena);

#endif
