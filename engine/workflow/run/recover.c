/* Runs that were left unfinished: by the last Host, or by a journal that could not take their end. */
#include "engine/workflow/run/slot.h"

#include "engine/base/log.h"

/* A retry adopts the changes in an intent. It cannot know of the others, and would stage them a second time. */
static bool discard_strays(pending *queue, const run *dead, oa_arena *arena, oa_error *error)
{
    oa_str_list staged;
    if (!pending_ids(queue, dead->row.id, arena, &staged, error))
        return false;
    oa_str_list intended = run_intended_changes(dead, arena);
    for (size_t i = 0; i < staged.count; i++) {
        tools_outcome outcome;
        if (!oa_str_list_contains(intended, staged.items[i]) &&
            !pending_discard(queue, staged.items[i], OA_STR("its step was cut short"), arena, &outcome, error))
            return false;
    }
    return true;
}

/* The sessions module has already ended its session. */
static bool bury(runs *self, oa_str id, oa_arena *arena, oa_error *error)
{
    run dead;
    run_salvage(&dead, self->options.journal, id, arena);
    if (!discard_strays(self->options.turn.pending, &dead, arena, error))
        return false;
    runs_record record =
        run_record(&dead, RUNS_OUTCOME_FAILED, OA_STR("the Host died during the run"), clock_now(self->options.clock));
    record.ms = (oa_opt_int){0};
    sql *db = journal_write(self->options.journal);
    run_store_end(db, &record, (oa_str){0});
    log_warning("the last Host died during %s; `conifer flow run %.*s --retry %s` carries on from its last checkpoint",
                id.ptr, OA_STR_ARG(dead.row.workflow), id.ptr);
    return journal_end(db, error);
}

bool runs_end_late(void *context, oa_str id, oa_str reason, oa_arena *arena, oa_error *error)
{
    runs *self = context;
    run dead;
    run_salvage(&dead, self->options.journal, id, arena);
    if (!discard_strays(self->options.turn.pending, &dead, arena, error))
        return false;
    pthread_mutex_lock(&self->lock);
    sql *db = journal_write(self->options.journal);
    if (run_store_find(db, id, arena, &dead.row) && dead.row.phase == RUN_LIVE)
        slot_end_run(self, db, &dead, RUNS_OUTCOME_FAILED, reason);
    bool ended = journal_end(db, error);
    pthread_mutex_unlock(&self->lock);
    return ended;
}

/* However long the Host was down, what a run waits for has not expired. The step lets go when its wait is over. */
static void hold_awaited(runs *self, oa_str id)
{
    oa_arena arena = {0};
    run waiting;
    run_salvage(&waiting, self->options.journal, id, &arena);
    for (size_t i = 0; waiting.steps && i < waiting.flow.steps.count; i++)
        if (waiting.steps[i].intent)
            pending_hold(self->options.turn.pending, waiting.steps[i].intent->run);
    oa_arena_free(&arena);
}

bool runs_recover(runs *self, oa_error *error)
{
    oa_arena arena = {0};
    sql *db = journal_read(self->options.journal);
    oa_str_list due = run_store_in_phase(db, RUN_DUE, &arena);
    oa_str_list dead = run_store_in_phase(db, RUN_LIVE, &arena);
    bool ok = journal_end(db, error);
    /* First, because any look at the queue expires what is overdue. */
    for (size_t i = 0; ok && i < due.count; i++)
        hold_awaited(self, due.items[i]);
    for (size_t i = 0; ok && i < dead.count; i++)
        ok = bury(self, dead.items[i], &arena, error);
    oa_arena_free(&arena);
    return ok;
}
