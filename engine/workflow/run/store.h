/* The runs' tables in the journal. Each function works inside its caller's transaction. */
#ifndef ENGINE_WORKFLOW_RUN_STORE_H
#define ENGINE_WORKFLOW_RUN_STORE_H

#include "engine/journal/journal.h"
#include "runs_types.h"

/* These numbers are stored. */
typedef enum run_phase {
    RUN_LIVE = 1,
    RUN_PARKED = 2,
    RUN_DUE = 3, /* parked, with work to do once no other run is in flight */
    RUN_ENDED = 4,
} run_phase;

typedef struct run_row {
    oa_str id;
    oa_str workflow;
    oa_str root;
    oa_str snapshot; /* the hash of its Ensemble's source */
    runs_start start;
    run_phase phase;
    int64_t started_at;
    int64_t cycle;     /* how many a perpetual run has completed */
    int64_t inherited; /* how many of its checkpoints came from the run that it retries */
    oa_str result;
} run_row;

typedef struct gate_row {
    int64_t key; /* of this one wait: a gate that is reached again gets another */
    oa_str run;
    runs_gate gate;
} gate_row;

typedef struct gate_rows {
    OA_LIST_OF(gate_row);
} gate_rows;

bool run_store_migrate(journal *store, oa_error *error);

void run_store_insert(sql *db, const run_row *row, oa_str source);
bool run_store_find(sql *db, oa_str id, oa_arena *arena, run_row *row);
oa_str run_store_source(sql *db, oa_str snapshot, oa_arena *arena);

/* Their ids, oldest first. */
oa_str_list run_store_in_phase(sql *db, run_phase phase, oa_arena *arena);

/* The id of the oldest run of this root that is due; absent if none is. */
oa_str run_store_next_due(sql *db, const char *root, oa_arena *arena);

void run_store_wake(sql *db, oa_str id);

/* It is RUN_DUE if `due`, or if one of its gates is open. */
void run_store_park(sql *db, oa_str id, bool due);

/* Forgets the cycle's checkpoints, so that a perpetual run does not grow. */
void run_store_end_cycle(sql *db, oa_str id, oa_str result);

void run_store_end(sql *db, const runs_record *record, oa_str result);
bool run_store_record(sql *db, oa_str id, oa_arena *arena, runs_record *record);
oa_json_list run_store_recent(sql *db, int limit, oa_arena *arena);

/*
 * Copies to `heir` the checkpoints and open gates of the failed run, or of the latest retry that took them over. If
 * that one is only parked, both would do what is left, so this fails with OA_ERROR_CONFLICT.
 */
void run_store_inherit(sql *db, oa_str heir, oa_str failed, oa_arena *arena);

void run_store_add_checkpoint(sql *db, oa_str id, const runs_checkpoint *checkpoint);

/* Calls `visit` with each checkpoint in order, numbered from 1, until it returns false. */
typedef bool checkpoint_visitor(void *context, int64_t number, const runs_checkpoint *checkpoint);
void run_store_replay(sql *db, oa_str id, oa_arena *arena, checkpoint_visitor *visit, void *context);

void run_store_add_gate(sql *db, oa_str id, const runs_gate *gate);
void run_store_drop_gate(sql *db, oa_str id, oa_str step);

/* False if it was open already, or is gone. A parked run becomes due. */
bool run_store_open_gate(sql *db, const gate_row *row, oa_str output);

/* All of one run's, in the order that it reached them. */
gate_rows run_store_gates(sql *db, oa_str id, oa_arena *arena);

/* Gates that are shut. An event does not come again, so it also opens those of other roots' runs. */
gate_rows run_store_due_gates(sql *db, const char *root, int64_t now, oa_arena *arena);
gate_rows run_store_value_gates(sql *db, const char *root, oa_arena *arena);
gate_rows run_store_event_gates(sql *db, oa_str event, oa_arena *arena);

#endif
