/* A task's life: accepted, run, settled, journaled. */
#include "engine/agent/tasks.h"

#include "engine/agent/task_store.h"
#include "engine/journal/arrears.h"

#include <stdlib.h>

struct tasks {
    tasks_parts parts;
    arrears *unended;
};

static bool end_late(void *context, oa_str id, oa_str reason, oa_arena *arena, oa_error *error)
{
    tasks *self = context;
    tasks_turn turn;
    sql *db = journal_write(self->parts.journal);
    if (task_store_find(db, id, arena, &turn)) {
        turn.reason = reason;
        session_end end = {.outcome = HOST_WORK_RECEIPT_OUTCOME_FAILED, .end_reason = reason};
        sessions_end(self->parts.sessions, db, id, &end);
        task_store_put(db, id, clock_now(self->parts.clock), &turn);
    }
    return journal_end(db, error);
}

tasks *tasks_open(const tasks_parts *parts, oa_error *error)
{
    if (!task_store_migrate(parts->journal, error))
        return NULL;
    tasks *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (tasks){.parts = *parts, .unended = arrears_new(end_late, self)};
    return self;
}

void tasks_close(tasks *self)
{
    if (!self)
        return;
    arrears_free(self->unended);
    free(self);
}

static bool prepare(tasks *self, const host_task_request *request, oa_arena *arena, turn_brief *brief, oa_error *error)
{
    if (oa_str_trim(request->task).len == 0)
        return agent_fail_at("/task", "must not be blank", arena, error);
    const host_task_request_agent *agent = request->agent;
    bool by_name = agent && agent->which == HOST_TASK_REQUEST_AGENT_IS_STRING;
    return turn_prepare(&self->parts.turn, by_name ? agent->string : (oa_str){0},
                        agent && !by_name ? &agent->agent_spec : NULL, request->grants, arena, brief, error);
}

bool tasks_accept(tasks *self, const host_task_request *request, oa_arena *arena, task *accepted, oa_error *error)
{
    if (!prepare(self, request, arena, &accepted->brief, error))
        return false;
    accepted->text = request->task;
    session_start start = {.kind = HOST_SESSION_KIND_TASK,
                           .name = accepted->brief.agent.name,
                           .model = turn_model(&self->parts.turn, arena)};
    sql *db = journal_write(self->parts.journal);
    accepted->id = start.id = journal_next_id(db, 't', arena);
    sessions_begin(self->parts.sessions, db, &start);
    task_store_put(db, start.id, clock_now(self->parts.clock), &(tasks_turn){.task = request->task});
    return journal_end(db, error);
}

static tasks_turn summarize(const task *finished, const turn_report *report, oa_str reason, oa_arena *arena)
{
    return (tasks_turn){
        .task = finished->text,
        .answer = report->answer,
        .reason = reason,
        .model_calls = oa_some_int(report->model_calls),
        .tool_calls = oa_some_int(report->tool_calls),
        .denied = oa_some_int(report->denied),
        .staged = turn_change_ids(report->staged, arena),
        .trimmed = oa_some_int(report->trimmed),
    };
}

/* `reason` is absent for a task that was answered. */
static bool journal_finished(tasks *self, const task *finished, const turn_report *report, oa_str reason,
                             oa_arena *arena, oa_error *error)
{
    tasks_turn summary = summarize(finished, report, reason, arena);
    session_end end = {.outcome = reason.ptr ? HOST_WORK_RECEIPT_OUTCOME_FAILED : HOST_WORK_RECEIPT_OUTCOME_COMPLETED,
                       .end_reason = reason,
                       .model = report->model};
    sql *db = journal_write(self->parts.journal);
    if (report->prompt_tokens > 0 || report->completion_tokens > 0)
        sessions_add_tokens(self->parts.sessions, db, finished->id, report->prompt_tokens, report->completion_tokens);
    sessions_end(self->parts.sessions, db, finished->id, &end);
    task_store_put(db, finished->id, clock_now(self->parts.clock), &summary);
    return journal_end(db, error) || oa_fail_context(error, "the task's end could not be journaled");
}

/* Gives the reason why the turn was aborted, if it was. */
static oa_str take_and_settle(tasks *self, const task *accepted, const turn_listener *listener, oa_arena *arena,
                              turn_report *report)
{
    oa_error error;
    oa_str reason = {0};
    if (!turn_take(&self->parts.turn, &accepted->brief, accepted->id, accepted->text, listener, arena, report, &error))
        reason = error.kind == OA_ERROR_CANCELLED ? OA_STR("cancelled: the client hung up, or the Host stopped")
                                                  : oa_str_copy(arena, oa_cstr(error.message));
    agent_approvals policy = agent_spec_approvals(&accepted->brief.agent);
    /* Half of a turn's work is never applied unasked. What a policy cannot apply stays staged, and an event says so. */
    if (!reason.ptr || policy == AGENT_APPROVALS_DENY)
        turn_settle(self->parts.turn.pending, report->staged, policy, listener, arena, &error);
    return reason;
}

void tasks_run(tasks *self, const task *accepted, const turn_listener *listener, oa_arena *arena)
{
    host_turn_event event = {.which = HOST_TURN_EVENT_IS_START,
                             .start = {.task_id = accepted->id, .agent = accepted->brief.agent.name}};
    listener->on_event(listener->context, &event);

    turn_report report;
    oa_error error;
    /* A slow model's turn can outlast the hour that its first change would have. */
    pending_hold(self->parts.turn.pending, accepted->id);
    oa_str reason = take_and_settle(self, accepted, listener, arena, &report);
    pending_release(self->parts.turn.pending, accepted->id);
    if (!journal_finished(self, accepted, &report, reason, arena, &error)) {
        reason = oa_cstr(error.message);
        arrears_add(self->unended, accepted->id, error.message);
    }
    event = turn_last_event(report.answer, reason);
    listener->on_event(listener->context, &event);
}

static bool fail_unknown(oa_str id, oa_error *error)
{
    if (journal_id_number(id, 'r') > 0)
        return oa_fail(error, OA_ERROR_NOT_FOUND,
                       "%.*s is a run's id, not a task's: GET /agent/v1/runs/%.*s serves runs", OA_STR_ARG(id),
                       OA_STR_ARG(id));
    return oa_fail(error, OA_ERROR_NOT_FOUND, "there is no task \"%.*s\"", OA_STR_ARG(oa_utf8_truncate(id, 80)));
}

bool tasks_describe(tasks *self, oa_str id, oa_arena *arena, host_session *detail, oa_error *error)
{
    tasks_detail more = {0};
    sql *db = journal_read(self->parts.journal);
    bool found =
        task_store_find(db, id, arena, &more.turn) && sessions_find(self->parts.sessions, db, id, arena, detail);
    if (!journal_end(db, error))
        return false;
    if (!found)
        return fail_unknown(id, error);
    if (detail->state == HOST_SESSION_STATE_FAILED && !more.turn.reason.ptr)
        more.turn.reason = OA_STR("the Host died during the turn");
    oa_json_map_extend(&detail->extra, tasks_detail_to_json(&more, arena), arena);
    return true;
}
