/* SQL for runs. */
#include "engine/workflow/run/store.h"

static const char *const MIGRATIONS[] = {
    "CREATE TABLE run_snapshots (hash TEXT PRIMARY KEY, source TEXT NOT NULL);"

    "CREATE TABLE runs (id TEXT PRIMARY KEY, workflow TEXT NOT NULL, snapshot TEXT NOT NULL, phase INTEGER NOT NULL,"
    "  started_at INTEGER NOT NULL, cycle INTEGER NOT NULL DEFAULT 0, inherited INTEGER NOT NULL DEFAULT 0,"
    "  inherited_from TEXT, start TEXT NOT NULL, result TEXT, root TEXT NOT NULL);"
    "CREATE INDEX runs_by_phase ON runs (phase);"
    "CREATE INDEX runs_by_origin ON runs (inherited_from) WHERE inherited_from IS NOT NULL;"

    "CREATE TABLE run_checkpoints (run TEXT NOT NULL, number INTEGER NOT NULL, checkpoint TEXT NOT NULL,"
    "  PRIMARY KEY (run, number)) WITHOUT ROWID;"

    "CREATE TABLE run_gates (key INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, step TEXT NOT NULL,"
    "  kind TEXT NOT NULL, due_at INTEGER, event TEXT, gate TEXT NOT NULL, output TEXT, UNIQUE (run, step));"
    "CREATE INDEX run_gates_shut ON run_gates (kind, due_at, event) WHERE output IS NULL;"

    "CREATE TABLE run_records (place INTEGER PRIMARY KEY, run TEXT NOT NULL UNIQUE, outcome TEXT NOT NULL,"
    "  at INTEGER NOT NULL, record TEXT NOT NULL);"
    "CREATE VIEW history_runs AS SELECT at, 'run.record' AS kind, run AS subject, record AS data FROM run_records;",
};

bool run_store_migrate(journal *store, oa_error *error)
{
    return journal_migrate(store, "runs", MIGRATIONS, OA_COUNT(MIGRATIONS), error);
}

void run_store_insert(sql *db, const run_row *row, oa_str source)
{
    sql_run(db, "INSERT OR IGNORE INTO run_snapshots (hash, source) VALUES (?, ?)", row->snapshot, source);
    sql_run(db,
            "INSERT INTO runs (id, workflow, snapshot, phase, started_at, start, root) VALUES (?, ?, ?, ?, ?, ?, ?)",
            row->id, row->workflow, row->snapshot, RUN_LIVE, row->started_at,
            sql_json(&runs_start_descriptor, &row->start), row->root);
}

bool run_store_find(sql *db, oa_str id, oa_arena *arena, run_row *row)
{
    sql_row *found = sql_first(db,
                               "SELECT id, workflow, snapshot, phase, started_at, cycle, inherited, result, start, root"
                               " FROM runs WHERE id = ?",
                               id);
    if (!found)
        return false;
    *row = (run_row){
        .id = sql_text(found, 0, arena),
        .workflow = sql_text(found, 1, arena),
        .snapshot = sql_text(found, 2, arena),
        .phase = (run_phase)sql_int(found, 3),
        .started_at = sql_int(found, 4),
        .cycle = sql_int(found, 5),
        .inherited = sql_int(found, 6),
        .result = sql_text(found, 7, arena),
        .root = sql_text(found, 9, arena),
    };
    return sql_decode(found, 8, &runs_start_descriptor, arena, &row->start);
}

oa_str run_store_source(sql *db, oa_str snapshot, oa_arena *arena)
{
    sql_row *row = sql_first(db, "SELECT source FROM run_snapshots WHERE hash = ?", snapshot);
    return row ? sql_text(row, 0, arena) : (oa_str){0};
}

oa_str_list run_store_in_phase(sql *db, run_phase phase, oa_arena *arena)
{
    oa_str_list ids = {0};
    for (sql_row *row = sql_query(db, "SELECT id FROM runs WHERE phase = ? ORDER BY rowid", phase); sql_next(row);)
        OA_APPEND(arena, &ids, sql_text(row, 0, arena));
    return ids;
}

oa_str run_store_next_due(sql *db, const char *root, oa_arena *arena)
{
    sql_row *row = sql_first(db, "SELECT id FROM runs WHERE phase = ? AND root = ? ORDER BY rowid", RUN_DUE, root);
    return row ? sql_text(row, 0, arena) : (oa_str){0};
}

void run_store_wake(sql *db, oa_str id)
{
    sql_run(db, "UPDATE runs SET phase = ? WHERE id = ?", RUN_LIVE, id);
}

void run_store_park(sql *db, oa_str id, bool due)
{
    due = due || sql_number(db, "SELECT 1 FROM run_gates WHERE run = ? AND output IS NOT NULL", id);
    sql_run(db, "UPDATE runs SET phase = ? WHERE id = ?", due ? RUN_DUE : RUN_PARKED, id);
}

void run_store_end_cycle(sql *db, oa_str id, oa_str result)
{
    sql_run(db, "DELETE FROM run_checkpoints WHERE run = ?", id);
    sql_run(db, "UPDATE runs SET cycle = cycle + 1, inherited = 0, result = ? WHERE id = ?", result, id);
}

/* Only a retry reads what an ended run had done, and it starts from a run that failed or from a retry of one. */
static void forget_progress(sql *db, const runs_record *record)
{
    oa_str id = record->run_id;
    if (record->outcome == RUNS_OUTCOME_FAILED ||
        sql_number(db, "SELECT 1 FROM runs WHERE id = ? AND inherited_from IS NOT NULL", id))
        return;
    sql_run(db, "DELETE FROM run_checkpoints WHERE run = ?", id);
    sql_run(db, "DELETE FROM run_gates WHERE run = ?", id);
}

/* Open gates stay, so that a retry does not ask again for what was already given. */
void run_store_end(sql *db, const runs_record *record, oa_str result)
{
    sql_run(db, "UPDATE runs SET phase = ?, result = ? WHERE id = ?", RUN_ENDED, result, record->run_id);
    sql_run(db, "DELETE FROM run_gates WHERE run = ? AND output IS NULL", record->run_id);
    forget_progress(db, record);
    sql_run(db, "INSERT INTO run_records (run, outcome, at, record) VALUES (?, ?, ?, ?)", record->run_id,
            runs_outcome_name(record->outcome), record->ended_ts * MS_PER_SECOND,
            sql_json(&runs_record_descriptor, record));
}

bool run_store_record(sql *db, oa_str id, oa_arena *arena, runs_record *record)
{
    sql_row *row = sql_first(db, "SELECT record FROM run_records WHERE run = ?", id);
    return row && sql_decode(row, 0, &runs_record_descriptor, arena, record);
}

oa_json_list run_store_recent(sql *db, int limit, oa_arena *arena)
{
    oa_json_list records = {0};
    for (sql_row *row = sql_query(db, "SELECT record FROM run_records ORDER BY place DESC LIMIT ?", limit);
         sql_next(row);)
        OA_APPEND(arena, &records, sql_parse(row, 0, arena));
    return records;
}

/* An earlier retry got further, and may have had effects that its origin knows nothing of. */
static oa_str furthest_retry(sql *db, oa_str failed, oa_arena *arena)
{
    for (;;) {
        sql_row *retry = sql_first(db, "SELECT id FROM runs WHERE inherited_from = ? ORDER BY rowid DESC", failed);
        if (!retry)
            return failed;
        failed = sql_text(retry, 0, arena);
    }
}

void run_store_inherit(sql *db, oa_str heir, oa_str failed, oa_arena *arena)
{
    oa_str from = furthest_retry(db, failed, arena);
    if (sql_number(db, "SELECT phase FROM runs WHERE id = ?", from) != RUN_ENDED)
        sql_fail(db, OA_ERROR_CONFLICT,
                 "retried_from names %.*s, whose retry %s has not ended: resume or cancel that one", OA_STR_ARG(failed),
                 from.ptr);
    int64_t count = sql_run(
        db, "INSERT INTO run_checkpoints SELECT ?, number, checkpoint FROM run_checkpoints WHERE run = ?", heir, from);
    sql_run(db,
            "INSERT INTO run_gates (run, step, kind, gate, output)"
            " SELECT ?, step, kind, gate, output FROM run_gates WHERE run = ? AND output IS NOT NULL",
            heir, from);
    sql_run(db, "UPDATE runs SET inherited = ?, inherited_from = ? WHERE id = ?", count, from, heir);
}

void run_store_add_checkpoint(sql *db, oa_str id, const runs_checkpoint *checkpoint)
{
    int64_t last = sql_number(db, "SELECT max(number) FROM run_checkpoints WHERE run = ?", id);
    sql_run(db, "INSERT INTO run_checkpoints (run, number, checkpoint) VALUES (?, ?, ?)", id, last + 1,
            sql_json(&runs_checkpoint_descriptor, checkpoint));
}

void run_store_replay(sql *db, oa_str id, oa_arena *arena, checkpoint_visitor *visit, void *context)
{
    sql_row *row = sql_query(db, "SELECT number, checkpoint FROM run_checkpoints WHERE run = ? ORDER BY number", id);
    runs_checkpoint checkpoint;
    bool going = true;
    while (going && sql_next(row) && sql_decode(row, 1, &runs_checkpoint_descriptor, arena, &checkpoint))
        going = visit(context, sql_int(row, 0), &checkpoint);
}

void run_store_add_gate(sql *db, oa_str id, const runs_gate *gate)
{
    sql_run(db, "INSERT INTO run_gates (run, step, kind, due_at, event, gate) VALUES (?, ?, ?, ?, ?, ?)", id,
            gate->step, runs_gate_kind_name(gate->kind), gate->due_ms, gate->event,
            sql_json(&runs_gate_descriptor, gate));
}

void run_store_drop_gate(sql *db, oa_str id, oa_str step)
{
    sql_run(db, "DELETE FROM run_gates WHERE run = ? AND step = ?", id, step);
}

bool run_store_open_gate(sql *db, const gate_row *row, oa_str output)
{
    if (sql_run(db, "UPDATE run_gates SET output = ? WHERE key = ? AND output IS NULL", output, row->key) == 0)
        return false;
    sql_run(db, "UPDATE runs SET phase = ? WHERE id = ? AND phase = ?", RUN_DUE, row->run, RUN_PARKED);
    return true;
}

#define SELECT_GATES "SELECT key, run, gate, output FROM run_gates WHERE "
#define IN_ROOT " AND (SELECT root FROM runs WHERE id = run) = ?"

static gate_rows read_gates(sql_row *row, oa_arena *arena)
{
    gate_rows gates = {0};
    runs_gate gate;
    while (sql_next(row) && sql_decode(row, 2, &runs_gate_descriptor, arena, &gate)) {
        gate.output = sql_text(row, 3, arena);
        OA_APPEND(arena, &gates, (gate_row){.key = sql_int(row, 0), .run = sql_text(row, 1, arena), .gate = gate});
    }
    return gates;
}

gate_rows run_store_gates(sql *db, oa_str id, oa_arena *arena)
{
    return read_gates(sql_query(db, SELECT_GATES "run = ? ORDER BY key", id), arena);
}

gate_rows run_store_due_gates(sql *db, const char *root, int64_t now, oa_arena *arena)
{
    return read_gates(sql_query(db, SELECT_GATES "output IS NULL AND kind = 'time' AND due_at <= ?" IN_ROOT, now, root),
                      arena);
}

gate_rows run_store_value_gates(sql *db, const char *root, oa_arena *arena)
{
    return read_gates(sql_query(db, SELECT_GATES "output IS NULL AND kind = 'value'" IN_ROOT, root), arena);
}

gate_rows run_store_event_gates(sql *db, oa_str event, oa_arena *arena)
{
    return read_gates(
        sql_query(db, SELECT_GATES "output IS NULL AND kind = 'event' AND due_at IS NULL AND event = ?", event), arena);
}
