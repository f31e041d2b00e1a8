/* POST /v1/chat/completions. */
#include "engine/base/clock.h"
#include "handlers/inference/events.h"
#include "handlers/inference/openai/choices.h"
#include "handlers/inference/refusal.h"
#include "handlers/inference/request.h"
#include "openai_server.h"

static bool read_content(const openai_content *content, oa_arena *arena, oa_str *text, oa_error *error)
{
    if (!content || content->which == OPENAI_CONTENT_IS_STRING) {
        *text = content ? content->string : OA_STR("");
        return true;
    }
    oa_buf joined = {.arena = arena};
    for (size_t i = 0; i < content->array.count; i++) {
        const openai_part *part = &content->array.items[i];
        if (!request_add_part(&joined, part->type, part->text.ptr ? part->text : part->refusal, error))
            return false;
    }
    *text = oa_buf_str(&joined);
    return true;
}

static bool read_messages(openai_message_list messages, oa_arena *arena, model_request *request, oa_error *error)
{
    for (const openai_message *given = messages.items; given < messages.items + messages.count; given++) {
        if (!given->content && given->role == OPENAI_MESSAGE_ROLE_USER)
            return oa_fail(error, OA_ERROR_INVALID, "/messages/%td: a user's message needs its `content`",
                           given - messages.items);
        model_message *message = OA_PUSH(arena, &request->messages);
        message->role = request_role(openai_message_role_name(given->role));
        message->tool_call_id = given->tool_call_id;
        for (size_t i = 0; i < given->tool_calls.count; i++) {
            const openai_earlier_call *call = &given->tool_calls.items[i];
            OA_APPEND(arena, &message->tool_calls,
                      {.id = call->id, .name = call->function.name, .arguments = call->function.arguments});
        }
        if (!read_content(given->content, arena, &message->text, error))
            return false;
    }
    request_pair_calls(request, arena);
    return true;
}

static bool read_selection(const openai_tool_selection *selection, oa_arena *arena, model_request *request,
                           oa_error *error)
{
    if (selection->function)
        return request_require_tool(request, selection->function->name, error);
    if (!selection->allowed_tools)
        return oa_fail(error, OA_ERROR_INVALID, "tool_choice needs a `function` or `allowed_tools`");
    oa_str_list names = {0};
    for (size_t i = 0; i < selection->allowed_tools->tools.count; i++)
        if (selection->allowed_tools->tools.items[i].function)
            OA_APPEND(arena, &names, selection->allowed_tools->tools.items[i].function->name);
    return request_allow_tools(request, names, arena, error) &&
           request_set_tool_mode(request, openai_tool_mode_name(selection->allowed_tools->mode), error);
}

static bool read_tools(const openai_chat_request *body, oa_arena *arena, model_request *request, oa_error *error)
{
    for (size_t i = 0; i < body->tools.count; i++) {
        const openai_tool *given = &body->tools.items[i];
        openai_function function = given->function ? *given->function : (openai_function){0};
        model_tool offered = {
            .name = function.name, .description = function.description, .parameters = function.parameters};
        if (oa_str_is(given->type, "function") && !request_add_tool(request, offered, arena, error))
            return false;
    }
    const openai_tool_choice *choice = body->tool_choice;
    if (choice && choice->which == OPENAI_TOOL_CHOICE_IS_TOOL_SELECTION)
        return read_selection(&choice->tool_selection, arena, request, error);
    return !choice || request_set_tool_mode(request, openai_tool_mode_name(choice->tool_mode), error);
}

static bool read_format(const openai_format *format, model_request *request, oa_error *error)
{
    if (!format || format->type == OPENAI_FORMAT_TYPE_TEXT)
        return true;
    if (format->type == OPENAI_FORMAT_TYPE_JSON_SCHEMA && !format->json_schema)
        return oa_fail(error, OA_ERROR_INVALID, "a response_format of the type json_schema needs `json_schema`");
    return request_set_json(request, format->json_schema ? format->json_schema->schema : NULL, error);
}

static bool read_request(openai_create_chat_completion_call *call, model_request *request)
{
    const openai_chat_request *body = &call->body;
    oa_error *error = &call->error;
    *request = (model_request){.one_call = body->parallel_tool_calls.set && !body->parallel_tool_calls.value};
    oa_opt_int limit = body->max_completion_tokens.set ? body->max_completion_tokens : body->max_tokens;
    return choices_read_limit(request, limit, error) &&
           request_lacks(body->functions.count > 0, "`functions`; send them as `tools`", error) &&
           request_lacks(oa_json_is(body->audio, OA_JSON_OBJECT), "audio", error) &&
           request_lacks(body->logprobs.value, "logprobs", error) &&
           request_lacks(oa_json_members(body->logit_bias).count > 0, "logit_bias", error) &&
           request_read_sampling(request, oa_exchange_json(call->exchange), "", call->arena, error) &&
           read_messages(body->messages, call->arena, request, error) &&
           read_tools(body, call->arena, request, error) && read_format(body->response_format, request, error);
}

static openai_call call_of(const model_tool_call *call)
{
    return (openai_call){.id = call->id, .function = {.name = call->name, .arguments = call->arguments}};
}

static oa_str id_of(const generation *work)
{
    return oa_str_format(oa_exchange_arena(work->exchange), "chatcmpl-%s", work->id.ptr);
}

static int reply_whole(openai_create_chat_completion_call *call, const generation *work)
{
    openai_chat chat = {
        .id = id_of(work),
        .created = work->started_at / MS_PER_SECOND,
        .model = work->model,
        .usage = choices_usage(work),
    };
    for (size_t i = 0; i < work->requests.count; i++) {
        const model_reply *reply = &work->replies[i];
        openai_chat_choice choice = {.index = (int64_t)i, .finish_reason = choices_finish_reason(reply)};
        if (reply->text.len > 0 || reply->tool_calls.count == 0)
            choice.message.content = reply->text;
        for (size_t j = 0; j < reply->tool_calls.count; j++)
            OA_APPEND(call->arena, &choice.message.tool_calls, call_of(&reply->tool_calls.items[j]));
        OA_APPEND(call->arena, &chat.choices, choice);
    }
    return openai_create_chat_completion_ok(call, &chat);
}

typedef struct chat_stream {
    generation work;
    openai_chat_chunk heading; /* what every chunk repeats; zeroed before the first */
} chat_stream;

static void send_chunk(const chat_stream *self, openai_chunk_choice choice)
{
    openai_chat_chunk chunk = self->heading;
    chunk.choices = (openai_chunk_choice_list){.items = &choice, .count = 1};
    event_send(self->work.exchange, EVENT_UNNAMED, openai_chat_chunk, &chunk);
}

/* Nothing is sent before the model has begun, so that a refusal still gets its own status. */
static void open_stream(chat_stream *self)
{
    const generation *work = &self->work;
    if (self->heading.id.ptr)
        return;
    self->heading =
        (openai_chat_chunk){.id = id_of(work), .created = work->started_at / MS_PER_SECOND, .model = work->model};
    for (size_t i = 0; i < work->requests.count; i++)
        send_chunk(self, (openai_chunk_choice){.index = (int64_t)i, .delta = {.role = true, .content = OA_STR("")}});
}

static void send_text(void *context, size_t choice, oa_str delta)
{
    open_stream(context);
    send_chunk(context, (openai_chunk_choice){.index = (int64_t)choice, .delta = {.content = delta}});
}

static void finish_choice(const chat_stream *self, int64_t index, const model_reply *reply)
{
    for (size_t i = 0; i < reply->tool_calls.count; i++) {
        openai_call call = call_of(&reply->tool_calls.items[i]);
        call.index = oa_some_int((int64_t)i);
        send_chunk(self, (openai_chunk_choice){.index = index, .delta = {.tool_calls = {.items = &call, .count = 1}}});
    }
    send_chunk(self, (openai_chunk_choice){.index = index, .finish_reason = choices_finish_reason(reply)});
}

static int finish_stream(chat_stream *self, bool with_usage)
{
    open_stream(self);
    for (size_t i = 0; i < self->work.requests.count; i++)
        finish_choice(self, (int64_t)i, &self->work.replies[i]);
    if (with_usage) {
        openai_usage usage = choices_usage(&self->work);
        openai_chat_chunk last = self->heading;
        last.usage = &usage;
        event_send(self->work.exchange, EVENT_UNNAMED, openai_chat_chunk, &last);
    }
    return event_send_done(self->work.exchange);
}

int openai_create_chat_completion(openai_create_chat_completion_call *call)
{
    bool streams = call->body.stream.value;
    chat_stream chat = {.work = {.exchange = call->exchange, .on_text = streams ? send_text : NULL, .context = &chat}};
    model_request request;
    if (!read_request(call, &request))
        return inference_error(call);
    choices_add(&chat.work, &request, call->body.n);
    if (!inference_generate(&chat.work, &call->error))
        return inference_error(call);
    return streams ? finish_stream(&chat, choices_want_usage(call->body.stream_options))
                   : reply_whole(call, &chat.work);
}
