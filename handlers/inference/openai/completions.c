/* POST /v1/completions. */
#include "engine/base/clock.h"
#include "handlers/inference/events.h"
#include "handlers/inference/openai/choices.h"
#include "handlers/inference/refusal.h"
#include "handlers/inference/request.h"
#include "openai_server.h"

#define DEFAULT_MAX_TOKENS 16
#define MAX_CHOICES 128

typedef struct completion {
    generation work;
    bool echoes;
    openai_completion heading; /* what every chunk repeats; zeroed before the first */
} completion;

static bool read_requests(openai_create_completion_call *call, generation *work)
{
    openai_completion_request *body = &call->body;
    oa_error *error = &call->error;
    model_request request = {.max_tokens = DEFAULT_MAX_TOKENS};
    oa_str_list texts;
    if (!choices_read_limit(&request, body->max_tokens, error) ||
        !choices_read_texts(&body->prompt, "prompt", call->arena, &texts, error) ||
        !request_lacks(body->logprobs.set, "logprobs", error) ||
        !request_lacks(oa_json_members(body->logit_bias).count > 0, "logit_bias", error) ||
        !request_read_sampling(&request, oa_exchange_json(call->exchange), "", call->arena, error))
        return false;
    for (size_t i = 0; i < texts.count; i++) {
        model_prompt *prompt = OA_NEW(call->arena, model_prompt);
        *prompt = (model_prompt){.text = texts.items[i], .suffix = body->suffix.len > 0 ? body->suffix : (oa_str){0}};
        request.prompt = prompt;
        choices_add(work, &request, body->n);
        if (work->requests.count > MAX_CHOICES)
            return oa_fail(error, OA_ERROR_INVALID, "the prompts times `n` may come to at most %d", MAX_CHOICES);
    }
    return true;
}

static openai_completion heading_of(const generation *work)
{
    return (openai_completion){
        .id = oa_str_format(oa_exchange_arena(work->exchange), "cmpl-%s", work->id.ptr),
        .created = work->started_at / MS_PER_SECOND,
        .model = work->model,
    };
}

static int reply_whole(openai_create_completion_call *call, const completion *self)
{
    const generation *work = &self->work;
    openai_usage usage = choices_usage(work);
    openai_completion whole = heading_of(work);
    whole.usage = &usage;
    for (size_t i = 0; i < work->requests.count; i++) {
        oa_buf text = {.arena = call->arena};
        if (self->echoes)
            oa_buf_add(&text, work->requests.items[i].prompt->text);
        oa_buf_add(&text, work->replies[i].text);
        OA_APPEND(call->arena, &whole.choices,
                  {.index = (int64_t)i,
                   .text = oa_buf_str(&text),
                   .finish_reason = choices_finish_reason(&work->replies[i])});
    }
    return openai_create_completion_ok(call, &whole);
}

static void send_chunk(const completion *self, size_t index, oa_str text, oa_str finish_reason)
{
    openai_completion_choice choice = {.index = (int64_t)index, .text = text, .finish_reason = finish_reason};
    openai_completion chunk = self->heading;
    chunk.choices = (openai_completion_choice_list){.items = &choice, .count = 1};
    event_send(self->work.exchange, EVENT_UNNAMED, openai_completion, &chunk);
}

static void open_stream(completion *self)
{
    if (self->heading.id.ptr)
        return;
    self->heading = heading_of(&self->work);
    for (size_t i = 0; i < self->work.requests.count && self->echoes; i++)
        send_chunk(self, i, self->work.requests.items[i].prompt->text, (oa_str){0});
}

static void send_text(void *context, size_t choice, oa_str delta)
{
    open_stream(context);
    send_chunk(context, choice, delta, (oa_str){0});
}

static int finish_stream(completion *self, bool with_usage)
{
    open_stream(self);
    for (size_t i = 0; i < self->work.requests.count; i++)
        send_chunk(self, i, OA_STR(""), choices_finish_reason(&self->work.replies[i]));
    if (with_usage) {
        openai_usage usage = choices_usage(&self->work);
        openai_completion last = self->heading;
        last.usage = &usage;
        event_send(self->work.exchange, EVENT_UNNAMED, openai_completion, &last);
    }
    return event_send_done(self->work.exchange);
}

int openai_create_completion(openai_create_completion_call *call)
{
    bool streams = call->body.stream.value;
    completion self = {
        .work = {.exchange = call->exchange, .on_text = streams ? send_text : NULL, .context = &self},
        .echoes = call->body.echo.value,
    };
    if (!read_requests(call, &self.work) || !inference_generate(&self.work, &call->error))
        return inference_error(call);
    return streams ? finish_stream(&self, choices_want_usage(call->body.stream_options)) : reply_whole(call, &self);
}
