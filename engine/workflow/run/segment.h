/*
 * A segment: a run's time on the runner's thread, from run_start to run_end.
 *
 * Events are held back until what they tell is on the disk. Results wait for the barrier's one commit, unless a step
 * that is slow or has effects comes first.
 */
#ifndef ENGINE_WORKFLOW_RUN_SEGMENT_H
#define ENGINE_WORKFLOW_RUN_SEGMENT_H

#include "engine/workflow/run/slot.h"

typedef struct segment {
    runs *owner;
    const turn_parts *turn;
    run_feed *feed;
    oa_arena arena;
    oa_arena scratch; /* for one step */
    run run;
    ensemble_indexes wave;

    /* Not yet in the journal. */
    struct {
        runs_checkpoint checkpoint;
        ensemble_indexes reached_gates;
        ensemble_indexes left_gates;
        int64_t prompt_tokens;
        int64_t completion_tokens;
    } unsaved;

    oa_error failure; /* the first; its kind is OA_ERROR_NONE until then */
    bool broken;      /* the journal failed, so nothing more may happen */
    bool awaiting;    /* the Host's stop found the run waiting for approvals, and it will wait again after a start */
} segment;

void segment_emit(segment *self, host_run_event event);

/* Commits what is unsaved, if anything is, and then publishes the events. */
bool segment_save(segment *self, oa_error *error);

/* The same inside a transaction of the caller's, and without publishing. */
void segment_write(segment *self, sql *db);

/* Shows getRun what is under way. The strings last until the next call. */
void segment_show(segment *self, oa_str step, oa_str_list pending_ids);

/* Runs super-steps until the run cannot go on, and says why not. */
host_run_event_run_end_outcome segment_run(segment *self);

/* One attempt at a step. */
typedef struct attempt {
    segment *segment;
    size_t index;
    const ensemble_step *step;
    oa_arena *arena;
    turn_listener listener; /* wraps events in step_event */
    int number;             /* from 1 */

    oa_str output;
    oa_str model;
    oa_str_list noted; /* the changes that the step's turns have staged, in the segment's arena */
    bool placed;
    bool reused;
    bool final;      /* its failure is not to be retried */
    bool may_repeat; /* an earlier attempt may have had effects, so a person must approve this one's */
} attempt;

/* Runs a step with its retries, and adds its result to the run. */
void step_run(segment *self, size_t index);

/* Sends step_start. `agent` is empty for a step that has none. */
bool step_announce(attempt *self, oa_str agent, oa_error *error);

bool task_step_attempt(attempt *self, oa_error *error);

/* Journals a change that a turn has just staged, because a person may approve it before the turn ends. */
void changes_note(attempt *self, oa_str id);

/* Journals the intent, and then settles the changes by the policy or waits for a person to. */
bool changes_settle(attempt *self, turn_changes staged, agent_approvals policy, oa_error *error);

/* Takes over the step's intent, if it has one that can still succeed. If so, `*ok` says how the step ended. */
bool changes_adopt(attempt *self, agent_approvals policy, bool *ok, oa_error *error);

/* Describes a gate as of now, in the run's arena. It has an `output` if it is open already. */
const runs_gate *gate_reach(segment *self, size_t index, oa_error *error);

/* Asks a value gate's tool. `*output` is absent unless it matches. Fails only if the tool is denied. */
bool gate_probe(runs *owner, oa_str run_id, const runs_gate *gate, oa_arena *arena, oa_str *output, oa_error *error);

/* On whose behalf a step or a gate calls its tool: with the Host's grants, and for all of the output. */
tool_caller step_tool_caller(runs *owner, oa_str run_id, oa_arena *arena);

#endif
