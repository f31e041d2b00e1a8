/* POST /api/chat and /api/generate, whose replies differ only in where the text goes. */
#include "engine/base/clock.h"
#include "engine/base/timestamp.h"
#include "handlers/handlers.h"
#include "handlers/inference/offer.h"
#include "handlers/inference/ollama/durations.h"
#include "handlers/inference/refusal.h"
#include "handlers/inference/request.h"
#include "handlers/inference/work.h"
#include "ollama_server.h"

typedef struct answer {
    generation work;
    bool is_chat;
} answer;

static bool read_settings(oa_exchange *exchange, const ollama_options *options, const oa_json *format,
                          model_request *request, oa_error *error)
{
    request->max_tokens = options ? request_token_limit(options->num_predict) : 0;
    if (!request_read_sampling(request, oa_json_get(oa_exchange_json(exchange), "options"), "/options",
                               oa_exchange_arena(exchange), error))
        return false;
    if (!format || oa_json_is(format, OA_JSON_NULL) || (oa_json_is(format, OA_JSON_STRING) && format->string.len == 0))
        return true;
    return request_set_json(request, oa_str_is(oa_json_string(format), "json") ? NULL : format, error);
}

static model_message message_of(const ollama_message *given, oa_arena *arena)
{
    model_message message = {
        .role = request_role(ollama_message_role_name(given->role)),
        .text = given->content,
        .tool_call_id = given->tool_call_id,
    };
    for (size_t i = 0; i < given->tool_calls.count; i++) {
        const ollama_call *call = &given->tool_calls.items[i];
        const oa_json *arguments = call->function.arguments;
        *OA_PUSH(arena, &message.tool_calls) = (model_tool_call){
            .id = call->id,
            .name = call->function.name,
            .arguments = oa_json_is(arguments, OA_JSON_STRING) ? arguments->string : oa_json_text(arguments, arena),
        };
    }
    return message;
}

static bool read_chat(const ollama_chat_request *body, oa_arena *arena, model_request *request, oa_error *error)
{
    if (!request_lacks(body->logprobs.value, "logprobs", error))
        return false;
    for (size_t i = 0; i < body->messages.count; i++) {
        if (!request_lacks(body->messages.items[i].images.count > 0, "images", error))
            return false;
        OA_APPEND(arena, &request->messages, message_of(&body->messages.items[i], arena));
    }
    request_pair_calls(request, arena);
    for (size_t i = 0; i < body->tools.count; i++) {
        const ollama_tool_function *given = &body->tools.items[i].function;
        model_tool offered = {.name = given->name, .description = given->description, .parameters = given->parameters};
        if (!request_add_tool(request, offered, arena, error))
            return false;
    }
    return true;
}

static bool read_prompt(const ollama_generate_request *body, oa_arena *arena, model_request *request, oa_error *error)
{
    if (body->suffix.len > 0 || (body->raw.value && body->prompt.len > 0)) {
        model_prompt prompt = {.text = body->prompt, .suffix = body->suffix.len > 0 ? body->suffix : (oa_str){0}};
        request->prompt = oa_arena_copy(arena, &prompt, sizeof prompt);
    } else if (body->prompt.len > 0) {
        if (body->system.len > 0)
            OA_APPEND(arena, &request->messages, {.role = MODEL_ROLE_SYSTEM, .text = body->system});
        OA_APPEND(arena, &request->messages, {.role = MODEL_ROLE_USER, .text = body->prompt});
    }
    return request_lacks(body->images.count > 0, "images", error) &&
           request_lacks(body->logprobs.value, "logprobs", error) &&
           request_lacks(body->template_.len > 0, "`template`; apply it yourself, and set `raw`", error) &&
           request_lacks(body->context.count > 0, "`context`; send the conversation to /api/chat", error);
}

static ollama_reply line_of(const answer *self, oa_str text, oa_arena *arena)
{
    ollama_reply line = {
        .model = self->work.model,
        .created_at = timestamp_format(clock_now(engine_of_exchange(self->work.exchange)->clock), arena),
    };
    ollama_message message = {.role = OLLAMA_MESSAGE_ROLE_ASSISTANT, .content = text};
    if (self->is_chat)
        line.message = oa_arena_copy(arena, &message, sizeof message);
    else
        line.response = text;
    return line;
}

static int send_line(const answer *self, const ollama_reply *line)
{
    static const oa_content lines = {
        .media = OA_MEDIA_NDJSON, .media_type = "application/x-ndjson", .ref = {.type = &ollama_reply_descriptor}};
    if (!self->work.on_text)
        return oa_reply_json(self->work.exchange, 200, &ollama_reply_descriptor, line);
    oa_stream_send(self->work.exchange, 200, &lines, line);
    return oa_exchange_status(self->work.exchange);
}

static void send_text(void *context, size_t choice, oa_str delta)
{
    (void)choice;
    oa_arena scratch = {0};
    ollama_reply line = line_of(context, delta, &scratch);
    send_line(context, &line);
    oa_arena_free(&scratch);
}

static bool add_calls(ollama_message *message, model_tool_call_list calls, oa_arena *arena, oa_error *error)
{
    for (size_t i = 0; i < calls.count; i++) {
        const oa_json *arguments = oa_json_parse(calls.items[i].arguments, arena, error);
        if (!oa_json_is(arguments, OA_JSON_OBJECT))
            return oa_fail(error, OA_ERROR_UNAVAILABLE,
                           "the model called a tool with arguments that are no JSON object");
        *OA_PUSH(arena, &message->tool_calls) = (ollama_call){
            .id = calls.items[i].id,
            .function = {.index = oa_some_int((int64_t)i), .name = calls.items[i].name, .arguments = arguments},
        };
    }
    return true;
}

static void mark_done(ollama_reply *line, const generation *work)
{
    const model_usage *usage = &work->usage;
    bool cut_short = work->replies[0].finish == MODEL_FINISH_LENGTH;
    line->done = true;
    line->done_reason = cut_short ? OLLAMA_REPLY_DONE_REASON_LENGTH : OLLAMA_REPLY_DONE_REASON_STOP;
    line->total_duration = oa_some_int(nanoseconds_of(work->total_ms));
    line->load_duration = oa_some_int(nanoseconds_of(work->total_ms - usage->ttft_ms - usage->decode_ms));
    line->prompt_eval_count = oa_some_int(usage->prompt_tokens);
    line->prompt_eval_duration = oa_some_int(nanoseconds_of(usage->ttft_ms));
    line->eval_count = oa_some_int(usage->completion_tokens);
    line->eval_duration = oa_some_int(nanoseconds_of(usage->decode_ms));
}

/* In a stream the calls get a line of their own, since some clients read only the counts from the last. */
static int finish(const answer *self, oa_arena *arena, oa_error *error)
{
    const model_reply *reply = &self->work.replies[0];
    bool streams = self->work.on_text != NULL;
    ollama_reply line = line_of(self, streams ? OA_STR("") : reply->text, arena);
    if (line.message && !add_calls(line.message, reply->tool_calls, arena, error))
        return inference_fail(self->work.exchange, error);
    if (streams && reply->tool_calls.count > 0) {
        send_line(self, &line);
        line = line_of(self, OA_STR(""), arena);
    }
    mark_done(&line, &self->work);
    return send_line(self, &line);
}

static int load_only(answer *self, oa_arena *arena, oa_error *error)
{
    model *server = engine_of_exchange(self->work.exchange)->model;
    if (!offer_load(self->work.exchange, server, error))
        return inference_fail(self->work.exchange, error);
    self->work.model = model_id(server, arena);
    ollama_reply line = line_of(self, OA_STR(""), arena);
    line.done = true;
    line.done_reason = OLLAMA_REPLY_DONE_REASON_LOAD;
    return send_line(self, &line);
}

static int respond(oa_exchange *exchange, model_request *request, bool is_chat, oa_opt_bool stream, oa_error *error)
{
    bool streams = !stream.set || stream.value;
    answer self = {
        .work = {.exchange = exchange,
                 .requests = {.items = request, .count = 1},
                 .on_text = streams ? send_text : NULL,
                 .context = &self},
        .is_chat = is_chat,
    };
    if (!request->prompt && request->messages.count == 0)
        return load_only(&self, oa_exchange_arena(exchange), error);
    if (!inference_generate(&self.work, error))
        return inference_fail(exchange, error);
    return finish(&self, oa_exchange_arena(exchange), error);
}

int ollama_chat(ollama_chat_call *call)
{
    model_request request = {0};
    if (!read_settings(call->exchange, call->body.options, call->body.format, &request, &call->error) ||
        !read_chat(&call->body, call->arena, &request, &call->error))
        return inference_error(call);
    return respond(call->exchange, &request, true, call->body.stream, &call->error);
}

int ollama_generate(ollama_generate_call *call)
{
    model_request request = {0};
    if (!read_settings(call->exchange, call->body.options, call->body.format, &request, &call->error) ||
        !read_prompt(&call->body, call->arena, &request, &call->error))
        return inference_error(call);
    return respond(call->exchange, &request, false, call->body.stream, &call->error);
}
