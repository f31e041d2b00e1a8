#include "handlers/inference/responses/request.h"

#include "handlers/inference/request.h"
#include "oa/server.h"

#define MAX_QUOTED 64

static bool read_content(const responses_content *content, oa_arena *arena, oa_str *text, oa_error *error)
{
    if (!content || content->which == RESPONSES_CONTENT_IS_STRING) {
        *text = content ? content->string : OA_STR("");
        return true;
    }
    oa_buf joined = {.arena = arena};
    for (size_t i = 0; i < content->array.count; i++) {
        const responses_part *part = &content->array.items[i];
        if (!request_add_part(&joined, part->type, part->text.ptr ? part->text : part->refusal, error))
            return false;
    }
    *text = oa_buf_str(&joined);
    return true;
}

/* Here each call is an item of its own, but it belongs to the assistant's message. */
static bool read_call(const responses_input_item *item, oa_arena *arena, model_message_list *messages, oa_error *error)
{
    if (!item->name.ptr)
        return oa_fail(error, OA_ERROR_INVALID, "a function_call needs its `name`");
    if (messages->count == 0 || messages->items[messages->count - 1].role != MODEL_ROLE_ASSISTANT)
        OA_APPEND(arena, messages, {.role = MODEL_ROLE_ASSISTANT});
    OA_APPEND(arena, &messages->items[messages->count - 1].tool_calls,
              {.id = item->call_id, .name = item->name, .arguments = item->arguments});
    return true;
}

static bool read_item(const responses_input_item *item, oa_arena *arena, model_message_list *messages, oa_error *error)
{
    if (oa_str_is(item->type, "reasoning") || oa_str_is(item->type, "web_search_call"))
        return true;
    if (oa_str_is(item->type, "function_call"))
        return read_call(item, arena, messages, error);
    model_message *message = OA_PUSH(arena, messages);
    if (oa_str_is(item->type, "function_call_output")) {
        *message = (model_message){.role = MODEL_ROLE_TOOL, .tool_call_id = item->call_id};
        return read_content(item->output, arena, &message->text, error);
    }
    if (item->type.ptr && !oa_str_is(item->type, "message"))
        return oa_fail(error, OA_ERROR_INVALID, "this Host does not support items of the type `%.*s`",
                       OA_STR_ARG(oa_utf8_truncate(item->type, MAX_QUOTED)));
    if (!item->role)
        return oa_fail(error, OA_ERROR_INVALID, "a message needs its `role`");
    if (!item->content)
        return oa_fail(error, OA_ERROR_INVALID, "a message needs its `content`");
    message->role = request_role(responses_input_item_role_name(item->role));
    return read_content(item->content, arena, &message->text, error);
}

static bool read_input(const responses_request *body, oa_arena *arena, model_request *request, oa_error *error)
{
    if (body->instructions.len > 0)
        OA_APPEND(arena, &request->messages, {.role = MODEL_ROLE_SYSTEM, .text = body->instructions});
    if (body->input.which == RESPONSES_REQUEST_INPUT_IS_STRING) {
        OA_APPEND(arena, &request->messages, {.role = MODEL_ROLE_USER, .text = body->input.string});
        return true;
    }
    for (size_t i = 0; i < body->input.array.count; i++)
        if (!read_item(&body->input.array.items[i], arena, &request->messages, error))
            return oa_fail_context(error, "/input/%zu", i);
    request_pair_calls(request, arena);
    return request->messages.count > 0 || oa_fail(error, OA_ERROR_INVALID, "`input` needs at least one message");
}

static bool read_selection(const responses_tool_selection *selection, oa_arena *arena, model_request *request,
                           oa_error *error)
{
    if (selection->name.ptr)
        return request_require_tool(request, selection->name, error);
    if (!selection->mode)
        return oa_fail(error, OA_ERROR_INVALID, "tool_choice needs a function's `name`, or a `mode` and `tools`");
    oa_str_list names = {0};
    for (size_t i = 0; i < selection->tools.count; i++)
        if (oa_str_is(selection->tools.items[i].type, "function"))
            OA_APPEND(arena, &names, selection->tools.items[i].name);
    return request_allow_tools(request, names, arena, error) &&
           request_set_tool_mode(request, responses_tool_mode_name(selection->mode), error);
}

static bool read_tools(const responses_request *body, oa_arena *arena, model_request *request, oa_error *error)
{
    for (size_t i = 0; i < body->tools.count; i++) {
        const responses_tool *given = &body->tools.items[i];
        model_tool offered = {.name = given->name, .description = given->description, .parameters = given->parameters};
        if (oa_str_is(given->type, "function") && !request_add_tool(request, offered, arena, error))
            return false;
    }
    const responses_tool_choice *choice = body->tool_choice;
    if (choice && choice->which == RESPONSES_TOOL_CHOICE_IS_TOOL_SELECTION)
        return read_selection(&choice->tool_selection, arena, request, error);
    return !choice || request_set_tool_mode(request, responses_tool_mode_name(choice->tool_mode), error);
}

static bool read_format(const responses_format *format, model_request *request, oa_error *error)
{
    if (!format || format->type == RESPONSES_FORMAT_TYPE_TEXT)
        return true;
    if (format->type == RESPONSES_FORMAT_TYPE_JSON_SCHEMA && !format->schema)
        return oa_fail(error, OA_ERROR_INVALID, "a format of the type json_schema needs `schema`");
    return request_set_json(request, format->schema, error);
}

bool responses_read_request(responses_create_response_call *call, model_request *request)
{
    const responses_request *body = &call->body;
    const responses_format *format = body->text ? body->text->format : NULL;
    bool refers_back =
        body->previous_response_id.len > 0 || oa_json_is(body->conversation, OA_JSON_STRING | OA_JSON_OBJECT);
    oa_error *error = &call->error;
    *request = (model_request){
        .max_tokens = request_token_limit(body->max_output_tokens),
        .one_call = body->parallel_tool_calls.set && !body->parallel_tool_calls.value,
    };
    return request_lacks(refers_back, "previous_response_id or conversation; send the whole conversation as `input`",
                         error) &&
           request_lacks(body->background.value, "background responses", error) &&
           request_lacks(oa_json_is(body->prompt, OA_JSON_OBJECT), "a stored `prompt`; send `instructions`", error) &&
           request_lacks(body->top_logprobs.value > 0, "logprobs", error) &&
           request_read_sampling(request, oa_exchange_json(call->exchange), "", call->arena, error) &&
           read_input(body, call->arena, request, error) && read_tools(body, call->arena, request, error) &&
           read_format(format, request, error);
}
