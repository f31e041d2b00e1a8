/* What the files of this module share. */
#ifndef ENGINE_SESSIONS_INTERNAL_H
#define ENGINE_SESSIONS_INTERNAL_H

#include "engine/sessions/sessions.h"
#include "engine/sessions/store.h"

/* As much of a caller's id as an error quotes, for a "%.*s". */
#define QUOTED_ID(id) OA_STR_ARG(oa_utf8_truncate(id, 64))

struct sessions {
    sessions_options options;
    int64_t started_at;
};

static inline int64_t sessions_now(sessions *self)
{
    return clock_now(self->options.clock);
}

/* Gives a row what only running work has: its start, its folder and, if there is a model, its route. */
void session_make_live(sessions *self, session_record *record, oa_str model, bool cancellable, oa_arena *arena);

/* Stores a new session, and records the act. */
void session_enter(sql *db, const session_record *record);

/* Stores a session that has ended with its receipt, after giving that the id, kind, name and start. */
void session_close(sql *db, const session_record *record, host_work_receipt *receipt);

/* Whether it is an external session that has been silent for too long, but that nobody has closed yet. */
bool external_is_lost(const session_record *record, int64_t now);

/* Marks the row if it is a stale external session's. */
void external_show_staleness(session_record *record, int64_t now, oa_arena *arena);

/* In a write: closes every lost session. */
void external_close_lost(sessions *self, sql *db, oa_arena *arena);

#endif
