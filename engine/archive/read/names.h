/* How sessions and messages are named to users, and how a name that a user gives is found. */
#ifndef ENGINE_ARCHIVE_READ_NAMES_H
#define ENGINE_ARCHIVE_READ_NAMES_H

#include "engine/archive/archive.h"
#include "search_types.h"

typedef struct session_name {
    int64_t id;
    oa_str public_id;
} session_name;

/*
 * Finds a session by its public id, its native id, or the start of either. Otherwise it fails the transaction, with
 * OA_ERROR_NOT_FOUND, or with OA_ERROR_INVALID and the candidates if there are several.
 */
bool names_find_session(sql *db, oa_str typed, oa_arena *arena, session_name *out);

/* The same, but to find none is no failure. */
bool names_look_up_session(sql *db, oa_str typed, oa_arena *arena, session_name *out);

/* Of the session, or of one of its messages unless `message` is absent. Both are public ids. */
search_target_ref_payload *names_target_ref(oa_str session, oa_str message, oa_arena *arena);
oa_str names_anchor(oa_str session, oa_str message, oa_arena *arena);

/* A column of milliseconds as RFC 3339. NULL is absent. */
oa_str names_time(sql_row *row, int column, oa_arena *arena);

#endif
