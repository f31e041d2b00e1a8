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
    if (owner->owner->cancelling)
        return oa_fail(error, OA_ERROR_CANCELLED, "the run was cancelled while the step waited for approval");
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
    bool is_verdict = is_task && !oa_str_is(outcome.note, STEP_FAILED) && !oa_str_is(outcome.note, RUN_CANCELLED_NOTE);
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

/* Makes it the step's intent, here and in the journal. */
static const runs_intent *declare(attempt *self, runs_intent intent, oa_error *error)
{
    segment *owner = self->segment;
    intent.step = self->step->id;
    intent.run = owner->run.row.id;
    if (self->may_repeat)
        intent.needs_approval = oa_some_bool(true);
    runs_intent *kept = oa_arena_copy(&owner->arena, &intent, sizeof intent);
    owner->run.steps[self->index].intent = owner->unsaved.checkpoint.intent = kept;
    return segment_save(owner, error) ? kept : NULL;
}

static void keep_id(attempt *self, oa_str_list *ids, oa_str id)
{
    OA_APPEND(&self->segment->arena, ids, oa_str_copy(&self->segment->arena, id));
}

void changes_note(attempt *self, oa_str id)
{
    oa_error told_at_settling;
    keep_id(self, &self->noted, id);
    declare(self, (runs_intent){.changes = self->noted, .unfinished = oa_some_bool(true)}, &told_at_settling);
}

bool changes_settle(attempt *self, turn_changes staged, agent_approvals policy, oa_error *error)
{
    runs_intent intent = {.output = oa_str_copy(&self->segment->arena, self->output)};
    for (size_t i = 0; i < staged.count; i++)
        keep_id(self, &intent.changes, staged.items[i].id);
    const runs_intent *declared = declare(self, intent, error);
    if (!declared)
        turn_discard(queue_of(self), intent.changes, STEP_FAILED, self->arena);
    return declared && carry_out(self, declared, staged, policy, false, error);
}

static bool was_dropped(attempt *self, oa_str id)
{
    tools_outcome outcome;
    oa_error unknown;
    return pending_find(queue_of(self), id, self->arena, &outcome, &unknown) &&
           (outcome.state == TOOLS_CHANGE_STATE_DISCARDED || outcome.state == TOOLS_CHANGE_STATE_EXPIRED);
}

/* The step starts over. Unless its changes never came up for approval, a person has the next word. */
static void abandon(attempt *self, const runs_intent *intent)
{
    turn_discard(queue_of(self), intent->changes, STEP_FAILED, self->arena);
    self->output = (oa_str){0};
    self->may_repeat |= !intent->unfinished.value || intent->needs_approval.value;
    for (size_t i = 0; i < intent->changes.count; i++)
        self->may_repeat |= !was_dropped(self, intent->changes.items[i]);
}

bool changes_adopt(attempt *self, agent_approvals policy, bool *ok, oa_error *error)
{
    const runs_intent *intent = self->segment->run.steps[self->index].intent;
    if (!intent)
        return false;
    if (intent->unfinished.value || !judge(self, intent, error)) {
        abandon(self, intent);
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
