/* Results, barriers and replay. */
#include "engine/workflow/run/run.h"

#include "engine/base/log.h"

void run_reset(run *self)
{
    const ensemble *flow = &self->flow;
    const oa_json **values = OA_NEW_ARRAY(self->arena, const oa_json *, flow->channels.count);
    graph_init(&self->graph, flow, self->arena);
    self->steps = OA_NEW_ARRAY(self->arena, run_step, flow->steps.count);
    self->outputs = OA_NEW_ARRAY(self->arena, const oa_json *, flow->steps.count);
    self->channels = OA_NEW_ARRAY(self->arena, channel, flow->channels.count);
    for (size_t i = 0; i < flow->channels.count; i++) {
        channel_init(&self->channels[i], &flow->channels.items[i]);
        values[i] = &self->channels[i].value;
    }
    self->scope = (template_scope){.ensemble = flow,
                                   .input = self->row.start.input,
                                   .inputs = self->row.start.inputs,
                                   .steps = self->outputs,
                                   .channels = values};
    self->finished.count = self->records.count = self->output_bytes = 0;
    self->supersteps = 0;
    self->result = (oa_str){0};
}

bool run_step_has_value(const ensemble_step *step)
{
    return step->kind != ENSEMBLE_STEP_KIND_GATE && step->kind != ENSEMBLE_STEP_KIND_SWITCH;
}

void run_add_result(run *self, size_t step, const runs_step_result *result)
{
    OA_APPEND(self->arena, &self->records,
              (runs_step_record){.id = result->id,
                                 .ok = result->ok,
                                 .ms = result->ms,
                                 .retries = result->retries,
                                 .error = result->error,
                                 .reused = result->reused});
    if (result->model.ptr && !result->reused.value)
        self->model = result->model;
    if (!result->ok)
        return;
    self->steps[step] = (run_step){.output = result->output};
    self->output_bytes += result->output.len;
    OA_APPEND(self->arena, &self->finished, step);
}

static const oa_json *value_of(const ensemble_step *step, oa_str output, oa_arena *arena)
{
    oa_error ignored;
    if (step->kind == ENSEMBLE_STEP_KIND_GATE && step->gate.kind == ENSEMBLE_GATE_KIND_INPUT)
        return oa_json_parse(output, arena, &ignored);
    return oa_arena_copy(arena, &(oa_json){.kind = OA_JSON_STRING, .string = output}, sizeof(oa_json));
}

static void write_channel(run *self, size_t index, oa_str output)
{
    channel_write(&self->channels[index], output, self->arena);
    for (size_t i = 0; i < self->written.count; i++)
        if (self->written.items[i] == index)
            return;
    OA_APPEND(self->arena, &self->written, index);
}

static void commit_output(run *self, size_t index)
{
    const ensemble_step *step = &self->flow.steps.items[index];
    oa_str output = self->steps[index].output;
    self->steps[index] = (run_step){0};
    self->outputs[index] = value_of(step, output, self->arena);
    if (step->kind == ENSEMBLE_STEP_KIND_SWITCH)
        self->graph.nodes[index].arm = ensemble_switch_choose(&step->choice, output);
    if (step->writes != ENSEMBLE_NONE)
        write_channel(self, step->writes, output);
    if (step->dependents.count == 0 && run_step_has_value(step))
        self->result = output;
}

void run_pass_barrier(run *self)
{
    self->written.count = 0;
    /* In declaration order, however a retry has split the super-step. */
    graph_sort(self->finished);
    for (size_t i = 0; i < self->finished.count; i++)
        commit_output(self, self->finished.items[i]);
    graph_barrier(&self->graph, self->finished);
    for (size_t i = 0; i < self->graph.skipped.count; i++)
        self->outputs[self->graph.skipped.items[i]] = NULL;
    for (size_t i = 0; i < self->graph.unparked.count; i++)
        self->steps[self->graph.unparked.items[i]].gate = NULL;
    self->finished.count = 0;
    self->supersteps++;
}

typedef struct replay {
    run *run;
    sql *db;
} replay;

static bool find_step(const replay *self, oa_str id, size_t *step)
{
    *step = ensemble_names_find(self->run->flow.steps.names, id);
    return *step != ENSEMBLE_NONE ||
           sql_fail(self->db, OA_ERROR_INTERNAL, "the journal gives %s an unknown step, \"%.*s\"",
                    self->run->row.id.ptr, OA_STR_ARG(id));
}

static bool replay_checkpoint(void *context, int64_t number, const runs_checkpoint *checkpoint)
{
    const replay *self = context;
    bool inherited = number <= self->run->row.inherited;
    size_t step;
    for (size_t i = 0; i < checkpoint->results.count; i++) {
        runs_step_result result = checkpoint->results.items[i];
        if (!find_step(self, result.id, &step))
            return false;
        if (inherited)
            result.reused = oa_some_bool(true);
        if (result.ok || !inherited)
            run_add_result(self->run, step, &result);
    }
    if (checkpoint->intent && find_step(self, checkpoint->intent->step, &step))
        self->run->steps[step].intent = checkpoint->intent;
    if (checkpoint->barrier.value)
        run_pass_barrier(self->run);
    return !sql_failed(self->db);
}

bool run_load(run *self, sql *db, oa_str id, oa_arena *arena)
{
    *self = (run){.arena = arena, .row.id = oa_str_copy(arena, id)};
    oa_error error;
    if (!run_store_find(db, id, arena, &self->row))
        return sql_fail(db, OA_ERROR_NOT_FOUND, "there is no run \"%.*s\"", OA_STR_ARG(id));
    if (!ensemble_parse(run_store_source(db, self->row.snapshot, arena), arena, &self->flow, &error))
        return sql_fail(db, OA_ERROR_INTERNAL, "the run's snapshot cannot be read: %s", error.message);
    run_reset(self);

    replay reader = {self, db};
    run_store_replay(db, id, arena, replay_checkpoint, &reader);
    gate_rows gates = run_store_gates(db, id, arena);
    size_t step;
    for (size_t i = 0; i < gates.count && find_step(&reader, gates.items[i].gate.step, &step); i++)
        self->steps[step].gate = &gates.items[i].gate;
    return !sql_failed(db);
}

void run_salvage(run *self, journal *store, oa_str id, oa_arena *arena)
{
    oa_error unreadable;
    sql *db = journal_read(store);
    run_load(self, db, id, arena);
    if (!journal_end(db, &unreadable))
        log_warning("%.*s: %s", OA_STR_ARG(id), unreadable.message);
}

oa_str_list run_intended_changes(const run *self, oa_arena *arena)
{
    oa_str_list ids = {0};
    for (size_t i = 0; self->steps && i < self->flow.steps.count; i++) {
        const runs_intent *intent = self->steps[i].intent;
        for (size_t j = 0; intent && !intent->unfinished.value && j < intent->changes.count; j++)
            OA_APPEND(arena, &ids, intent->changes.items[j]);
    }
    return ids;
}

runs_record run_record(const run *self, runs_outcome outcome, oa_str error, int64_t now)
{
    return (runs_record){
        .run_id = self->row.id,
        .workflow = self->row.workflow,
        .outcome = outcome,
        .ok = outcome == RUNS_OUTCOME_COMPLETED,
        .ended_ts = now / MS_PER_SECOND,
        .ms = oa_some_int(now - self->row.started_at),
        .steps = self->records,
        .error = error,
        .retried_from = self->row.start.retried_from,
    };
}
