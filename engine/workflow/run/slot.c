/* Taking and giving up the slot. */
#include "engine/workflow/run/slot.h"

#include "engine/base/log.h"

#include <stdio.h>

bool slot_holds(const runs *self, oa_str id)
{
    return id.len > 0 && oa_str_is(id, self->slot.id);
}

bool slot_check_free(const runs *self, oa_error *error)
{
    if (self->stopping)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the Host is stopping");
    if (self->slot.id[0])
        return oa_fail(error, OA_ERROR_CONFLICT, "a run is already in flight (%s%s), and a Host takes one at a time",
                       self->slot.id, self->slot.paused ? ", paused" : "");
    return true;
}

void slot_fill(runs *self, oa_str id, run_feed *events)
{
    self->slot = (slot){.feed = events};
    snprintf(self->slot.id, sizeof self->slot.id, "%.*s", OA_STR_ARG(id));
    self->cancelling = false;
    pthread_cond_broadcast(&self->changed);
}

bool slot_wake(runs *self, sql *db, oa_str id, oa_arena *arena, oa_error *error)
{
    run_store_wake(db, id);
    /* The contract gives a resumed segment no cancel seam. */
    sessions_wake(self->options.sessions, db, id, turn_model(&self->options.turn, arena), false);
    if (!journal_end(db, error))
        return false;
    slot_fill(self, id, NULL);
    return true;
}

void slot_wake_due(runs *self)
{
    oa_error error;
    if (!slot_check_free(self, &error))
        return;
    oa_arena arena = {0};
    sql *db = journal_read(self->options.journal);
    oa_str due = run_store_next_due(db, self->options.root, &arena);
    if (!journal_end(db, &error) ||
        (due.ptr && !slot_wake(self, journal_write(self->options.journal), due, &arena, &error)))
        log_error("a parked run cannot go on: %s", error.message);
    oa_arena_free(&arena);
}

bool slot_set_paused(runs *self, bool paused, oa_str note, oa_error *error)
{
    sql *db = journal_write(self->options.journal);
    sessions_set_paused(self->options.sessions, db, oa_cstr(self->slot.id), paused, note);
    if (!journal_end(db, error))
        return false;
    self->slot.paused = paused;
    self->slot.progress.resumes_at_ms = (oa_opt_int){0};
    pthread_cond_broadcast(&self->changed);
    return true;
}

void slot_withdraw_changes(runs *self, const run *cancelled)
{
    oa_arena arena = {0};
    turn_discard(self->options.turn.pending, run_intended_changes(cancelled, &arena), RUN_CANCELLED_NOTE, &arena);
    oa_arena_free(&arena);
}

void slot_end_run(runs *self, sql *db, const run *ended, runs_outcome outcome, oa_str error)
{
    runs_record record = run_record(ended, outcome, error, clock_now(self->options.clock));
    run_store_end(db, &record, record.ok ? ended->result : (oa_str){0});
    session_end end = {.outcome = host_work_receipt_outcome_named(runs_outcome_name(outcome)),
                       .end_reason = error,
                       .model = ended->model,
                       .steps = oa_some_int((int64_t)record.steps.count)};
    sessions_end(self->options.sessions, db, ended->row.id, &end);
}
