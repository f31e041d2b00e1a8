/*
 * The one place for a run in flight, and all that the runner's thread shares with other threads.
 *
 * A run changes phase only under `lock`, which is taken before any journal transaction. So whoever holds it sees the
 * slot and the journal agree.
 */
#ifndef ENGINE_WORKFLOW_RUN_SLOT_H
#define ENGINE_WORKFLOW_RUN_SLOT_H

#include "engine/journal/arrears.h"
#include "engine/workflow/run/run.h"
#include "engine/workflow/run/runs.h"

/* Why a change that a run waited for was discarded. */
#define RUN_CANCELLED_NOTE "its run was cancelled"

typedef struct slot {
    char id[24]; /* empty when no run is in flight */
    run_feed *feed;
    bool paused;
    runs_progress progress; /* its strings are the runner's */
} slot;

struct runs {
    runs_options options;
    arrears *unended;
    pthread_t runner;
    bool sweeping;
    pthread_t time_sweeper;
    pthread_t value_sweeper; /* apart, so that a slow tool holds up no schedule */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    slot slot;

    /* Written under the lock, and read without it. */
    _Atomic bool cancelling;
    _Atomic bool stopping;
};

/* Call these with the lock held. */

bool slot_holds(const runs *self, oa_str id);

/* OA_ERROR_CONFLICT, naming the run in flight. */
bool slot_check_free(const runs *self, oa_error *error);

/* Hands a live run to the runner's thread. `events` may be NULL. */
void slot_fill(runs *self, oa_str id, run_feed *events);

/* Makes a parked run live, as the end of the transaction `db`. The slot is free. */
bool slot_wake(runs *self, sql *db, oa_str id, oa_arena *arena, oa_error *error);

/* If the slot is free, wakes the oldest run that is due. */
void slot_wake_due(runs *self);

/* `note` may be absent. */
bool slot_set_paused(runs *self, bool paused, oa_str note, oa_error *error);

/* Takes what a cancelled run waited for out of the queue. It makes its own transactions. */
void slot_withdraw_changes(runs *self, const run *cancelled);

/* Journals a run's end, and its session's. */
void slot_end_run(runs *self, sql *db, const run *ended, runs_outcome outcome, oa_str error);

/* The bodies of the threads. `context` is the module. */
void *runner_main(void *context);
void *time_sweeper_main(void *context);
void *value_sweeper_main(void *context);

/* Before any thread starts: journals the end of the run that the last Host died under, and holds awaited changes. */
bool runs_recover(runs *self, oa_error *error);

/* Fails a run whose end the journal could not take. `context` is the module. */
arrears_payer runs_end_late;

/* OA_ERROR_CONFLICT if the run began under another root, where its paths mean other files. */
bool runs_check_root(const runs *self, const run_row *row, oa_error *error);

/* The input gate that a resume opens: the first that is shut. NULL if there is none. */
const gate_row *runs_form_gate(gate_rows gates);

/* OA_ERROR_NOT_FOUND, with the right route if the id is a task's. */
bool runs_fail_unknown(oa_str id, oa_error *error);

#endif
