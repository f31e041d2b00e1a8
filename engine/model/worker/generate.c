#include "engine/model/worker/generate.h"

#include "engine/model/worker/dialog.h"
#include "engine/model/worker/prompt.h"
#include "engine/model/worker/reply.h"
#include "engine/model/worker/sampler.h"
#include "engine/model/worker/stops.h"
#include "engine/model/worker/template.h"

/* A reply without a limit is cut short once this many tokens in a row have only repeated a shorter passage. */
#define LOOP_TOKENS 256
#define LONGEST_LOOP 128

typedef struct generation {
    resident *model;
    const worker_chat *chat;
    channel *host;
    oa_arena *arena;
    sampler sampler;
    reply_reader reply;
    stop_filter stops;
    worker_done *done;
} generation;

static void send_new_text(generation *self)
{
    oa_str delta =
        stop_filter_feed(&self->stops, reply_reader_take_text(&self->reply), self->reply.state != REPLY_IN_TEXT);
    if (delta.len > 0)
        channel_send(self->host, &(worker_event){.which = WORKER_EVENT_IS_TEXT, .text = {.delta = delta}}, self->arena);
}

static bool has_ended(const generation *self)
{
    return self->reply.state == REPLY_ENDED || self->stops.stopped_by.ptr ||
           (self->chat->one_call && self->reply.calls.count > 0);
}

static bool is_looping(const generation *self)
{
    const token_list *tokens = &self->model->cached;
    size_t written = tokens->count - (size_t)self->done->prompt_tokens;
    for (size_t period = 1; period <= LONGEST_LOOP && LOOP_TOKENS + period <= written; period++) {
        const llama_token *last = tokens->items + tokens->count - LOOP_TOKENS;
        if (memcmp(last, last - period, LOOP_TOKENS * sizeof *last) == 0)
            return true;
    }
    return false;
}

static bool has_reached_limit(const generation *self)
{
    return self->chat->max_tokens > 0 ? self->done->completion_tokens >= self->chat->max_tokens : is_looping(self);
}

/* Control tokens are no part of a reply, unless they are tags that the reader knows. */
static oa_str visible_piece(const generation *self, llama_token token)
{
    static const char *const tags[] = {CALL_OPEN, CALL_CLOSE, "<think>", "</think>"};
    oa_str piece = tokenizer_piece(&self->model->tokenizer, token, self->arena);
    bool visible =
        self->reply.state == REPLY_IN_CALL || !llama_vocab_is_control(self->model->tokenizer.vocabulary, token);
    for (size_t i = 0; i < OA_COUNT(tags); i++)
        visible |= oa_str_is(piece, tags[i]);
    return visible ? piece : OA_STR("");
}

static bool go_on_from(generation *self, llama_token token, oa_str instead, oa_error *error)
{
    token_list next = {.items = &token, .count = 1};
    if (instead.ptr)
        next = tokenizer_continue(&self->model->tokenizer, instead, self->arena);
    if (instead.ptr && self->reply.state == REPLY_IN_CALL)
        sampler_begin_call(&self->sampler);
    self->done->cut_short = has_reached_limit(self) || next.count >= resident_room(self->model);
    return self->done->cut_short || resident_extend(self->model, next.items, next.count, error);
}

static bool write_token(generation *self, oa_error *error)
{
    llama_token token = sampler_pick(&self->sampler, self->reply.state == REPLY_IN_CALL);
    if (token == LLAMA_TOKEN_NULL)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the model has no token that goes on with its JSON");
    self->done->completion_tokens++;
    if (llama_vocab_is_eog(self->model->tokenizer.vocabulary, token)) {
        reply_reader_finish(&self->reply);
        return true;
    }
    oa_str instead;
    if (!reply_reader_feed(&self->reply, visible_piece(self, token), &instead, error))
        return false;
    send_new_text(self);
    return has_ended(self) || go_on_from(self, token, instead, error);
}

static bool write_reply(generation *self, oa_error *error)
{
    while (!has_ended(self) && !self->done->cut_short)
        if (!write_token(self, error))
            return false;
    reply_reader_finish(&self->reply);
    send_new_text(self);
    self->done->calls = self->reply.calls;
    self->done->stopped_by = self->stops.stopped_by;
    return true;
}

/* A model that was never trained on tools often meets a result by making the same call again. */
static bool is_stuck(const generation *self, token_list prompt)
{
    return !self->chat->must_call && !self->chat->schema && !self->done->cut_short &&
           self->model->cached.count > prompt.count && !template_knows_calls(self->model) &&
           reply_reader_only_repeats(&self->reply, self->chat->messages);
}

/* Once more, without the token that led into the call. */
static bool write_another_reply(generation *self, token_list prompt, oa_error *error)
{
    size_t reused;
    self->sampler.barred = self->model->cached.items[prompt.count];
    self->reply = reply_reader_start(true, self->arena);
    return resident_start(self->model, prompt, &reused, error) && write_reply(self, error);
}

static bool run(generation *self, token_list prompt, double started_ms, oa_error *error)
{
    size_t reused;
    if (!resident_start(self->model, prompt, &reused, error))
        return false;
    double first_token_ms = stopwatch_ms();
    *self->done = (worker_done){
        .prompt_tokens = (int64_t)prompt.count,
        .reused_prefix_tokens = (int64_t)reused,
        .ttft_ms = first_token_ms - started_ms,
    };
    bool written = write_reply(self, error) && (!is_stuck(self, prompt) || write_another_reply(self, prompt, error));
    self->done->decode_ms = stopwatch_ms() - first_token_ms;
    return written;
}

bool generate(resident *model, const worker_chat *chat, channel *host, oa_arena *arena, worker_done *done,
              oa_error *error)
{
    double started_ms = stopwatch_ms();
    token_list prompt;
    if (!prompt_for(model, chat, arena, &prompt, error))
        return false;
    generation self = {
        .model = model,
        .chat = chat,
        .host = host,
        .arena = arena,
        .reply = reply_reader_start(chat->tools.count > 0, arena),
        .stops = {.stops = chat->stop, .text = {.arena = arena}},
        .done = done,
    };
    if (chat->prompt)
        self.reply.reasoning.state = REASONING_OVER;
    if (chat->must_call)
        self.reply.state = REPLY_IN_CALL;
    bool generated = sampler_open(&self.sampler, model, chat, arena, error) && run(&self, prompt, started_ms, error);
    sampler_close(&self.sampler);
    return generated;
}
