#include "engine/model/upstream/request.h"

#include "engine/model/backend.h"
#include "openai_types.h"

static const openai_upstream_message_role roles[] = {
    [MODEL_ROLE_SYSTEM] = OPENAI_UPSTREAM_MESSAGE_ROLE_SYSTEM,
    [MODEL_ROLE_USER] = OPENAI_UPSTREAM_MESSAGE_ROLE_USER,
    [MODEL_ROLE_ASSISTANT] = OPENAI_UPSTREAM_MESSAGE_ROLE_ASSISTANT,
    [MODEL_ROLE_TOOL] = OPENAI_UPSTREAM_MESSAGE_ROLE_TOOL,
};

static openai_upstream_call call_of(const model_tool_call *call, oa_arena *arena)
{
    return (openai_upstream_call){
        .id = call->id,
        .function = {.name = call->name, .arguments = oa_json_text(arguments_of(call, arena), arena)},
    };
}

static openai_upstream_message message_of(const model_message *message, oa_arena *arena)
{
    openai_upstream_message sent = {
        .role = roles[message->role],
        .content = message->text.ptr ? message->text : OA_STR(""),
        .tool_call_id = message->tool_call_id,
    };
    for (size_t i = 0; i < message->tool_calls.count; i++)
        OA_APPEND(arena, &sent.tool_calls, call_of(&message->tool_calls.items[i], arena));
    return sent;
}

static openai_upstream_tool tool_of(const model_tool *tool)
{
    const oa_json *parameters = tool->parameters ? tool->parameters : &openai_upstream_no_arguments_schema;
    return (openai_upstream_tool){
        .function = {.name = tool->name, .description = tool->description, .parameters = parameters},
    };
}

oa_str upstream_request_body(const model_request *request, oa_str model_name, oa_arena *arena)
{
    openai_upstream_request body = {
        .model = model_name,
        .tool_choice = request->must_call && request->tools.count > 0,
        .stream_options = {.include_usage = true},
        .max_tokens = {.set = request->max_tokens > 0, .value = request->max_tokens},
        .temperature = request->temperature,
        .seed = request->seed,
    };
    for (size_t i = 0; i < request->messages.count; i++)
        OA_APPEND(arena, &body.messages, message_of(&request->messages.items[i], arena));
    for (size_t i = 0; i < request->tools.count; i++)
        OA_APPEND(arena, &body.tools, tool_of(&request->tools.items[i]));
    return openai_upstream_request_encode(&body, arena);
}
