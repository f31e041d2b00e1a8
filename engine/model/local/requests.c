#include "engine/model/local/requests.h"

#include "engine/model/backend.h"

static const worker_message_role roles[] = {
    [MODEL_ROLE_SYSTEM] = WORKER_MESSAGE_ROLE_SYSTEM,
    [MODEL_ROLE_USER] = WORKER_MESSAGE_ROLE_USER,
    [MODEL_ROLE_ASSISTANT] = WORKER_MESSAGE_ROLE_ASSISTANT,
    [MODEL_ROLE_TOOL] = WORKER_MESSAGE_ROLE_TOOL,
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

static worker_prompt *prompt_of(const model_prompt *prompt, oa_arena *arena)
{
    worker_prompt *sent = OA_NEW(arena, worker_prompt);
    *sent = (worker_prompt){.text = or_empty(prompt->text), .suffix = prompt->suffix};
    for (size_t i = 0; i < prompt->files.count; i++) {
        const model_file *file = &prompt->files.items[i];
        OA_APPEND(arena, &sent->files, (worker_file){.name = or_empty(file->name), .text = or_empty(file->text)});
    }
    return sent;
}

static const oa_json *schema_of(const model_request *request)
{
    if (!request->json)
        return NULL;
    return request->schema ? request->schema : &worker_any_object_schema;
}

static worker_command command_for(const model_request *request, oa_arena *arena)
{
    worker_chat chat = {
        .must_call = request->must_call && request->tools.count > 0,
        .max_tokens = request->max_tokens,
        .temperature = request->temperature.set ? request->temperature.value : 0,
        .seed = request->seed,
        .top_k = request->top_k,
        .top_p = request->top_p,
        .min_p = request->min_p,
        .presence_penalty = request->presence_penalty,
        .frequency_penalty = request->frequency_penalty,
        .repeat_penalty = request->repeat_penalty,
        .one_call = request->one_call,
        .stop = request->stop,
        .schema = schema_of(request),
        .prompt = request->prompt ? prompt_of(request->prompt, arena) : NULL,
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
    model_reply reply = {.text = text, .stopped_by = done->stopped_by};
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

typedef struct transcript {
    const model_request *request;
    oa_buf text;
} transcript;

static void keep_text(void *context, oa_str delta)
{
    transcript *self = context;
    oa_buf_add(&self->text, delta);
    if (self->request->on_text)
        self->request->on_text(self->request->context, delta);
}

bool local_chat(void *backend, const model_request *request, oa_arena *arena, model_reply *reply, oa_error *error)
{
    worker_command command = command_for(request, arena);
    transcript written = {.request = request, .text = {.arena = arena}};
    worker_question question = {
        .command = &command,
        .cancel = cancellation_of(request),
        .on_text = keep_text,
        .context = &written,
    };
    worker_event answer;
    if (!local_ask(backend, &question, arena, &answer, error))
        return false;
    *reply = reply_of(&answer.done, oa_buf_str(&written.text), arena);
    return true;
}

/* A command for each text keeps the protocol's lines short. */
bool local_embed(void *backend, const model_embedding_request *request, oa_arena *arena, model_embeddings *embeddings,
                 oa_error *error)
{
    oa_arena scratch = {0};
    worker_command command = {.which = WORKER_COMMAND_IS_EMBED, .embed = {.truncate = request->truncate}};
    worker_question question = {.command = &command, .cancel = {request->is_cancelled, request->context}};
    for (size_t i = 0; i < request->texts.count; i++, oa_arena_reset(&scratch)) {
        worker_event answer;
        command.embed.text = request->texts.items[i];
        if (!local_ask(backend, &question, &scratch, &answer, error))
            break;
        OA_APPEND(arena, &embeddings->vectors, vector_copy(answer.embedded.vector, arena));
        embeddings->usage.prompt_tokens += answer.embedded.tokens;
        embeddings->truncated += answer.embedded.truncated;
    }
    oa_arena_free(&scratch);
    return embeddings->vectors.count == request->texts.count ||
           oa_fail_context(error, "input %zu", embeddings->vectors.count);
}
