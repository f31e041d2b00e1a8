/*
 * Staged changes: the one queue of effects that await approval, kept in the journal.
 *
 *   staged -> applying -> approved -> undoing -> undone
 *         \-> discarded, or expired after an hour
 *
 * `applying` is journaled before the effect begins. If the Host dies there, the next start settles a file by looking
 * at it, and puts a command or an MCP call back in the queue as in doubt: it never expires, and only a person may
 * approve it, or the same call when it is staged again. A call that hangs or whose server dies is approved and failed,
 * and leaves the same doubt. Only a person's approval ends a doubt: a discard does not.
 *
 * Any thread may call these. An id that is unknown or already settled is OA_ERROR_NOT_FOUND.
 */
#ifndef ENGINE_PENDING_PENDING_H
#define ENGINE_PENDING_PENDING_H

#include "host_types.h"
#include "tools_types.h"

typedef struct pending pending;
struct journal;
struct wall_clock;
struct workspace;

/* Its arguments outlive it. */
pending *pending_open(struct journal *history, struct wall_clock *clock, const struct workspace *space,
                      oa_error *error);
void pending_close(pending *self);

/* The Host is stopping: ends every pending_wait(), now and later. */
void pending_interrupt(pending *self);

/* The queue, oldest first. */
bool pending_list(pending *self, oa_arena *arena, host_pending_change_list *changes, oa_error *error);

/* The ids that one session has in the queue, oldest first. */
bool pending_ids(pending *self, oa_str session, oa_arena *arena, oa_str_list *ids, oa_error *error);

/* What has become of a change, in whatever state. It is remembered across restarts. */
bool pending_find(pending *self, oa_str id, oa_arena *arena, tools_outcome *outcome, oa_error *error);

typedef enum pending_approver {
    PENDING_BY_PERSON,
    PENDING_BY_POLICY, /* approvals = "auto" */
} pending_approver;

/*
 * Applies a change, on the caller's thread. If its file has changed since, or a policy approves what is in doubt, it
 * fails with OA_ERROR_CONFLICT. After any failure nothing was written and the change is still staged. A command that
 * runs and fails is a success whose `outcome->ok` is false.
 */
bool pending_approve(pending *self, oa_str id, pending_approver approver, oa_arena *arena, tools_outcome *outcome,
                     oa_error *error);

/* `note` may be absent. */
bool pending_discard(pending *self, oa_str id, oa_str note, oa_arena *arena, tools_outcome *outcome, oa_error *error);

/*
 * Puts back what an approved change replaced; with an absent id, the latest file change that stands. Fails with
 * OA_ERROR_CONFLICT if the file has changed since, or the change was a command.
 */
bool pending_undo(pending *self, oa_str id, oa_arena *arena, tools_outcome *outcome, oa_error *error);

/*
 * `subject` is the id of a change, or of a session for all of its changes. They do not expire between these calls,
 * and get a fresh hour afterwards. A restart ends a hold.
 */
void pending_hold(pending *self, oa_str subject);
void pending_release(pending *self, oa_str subject);

/*
 * Blocks until none of `ids` is staged or being applied. Fails with OA_ERROR_CANCELLED once `cancelled`, which may be
 * NULL, says so; it is asked at least every 100 ms. Hold them first, or the wait ends when they expire.
 */
bool pending_wait(pending *self, oa_str_list ids, bool (*cancelled)(void *context), void *context, oa_error *error);

/* For a receipt's evidence. A change that was undone still counts as approved. */
typedef struct pending_tally {
    int64_t staged;
    int64_t approved;
    int64_t discarded;
} pending_tally;

bool pending_count(pending *self, oa_str session, pending_tally *tally, oa_error *error);

#endif
