/* The runner's thread: takes each run that is put in the slot through one segment, and journals how that ended. */
#include "engine/workflow/run/segment.h"

#include "engine/base/log.h"

typedef host_run_event_run_end_outcome outcome;

static bool begin(segment *self, oa_str id)
{
    sql *db = journal_read(self->owner->options.journal);
    run_load(&self->run, db, id, &self->arena);
    bool loaded = journal_end(db, &self->failure);

    const ensemble *flow = &self->run.flow;
    host_run_event_run_start start = {.run_id = id, .workflow = self->run.row.workflow};
    for (size_t i = 0; loaded && i < flow->order.count; i++)
        OA_APPEND(&self->scratch, &start.steps, flow->steps.items[flow->order.items[i]].id);
    segment_emit(self, (host_run_event){.which = HOST_RUN_EVENT_IS_RUN_START, .run_start = start});
    run_feed_publish(self->feed);
    return loaded;
}

/* Of several gates, one that needs a person is the one to show. */
static session_park describe_park(const segment *self)
{
    session_park park = {.suspend_kind = HOST_SESSION_SUSPEND_KIND_INTERIOR_GATE, .wrapper_cycle = self->run.row.cycle};
    if (self->awaiting)
        park.waiting_on = HOST_SESSION_WAITING_ON_INPUT;
    for (size_t i = 0; i < self->run.flow.steps.count; i++) {
        const runs_gate *gate = self->run.steps[i].gate;
        if (self->run.graph.nodes[i].state != GRAPH_PARKED)
            continue;
        if (!park.waiting_on || gate->kind == RUNS_GATE_KIND_INPUT)
            park.waiting_on = host_session_waiting_on_named(runs_gate_kind_name(gate->kind));
        if (gate->entry.value)
            park.suspend_kind = HOST_SESSION_SUSPEND_KIND_ENTRY_TIME_GATE;
    }
    return park;
}

static bool journal_outcome(segment *self, host_run_event_run_end *end, oa_error *error)
{
    runs *owner = self->owner;
    sql *db = journal_write(owner->options.journal);
    if (!self->broken)
        segment_write(self, db);
    if (end->outcome == HOST_RUN_EVENT_RUN_END_OUTCOME_SUSPENDED) {
        session_park park = describe_park(self);
        run_store_park(db, self->run.row.id, self->awaiting);
        sessions_suspend(owner->options.sessions, db, self->run.row.id, park);
        end->suspend_kind =
            host_run_event_run_end_suspend_kind_named(host_session_suspend_kind_name(park.suspend_kind));
    } else {
        bool failed = end->outcome == HOST_RUN_EVENT_RUN_END_OUTCOME_FAILED;
        slot_end_run(owner, db, &self->run, runs_outcome_named(host_run_event_run_end_outcome_name(end->outcome)),
                     failed ? oa_cstr(self->failure.message) : (oa_str){0});
    }
    return journal_end(db, error);
}

/* Nobody may be watching, and a schedule ends with its run. */
static void log_failure(const segment *self)
{
    const run_row *row = &self->run.row;
    log_warning("%s failed: %s; to go on: conifer flow run %.*s --retry %s", row->id.ptr, self->failure.message,
                OA_STR_ARG(row->workflow), row->id.ptr);
}

/* No step has told of a failure that is the journal's. */
static void tell_failure(segment *self, const oa_error *cause)
{
    oa_str step = self->owner->slot.progress.step;
    host_run_event_step_event told = {.step = step.ptr ? step : OA_STR(""),
                                      .event = turn_last_event((oa_str){0}, oa_cstr(cause->message))};
    segment_emit(self, (host_run_event){.which = HOST_RUN_EVENT_IS_STEP_EVENT, .step_event = told});
}

/* Under the lock, so that a cancel that was accepted always wins. The slot is free before anyone sees run_end. */
static void finish(segment *self, outcome reached, int64_t ms)
{
    runs *owner = self->owner;
    host_run_event_run_end end = {.ms = ms,
                                  .outcome = owner->cancelling ? HOST_RUN_EVENT_RUN_END_OUTCOME_CANCELLED : reached};
    if (owner->cancelling)
        slot_withdraw_changes(owner, &self->run);
    else if (reached == HOST_RUN_EVENT_RUN_END_OUTCOME_FAILED)
        log_failure(self);
    oa_error error;
    if (!journal_outcome(self, &end, &error)) {
        log_error("the end of %s could not be journaled: %s", owner->slot.id, error.message);
        run_feed_retract(self->feed);
        tell_failure(self, &error);
        arrears_add(owner->unended, oa_cstr(owner->slot.id), error.message);
        end = (host_run_event_run_end){.ms = ms, .outcome = HOST_RUN_EVENT_RUN_END_OUTCOME_FAILED};
    } else if (self->broken) {
        tell_failure(self, &self->failure);
    }
    end.ok = end.outcome == HOST_RUN_EVENT_RUN_END_OUTCOME_COMPLETED ||
             end.outcome == HOST_RUN_EVENT_RUN_END_OUTCOME_SUSPENDED;
    owner->slot = (slot){0};
    slot_wake_due(owner);
    segment_emit(self, (host_run_event){.which = HOST_RUN_EVENT_IS_RUN_END, .run_end = end});
    run_feed_end(self->feed);
}

/* Called with the lock held, and gives it up meanwhile. */
static void take_segment(runs *owner)
{
    segment self = {.owner = owner, .turn = &owner->options.turn, .feed = owner->slot.feed};
    oa_str id = oa_str_copy(&self.arena, oa_cstr(owner->slot.id));
    pthread_mutex_unlock(&owner->lock);

    int64_t began = clock_steady();
    outcome reached = begin(&self, id) ? segment_run(&self) : HOST_RUN_EVENT_RUN_END_OUTCOME_FAILED;

    pthread_mutex_lock(&owner->lock);
    finish(&self, reached, clock_steady() - began);
    oa_arena_free(&self.scratch);
    oa_arena_free(&self.arena);
}

void *runner_main(void *context)
{
    runs *self = context;
    pthread_mutex_lock(&self->lock);
    while (self->slot.id[0] || !self->stopping) {
        if (self->slot.id[0])
            take_segment(self);
        else
            pthread_cond_wait(&self->changed, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}
