/* The super-step loop: waves, boundaries and barriers. */
#include "engine/workflow/run/segment.h"

#include "engine/base/log.h"

/* Of a channel's value, in channels_updated. */
#define PREVIEW_LIMIT 4096

#define QUOTE(number) #number
#define AUTO_RESUMED(seconds) "auto-resumed after " QUOTE(seconds) "s"

static oa_str id_of(const segment *self, size_t step)
{
    return self->run.flow.steps.items[step].id;
}

void segment_emit(segment *self, host_run_event event)
{
    run_feed_add(self->feed, &event);
}

void segment_show(segment *self, oa_str step, oa_str_list pending_ids)
{
    pthread_mutex_lock(&self->owner->lock);
    self->owner->slot.progress = (runs_progress){.superstep = self->run.supersteps + 1,
                                                 .steps_done = (int64_t)self->run.records.count,
                                                 .step = step,
                                                 .pending = pending_ids};
    pthread_mutex_unlock(&self->owner->lock);
}

static bool has_checkpoint(const segment *self)
{
    const runs_checkpoint *checkpoint = &self->unsaved.checkpoint;
    return checkpoint->results.count > 0 || checkpoint->intent || checkpoint->barrier.set;
}

void segment_write(segment *self, sql *db)
{
    oa_str id = self->run.row.id;
    if (has_checkpoint(self))
        run_store_add_checkpoint(db, id, &self->unsaved.checkpoint);
    for (size_t i = 0; i < self->unsaved.left_gates.count; i++)
        run_store_drop_gate(db, id, id_of(self, self->unsaved.left_gates.items[i]));
    for (size_t i = 0; i < self->unsaved.reached_gates.count; i++) {
        const runs_gate *gate = self->run.steps[self->unsaved.reached_gates.items[i]].gate;
        if (gate) /* unless a loop has taken it back meanwhile */
            run_store_add_gate(db, id, gate);
    }
    if (self->unsaved.prompt_tokens > 0 || self->unsaved.completion_tokens > 0)
        sessions_add_tokens(self->owner->options.sessions, db, id, self->unsaved.prompt_tokens,
                            self->unsaved.completion_tokens);

    self->unsaved.checkpoint = (runs_checkpoint){.results = self->unsaved.checkpoint.results};
    self->unsaved.checkpoint.results.count = self->unsaved.left_gates.count = self->unsaved.reached_gates.count = 0;
    self->unsaved.prompt_tokens = self->unsaved.completion_tokens = 0;
}

static bool commit(segment *self, sql *db)
{
    if (journal_end(db, &self->failure))
        return true;
    run_feed_retract(self->feed);
    self->broken = true;
    return oa_fail_context(&self->failure, "a checkpoint could not be written");
}

bool segment_save(segment *self, oa_error *error)
{
    if (!self->broken && (has_checkpoint(self) || self->unsaved.reached_gates.count > 0)) {
        sql *db = journal_write(self->owner->options.journal);
        segment_write(self, db);
        commit(self, db);
    }
    if (self->broken)
        return oa_fail(error, self->failure.kind, "%s", self->failure.message);
    run_feed_publish(self->feed);
    return true;
}

/* Call with the lock held. */
static void sit_out_pause(runs *owner)
{
    int64_t deadline = 0;
    while (owner->slot.paused && !owner->cancelling && !owner->stopping) {
        /* A resume clears this, so a second pause gets its own time even if this thread slept through both. */
        if (!owner->slot.progress.resumes_at_ms.set)
            deadline = clock_now(owner->options.clock) + RUNS_MAX_PAUSE_SECONDS * MS_PER_SECOND;
        owner->slot.progress.resumes_at_ms = oa_some_int(deadline);
        oa_error error;
        if (clock_wait_until(owner->options.clock, &owner->changed, &owner->lock, deadline) ||
            !owner->slot.progress.resumes_at_ms.set)
            continue;
        if (!slot_set_paused(owner, false, OA_STR(AUTO_RESUMED(RUNS_MAX_PAUSE_SECONDS)), &error))
            log_error("%s resumes, but its session does not show it: %s", owner->slot.id, error.message);
        owner->slot.paused = false;
    }
}

/* The place between two steps where a pause, a cancel and the Host's stop land. False if the segment ends here. */
static bool pass_boundary(segment *self)
{
    runs *owner = self->owner;
    pthread_mutex_lock(&owner->lock);
    bool paused = owner->slot.paused;
    pthread_mutex_unlock(&owner->lock);
    if (paused && segment_save(self, &self->failure)) {
        segment_show(self, (oa_str){0}, (oa_str_list){0});
        pthread_mutex_lock(&owner->lock);
        sit_out_pause(owner);
        pthread_mutex_unlock(&owner->lock);
    }
    if (owner->stopping && !self->failure.kind)
        oa_error_set(&self->failure, OA_ERROR_CANCELLED, "the Host stopped during the run");
    return !self->broken && !owner->cancelling && !owner->stopping;
}

/* A gate that cannot work is not shut: it fails as a step, which tells why. */
static bool is_shut_gate(segment *self, size_t index)
{
    run_step *step = &self->run.steps[index];
    if (self->run.flow.steps.items[index].kind != ENSEMBLE_STEP_KIND_GATE || step->output.ptr)
        return false;
    if (!step->gate) {
        oa_error told_later;
        step->gate = gate_reach(self, index, &told_later);
        if (step->gate && !step->gate->output.ptr)
            OA_APPEND(&self->arena, &self->unsaved.reached_gates, index);
    }
    return step->gate && !step->gate->output.ptr;
}

static void form_wave(segment *self)
{
    graph_ready(&self->run.graph, &self->wave);
    size_t kept = 0;
    for (size_t i = 0; i < self->wave.count; i++) {
        size_t step = self->wave.items[i];
        if (is_shut_gate(self, step))
            graph_park(&self->run.graph, step);
        else
            self->wave.items[kept++] = step;
    }
    self->wave.count = kept;
}

/* False if a step failed, or the segment ended at a boundary. The other steps of a wave run even if one fails. */
static bool run_wave(segment *self)
{
    host_run_event_active_set active = {.superstep = self->run.supersteps + 1};
    for (size_t i = 0; i < self->wave.count; i++)
        OA_APPEND(&self->scratch, &active.steps, id_of(self, self->wave.items[i]));
    segment_emit(self, (host_run_event){.which = HOST_RUN_EVENT_IS_ACTIVE_SET, .active_set = active});
    for (size_t i = 0; i < self->wave.count && !self->awaiting; i++) {
        size_t step = self->wave.items[i];
        if (i > 0 && !pass_boundary(self))
            return false;
        if (!self->run.steps[step].output.ptr)
            step_run(self, step);
    }
    return !self->failure.kind && !self->awaiting;
}

static void tell_channels(segment *self)
{
    host_run_event_channels_updated updated = {0};
    for (size_t i = 0; i < self->run.written.count; i++) {
        const channel *written = &self->run.channels[self->run.written.items[i]];
        oa_str_list *pair = OA_PUSH(&self->scratch, &updated.values);
        OA_APPEND(&self->scratch, pair, written->declared->name);
        OA_APPEND(&self->scratch, pair, channel_preview(written, PREVIEW_LIMIT, &self->scratch));
        OA_APPEND(&self->scratch, &updated.channels, written->declared->name);
    }
    if (updated.channels.count > 0)
        segment_emit(self, (host_run_event){.which = HOST_RUN_EVENT_IS_CHANNELS_UPDATED, .channels_updated = updated});
}

static bool pass_barrier(segment *self)
{
    run_pass_barrier(&self->run);
    const graph *after = &self->run.graph;
    tell_channels(self);
    for (size_t i = 0; i < after->skipped.count; i++)
        segment_emit(self, (host_run_event){.which = HOST_RUN_EVENT_IS_NODE_SKIPPED,
                                            .node_skipped = {.step = id_of(self, after->skipped.items[i])}});
    for (size_t i = 0; i < after->unparked.count; i++)
        OA_APPEND(&self->arena, &self->unsaved.left_gates, after->unparked.items[i]);
    segment_emit(self, (host_run_event){.which = HOST_RUN_EVENT_IS_SUPERSTEP_END,
                                        .superstep_end = {.superstep = self->run.supersteps}});
    self->unsaved.checkpoint.barrier = oa_some_bool(true);
    return segment_save(self, &self->failure);
}

static bool run_superstep(segment *self)
{
    if (self->run.supersteps >= self->run.flow.max_supersteps)
        return oa_fail(
            &self->failure, OA_ERROR_TOO_LARGE,
            "the run reached its bound of %lld super-steps; end the loop, or raise max_supersteps in [policy]",
            (long long)self->run.flow.max_supersteps);
    return pass_boundary(self) && run_wave(self) && pass_barrier(self);
}

static bool start_next_cycle(segment *self)
{
    sql *db = journal_write(self->owner->options.journal);
    run_store_end_cycle(db, self->run.row.id, self->run.result);
    self->run.row.cycle++;
    run_reset(&self->run);
    return commit(self, db);
}

host_run_event_run_end_outcome segment_run(segment *self)
{
    bool going = true;
    while (going) {
        form_wave(self);
        if (self->wave.count > 0)
            going = run_superstep(self);
        else if (self->run.graph.parked_count > 0)
            return HOST_RUN_EVENT_RUN_END_OUTCOME_SUSPENDED;
        else if (self->run.flow.entry_gate == ENSEMBLE_NONE)
            return HOST_RUN_EVENT_RUN_END_OUTCOME_COMPLETED;
        else
            going = start_next_cycle(self);
    }
    return self->awaiting && !self->failure.kind ? HOST_RUN_EVENT_RUN_END_OUTCOME_SUSPENDED
                                                 : HOST_RUN_EVENT_RUN_END_OUTCOME_FAILED;
}
