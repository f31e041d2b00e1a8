#include "engine/model/local/exchange.h"

#include "engine/model/backend.h"

/* A worker looks for a cancellation between the steps of its graph. One that takes longer than this is replaced. */
#define CANCEL_GRACE_MS 3000

static const worker_message_role roles[] = {
    [MODEL_ROLE_SYSTEM] = WORKER_MESSAGE_ROLE_SYSTEM,
    [MODEL_ROLE_USER] = WORKER_MESSAGE_ROLE_USER,
    [MODEL_ROLE_ASSISTANT] = WORKER_MESSAGE_ROLE_ASSISTANT,
    [MODEL_ROLE_TOOL] = WORKER_MESSAGE_ROLE_TOOL,
};

static const oa_error_kind error_kinds[] = {
    [WORKER_FAILED_REASON_INVALID] = OA_ERROR_INVALID,
    [WORKER_FAILED_REASON_TOO_LONG] = OA_ERROR_TOO_LARGE,
    [WORKER_FAILED_REASON_CANCELLED] = OA_ERROR_CANCELLED,
    [WORKER_FAILED_REASON_BROKEN] = OA_ERROR_UNAVAILABLE,
};

static oa_str or_empty(oa_str text)
{
    return text.ptr ? text : OA_STR("");
}

static worker_message message_of(const model_message *message, oa_arena *arena)
{
    worker_message sent = {.role = roles[message->role], .text = or_empty(message->text)};
    for (size_t i = 0; i < message->tool_calls.count; i++) {
        const model_tool_call *call = &message->tool_calls.items[i];
        OA_APPEND(arena, &sent.calls, (worker_call){.name = call->name, .arguments = arguments_of(call, arena)});
    }
    return sent;
}

static worker_command command_for(const model_request *request, oa_arena *arena)
{
    worker_chat chat = {
        .must_call = request->must_call && request->tools.count > 0,
        .max_tokens = request->max_tokens,
        .temperature = request->temperature.set ? request->temperature.value : 0,
        .seed = request->seed,
    };
    for (size_t i = 0; i < request->messages.count; i++)
        OA_APPEND(arena, &chat.messages, message_of(&request->messages.items[i], arena));
    for (size_t i = 0; i < request->tools.count; i++) {
        const model_tool *tool = &request->tools.items[i];
        *OA_PUSH(arena, &chat.tools) = (worker_tool){
            .name = tool->name,
            .description = or_empty(tool->description),
            .parameters = tool->parameters,
        };
    }
    return (worker_command){.which = WORKER_COMMAND_IS_CHAT, .chat = chat};
}

static model_reply reply_of(const worker_done *done, oa_str text, oa_arena *arena)
{
    model_reply reply = {.text = text};
    for (size_t i = 0; i < done->calls.count; i++)
        *OA_PUSH(arena, &reply.tool_calls) = (model_tool_call){
            .name = done->calls.items[i].name,
            .arguments = oa_json_text(done->calls.items[i].arguments, arena),
        };
    reply.finish = model_finish_of(done->cut_short, reply.tool_calls);
    reply.usage = (model_usage){
        .prompt_tokens = done->prompt_tokens,
        .completion_tokens = done->completion_tokens,
        .reused_prefix_tokens = done->reused_prefix_tokens,
        .ttft_ms = done->ttft_ms,
        .decode_ms = done->decode_ms,
    };
    return reply;
}

static bool is_last(const worker_event *event)
{
    return event->which == WORKER_EVENT_IS_DONE || event->which == WORKER_EVENT_IS_FAILED;
}

static bool has_passed(void *deadline_ms)
{
    return stopwatch_ms() >= *(double *)deadline_ms;
}

/* Reads to the end of the chat, so that the next one finds the link clear. */
static exchange_outcome call_off(worker_link *link, oa_arena *arena)
{
    oa_error ignored;
    double deadline_ms = stopwatch_ms() + CANCEL_GRACE_MS;
    worker_event event = {0};
    bool working = worker_link_send(link, &(worker_command){.which = WORKER_COMMAND_IS_CANCEL}, arena, &ignored);
    while (working && !is_last(&event))
        working = worker_link_receive(link, (cancellation){has_passed, &deadline_ms}, arena, &event, &ignored);
    return working ? EXCHANGE_FAILED : EXCHANGE_BROKEN;
}

exchange_outcome exchange_chat(worker_link *link, const model_request *request, oa_arena *arena, model_reply *reply,
                               oa_error *error)
{
    worker_command command = command_for(request, arena);
    if (!worker_link_send(link, &command, arena, error))
        return EXCHANGE_UNHEARD;
    oa_buf text = {.arena = arena};
    worker_event event = {0};
    for (exchange_outcome if_lost = EXCHANGE_UNHEARD; !is_last(&event); if_lost = EXCHANGE_BROKEN) {
        if (!worker_link_receive(link, cancellation_of(request), arena, &event, error))
            return error->kind == OA_ERROR_CANCELLED ? call_off(link, arena) : if_lost;
        if (event.which == WORKER_EVENT_IS_TEXT)
            oa_buf_add(&text, event.text.delta);
        if (event.which == WORKER_EVENT_IS_TEXT && request->on_text)
            request->on_text(request->context, event.text.delta);
    }
    if (event.which == WORKER_EVENT_IS_FAILED) {
        oa_error_set(error, error_kinds[event.failed.reason], "%.*s", OA_STR_ARG(event.failed.message));
        return EXCHANGE_FAILED;
    }
    *reply = reply_of(&event.done, oa_buf_str(&text), arena);
    return EXCHANGE_REPLIED;
}
