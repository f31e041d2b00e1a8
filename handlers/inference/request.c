#include "handlers/inference/request.h"

#include "inference_types.h"

#define MAX_QUOTED 64

static oa_str_list stops_of(const inference_stop *stop, oa_arena *arena)
{
    oa_str_list stops = {0};
    if (stop && stop->which == INFERENCE_STOP_IS_ARRAY)
        return stop->array;
    if (stop)
        OA_APPEND(arena, &stops, stop->string);
    return stops;
}

bool request_read_sampling(model_request *request, const oa_json *settings, const char *at, oa_arena *arena,
                           oa_error *error)
{
    inference_sampling given = {0};
    oa_decoder decoder = {.arena = arena, .root = oa_cstr(at)};
    if (oa_json_is(settings, OA_JSON_OBJECT))
        oa_decoder_bind(&decoder, (oa_ref){.type = &inference_sampling_descriptor}, settings, &given);
    if (!oa_decoder_finish(&decoder, error))
        return false;
    request->temperature = given.temperature;
    request->seed = given.seed.value == -1 ? (oa_opt_int){0} : given.seed;
    request->top_k = given.top_k;
    request->top_p = given.top_p;
    request->min_p = given.min_p;
    request->presence_penalty = given.presence_penalty;
    request->frequency_penalty = given.frequency_penalty;
    request->repeat_penalty = given.repeat_penalty.value > 0 ? given.repeat_penalty : (oa_opt_number){0};
    request->stop = stops_of(given.stop, arena);
    return true;
}

int64_t request_token_limit(oa_opt_int limit)
{
    return limit.value > 0 ? limit.value : 0;
}

model_role request_role(oa_str name)
{
    if (oa_str_is(name, "user"))
        return MODEL_ROLE_USER;
    if (oa_str_is(name, "assistant"))
        return MODEL_ROLE_ASSISTANT;
    return oa_str_is(name, "tool") ? MODEL_ROLE_TOOL : MODEL_ROLE_SYSTEM;
}

bool request_add_part(oa_buf *content, oa_str type, oa_str text, oa_error *error)
{
    if (!text.ptr)
        return oa_fail(error, OA_ERROR_INVALID, "this Host reads only text, and a part of the type `%.*s` has none",
                       OA_STR_ARG(oa_utf8_truncate(type, MAX_QUOTED)));
    if (content->len > 0)
        oa_buf_putc(content, '\n');
    oa_buf_add(content, text);
    return true;
}

static bool read_schema(const oa_json **schema, const char *what, oa_error *error)
{
    if (oa_json_is(*schema, OA_JSON_NULL))
        *schema = NULL;
    return !*schema || oa_json_is(*schema, OA_JSON_OBJECT) ||
           oa_fail(error, OA_ERROR_INVALID, "%s must be a JSON Schema, as an object", what);
}

bool request_add_tool(model_request *request, model_tool offered, oa_arena *arena, oa_error *error)
{
    if (offered.name.len == 0)
        return oa_fail(error, OA_ERROR_INVALID, "a tool that is a function needs the function's name");
    if (!read_schema(&offered.parameters, "a tool's parameters", error))
        return false;
    OA_APPEND(arena, &request->tools, offered);
    return true;
}

bool request_set_tool_mode(model_request *request, oa_str mode, oa_error *error)
{
    if (oa_str_is(mode, "none"))
        request->tools = (model_tool_list){0};
    request->must_call = oa_str_is(mode, "required");
    return !request->must_call || request->tools.count > 0 ||
           oa_fail(error, OA_ERROR_INVALID, "tool_choice requires a call, but `tools` has no function");
}

static model_tool *find_tool(model_tool_list tools, oa_str name, oa_error *error)
{
    for (size_t i = 0; i < tools.count; i++)
        if (oa_str_equal(tools.items[i].name, name))
            return &tools.items[i];
    oa_error_set(error, OA_ERROR_INVALID, "tool_choice names `%.*s`, which is not in `tools`",
                 OA_STR_ARG(oa_utf8_truncate(name, MAX_QUOTED)));
    return NULL;
}

bool request_require_tool(model_request *request, oa_str name, oa_error *error)
{
    model_tool *named = find_tool(request->tools, name, error);
    if (!named)
        return false;
    request->tools = (model_tool_list){.items = named, .count = 1};
    request->must_call = request->one_call = true;
    return true;
}

bool request_allow_tools(model_request *request, oa_str_list names, oa_arena *arena, oa_error *error)
{
    model_tool_list allowed = {0};
    for (size_t i = 0; i < names.count; i++) {
        const model_tool *named = find_tool(request->tools, names.items[i], error);
        if (!named)
            return false;
        OA_APPEND(arena, &allowed, *named);
    }
    request->tools = allowed;
    return true;
}

bool request_set_json(model_request *request, const oa_json *schema, oa_error *error)
{
    request->json = true;
    request->schema = schema;
    return read_schema(&request->schema, "the reply's format", error);
}

void request_pair_calls(model_request *request, oa_arena *arena)
{
    model_tool_call_list calls = {0};
    size_t answered = 0, named = 0;
    for (size_t i = 0; i < request->messages.count; i++) {
        model_message *message = &request->messages.items[i];
        if (message->role != MODEL_ROLE_TOOL) {
            calls = message->tool_calls;
            answered = 0;
        } else if (answered++ < calls.count && message->tool_call_id.len == 0) {
            message->tool_call_id = calls.items[answered - 1].id;
        }
        for (size_t j = 0; j < message->tool_calls.count; j++)
            if (message->tool_calls.items[j].id.len == 0)
                message->tool_calls.items[j].id = oa_str_format(arena, "past%05zu", ++named);
    }
}

bool request_lacks(bool is_used, const char *feature, oa_error *error)
{
    return !is_used || oa_fail(error, OA_ERROR_INVALID, "this Host does not support %s", feature);
}
