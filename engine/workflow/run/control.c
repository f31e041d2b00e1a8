/* What people do to a run: pause, resume, run now and cancel. Each static function runs under the lock. */
#include "engine/workflow/run/slot.h"

#include "engine/base/timestamp.h"

/* A run as the journal has it. */
typedef struct subject {
    run_row row;
    gate_rows gates;
    const char *state; /* for refusals */
} subject;

static const char *state_of(runs *self, sql *db, const run_row *row, oa_arena *arena)
{
    runs_record record;
    if (row->phase == RUN_ENDED)
        return run_store_record(db, row->id, arena, &record) ? runs_outcome_name(record.outcome).ptr : "ended";
    if (row->phase != RUN_LIVE)
        return "suspended";
    return slot_holds(self, row->id) && self->slot.paused ? "paused" : "running";
}

static bool look_up(runs *self, oa_str id, oa_arena *arena, subject *found, oa_error *error)
{
    sql *db = journal_read(self->options.journal);
    bool exists = run_store_find(db, id, arena, &found->row);
    if (exists) {
        found->gates = run_store_gates(db, id, arena);
        found->state = state_of(self, db, &found->row, arena);
    }
    return journal_end(db, error) && (exists || runs_fail_unknown(id, error));
}

static bool refuse(const subject *found, const char *why, oa_error *error)
{
    return oa_fail(error, OA_ERROR_CONFLICT, "%s is %s: %s", found->row.id.ptr, found->state, why);
}

static bool is_parked(const subject *found)
{
    return found->row.phase == RUN_PARKED || found->row.phase == RUN_DUE;
}

static bool refuse_other_session(runs *self, oa_str id, oa_arena *arena, oa_error *error)
{
    host_session session;
    sql *db = journal_read(self->options.journal);
    if (sessions_find(self->options.sessions, db, id, arena, &session) || oa_str_is(id, SESSION_HOST_ID))
        sql_fail(db, OA_ERROR_CONFLICT, "%.*s is not a workflow run, so it has no step boundary to pause at",
                 OA_STR_ARG(id));
    journal_end(db, error);
    return false;
}

static bool pause_run(runs *self, oa_str id, oa_arena *arena, oa_error *error)
{
    subject found;
    if (!look_up(self, id, arena, &found, error))
        return error->kind == OA_ERROR_NOT_FOUND && refuse_other_session(self, id, arena, error);
    if (!slot_holds(self, id) || self->slot.paused)
        return refuse(&found, "only a running run can be paused", error);
    return slot_set_paused(self, true, (oa_str){0}, error);
}

static bool open_and_wake(runs *self, const gate_row *gate, oa_str output, oa_arena *arena, oa_error *error)
{
    if (!slot_check_free(self, error))
        return false;
    sql *db = journal_write(self->options.journal);
    run_store_open_gate(db, gate, output);
    return slot_wake(self, db, gate->run, arena, error);
}

static bool bind_form(runs *self, const subject *found, const gate_row *gate, const oa_json *inputs, oa_arena *arena,
                      const oa_json **bound, oa_error *error)
{
    ensemble flow;
    sql *db = journal_read(self->options.journal);
    oa_str source = run_store_source(db, found->row.snapshot, arena);
    if (!journal_end(db, error) || !ensemble_parse(source, arena, &flow, error))
        return false;
    size_t step = ensemble_names_find(flow.steps.names, gate->gate.step);
    if (step == ENSEMBLE_NONE)
        return oa_fail(error, OA_ERROR_INTERNAL, "the journal gives %s an unknown gate", found->row.id.ptr);
    return ensemble_inputs_bind(&flow.steps.items[step].gate.inputs, inputs, arena, bound, error);
}

static const char *what_opens(gate_rows gates)
{
    const runs_gate *gate = gates.count > 0 ? &gates.items[0].gate : NULL;
    if (!gate || gate->output.ptr)
        return "it goes on by itself once no other run is in flight";
    if (gate->entry.value)
        return "it waits at its scheduled entry gate, which run-now fires early";
    if (gate->kind == RUNS_GATE_KIND_EVENT)
        return "it waits at an event gate, which `conifer flow event` opens";
    return gate->kind == RUNS_GATE_KIND_TIME ? "it waits at a time gate, which a sweep opens once it is due"
                                             : "it waits at a value gate, which a sweep opens once it matches";
}

static bool resume_run(runs *self, oa_str id, bool has_form, const oa_json *inputs, oa_arena *arena, oa_error *error)
{
    subject found;
    if (!look_up(self, id, arena, &found, error))
        return false;
    if (slot_holds(self, id) && self->slot.paused)
        return inputs ? refuse(&found, "a pause declares no form, so resume it without inputs", error)
                      : slot_set_paused(self, false, (oa_str){0}, error);
    if (!is_parked(&found))
        return refuse(&found, "only a paused or suspended run can be resumed", error);
    if (!runs_check_root(self, &found.row, error))
        return false;
    const gate_row *gate = runs_form_gate(found.gates);
    if (!gate)
        return refuse(&found, what_opens(found.gates), error);
    if (!has_form)
        return refuse(&found, "it waits at an input gate, so send {\"inputs\": {...}}, or {} for the defaults", error);
    const oa_json *bound;
    return bind_form(self, &found, gate, inputs, arena, &bound, error) &&
           open_and_wake(self, gate, oa_json_text(bound, arena), arena, error);
}

static bool fire_early(runs *self, oa_str id, oa_arena *arena, oa_error *error)
{
    subject found;
    if (!look_up(self, id, arena, &found, error))
        return false;
    if (!is_parked(&found) || found.gates.count == 0 || !found.gates.items[0].gate.entry.value)
        return refuse(&found, "run-now fires only an armed entry gate", error);
    oa_str now = timestamp_format(clock_now(self->options.clock), arena);
    return runs_check_root(self, &found.row, error) && open_and_wake(self, &found.gates.items[0], now, arena, error);
}

static bool cancel_live(runs *self, oa_str id, oa_error *error)
{
    if (!slot_holds(self, id))
        return oa_fail(error, OA_ERROR_NOT_FOUND, "there is no live run \"%.*s\"",
                       OA_STR_ARG(oa_utf8_truncate(id, 80)));
    self->cancelling = true;
    pthread_cond_broadcast(&self->changed);
    return true;
}

static bool cancel_parked(runs *self, oa_str id, oa_arena *arena, oa_error *error)
{
    subject found;
    if (!look_up(self, id, arena, &found, error))
        return false;
    if (!is_parked(&found))
        return refuse(&found, "there is nothing left to cancel", error);
    run parked;
    run_salvage(&parked, self->options.journal, id, arena);
    slot_withdraw_changes(self, &parked);
    sql *db = journal_write(self->options.journal);
    slot_end_run(self, db, &parked, RUNS_OUTCOME_CANCELLED, (oa_str){0});
    return journal_end(db, error);
}

static bool unlock(runs *self, bool result)
{
    pthread_mutex_unlock(&self->lock);
    return result;
}

bool runs_pause(runs *self, oa_str id, oa_arena *arena, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    return unlock(self, pause_run(self, id, arena, error));
}

bool runs_resume(runs *self, oa_str id, bool has_form, const oa_json *inputs, oa_arena *arena, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    return unlock(self, resume_run(self, id, has_form, inputs, arena, error));
}

bool runs_run_now(runs *self, oa_str id, oa_arena *arena, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    return unlock(self, fire_early(self, id, arena, error));
}

bool runs_cancel(runs *self, oa_str id, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    return unlock(self, cancel_live(self, id, error));
}

bool runs_cancel_any(runs *self, oa_str id, oa_arena *arena, bool *ended, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    *ended = !slot_holds(self, id);
    return unlock(self, *ended ? cancel_parked(self, id, arena, error) : cancel_live(self, id, error));
}
