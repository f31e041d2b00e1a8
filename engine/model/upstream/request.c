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

static openai_upstream_format *format_of(const oa_json *schema, oa_arena *arena)
{
    openai_upstream_format *format = OA_NEW(arena, openai_upstream_format);
    format->type = schema ? OPENAI_UPSTREAM_FORMAT_TYPE_JSON_SCHEMA : OPENAI_UPSTREAM_FORMAT_TYPE_JSON_OBJECT;
    if (schema) {
        format->json_schema = OA_NEW(arena, openai_upstream_format_json_schema);
        format->json_schema->schema = schema;
    }
    return format;
}

/* The protocol has no place for other files, so they go before the text. */
static oa_str text_of(const model_prompt *prompt, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    for (size_t i = 0; i < prompt->files.count; i++) {
        oa_buf_add(&text, prompt->files.items[i].text);
        oa_buf_puts(&text, "\n\n");
    }
    oa_buf_add(&text, prompt->text);
    return oa_buf_str(&text);
}

static openai_upstream_request body_for(const model_request *request, oa_str model_name, oa_arena *arena)
{
    openai_upstream_request body = {
        .model = model_name,
        .tool_choice = request->must_call && request->tools.count > 0,
        .stream_options = {.include_usage = true},
        .max_tokens = {.set = request->max_tokens > 0, .value = request->max_tokens},
        .temperature = request->temperature,
        .seed = request->seed,
        .top_k = request->top_k,
        .top_p = request->top_p,
        .min_p = request->min_p,
        .presence_penalty = request->presence_penalty,
        .frequency_penalty = request->frequency_penalty,
        .repeat_penalty = request->repeat_penalty,
        .parallel_tool_calls = request->one_call && request->tools.count > 0,
        .stop = request->stop.count > 0 ? request->stop : (oa_str_list){0},
        .response_format = request->json ? format_of(request->schema, arena) : NULL,
    };
    for (size_t i = 0; i < request->messages.count; i++)
        OA_APPEND(arena, &body.messages, message_of(&request->messages.items[i], arena));
    for (size_t i = 0; i < request->tools.count; i++)
        OA_APPEND(arena, &body.tools, tool_of(&request->tools.items[i]));
    return body;
}

oa_str upstream_request_body(const model_request *request, oa_str model_name, oa_arena *arena)
{
    openai_upstream_request body = body_for(request, model_name, arena);
    if (request->prompt) {
        body.prompt = text_of(request->prompt, arena);
        body.suffix = request->prompt->suffix;
    }
    return openai_upstream_request_encode(&body, arena);
}

oa_str upstream_infill_body(const model_request *request, oa_str model_name, oa_arena *arena)
{
    const model_prompt *gap = request->prompt;
    openai_upstream_request body = body_for(request, model_name, arena);
    body.input_prefix = gap->text.ptr ? gap->text : OA_STR("");
    body.input_suffix = gap->suffix;
    body.n_predict = body.max_tokens;
    for (size_t i = 0; i < gap->files.count; i++)
        OA_APPEND(arena, &body.input_extra, {.filename = gap->files.items[i].name, .text = gap->files.items[i].text});
    return openai_upstream_request_encode(&body, arena);
}
