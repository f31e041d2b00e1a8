/* One step: its attempts, its result, and every kind but `task`. */
#include "engine/workflow/run/segment.h"

/* Of a step's output, in step_end. */
#define ECHO_LIMIT 4096

/* A cycle's outputs all stay in memory and in the journal. */
#define MAX_TOTAL_OUTPUT ((size_t)256 << 20)

static void wrap_event(void *context, const host_turn_event *event)
{
    attempt *self = context;
    if (self->step->kind == ENSEMBLE_STEP_KIND_TASK && event->which == HOST_TURN_EVENT_IS_PENDING)
        changes_note(self, event->pending.id);
    segment_emit(self->segment, (host_run_event){.which = HOST_RUN_EVENT_IS_STEP_EVENT,
                                                 .step_event = {.step = self->step->id, .event = *event}});
    if (self->step->kind == ENSEMBLE_STEP_KIND_TASK || self->step->kind == ENSEMBLE_STEP_KIND_TOOL)
        run_feed_publish(self->segment->feed);
}

/* A cancel never ends a step half-way. Only the Host's stop does. */
static bool is_stopping(void *context)
{
    const runs *owner = context;
    return owner->stopping;
}

static bool is_abandoned(void *context)
{
    const attempt *self = context;
    return is_stopping(self->segment->owner);
}

tool_caller step_tool_caller(runs *owner, oa_str run_id, oa_arena *arena)
{
    tools_grants *grants = OA_NEW(arena, tools_grants);
    oa_error impossible;
    toolbox_narrow(owner->options.turn.toolbox, NULL, arena, grants, &impossible);
    return (tool_caller){.session = run_id,
                         .grants = grants,
                         .output_limit = TEMPLATE_MAX_OUTPUT,
                         .cancelled = is_stopping,
                         .context = owner};
}

static void emit_start(attempt *self, oa_str agent)
{
    segment_emit(self->segment,
                 (host_run_event){.which = HOST_RUN_EVENT_IS_STEP_START,
                                  .step_start = {.step = self->step->id, .agent = agent, .attempt = self->number}});
}

bool step_announce(attempt *self, oa_str agent, oa_error *error)
{
    emit_start(self, agent);
    return segment_save(self->segment, error);
}

static bool call_tool(attempt *self, oa_error *error)
{
    const run *current = &self->segment->run;
    const oa_json *args;
    if (!template_render_args(self->step->call.args, &current->scope, self->arena, &args, error))
        return false;
    tool_caller caller = step_tool_caller(self->segment->owner, current->row.id, self->arena);
    turn_changes staged = {0};
    tool_result result = turn_call_tool(self->segment->turn->toolbox, &caller, self->step->call.tool, args,
                                        &self->listener, self->arena, &staged);
    if (result.status == TOOL_STAGED)
        return changes_settle(self, staged, current->flow.approvals, error);
    if (result.status != TOOL_DONE)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "%s", turn_gist(result.text, self->arena).ptr);
    if (result.truncated)
        return oa_fail(error, OA_ERROR_TOO_LARGE, "the tool's result is over the limit of %zu MiB",
                       TEMPLATE_MAX_OUTPUT >> 20);
    self->output = result.text;
    return true;
}

static bool attempt_tool(attempt *self, oa_error *error)
{
    bool ok;
    if (!step_announce(self, OA_STR(""), error))
        return false;
    return changes_adopt(self, self->segment->run.flow.approvals, &ok, error) ? ok : call_tool(self, error);
}

static bool attempt_switch(attempt *self, oa_error *error)
{
    if (!template_render(self->step->choice.on, &self->segment->run.scope, self->arena, &self->output, error))
        return false;
    return ensemble_switch_choose(&self->step->choice, self->output) ||
           oa_fail(error, OA_ERROR_INVALID, "the switch has no case for \"%.*s\", and no default",
                   OA_STR_ARG(oa_utf8_truncate(self->output, 200)));
}

static bool attempt_gate(attempt *self, oa_error *error)
{
    segment *owner = self->segment;
    const runs_gate *gate = owner->run.steps[self->index].gate;
    if (!gate)
        gate = gate_reach(owner, self->index, error);
    if (!gate)
        return false;
    OA_APPEND(&owner->arena, &owner->unsaved.left_gates, self->index);
    self->output = gate->output;
    return gate->output.ptr || oa_fail(error, OA_ERROR_UNAVAILABLE, "the gate could not be set up");
}

static bool attempt_by_kind(attempt *self, oa_error *error)
{
    if (self->step->kind == ENSEMBLE_STEP_KIND_TASK)
        return task_step_attempt(self, error);
    if (self->step->kind == ENSEMBLE_STEP_KIND_TOOL)
        return attempt_tool(self, error);
    self->final = true; /* the others would only fail in the same way */
    emit_start(self, OA_STR(""));
    if (self->step->kind == ENSEMBLE_STEP_KIND_SWITCH)
        return attempt_switch(self, error);
    if (self->step->kind == ENSEMBLE_STEP_KIND_GATE)
        return attempt_gate(self, error);
    return template_render(self->step->text, &self->segment->run.scope, self->arena, &self->output, error);
}

static bool check_output(attempt *self, oa_error *error)
{
    const run *current = &self->segment->run;
    if (current->output_bytes + self->output.len > MAX_TOTAL_OUTPUT)
        return oa_fail(error, OA_ERROR_TOO_LARGE, "the run's outputs are over the limit of %zu MiB in all",
                       MAX_TOTAL_OUTPUT >> 20);
    return self->step->writes == ENSEMBLE_NONE ||
           channel_accepts(&current->channels[self->step->writes], self->output, self->arena, error);
}

static bool may_retry(const attempt *self)
{
    const segment *owner = self->segment;
    return !self->final && self->number <= self->step->retries && !owner->broken && !owner->owner->cancelling &&
           !owner->owner->stopping;
}

static bool attempt_until_done(attempt *self, oa_error *error)
{
    do {
        self->number++;
        self->output = (oa_str){0};
        if (attempt_by_kind(self, error) && check_output(self, error))
            return true;
        if (self->segment->awaiting)
            return false;
        if (self->segment->owner->stopping)
            oa_error_set(error, OA_ERROR_CANCELLED, "the Host stopped during the run");
        host_turn_event aborted = turn_last_event((oa_str){0}, oa_cstr(error->message));
        wrap_event(self, &aborted);
    } while (may_retry(self));
    return false;
}

static void record(segment *self, const attempt *last, const runs_step_result *result)
{
    run_add_result(&self->run, last->index, result);
    OA_APPEND(&self->arena, &self->unsaved.checkpoint.results, *result);
    host_run_event_step_end end = {.step = result->id, .ok = result->ok, .ms = result->ms, .retries = result->retries};
    if (result->ok && run_step_has_value(last->step))
        end.output = oa_utf8_truncate(result->output, ECHO_LIMIT);
    segment_emit(self, (host_run_event){.which = HOST_RUN_EVENT_IS_STEP_END, .step_end = end});
    if (!result->ok && !self->failure.kind)
        oa_error_set(&self->failure, OA_ERROR_UNAVAILABLE, "step \"%.*s\" failed: %s", OA_STR_ARG(result->id),
                     result->error.ptr);
}

void step_run(segment *self, size_t index)
{
    attempt current = {
        .segment = self, .index = index, .step = &self->run.flow.steps.items[index], .arena = &self->scratch};
    current.listener = (turn_listener){.on_event = wrap_event, .is_cancelled = is_abandoned, .context = &current};
    segment_show(self, current.step->id, (oa_str_list){0});
    oa_arena_reset(&self->scratch);

    oa_error error;
    int64_t began = clock_steady();
    bool ok = attempt_until_done(&current, &error);
    if (self->awaiting)
        return;
    runs_step_result result = {.id = current.step->id,
                               .ok = ok,
                               .ms = clock_steady() - began,
                               .retries = current.number - 1,
                               .model = oa_str_copy(&self->arena, current.model),
                               .reused = {.set = current.reused, .value = current.reused}};
    if (ok)
        result.output = oa_str_copy(&self->arena, current.output.ptr ? current.output : OA_STR(""));
    else
        result.error = oa_str_copy(&self->arena, oa_cstr(error.message));
    record(self, &current, &result);
}
