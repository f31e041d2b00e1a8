#include "engine/model/upstream/completion.h"

#include "engine/model/backend.h"
#include "engine/model/reasoning.h"
#include "engine/model/upstream/events.h"
#include "engine/model/upstream/fragments.h"
#include "engine/model/upstream/refusal.h"

/* A chunk takes about 250 bytes for each token, so this is past any model's longest reply. */
#define MAX_STREAM_MIB 64

typedef struct completion {
    const model_request *request;
    oa_arena scratch; /* for one event */
    event_reader events;
    size_t bytes_read;
    bool refused; /* the error is about what the server said, not about the connection */

    reasoning_filter reasoning;
    oa_buf text;
    size_t text_sent;
    call_fragments calls;
    model_usage usage;
    double started_ms;
    double first_chunk_ms; /* 0 before it */
    bool finished;         /* the model has had its say; usage may follow */
    bool cut_short;
    bool ended; /* the server has said [DONE] */
} completion;

static void send_new_text(completion *self)
{
    oa_str delta = oa_str_slice(oa_buf_str(&self->text), self->text_sent, self->text.len);
    self->text_sent = self->text.len;
    if (delta.len > 0 && self->request->on_text)
        self->request->on_text(self->request->context, delta);
}

static void read_content(completion *self, const oa_json *content)
{
    reasoning_filter_feed(&self->reasoning, oa_json_string(content), &self->text);
    oa_json_array parts = oa_json_items(content);
    for (size_t i = 0; i < parts.count; i++) {
        oa_error ignored;
        openai_upstream_part part;
        if (openai_upstream_part_from_json(&parts.items[i], &self->scratch, &part, &ignored) &&
            oa_str_is(part.type, "text"))
            reasoning_filter_feed(&self->reasoning, part.text, &self->text);
    }
}

static bool read_delta(completion *self, const openai_upstream_delta *delta, oa_error *error)
{
    read_content(self, delta->content);
    reasoning_filter_feed(&self->reasoning, delta->refusal, &self->text);
    send_new_text(self);
    for (size_t i = 0; i < delta->tool_calls.count; i++)
        if (!call_fragments_add(&self->calls, &delta->tool_calls.items[i], &self->scratch, error))
            return false;
    return true;
}

static bool read_choice(completion *self, const openai_upstream_choice *choice, oa_error *error)
{
    const openai_upstream_delta *delta = choice->delta ? choice->delta : choice->message;
    if (delta && !read_delta(self, delta, error))
        return false;
    if (self->request->prompt) {
        oa_buf_add(&self->text, choice->text);
        send_new_text(self);
    }
    oa_str reason = choice->finish_reason;
    if (oa_str_is(reason, "content_filter") || oa_str_is(reason, "error") || oa_str_is(reason, "abort"))
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the upstream server stopped its reply, giving the reason \"%.*s\"",
                       OA_STR_ARG(reason));
    self->finished |= reason.len > 0 || ((delta || choice->text.ptr) && self->events.framing == EVENTS_PLAIN_JSON);
    self->cut_short |= oa_str_is(reason, "length");
    return true;
}

/* Servers that report usage in each chunk send running totals, or zeros. */
static void raise_to(int64_t *count, oa_opt_int reported)
{
    if (reported.set && reported.value > *count)
        *count = reported.value;
}

static void read_usage(completion *self, const openai_upstream_usage *usage)
{
    raise_to(&self->usage.prompt_tokens, usage->prompt_tokens);
    raise_to(&self->usage.completion_tokens, usage->completion_tokens);
    if (usage->prompt_tokens_details)
        raise_to(&self->usage.reused_prefix_tokens, usage->prompt_tokens_details->cached_tokens);
}

static void read_infill(completion *self, oa_str data)
{
    oa_error ignored;
    openai_upstream_infill_chunk chunk;
    if (!openai_upstream_infill_chunk_decode(data, &self->scratch, &chunk, &ignored))
        return;
    oa_buf_add(&self->text, chunk.content);
    send_new_text(self);
    raise_to(&self->usage.prompt_tokens, chunk.tokens_evaluated);
    raise_to(&self->usage.completion_tokens, chunk.tokens_predicted);
    self->finished |= chunk.stop;
    self->cut_short |= oa_str_is(chunk.stop_type, "limit");
}

static bool read_chunk(completion *self, oa_str data, oa_error *error)
{
    openai_upstream_chunk chunk;
    if (!openai_upstream_chunk_decode(data, &self->scratch, &chunk, error))
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the upstream server's reply is malformed or cut off: %s",
                       error->message);
    if (oa_json_is(chunk.error, OA_JSON_STRING | OA_JSON_OBJECT))
        return upstream_refusal(0, data, &self->scratch, error);
    if (self->first_chunk_ms == 0)
        self->first_chunk_ms = stopwatch_ms();
    if (chunk.usage)
        read_usage(self, chunk.usage);
    if (self->request->prompt && chunk.choices.count == 0)
        read_infill(self, data);
    return chunk.choices.count == 0 || read_choice(self, &chunk.choices.items[0], error);
}

static bool on_event(void *context, oa_str data, bool is_error, oa_error *error)
{
    completion *self = context;
    oa_arena_reset(&self->scratch);
    self->ended |= oa_str_is(data, "[DONE]");
    if (self->ended)
        return true;
    return is_error ? upstream_refusal(0, data, &self->scratch, error) : read_chunk(self, data, error);
}

static bool on_body(void *context, oa_str bytes, oa_error *error)
{
    completion *self = context;
    self->bytes_read += bytes.len;
    bool fits = self->bytes_read <= (size_t)MAX_STREAM_MIB << 20 ||
                oa_fail(error, OA_ERROR_UNAVAILABLE, "the upstream server's reply is over %d MiB", MAX_STREAM_MIB);
    self->refused = !fits || !event_reader_feed(&self->events, bytes, error);
    /* Hanging up after [DONE] spares waiting for a server that keeps the connection open. */
    return !self->refused && (!self->ended || oa_fail(error, OA_ERROR_NONE, "the stream has ended"));
}

static bool on_poll(void *context)
{
    const completion *self = context;
    return cancellation_requested(cancellation_of(self->request));
}

static bool check_whole(const completion *self, oa_error *error)
{
    if (self->first_chunk_ms == 0 || (self->events.framing == EVENTS_PLAIN_JSON && !self->finished))
        return oa_fail(error, OA_ERROR_UNAVAILABLE,
                       "the upstream server's reply is no chat completion; check that --upstream is the /v1 URL of an "
                       "OpenAI-compatible server");
    return self->finished || self->ended ||
           oa_fail(error, OA_ERROR_UNAVAILABLE, "the upstream server's reply was cut off before the model finished");
}

static bool explain_broken_call(const completion *self, int status, oa_error *error)
{
    if (self->refused)
        return false;
    if (status == 0 || error->kind == OA_ERROR_CANCELLED)
        return upstream_no_answer(error);
    return oa_fail(error, OA_ERROR_UNAVAILABLE, "the upstream server's reply was cut off: %s", error->message);
}

static bool receive(completion *self, const oa_http_request *post, oa_arena *arena, int *status, oa_error *error)
{
    oa_http_reply answer = {0};
    oa_error failure;
    bool received = oa_http_send(NULL, post, arena, &answer, &failure) || self->ended;
    *status = answer.status;
    if (!received) {
        *error = failure;
        return explain_broken_call(self, answer.status, error);
    }
    if (answer.status / 100 != 2)
        return upstream_refusal(answer.status, answer.body, arena, error);
    return event_reader_finish(&self->events, error) && check_whole(self, error);
}

static model_reply finish(completion *self)
{
    reasoning_filter_finish(&self->reasoning, &self->text);
    send_new_text(self);
    model_reply reply = {
        .text = oa_buf_str(&self->text),
        .tool_calls = call_fragments_finish(&self->calls, self->cut_short),
        .usage = self->usage,
    };
    reply.finish = model_finish_of(self->cut_short, reply.tool_calls);
    reply.usage.ttft_ms = self->first_chunk_ms - self->started_ms;
    reply.usage.decode_ms = stopwatch_ms() - self->first_chunk_ms;
    return reply;
}

bool upstream_complete(oa_http_request post, const model_request *request, oa_arena *arena, model_reply *reply,
                       int *status, oa_error *error)
{
    completion self = {
        .request = request,
        .reasoning = {.held = {.arena = arena}},
        .text = {.arena = arena},
        .calls = {.arena = arena},
        .started_ms = stopwatch_ms(),
    };
    event_reader_init(&self.events, arena, on_event, &self);
    post.context = &self;
    post.on_body = on_body;
    post.cancelled = on_poll;

    bool received = receive(&self, &post, arena, status, error);
    if (received)
        *reply = finish(&self);
    oa_arena_free(&self.scratch);
    return received;
}
