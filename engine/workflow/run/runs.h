/*
 * Workflow runs: one at a time, on the module's own thread, with a checkpoint at every barrier.
 *
 * A run is a series of segments. Between two it is parked, and is nothing but rows in the journal. Any thread may call
 * these, and each change that they report is on the disk.
 */
#ifndef ENGINE_WORKFLOW_RUN_RUNS_H
#define ENGINE_WORKFLOW_RUN_RUNS_H

#include "control_types.h"
#include "engine/agent/turn.h"
#include "engine/sessions/sessions.h"
#include "engine/workflow/ensemble/store.h"
#include "engine/workflow/run/feed.h"
#include "runs_types.h"

/* How long a pause lasts at most. */
#define RUNS_MAX_PAUSE_SECONDS 300

/* How many finished runs runs_list() gives. */
#define RUNS_LIST_LIMIT 100

typedef struct runs runs;

/* All of it outlives the module. */
typedef struct runs_options {
    const char *root; /* a run goes on only in the folder that it began in */
    turn_parts turn;
    ensembles *ensembles;
    journal *journal;
    sessions *sessions;
    wall_clock *clock;
    oa_str_list enabled; /* the workflows that may be started by name */
    bool enable_all;
    bool sweep; /* fires gates as they come due, on threads of its own */
} runs_options;

/* Journals as failed the run that the last Host died under. */
runs *runs_open(const runs_options *options, oa_error *error);

/* Once at most: carries on with the runs that have work to do, and starts the sweep. */
void runs_begin(runs *self);

/* The Host is stopping: the live run ends soon, and no other starts. */
void runs_interrupt(runs *self);

/* Takes NULL. */
void runs_close(runs *self);

typedef struct runs_request {
    oa_str workflow;
    oa_str input;          /* may be absent */
    const oa_json *inputs; /* may be NULL */
    oa_str retried_from;   /* may be absent; that run's `input` and `inputs` stand in for absent ones */
} runs_request;

/*
 * Starts a run, and gives its events; end with run_feed_leave(). A workflow that is not enabled and one that does not
 * exist are the same OA_ERROR_NOT_FOUND. A run in flight and a wrong `retried_from` are OA_ERROR_CONFLICT.
 */
run_feed *runs_start_run(runs *self, const runs_request *request, oa_arena *arena, oa_error *error);

/* For these an unknown id is OA_ERROR_NOT_FOUND, and a wrong state is OA_ERROR_CONFLICT. */

bool runs_pause(runs *self, oa_str id, oa_arena *arena, oa_error *error);

/* Ends a pause, or with `has_form` opens an input gate. `inputs` may be NULL for the defaults. */
bool runs_resume(runs *self, oa_str id, bool has_form, const oa_json *inputs, oa_arena *arena, oa_error *error);

/* Opens a perpetual entry gate ahead of its time. */
bool runs_run_now(runs *self, oa_str id, oa_arena *arena, oa_error *error);

/* Asks a live run to end at its next step boundary. Any other is OA_ERROR_NOT_FOUND. */
bool runs_cancel(runs *self, oa_str id, oa_error *error);

/* The same, but a parked run ends too, and at once. */
bool runs_cancel_any(runs *self, oa_str id, oa_arena *arena, bool *ended, oa_error *error);

/* These two list the gates that they opened. Each run goes on as soon as no other is in flight. */

/* Opens the time gates that are due, and the value gates whose tools now give a match. */
bool runs_sweep(runs *self, oa_arena *arena, control_opened_gate_list *opened, oa_error *error);

/* Opens the gates that wait for this event. `payload`, which may be absent, becomes their output. */
bool runs_deliver(runs *self, oa_str event, oa_str payload, oa_arena *arena, control_opened_gate_list *opened,
                  oa_error *error);

/* With a runs_detail among its extra members. */
bool runs_describe(runs *self, oa_str id, oa_arena *arena, host_run_detail *detail, oa_error *error);

/* The latest finished runs, newest first, each a runs_record. */
bool runs_list(runs *self, oa_arena *arena, host_run_record_list *records, oa_error *error);

#endif
