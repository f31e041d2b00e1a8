/* The table of sessions. Each function works inside the caller's transaction. */
#ifndef ENGINE_SESSIONS_STORE_H
#define ENGINE_SESSIONS_STORE_H

#include "engine/journal/journal.h"
#include "host_types.h"

/* Where in the feed a session lies. The numbers are stored. */
typedef enum session_shelf {
    SHELF_LIVE = 1,
    SHELF_SUSPENDED = 2,
    SHELF_HISTORY = 3,
    SHELF_CLOSED = 4, /* external sessions that have ended, which the feed never shows */
} session_shelf;

typedef struct session_record {
    host_session row; /* all that is known, including that it was cancelled */
    session_shelf shelf;
    int64_t started_at;
    oa_str retried_from;

    /* For an external session. */
    oa_str secret_hash;
    int64_t heard_at;
    int64_t window; /* the milliseconds between heartbeats that it was promised */
} session_record;

typedef struct session_record_list {
    OA_LIST_OF(session_record);
} session_record_list;

bool session_store_migrate(journal *store, oa_error *error);

/* A session that arrives on a shelf becomes its newest. */
void session_store_add(sql *db, const session_record *record);
void session_store_update(sql *db, const session_record *record);
void session_store_set_receipt(sql *db, const host_work_receipt *receipt);

bool session_store_find(sql *db, oa_str id, oa_arena *arena, session_record *record);
bool session_store_find_receipt(sql *db, oa_str id, oa_arena *arena, host_work_receipt *receipt);

/* Newest first. A `limit` of -1 takes all. */
session_record_list session_store_list(sql *db, session_shelf shelf, int64_t limit, oa_arena *arena);

/* The tasks and runs that ended after the one at `position`, oldest first. It moves to the last of them. */
session_record_list session_store_list_ended(sql *db, int64_t *position, int64_t limit, oa_arena *arena);

/* The live external sessions that have missed `windows` heartbeats by `now`. */
session_record_list session_store_list_silent(sql *db, int64_t now, int64_t windows, oa_arena *arena);

int64_t session_store_count_external(sql *db);

#endif
