/* The queue's tables. Each function works inside the caller's transaction, where a failure sticks. */
#ifndef ENGINE_PENDING_STORE_H
#define ENGINE_PENDING_STORE_H

#include "engine/journal/journal.h"
#include "engine/pending/diff.h"
#include "engine/pending/stage.h"

typedef struct change_record {
    tools_outcome outcome;
    oa_str session;
    oa_str root; /* of the Host that staged it */
    oa_str path;
    oa_str builds_on; /* the staged change whose result is its pre-image, if any */
    const tools_action *action;
    bool in_doubt;

    /* From change_store_load_images(). */
    workspace_file before;
    oa_str after;
    bool is_unrecorded; /* it was claimed, and the journal could not take what came of that */
} change_record;

bool change_store_migrate(journal *history, oa_error *error);

pending_ticket change_store_add(sql *db, const pending_proposal *proposal, const unified_diff *diff, const char *root,
                                int64_t expires_at, oa_arena *arena);

/* Fails the transaction if there is no such change. */
bool change_store_load(sql *db, oa_str id, oa_arena *arena, change_record *out);

/* False once they have been dropped. */
bool change_store_load_images(sql *db, oa_arena *arena, change_record *out);

/* Stores `outcome` and `in_doubt`, and keeps the images only while they can be of use. */
void change_store_save(sql *db, const change_record *change, int64_t now);

void change_store_list(sql *db, oa_arena *arena, host_pending_change_list *changes);
oa_str_list change_store_staged_by(sql *db, oa_str session, oa_arena *arena);
oa_str_list change_store_half_done(sql *db, oa_arena *arena);
oa_str_list change_store_overdue(sql *db, int64_t now, oa_arena *arena);
pending_tally change_store_tally(sql *db, oa_str session);

/* Each is absent if there is none. */
oa_str change_store_latest_approved(sql *db, const char *root, oa_arena *arena);
oa_str change_store_latest_staged(sql *db, oa_str session, oa_str path, const char *root, oa_arena *arena);
oa_str change_store_earlier_staged(sql *db, const change_record *change, oa_arena *arena);

pending_path_list change_store_staged_paths(sql *db, oa_str session, const char *root, oa_arena *arena);

/* `subject` is a change or a session. */
void change_store_extend(sql *db, oa_str subject, int64_t expires_at);

#endif
