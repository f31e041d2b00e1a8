/* Opening the module, and starting a run. */
#include "engine/workflow/run/slot.h"

#include "engine/base/log.h"
#include "engine/base/secret.h"

#include <stdlib.h>

static void start_thread(pthread_t *thread, void *(*body)(void *), runs *self)
{
    if (pthread_create(thread, NULL, body, self) != 0)
        abort(); /* out of memory, in effect */
}

/* Callers are told nothing, by design, so the log is the one place where a misspelt name can show. */
static void warn_of_missing_workflows(const runs_options *options)
{
    oa_arena arena = {0};
    for (size_t i = 0; i < options->enabled.count; i++) {
        oa_str name = options->enabled.items[i];
        oa_str source;
        oa_error error;
        if (!ensembles_read(options->ensembles, name, &arena, &source, &error))
            log_warning("--enable %.*s: %s", OA_STR_ARG(name), error.message);
    }
    oa_arena_free(&arena);
}

runs *runs_open(const runs_options *options, oa_error *error)
{
    runs *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    self->options = *options;
    if (!run_store_migrate(options->journal, error) || !runs_recover(self, error)) {
        free(self);
        return NULL;
    }
    warn_of_missing_workflows(options);
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    self->unended = arrears_new(runs_end_late, self);
    start_thread(&self->runner, runner_main, self);
    return self;
}

void runs_begin(runs *self)
{
    pthread_mutex_lock(&self->lock);
    slot_wake_due(self);
    pthread_mutex_unlock(&self->lock);
    self->sweeping = self->options.sweep;
    if (self->sweeping) {
        start_thread(&self->time_sweeper, time_sweeper_main, self);
        start_thread(&self->value_sweeper, value_sweeper_main, self);
    }
}

void runs_interrupt(runs *self)
{
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void runs_close(runs *self)
{
    if (!self)
        return;
    runs_interrupt(self);
    pthread_join(self->runner, NULL);
    if (self->sweeping) {
        pthread_join(self->time_sweeper, NULL);
        pthread_join(self->value_sweeper, NULL);
    }
    arrears_free(self->unended);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

/* One sentence without the name, so that it does not tell which workflows exist. */
static bool load_enabled(runs *self, oa_str name, oa_arena *arena, ensemble *flow, oa_error *error)
{
    if (self->options.enable_all || oa_str_list_contains(self->options.enabled, name)) {
        if (ensembles_load(self->options.ensembles, name, arena, flow, error))
            return true;
        if (error->kind != OA_ERROR_NOT_FOUND)
            return false;
    }
    return oa_fail(error, OA_ERROR_NOT_FOUND,
                   "no such workflow is enabled; store it, and start the Host with `conifer serve --enable NAME`");
}

/* An agent that is missing or too wide is better refused now than after the steps before it have had effects. */
static bool check_agents(runs *self, const ensemble *flow, oa_error *error)
{
    oa_arena scratch = {0};
    bool usable = true;
    for (size_t i = 0; usable && i < flow->steps.count; i++) {
        const ensemble_step *step = &flow->steps.items[i];
        turn_brief brief;
        if (step->kind != ENSEMBLE_STEP_KIND_TASK)
            continue;
        oa_arena_reset(&scratch);
        usable = turn_prepare(&self->options.turn, step->task.agent_name, step->task.inline_agent, NULL, &scratch,
                              &brief, error) ||
                 oa_fail(error, error->kind, "step \"%.*s\" cannot run: %s", OA_STR_ARG(step->id), error->message);
    }
    oa_arena_free(&scratch);
    return usable;
}

static bool find_failed(runs *self, oa_str id, oa_arena *arena, run_row *failed, oa_error *error)
{
    runs_record record;
    sql *db = journal_read(self->options.journal);
    if (!run_store_find(db, id, arena, failed))
        sql_fail(db, OA_ERROR_CONFLICT, "retried_from names no journaled run: \"%.*s\"",
                 OA_STR_ARG(oa_utf8_truncate(id, 80)));
    else if (!run_store_record(db, id, arena, &record))
        sql_fail(db, OA_ERROR_CONFLICT, "retried_from names %s, which is not terminal-failed: it has not ended",
                 failed->id.ptr);
    else if (record.outcome != RUNS_OUTCOME_FAILED)
        sql_fail(db, OA_ERROR_CONFLICT, "retried_from names %s, which is not terminal-failed: it ended as %s",
                 failed->id.ptr, runs_outcome_name(record.outcome).ptr);
    return journal_end(db, error) && runs_check_root(self, failed, error);
}

/* A run that has passed every check. */
typedef struct launch {
    ensemble flow;
    run_row row;
    bool inherits; /* from the run that it retries */
} launch;

/* Each part by itself: a client that sends back getRun's `inputs` may know nothing of `input`. */
static runs_start start_of(const runs_request *request, const run_row *failed)
{
    runs_start earlier = oa_str_equal(failed->workflow, request->workflow) ? failed->start : (runs_start){0};
    return (runs_start){.input = request->input.ptr ? request->input : earlier.input,
                        .inputs = request->inputs ? request->inputs : earlier.inputs,
                        .retried_from = request->retried_from};
}

static bool prepare(runs *self, const runs_request *request, oa_arena *arena, launch *out, oa_error *error)
{
    run_row failed = {0};
    bool retries = request->retried_from.ptr;
    if (!load_enabled(self, request->workflow, arena, &out->flow, error) ||
        (retries && !find_failed(self, request->retried_from, arena, &failed, error)))
        return false;
    runs_start start = start_of(request, &failed);
    if (!ensemble_inputs_bind(&out->flow.inputs, start.inputs, arena, &start.inputs, error))
        return false;
    out->row =
        (run_row){.workflow = request->workflow, .snapshot = sha256_hex(out->flow.source, arena), .start = start};
    out->inherits = retries && oa_str_equal(failed.snapshot, out->row.snapshot) &&
                    oa_str_equal(failed.start.input, start.input) && oa_json_equal(failed.start.inputs, start.inputs);
    return check_agents(self, &out->flow, error);
}

static bool journal_launch(runs *self, launch *ready, oa_arena *arena, oa_error *error)
{
    run_row *row = &ready->row;
    session_start session = {.kind = HOST_SESSION_KIND_WORKFLOW_RUN,
                             .name = row->workflow,
                             .model = turn_model(&self->options.turn, arena),
                             .retried_from = row->start.retried_from,
                             .cancellable = true};
    row->root = oa_cstr(self->options.root);
    row->started_at = clock_now(self->options.clock);
    sql *db = journal_write(self->options.journal);
    row->id = session.id = journal_next_id(db, 'r', arena);
    sessions_begin(self->options.sessions, db, &session);
    run_store_insert(db, row, ready->flow.source);
    if (ready->inherits)
        run_store_inherit(db, row->id, row->start.retried_from, arena);
    return journal_end(db, error);
}

run_feed *runs_start_run(runs *self, const runs_request *request, oa_arena *arena, oa_error *error)
{
    launch ready;
    if (!prepare(self, request, arena, &ready, error))
        return NULL;
    run_feed *events = NULL;
    pthread_mutex_lock(&self->lock);
    if (slot_check_free(self, error) && journal_launch(self, &ready, arena, error)) {
        events = run_feed_new();
        slot_fill(self, ready.row.id, events);
    }
    pthread_mutex_unlock(&self->lock);
    return events;
}
