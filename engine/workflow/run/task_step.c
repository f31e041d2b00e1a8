/* A `task` step: placement, and an agent's turn. */
#include "engine/workflow/run/segment.h"

#define ENDPOINT_ID "host:local"

static agent_placement wanted_placement(const attempt *self, const host_agent_spec *agent)
{
    agent_placement wanted = agent_spec_placement(agent, self->arena);
    agent_placement own = self->step->task.placement;
    if (own.model.ptr)
        wanted.model = own.model;
    if (own.hint_kind.ptr) {
        wanted.hint_kind = own.hint_kind;
        wanted.hint_value = own.hint_value;
    }
    return wanted;
}

/* There is one endpoint, and no mask excludes it, so no hint is ever `masked`. */
static host_run_event_step_placed_hint_outcome judge_hint(agent_placement wanted)
{
    if (wanted.model.ptr)
        return HOST_RUN_EVENT_STEP_PLACED_HINT_OUTCOME_INAPPLICABLE;
    bool matches = oa_str_is(wanted.hint_kind, "id")
                       ? oa_str_is(wanted.hint_value, ENDPOINT_ID)
                       : oa_str_is(wanted.hint_value, "local") || oa_str_is(wanted.hint_value, "host");
    return matches ? HOST_RUN_EVENT_STEP_PLACED_HINT_OUTCOME_HONORED
                   : HOST_RUN_EVENT_STEP_PLACED_HINT_OUTCOME_UNRESOLVABLE;
}

static void tell_placement(attempt *self, const host_agent_spec *agent)
{
    agent_placement wanted = wanted_placement(self, agent);
    host_run_event_step_placed_hint hint = {.kind = host_run_event_step_placed_hint_kind_named(wanted.hint_kind),
                                            .value = wanted.hint_value};
    host_run_event_step_placed placed = {.step = self->step->id,
                                         .model = model_id(self->segment->turn->model, self->arena),
                                         .endpoint = OA_STR(ENDPOINT_ID)};
    if (hint.kind) {
        placed.hint = &hint;
        placed.hint_outcome = judge_hint(wanted);
    }
    segment_emit(self->segment, (host_run_event){.which = HOST_RUN_EVENT_IS_STEP_PLACED, .step_placed = placed});
    self->placed = true;
}

/* The model is loaded first, because an upstream's name is only known then. */
static bool place(attempt *self, const host_agent_spec *agent, oa_error *error)
{
    model *served = self->segment->turn->model;
    if (model_is_configured(served) && !model_is_resident(served)) {
        host_run_event_step_model_loading loading = {.step = self->step->id, .model = model_id(served, self->arena)};
        segment_emit(self->segment,
                     (host_run_event){.which = HOST_RUN_EVENT_IS_STEP_MODEL_LOADING, .step_model_loading = loading});
        run_feed_publish(self->segment->feed);
    }
    if (!model_load(served, self->listener.is_cancelled, self->listener.context, error))
        return false;
    if (!self->placed)
        tell_placement(self, agent);
    run_feed_publish(self->segment->feed);
    return true;
}

static bool take_turn(attempt *self, const turn_brief *brief, agent_approvals policy, oa_error *error)
{
    segment *owner = self->segment;
    oa_str prompt;
    if (!template_render(self->step->task.prompt, &owner->run.scope, self->arena, &prompt, error) ||
        !place(self, &brief->agent, error))
        return false;
    turn_report report;
    bool answered =
        turn_take(owner->turn, brief, owner->run.row.id, prompt, &self->listener, self->arena, &report, error);
    owner->unsaved.prompt_tokens += report.prompt_tokens;
    owner->unsaved.completion_tokens += report.completion_tokens;
    if (report.model.ptr)
        self->model = report.model;
    /* A person can make use of half an answer. The next step would take it for a whole one. */
    if (answered && report.cut_short)
        answered = oa_fail(error, OA_ERROR_TOO_LARGE, "the answer was cut short at the model's length limit");
    if (!answered) {
        turn_discard(owner->turn->pending, turn_change_ids(report.staged, self->arena), "its turn was aborted",
                     self->arena);
        return false;
    }
    host_turn_event answer = turn_last_event(report.answer, (oa_str){0});
    self->listener.on_event(self->listener.context, &answer);
    self->output = report.answer;
    return report.staged.count == 0 || changes_settle(self, report.staged, policy, error);
}

bool task_step_attempt(attempt *self, oa_error *error)
{
    const ensemble_task *task = &self->step->task;
    turn_brief brief;
    bool ok = turn_prepare(self->segment->turn, task->agent_name, task->inline_agent, NULL, self->arena, &brief, error);
    oa_str name = task->inline_agent ? task->inline_agent->name : task->agent_name;
    if (!step_announce(self, name.ptr ? name : OA_STR(AGENT_DEFAULT_NAME), error) || !ok)
        return false;
    agent_approvals policy =
        agent_approvals_combine(self->segment->run.flow.approvals, agent_spec_approvals(&brief.agent));
    return changes_adopt(self, policy, &ok, error) ? ok : take_turn(self, &brief, policy, error);
}
