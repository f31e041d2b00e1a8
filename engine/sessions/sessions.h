/*
 * Sessions: the Host's tasks and workflow runs, and work that other programs report, as one feed and as receipts.
 *
 *   begin -> running <-> paused -> end
 *               ^  \-> suspended -> end
 *               \--------/
 *
 * All of it lies in the journal, so a session changes in the same transaction as the work that it describes. Any
 * thread may call these.
 */
#ifndef ENGINE_SESSIONS_SESSIONS_H
#define ENGINE_SESSIONS_SESSIONS_H

#include "engine/journal/journal.h"
#include "host_types.h"

/* The id of the row that stands for the Host itself. */
#define SESSION_HOST_ID "host"

/* How many finished tasks and runs the feed holds. */
#define SESSIONS_HISTORY_LIMIT 200

/* The `end_reason` of what was running or paused when its Host died. */
#define SESSION_END_HOST_DIED "host_died"

typedef struct sessions sessions;

/* What it points to outlives the module. */
typedef struct sessions_options {
    journal *journal;
    wall_clock *clock;
    const char *root;
    int64_t heartbeat_secs;
    int64_t max_external;
    bool emit_cancelled_state;
    void (*on_end)(void *context); /* may be NULL; called within the transaction that ends a task or a run */
    void *context;
} sessions_options;

/* Ends as failed every task and run that the last Host left running or paused. Suspended runs stay. */
sessions *sessions_open(const sessions_options *options, oa_error *error);
void sessions_close(sessions *self);

/*
 * Telling the story of a task or a run, each step inside the caller's journal_write(). A step that does not fit the
 * session's state fails that transaction with OA_ERROR_CONFLICT.
 */

typedef struct session_start {
    oa_str id;              /* from journal_next_id() */
    host_session_kind kind; /* a task or a workflow run */
    oa_str name;
    oa_str model;        /* that will serve it; absent if there is none */
    oa_str retried_from; /* already verified; may be absent */
    bool cancellable;
} session_start;

void sessions_begin(sessions *self, sql *db, const session_start *start);

/* Adds to the measured tokens. A session that never calls this shows none. */
void sessions_add_tokens(sessions *self, sql *db, oa_str id, int64_t prompt, int64_t completion);

/* Between running and paused. `last_event` replaces the row's note, and may be absent. */
void sessions_set_paused(sessions *self, sql *db, oa_str id, bool paused, oa_str last_event);

typedef struct session_park {
    host_session_waiting_on waiting_on;
    host_session_suspend_kind suspend_kind;
    int64_t wrapper_cycle; /* shown for an entry time gate only */
} session_park;

/* Parks a live run, across restarts. */
void sessions_suspend(sessions *self, sql *db, oa_str id, session_park park);

/* Makes a suspended run live again. Of several callers, one succeeds. */
void sessions_wake(sessions *self, sql *db, oa_str id, oa_str model, bool cancellable);

typedef struct session_end {
    host_work_receipt_outcome outcome;
    oa_str end_reason; /* may be absent */
    oa_str model;      /* that really served it; absent if none did */
    oa_opt_int steps;
} session_end;

/* Ends a live or suspended session for good. */
void sessions_end(sessions *self, sql *db, oa_str id, const session_end *end);

/* Reading. */

/* The host row, what is live, what is suspended, and then history; each newest first. `model` may be absent. */
bool sessions_list(sessions *self, oa_str model, oa_arena *arena, host_session_list *feed, oa_error *error);

/* A session as the feed shows it, however old it is, inside a transaction of either kind. False if there is none. */
bool sessions_find(sessions *self, sql *db, oa_str id, oa_arena *arena, host_session *session);

/* Its receipt, or OA_ERROR_NOT_FOUND with a sentence that tells "not ended" from "never journaled". */
bool sessions_receipt(sessions *self, oa_str id, oa_arena *arena, host_work_receipt *receipt, oa_error *error);

/* OA_ERROR_NOT_FOUND unless the session is live, and OA_ERROR_CONFLICT unless it can be cancelled. */
bool sessions_check_cancellable(sessions *self, oa_str id, oa_arena *arena, oa_error *error);

#endif
