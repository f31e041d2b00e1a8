/* Putting changes in the queue, and reading through them. */
#include "engine/pending/queue.h"

void pending_set_performer(pending *self, pending_performer performer)
{
    self->performer = performer;
}

bool pending_stage(pending *self, const pending_proposal *proposal, oa_arena *arena, pending_ticket *ticket,
                   oa_error *error)
{
    unified_diff diff = {0};
    if (proposal->path.ptr && !diff_make(proposal->path, proposal->before.content, proposal->after,
                                         self->workspace->home, arena, &diff, error))
        return false;
    sql *db = journal_write(self->journal);
    *ticket =
        change_store_add(db, proposal, &diff, self->workspace->root, clock_now(self->clock) + PENDING_LIFETIME, arena);
    tools_outcome act = {.id = ticket->id, .summary = proposal->summary, .state = TOOLS_CHANGE_STATE_STAGED};
    journal_record(db, "change.staged", ticket->id, &tools_outcome_descriptor, &act);
    return queue_commit(self, db, error);
}

bool pending_read(pending *self, oa_str session, oa_str path, oa_arena *arena, workspace_file *file, oa_error *error)
{
    sql *db = journal_read(self->journal);
    change_record latest = {.outcome.id = change_store_latest_staged(db, session, path, self->workspace->root, arena)};
    bool staged = latest.outcome.id.ptr && change_store_load_images(db, arena, &latest);
    if (!journal_end(db, error))
        return false;
    if (!staged)
        return workspace_read(self->workspace, path, arena, file, error);
    *file = (workspace_file){.content = latest.after, .mode = latest.before.mode};
    return true;
}

bool pending_paths(pending *self, oa_str session, oa_arena *arena, pending_path_list *paths, oa_error *error)
{
    sql *db = journal_read(self->journal);
    *paths = change_store_staged_paths(db, session, self->workspace->root, arena);
    return journal_end(db, error);
}
