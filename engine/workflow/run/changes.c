/*
 * A step's effects. Each is a staged change, whose fate the pending queue keeps. The run journals their ids before
 * any is approved, so after a crash it can look up what happened instead of doing it again.
 */
#include "engine/workflow/run/segment.h"

/* The note of a change that was dropped because its step failed, and not because anyone judged it. */
#define STEP_FAILED "its step failed"

static pending *queue_of(const attempt *self)
{
    return self->segment->turn->pending;
}

static oa_str_list unsettled_among(attempt *self, oa_str_list ids)
{
    oa_str_list unsettled = {0};
    for (size_t i = 0; i < ids.count; i++) {
        tools_outcome outcome;
        oa_error judged_later;
        if (pending_find(queue_of(self), ids.items[i], self->arena, &outcome, &judged_later) &&
            (outcome.state == TOOLS_CHANGE_STATE_STAGED || outcome.state == TOOLS_CHANGE_STATE_APPLYING))
            OA_APPEND(self->arena, &unsettled, ids.items[i]);
    }
    return unsettled;
}

static bool ends_wait(void *context)
{
    const runs *owner = context;
    return owner->cancelling || owner->stopping;
}

static bool wait_for_person(attempt *self, oa_str_list ids, oa_error *error)
{
    segment *owner = self->segment;
    segment_show(owner, self->step->id, ids);
    segment_emit(owner, (host_run_event){.which = HOST_RUN_EVENT_IS_STEP_WAITING,
                                         .step_waiting = {.step = self->step->id, .pending = ids}});
    run_feed_publish(owner->feed);
    bool settled = pending_wait(queue_of(self), ids, ends_wait, owner->owner, error);
    segment_show(owner, self->step->id, (oa_str_list){0});
    if (settled || error->kind != OA_ERROR_CANCELLED)
        return settled;
    if (owner->owner->cancelling) {
        turn_discard(queue_of(self), ids, RUN_CANCELLED_NOTE, self->arena);
        return oa_fail(error, OA_ERROR_CANCELLED, "the run was cancelled while the step waited for approval");
    }
    owner->awaiting = true;
    return false;
}

/* To turn down a change is a verdict on a task's work, but it leaves a tool step undone. */
static bool judge_change(attempt *self, oa_str id, oa_error *error)
{
    tools_outcome outcome;
    if (!pending_find(queue_of(self), id, self->arena, &outcome, error))
        return false;
    bool is_task = self->step->kind == ENSEMBLE_STEP_KIND_TASK;
    bool is_verdict = is_task && !oa_str_is(outcome.note, STEP_FAILED);
    if (outcome.state == TOOLS_CHANGE_STATE_EXPIRED || (outcome.state == TOOLS_CHANGE_STATE_DISCARDED && !is_verdict))
        return oa_fail(error, OA_ERROR_DENIED, "the change %.*s (%.*s) was %s", OA_STR_ARG(id),
                       OA_STR_ARG(outcome.summary), tools_change_state_name(outcome.state).ptr);
    if (!turn_check_outcome(&outcome, self->arena, error))
        return false;
    if (!is_task)
        self->output = outcome.output.ptr ? outcome.output : outcome.summary;
    return true;
}

static bool judge(attempt *self, const runs_intent *intent, oa_error *error)
{
    self->output = intent->output;
    for (size_t i = 0; i < intent->changes.count; i++)
        if (!judge_change(self, intent->changes.items[i], error))
            return false;
    return true;
}

/* From here on the step may have had effects, so it is not attempted again. */
static bool carry_out(attempt *self, const runs_intent *intent, turn_changes staged, agent_approvals policy,
                      bool adopted, oa_error *error)
{
    self->final = true;
    if (policy == AGENT_APPROVALS_AUTO && intent->needs_approval.value)
        policy = AGENT_APPROVALS_PROMPT;
    pending_hold(queue_of(self), intent->run);
    /* A policy is refused what a crash left in doubt, and a person is asked instead. */
    bool ok = turn_settle(queue_of(self), staged, policy, &self->listener, self->arena, error) ||
              error->kind == OA_ERROR_DENIED || (adopted && error->kind == OA_ERROR_CONFLICT);
    oa_str_list unsettled = unsettled_among(self, intent->changes);
    if (!ok)
        turn_discard(queue_of(self), unsettled, STEP_FAILED, self->arena);
    else if (unsettled.count > 0)
        ok = wait_for_person(self, unsettled, error);
    pending_release(queue_of(self), intent->run);
    return ok && judge(self, intent, error);
}

bool changes_settle(attempt *self, turn_changes staged, agent_approvals policy, oa_error *error)
{
    segment *owner = self->segment;
    runs_intent intent = {.step = self->step->id,
                          .run = owner->run.row.id,
                          .changes = turn_change_ids(staged, self->arena),
                          .output = self->output};
    /* An earlier intent that could not be adopted may have had some of these effects already. */
    if (owner->run.steps[self->index].intent)
        intent.needs_approval = oa_some_bool(true);
    owner->unsaved.checkpoint.intent = &intent;
    bool saved = segment_save(owner, error);
    owner->unsaved.checkpoint.intent = NULL;
    if (!saved)
        turn_discard(queue_of(self), intent.changes, STEP_FAILED, self->arena);
    return saved && carry_out(self, &intent, staged, policy, false, error);
}

bool changes_adopt(attempt *self, agent_approvals policy, bool *ok, oa_error *error)
{
    const runs_intent *intent = self->segment->run.steps[self->index].intent;
    if (!intent)
        return false;
    if (!judge(self, intent, error)) {
        turn_discard(queue_of(self), intent->changes, STEP_FAILED, self->arena);
        self->output = (oa_str){0};
        return false;
    }
    oa_str_list unsettled = unsettled_among(self, intent->changes);
    turn_changes staged = {0};
    oa_str label = self->step->kind == ENSEMBLE_STEP_KIND_TOOL ? self->step->call.tool : self->step->id;
    for (size_t i = 0; i < unsettled.count; i++)
        OA_APPEND(self->arena, &staged, (turn_change){.id = unsettled.items[i], .tool = label});
    self->reused = !oa_str_equal(intent->run, self->segment->run.row.id);
    *ok = carry_out(self, intent, staged, policy, true, error);
    return true;
}
