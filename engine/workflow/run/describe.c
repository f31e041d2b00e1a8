/* Runs as getRun and listWorkflowRuns show them. */
#include "engine/workflow/run/slot.h"

bool runs_fail_unknown(oa_str id, oa_error *error)
{
    if (journal_id_number(id, 't') > 0)
        return oa_fail(error, OA_ERROR_NOT_FOUND,
                       "%.*s is a task's id, not a run's: GET /agent/v1/tasks/%.*s serves tasks", OA_STR_ARG(id),
                       OA_STR_ARG(id));
    return oa_fail(error, OA_ERROR_NOT_FOUND, "there is no run \"%.*s\"", OA_STR_ARG(oa_utf8_truncate(id, 80)));
}

bool runs_check_root(const runs *self, const run_row *row, oa_error *error)
{
    return oa_str_is(row->root, self->options.root) ||
           oa_fail(error, OA_ERROR_CONFLICT, "%s belongs to another folder; start the Host with --root %s", row->id.ptr,
                   row->root.ptr);
}

const gate_row *runs_form_gate(gate_rows gates)
{
    for (size_t i = 0; i < gates.count; i++)
        if (gates.items[i].gate.kind == RUNS_GATE_KIND_INPUT && !gates.items[i].gate.output.ptr)
            return &gates.items[i];
    return NULL;
}

static void add_gates(gate_rows gates, bool parked, oa_arena *arena, runs_detail *more)
{
    for (size_t i = 0; i < gates.count; i++)
        OA_APPEND(arena, &more->gates, gates.items[i].gate);
    const gate_row *form = runs_form_gate(gates);
    if (form && parked)
        more->input_schema = form->gate.input_schema;
}

static void add_record(sql *db, const run_row *row, oa_arena *arena, host_run_detail *detail, runs_detail *more)
{
    runs_record record;
    oa_error error;
    if (!run_store_record(db, row->id, arena, &record))
        return;
    more->outcome = record.outcome;
    more->error = record.error;
    detail->result = row->result;
    detail->step_records.items = OA_NEW_ARRAY(arena, host_run_detail_step_records_item, record.steps.count);
    detail->step_records.count = record.steps.count;
    for (size_t i = 0; i < record.steps.count; i++)
        if (!host_run_detail_step_records_item_from_json(runs_step_record_to_json(&record.steps.items[i], arena), arena,
                                                         &detail->step_records.items[i], &error))
            sql_fail(db, OA_ERROR_INTERNAL, "%s", error.message);
}

static bool read_run(runs *self, sql *db, oa_str id, oa_arena *arena, host_run_detail *detail, runs_detail *more)
{
    run_row row;
    host_session session;
    oa_error error;
    if (!run_store_find(db, id, arena, &row) || !sessions_find(self->options.sessions, db, id, arena, &session))
        return false;
    if (!host_run_detail_from_json(host_session_to_json(&session, arena), arena, detail, &error))
        return sql_fail(db, OA_ERROR_INTERNAL, "%s", error.message);
    if (oa_json_members(row.start.inputs).count > 0)
        detail->inputs = row.start.inputs;
    more->input = row.start.input;
    more->retried_from = row.start.retried_from;
    if (row.phase == RUN_ENDED) {
        add_record(db, &row, arena, detail, more);
    } else {
        more->last_result = row.result;
        if (!runs_check_root(self, &row, &error))
            more->needs_root = row.root;
        add_gates(run_store_gates(db, id, arena), row.phase != RUN_LIVE, arena, more);
    }
    if (row.phase != RUN_LIVE)
        more->progress = NULL;
    return true;
}

/* NULL unless the run is in flight. */
static runs_progress *copy_progress(runs *self, oa_str id, oa_arena *arena)
{
    runs_progress *copy = OA_NEW(arena, runs_progress);
    oa_error impossible;
    pthread_mutex_lock(&self->lock);
    oa_str text = slot_holds(self, id) ? runs_progress_encode(&self->slot.progress, arena) : (oa_str){0};
    pthread_mutex_unlock(&self->lock);
    return text.ptr && runs_progress_decode(text, arena, copy, &impossible) ? copy : NULL;
}

bool runs_describe(runs *self, oa_str id, oa_arena *arena, host_run_detail *detail, oa_error *error)
{
    runs_detail more = {.progress = copy_progress(self, id, arena)};
    sql *db = journal_read(self->options.journal);
    bool found = read_run(self, db, id, arena, detail, &more);
    if (!journal_end(db, error))
        return false;
    if (!found)
        return runs_fail_unknown(id, error);
    oa_json_map_extend(&detail->extra, runs_detail_to_json(&more, arena), arena);
    return true;
}

bool runs_list(runs *self, oa_arena *arena, host_run_record_list *records, oa_error *error)
{
    sql *db = journal_read(self->options.journal);
    oa_json_list stored = run_store_recent(db, RUNS_LIST_LIMIT, arena);
    if (!journal_end(db, error))
        return false;
    *records = (host_run_record_list){0};
    for (size_t i = 0; i < stored.count; i++)
        if (!host_run_record_from_json(stored.items[i], arena, OA_PUSH(arena, records), error))
            return oa_fail(error, OA_ERROR_INTERNAL, "a run's record cannot be read: %s", error->message);
    return true;
}
