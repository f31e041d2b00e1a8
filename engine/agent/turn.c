/* The turn loop. */
#include "engine/agent/turn.h"

#include "engine/agent/conversation.h"

#define MAX_CALLS_PER_REPLY 32
#define MAX_IDENTICAL_CALLS 2

#define CUT_SHORT_NOTE "\n\n[The answer was cut short at the model's length limit.]"

/* A call that was made since the turn last staged something else, and so would give nothing new. */
typedef struct past_call {
    oa_str name;
    const oa_json *args;
    int times;
    bool staged;
} past_call;

typedef struct turn {
    const turn_parts *parts;
    const turn_listener *listener;
    oa_arena *arena;
    turn_report *report;
    tool_caller caller;
    model_tool_list tools;
    conversation conversation;
    struct {
        OA_LIST_OF(past_call);
    } past;
} turn;

static void emit(const turn_listener *listener, host_turn_event event)
{
    listener->on_event(listener->context, &event);
}

static void send_call(const turn_listener *listener, oa_str name, const oa_json *args)
{
    emit(listener, (host_turn_event){.which = HOST_TURN_EVENT_IS_TOOL_CALL, .tool_call = {.name = name, .args = args}});
}

void turn_send_result(const turn_listener *listener, oa_str tool_name, bool ok, oa_str summary)
{
    emit(listener, (host_turn_event){.which = HOST_TURN_EVENT_IS_TOOL_RESULT,
                                     .tool_result = {.name = tool_name, .ok = ok, .summary = summary}});
}

host_turn_event turn_last_event(oa_str answer, oa_str reason)
{
    if (reason.ptr)
        return (host_turn_event){.which = HOST_TURN_EVENT_IS_ABORTED, .aborted = {.reason = reason}};
    return (host_turn_event){.which = HOST_TURN_EVENT_IS_ANSWER, .answer = {.text = answer}};
}

tool_result turn_call_tool(toolbox *tools, const tool_caller *caller, oa_str name, const oa_json *args,
                           const turn_listener *listener, oa_arena *arena, turn_changes *staged)
{
    send_call(listener, name, args);
    tool_result result = toolbox_call(tools, caller, name, args, arena);
    if (result.status == TOOL_DENIED) {
        emit(listener, (host_turn_event){.which = HOST_TURN_EVENT_IS_DENIED,
                                         .denied = {.action = result.summary, .fix = result.fix}});
    } else if (result.status == TOOL_STAGED) {
        OA_APPEND(arena, staged, (turn_change){.id = result.change, .tool = name, .in_doubt = result.in_doubt});
        emit(listener, (host_turn_event){.which = HOST_TURN_EVENT_IS_PENDING,
                                         .pending = {.id = result.change, .summary = result.summary}});
    } else {
        turn_send_result(listener, name, result.status == TOOL_DONE, result.summary);
    }
    return result;
}

static past_call *recall(turn *self, oa_str name, const oa_json *args)
{
    for (size_t i = 0; i < self->past.count; i++)
        if (oa_str_equal(self->past.items[i].name, name) && oa_json_equal(self->past.items[i].args, args))
            return &self->past.items[i];
    OA_APPEND(self->arena, &self->past, (past_call){.name = name, .args = args});
    return &self->past.items[self->past.count - 1];
}

static oa_str refuse(turn *self, const past_call *call, oa_str why)
{
    send_call(self->listener, call->name, call->args);
    turn_send_result(self->listener, call->name, false, why);
    return why;
}

static oa_str perform(turn *self, past_call *call)
{
    if (call->staged)
        return refuse(self, call, OA_STR("this change is already staged"));
    tool_result result = turn_call_tool(self->parts->toolbox, &self->caller, call->name, call->args, self->listener,
                                        self->arena, &self->report->staged);
    self->report->denied += result.status == TOOL_DENIED;
    if (result.status == TOOL_STAGED) {
        call->staged = true;
        self->past.items[0] = *call;
        self->past.count = 1;
    }
    return result.text;
}

static bool make_call(turn *self, model_tool_call *call, oa_error *error)
{
    oa_error malformed;
    const oa_json *args = oa_json_parse(call->arguments, self->arena, &malformed);
    oa_json written = {.kind = OA_JSON_STRING, .string = call->arguments};
    past_call *past = recall(self, call->name, args ? args : oa_arena_copy(self->arena, &written, sizeof written));
    if (++past->times > MAX_IDENTICAL_CALLS)
        return oa_fail(error, OA_ERROR_CONFLICT, "the model is going in circles: it made the same %.*s call %d times",
                       OA_STR_ARG(oa_utf8_truncate(call->name, 80)), past->times);
    self->report->tool_calls++;
    oa_str text = args ? perform(self, past)
                       : refuse(self, past, oa_str_format(self->arena, "bad arguments: %s", malformed.message));
    if (!args)
        call->arguments = OA_STR("{}"); /* servers refuse a history that holds malformed arguments */
    conversation_add_result(&self->conversation, call, text);
    return true;
}

static bool make_calls(turn *self, const model_reply *reply, oa_error *error)
{
    if (reply->tool_calls.count > MAX_CALLS_PER_REPLY)
        return oa_fail(error, OA_ERROR_TOO_LARGE, "the model made %zu tool calls at once, and the limit is %d",
                       reply->tool_calls.count, MAX_CALLS_PER_REPLY);
    conversation_add_calls(&self->conversation, reply);
    for (size_t i = 0; i < reply->tool_calls.count; i++) {
        if (self->listener->is_cancelled(self->listener->context))
            return oa_fail(error, OA_ERROR_CANCELLED, "the turn was cancelled");
        if (!make_call(self, &reply->tool_calls.items[i], error))
            return false;
    }
    return true;
}

/* Shortens tool results, and tells the user of each. */
static bool make_room(turn *self)
{
    oa_str_list cut = {0};
    if (!conversation_shrink(&self->conversation, &cut))
        return false;
    for (size_t i = 0; i < cut.count; i++)
        turn_send_result(self->listener, cut.items[i], true,
                         OA_STR("trimmed to fit the model's context: the model sees only the start of this result"));
    self->report->trimmed += (int64_t)cut.count;
    return true;
}

static void keep_reply(model_reply *reply, oa_arena *arena)
{
    model_tool_call_list calls = {0};
    for (size_t i = 0; i < reply->tool_calls.count; i++) {
        model_tool_call call = reply->tool_calls.items[i];
        OA_APPEND(arena, &calls,
                  (model_tool_call){.id = oa_str_copy(arena, call.id),
                                    .name = oa_str_copy(arena, call.name),
                                    .arguments = oa_str_copy(arena, call.arguments)});
    }
    reply->tool_calls = calls;
    reply->text = oa_str_copy(arena, reply->text);
}

/* Each request spells out the whole conversation, so a turn that kept them all would grow as the square of its steps.
 */
static bool chat(turn *self, model_reply *reply, oa_error *error)
{
    model_request request = {.messages = self->conversation.messages,
                             .tools = self->tools,
                             .is_cancelled = self->listener->is_cancelled,
                             .context = self->listener->context};
    oa_arena scratch = {0};
    bool replied = model_chat(self->parts->model, &request, &scratch, reply, error);
    if (replied)
        keep_reply(reply, self->arena);
    else
        error->violations = (oa_violation_list){0}; /* they lie in the scratch arena */
    oa_arena_free(&scratch);
    return replied;
}

static bool ask_model(turn *self, model_reply *reply, oa_error *error)
{
    while (!chat(self, reply, error))
        if (error->kind != OA_ERROR_TOO_LARGE || !make_room(self))
            return false;
    self->report->model = model_id(self->parts->model, self->arena);
    self->report->model_calls++;
    self->report->prompt_tokens += reply->usage.prompt_tokens;
    self->report->completion_tokens += reply->usage.completion_tokens;
    return true;
}

static bool take_answer(turn *self, const model_reply *reply, oa_error *error)
{
    bool cut_short = reply->finish == MODEL_FINISH_LENGTH;
    if (cut_short && oa_str_trim(reply->text).len == 0)
        return oa_fail(error, OA_ERROR_TOO_LARGE, "the model reached its length limit before it gave an answer");
    oa_buf answer = {.arena = self->arena};
    oa_buf_add(&answer, reply->text);
    oa_buf_puts(&answer, cut_short ? CUT_SHORT_NOTE : "");
    self->report->answer = oa_buf_str(&answer);
    self->report->cut_short = cut_short;
    return true;
}

static model_tool_list offered_tools(toolbox *tools, const tools_grants *grants, oa_arena *arena)
{
    tool_list offered = toolbox_offer(tools, grants, arena);
    model_tool_list described = {0};
    for (size_t i = 0; i < offered.count; i++) {
        const tool *each = offered.items[i];
        OA_APPEND(arena, &described, (model_tool){oa_cstr(each->name), oa_cstr(each->description), each->parameters});
    }
    return described;
}

bool turn_take(const turn_parts *parts, const turn_brief *brief, oa_str session, oa_str task,
               const turn_listener *listener, oa_arena *arena, turn_report *report, oa_error *error)
{
    *report = (turn_report){0};
    turn self = {.parts = parts, .listener = listener, .arena = arena, .report = report};
    self.caller = (tool_caller){.session = session,
                                .grants = &brief->grants,
                                .run_words = turn_run_words(brief, task, arena),
                                .cancelled = listener->is_cancelled,
                                .context = listener->context};
    self.tools = offered_tools(parts->toolbox, &brief->grants, arena);
    conversation_begin(&self.conversation, brief->agent.persona, self.tools.count > 0, task, arena);
    while (report->model_calls < parts->max_steps) {
        model_reply reply;
        if (!ask_model(&self, &reply, error))
            return false;
        if (reply.tool_calls.count == 0)
            return take_answer(&self, &reply, error);
        if (!make_calls(&self, &reply, error))
            return false;
    }
    return oa_fail(error, OA_ERROR_TOO_LARGE,
                   "the model gave no answer within %lld steps; split the task, or raise `conifer serve --max-steps`",
                   (long long)parts->max_steps);
}
