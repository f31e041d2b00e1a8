/*
 * A run's state in memory. Only results and barriers change it, whether they happen now or are replayed from
 * checkpoints, so the two cannot drift apart. For one thread.
 */
#ifndef ENGINE_WORKFLOW_RUN_RUN_H
#define ENGINE_WORKFLOW_RUN_RUN_H

#include "engine/workflow/ensemble/template.h"
#include "engine/workflow/run/channel.h"
#include "engine/workflow/run/graph.h"
#include "engine/workflow/run/store.h"

/* What is known of a step since the last barrier that it passed. */
typedef struct run_step {
    oa_str output;             /* present once it has succeeded */
    const runs_intent *intent; /* the changes that it last staged */
    const runs_gate *gate;     /* a gate that was reached */
} run_step;

typedef struct run {
    oa_arena *arena;
    run_row row;
    ensemble flow;

    graph graph;
    run_step *steps;
    const oa_json **outputs; /* as of the last barrier */
    channel *channels;
    template_scope scope;

    ensemble_indexes finished; /* the steps that succeeded since the last barrier */
    ensemble_indexes written;  /* the channels that the last barrier wrote */
    int64_t supersteps;
    size_t output_bytes;
    runs_step_record_list records;
    oa_str result;
    oa_str model; /* the last that served a step */
} run;

/* Reads a run and replays it. A failure fails the transaction, and leaves at least `row.id` set. */
bool run_load(run *self, sql *db, oa_str id, oa_arena *arena);

/* The same in a transaction of its own. What cannot be replayed is logged and left out, so that any run can be ended.
 */
void run_salvage(run *self, journal *store, oa_str id, oa_arena *arena);

/* The ids of the changes that its steps wait for, and that a retry would adopt. */
oa_str_list run_intended_changes(const run *self, oa_arena *arena);

/* Forgets all progress, for a perpetual run's next cycle. */
void run_reset(run *self);

/* The result's strings live as long as the arena. */
void run_add_result(run *self, size_t step, const runs_step_result *result);

/* Makes the results since the last barrier take effect. */
void run_pass_barrier(run *self);

/* `error` may be absent. */
runs_record run_record(const run *self, runs_outcome outcome, oa_str error, int64_t now);

/* Whether the step's output is text that it made, as opposed to a way through the graph. */
bool run_step_has_value(const ensemble_step *step);

#endif
