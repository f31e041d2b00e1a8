/* Approving, discarding and undoing. Each effect has its intent in the journal before it begins. */
#include "engine/base/durable.h"
#include "engine/pending/queue.h"

#include <fcntl.h>

static bool same_content(oa_str a, oa_str b)
{
    return a.ptr && b.ptr ? oa_str_equal(a, b) : a.ptr == b.ptr;
}

/* Fails the transaction unless the change is in the queue. */
static bool load_staged(sql *db, oa_str id, oa_arena *arena, change_record *change)
{
    if (!change_store_load(db, id, arena, change))
        return false;
    tools_change_state state = change->outcome.state;
    if (state == TOOLS_CHANGE_STATE_APPLYING)
        return sql_fail(db, OA_ERROR_CONFLICT, "%.*s is being applied", OA_STR_ARG(id));
    return state == TOOLS_CHANGE_STATE_STAGED || sql_fail(db, OA_ERROR_NOT_FOUND, "%.*s is no longer pending: it is %s",
                                                          OA_STR_ARG(id), tools_change_state_name(state).ptr);
}

static bool check_root(const pending *self, sql *db, const change_record *change)
{
    return oa_str_is(change->root, self->workspace->root) ||
           sql_fail(db, OA_ERROR_CONFLICT, "%.*s belongs to another folder; start the Host with --root %s",
                    OA_STR_ARG(change->outcome.id), change->root.ptr);
}

static bool record(pending *self, change_record *change, tools_change_state state, oa_error *error)
{
    sql *db = journal_write(self->journal);
    queue_move(self, db, change, state);
    change->is_unrecorded = !queue_commit(self, db, error);
    return !change->is_unrecorded;
}

/* Journals the intent to apply, unless someone has settled the change meanwhile. */
static bool claim(pending *self, change_record *claimed, oa_arena *arena, oa_error *error)
{
    change_record now;
    sql *db = journal_write(self->journal);
    if (load_staged(db, claimed->outcome.id, arena, &now))
        queue_move(self, db, claimed, TOOLS_CHANGE_STATE_APPLYING);
    return journal_end(db, error);
}

/* Whether the file holds `expected`. If so, `*mode` becomes the mode that it has now. */
static bool file_holds(const pending *self, const change_record *change, oa_str expected, oa_arena *arena,
                       unsigned *mode)
{
    workspace_file file;
    oa_error unreadable;
    if (!workspace_read(self->workspace, change->path, arena, &file, &unreadable) ||
        !same_content(file.content, expected))
        return false;
    if (file.content.ptr)
        *mode = file.mode;
    return true;
}

/* After a write that failed or was cut short: the file itself says whether it happened. */
static tools_change_state state_by_looking(const pending *self, const change_record *change, oa_arena *arena)
{
    unsigned mode;
    bool here = oa_str_is(change->root, self->workspace->root);
    if (change->outcome.state == TOOLS_CHANGE_STATE_UNDOING)
        return here && file_holds(self, change, change->before.content, arena, &mode) ? TOOLS_CHANGE_STATE_UNDONE
                                                                                      : TOOLS_CHANGE_STATE_APPROVED;
    return here && file_holds(self, change, change->after, arena, &mode) ? TOOLS_CHANGE_STATE_APPROVED
                                                                         : TOOLS_CHANGE_STATE_STAGED;
}

static bool record_file(pending *self, change_record *change, tools_change_state state, oa_error *error)
{
    change->outcome.ok = (oa_opt_bool){state != TOOLS_CHANGE_STATE_STAGED, true};
    return record(self, change, state, error);
}

static bool write_and_record(pending *self, change_record *change, workspace_file file, tools_change_state done,
                             oa_arena *arena, oa_error *error)
{
    if (workspace_write(self->workspace, change->path, file, error))
        return record_file(self, change, done, error);
    oa_error also;
    record_file(self, change, state_by_looking(self, change, arena), &also);
    return false;
}

/* Always false: says why the file does not hold the change's pre-image. */
static bool refuse_changed(pending *self, const change_record *change, oa_arena *arena, oa_error *error)
{
    change_record base = {.outcome.state = TOOLS_CHANGE_STATE_APPROVED};
    sql *db = journal_read(self->journal);
    oa_str earlier = change_store_earlier_staged(db, change, arena), id = change->outcome.id;
    if (change->builds_on.ptr)
        change_store_load(db, change->builds_on, arena, &base);
    if (!journal_end(db, error))
        return false;
    if (earlier.ptr)
        return oa_fail(error, OA_ERROR_CONFLICT, "%.*s builds on %s, which changes %s too; approve that first",
                       OA_STR_ARG(id), earlier.ptr, change->path.ptr);
    if (base.outcome.state != TOOLS_CHANGE_STATE_APPROVED)
        return oa_fail(error, OA_ERROR_CONFLICT, "%.*s builds on %s, which is %s; discard it and ask again",
                       OA_STR_ARG(id), change->builds_on.ptr, tools_change_state_name(base.outcome.state).ptr);
    workspace_file file;
    oa_error unreadable;
    bool readable = workspace_read(self->workspace, change->path, arena, &file, &unreadable);
    return oa_fail(error, OA_ERROR_CONFLICT, "%s has changed since %.*s was staged, so nothing was written; %s",
                   change->path.ptr, OA_STR_ARG(id), readable ? "discard it and ask again" : unreadable.message);
}

static bool apply_file(pending *self, change_record *change, oa_arena *arena, oa_error *error)
{
    if (!self->performer.may_write(self->performer.context, change->path, arena, error) ||
        !claim(self, change, arena, error))
        return false;
    /* The look comes after the journal's slow write, to leave an editor the least time to save in between. */
    if (!file_holds(self, change, change->before.content, arena, &change->before.mode))
        return record(self, change, TOOLS_CHANGE_STATE_STAGED, error) && refuse_changed(self, change, arena, error);
    workspace_file file = {.content = change->after, .mode = change->before.mode};
    return write_and_record(self, change, file, TOOLS_CHANGE_STATE_APPROVED, arena, error);
}

static bool apply_action(pending *self, change_record *change, oa_arena *arena, oa_error *error)
{
    if (!claim(self, change, arena, error))
        return false;
    if (self->performer.perform(self->performer.context, change->action, arena, &change->outcome, error)) {
        change->in_doubt = change->outcome.in_doubt.value;
        return record(self, change, TOOLS_CHANGE_STATE_APPROVED, error);
    }
    oa_error also;
    change->in_doubt |= error->kind == OA_ERROR_CANCELLED;
    record(self, change, TOOLS_CHANGE_STATE_STAGED, &also);
    return false;
}

static bool load_approvable(pending *self, oa_str id, pending_approver approver, oa_arena *arena, change_record *change,
                            oa_error *error)
{
    sql *db = journal_read(self->journal);
    if (load_staged(db, id, arena, change) && check_root(self, db, change))
        change_store_load_images(db, arena, change);
    if (change->in_doubt && approver == PENDING_BY_POLICY)
        sql_fail(db, OA_ERROR_CONFLICT, "%.*s may already have had its effect, so a person must approve it",
                 OA_STR_ARG(id));
    return journal_end(db, error);
}

static void hand_over(pending *self, const change_record *change, tools_outcome *outcome)
{
    if (change->is_unrecorded)
        arrears_add(self->half_done, change->outcome.id, "");
    *outcome = change->outcome;
}

bool pending_approve(pending *self, oa_str id, pending_approver approver, oa_arena *arena, tools_outcome *outcome,
                     oa_error *error)
{
    change_record change;
    if (!queue_expire(self, error) || !load_approvable(self, id, approver, arena, &change, error))
        return false;
    bool ok;
    if (change.action) {
        ok = apply_action(self, &change, arena, error);
    } else {
        pthread_mutex_lock(&self->files);
        ok = apply_file(self, &change, arena, error);
        pthread_mutex_unlock(&self->files);
    }
    hand_over(self, &change, outcome);
    return ok;
}

bool pending_discard(pending *self, oa_str id, oa_str note, oa_arena *arena, tools_outcome *outcome, oa_error *error)
{
    if (!queue_expire(self, error))
        return false;
    change_record change;
    sql *db = journal_write(self->journal);
    if (load_staged(db, id, arena, &change)) {
        change.outcome.note = note;
        queue_move(self, db, &change, TOOLS_CHANGE_STATE_DISCARDED);
    }
    *outcome = change.outcome;
    return queue_commit(self, db, error);
}

static bool load_undoable(pending *self, sql *db, oa_str id, oa_arena *arena, change_record *change)
{
    if (!id.ptr && !(id = change_store_latest_approved(db, self->workspace->root, arena)).ptr)
        return sql_fail(db, OA_ERROR_NOT_FOUND, "there is no approved change to undo");
    if (!change_store_load(db, id, arena, change) || !check_root(self, db, change))
        return false;
    if (change->outcome.state != TOOLS_CHANGE_STATE_APPROVED)
        return sql_fail(db, OA_ERROR_CONFLICT, "%.*s is %s, and only an approved change can be undone", OA_STR_ARG(id),
                        tools_change_state_name(change->outcome.state).ptr);
    if (change->action)
        return sql_fail(db, OA_ERROR_CONFLICT, "%.*s was a call of %s, which cannot be undone", OA_STR_ARG(id),
                        change->action->tool.ptr);
    return change_store_load_images(db, arena, change) ||
           sql_fail(db, OA_ERROR_CONFLICT, "%.*s is too old to undo", OA_STR_ARG(id));
}

static bool undo_file(pending *self, oa_str id, oa_arena *arena, change_record *change, oa_error *error)
{
    sql *db = journal_write(self->journal);
    if (load_undoable(self, db, id, arena, change))
        queue_move(self, db, change, TOOLS_CHANGE_STATE_UNDOING);
    if (!journal_end(db, error))
        return false;
    workspace_file file = change->before;
    if (file_holds(self, change, change->after, arena, &file.mode))
        return write_and_record(self, change, file, TOOLS_CHANGE_STATE_UNDONE, arena, error);
    return record(self, change, TOOLS_CHANGE_STATE_APPROVED, error) &&
           oa_fail(error, OA_ERROR_CONFLICT, "%s has changed since %.*s was approved, so nothing was written",
                   change->path.ptr, OA_STR_ARG(change->outcome.id));
}

bool pending_undo(pending *self, oa_str id, oa_arena *arena, tools_outcome *outcome, oa_error *error)
{
    change_record change = {0};
    pthread_mutex_lock(&self->files);
    bool ok = undo_file(self, id, arena, &change, error);
    pthread_mutex_unlock(&self->files);
    hand_over(self, &change, outcome);
    return ok;
}

static bool recover(pending *self, oa_str id, oa_arena *arena, oa_error *error)
{
    change_record change;
    sql *db = journal_read(self->journal);
    if (change_store_load(db, id, arena, &change))
        change_store_load_images(db, arena, &change);
    if (!journal_end(db, error))
        return false;
    if (!change.action && oa_str_is(change.root, self->workspace->root))
        workspace_clear_drafts(self->workspace, change.path);
    if (!change.action)
        return record_file(self, &change, state_by_looking(self, &change, arena), error);
    change.in_doubt = true;
    return record(self, &change, TOOLS_CHANGE_STATE_STAGED, error);
}

bool queue_settle_late(void *context, oa_str id, oa_str reason, oa_arena *arena, oa_error *error)
{
    (void)reason;
    pending *self = context;
    pthread_mutex_lock(&self->files);
    bool settled = recover(self, id, arena, error);
    pthread_mutex_unlock(&self->files);
    return settled;
}

bool queue_recover(pending *self, oa_error *error)
{
    durable_clear_drafts(AT_FDCWD, self->workspace->home); /* a diff's holds a pre-image */
    oa_arena arena = {0};
    sql *db = journal_read(self->journal);
    oa_str_list ids = change_store_half_done(db, &arena);
    bool ok = journal_end(db, error);
    for (size_t i = 0; ok && i < ids.count; i++)
        ok = recover(self, ids.items[i], &arena, error);
    oa_arena_free(&arena);
    return ok;
}
