#include "engine/proxy/relay.h"

#include "engine/base/secret.h"
#include "engine/model/upstream/events.h"
#include "engine/proxy/meter.h"

#define MAX_WHOLE_REPLY ((size_t)64 << 20)
#define STALL_MS (15 * MS_PER_MINUTE)
#define GATEWAY_TIMEOUT 504

typedef struct relay {
    proxy *proxy;
    const relay_request *request;
    oa_arena *arena;
    upstream_target target;
    hold hold;
    int64_t started; /* by clock_steady() */
    oa_http_reply *reply;
    bool is_stream;
    bool hides_usage; /* the caller did not ask for the last chunk, and may trip over it */
    oa_buf unsent;    /* a whole reply so far, or the events of a stream that are next to go */
    event_reader events;
    size_t event_size; /* the bytes since the last event */
    oa_arena scratch;
    meter meter;
    capture *capture; /* NULL without a rack */
} relay;

static bool is_cancelled(void *context)
{
    const relay *self = context;
    return self->hold.cut_off || self->request->is_cancelled(self->request->context);
}

/* As the one line of an event. JSON has line breaks only where a space does as well. */
static void reframe(relay *self, oa_str data, bool is_error)
{
    oa_buf_puts(&self->unsent, is_error ? "event: error\ndata: " : "data: ");
    for (oa_str line; oa_str_split(&data, '\n', &line);)
        oa_buf_add(&self->unsent, line);
    oa_buf_puts(&self->unsent, "\n\n");
}

static bool read_event(void *context, oa_str data, bool is_error, oa_error *error)
{
    relay *self = context;
    oa_error not_json;
    (void)error;
    oa_arena_reset(&self->scratch);
    self->event_size = 0;
    const oa_json *event = oa_json_parse(data, &self->scratch, &not_json);
    meter_read(&self->meter, event);
    if (self->hides_usage && !(value_at(event, "usage") && items_at(event, "choices").count == 0))
        reframe(self, data, is_error);
    return true;
}

static bool read_head(void *context, const oa_http_reply *head, oa_error *error)
{
    relay *self = context;
    (void)error;
    self->is_stream = oa_str_starts_with(oa_http_header_find(head->headers, "Content-Type"), "text/event-stream");
    self->hides_usage = self->is_stream && bound_adds_usage(&self->request->call);
    if (self->capture && self->is_stream && oa_url_is_loopback(&self->target.url))
        self->capture->turn.stream_timing = OA_NEW(&self->capture->arena, host_recorder_turn_event_stream_timing);
    return true;
}

static bool pass_on(const relay *self, oa_str bytes)
{
    return bytes.len == 0 || self->request->on_stream(self->request->context, self->reply, bytes);
}

static bool pass_on_unsent(relay *self)
{
    bool passed = pass_on(self, oa_buf_str(&self->unsent));
    self->unsent.len = 0;
    return passed;
}

/* The caller gets the bytes first. They are metered even if it has gone, since they may hold the usage. */
static bool read_body(void *context, oa_str bytes, oa_error *error)
{
    relay *self = context;
    bool passed = !self->is_stream || self->hides_usage || pass_on(self, bytes);
    if (self->capture)
        capture_add(self->capture, bytes, clock_steady() - self->started);
    self->event_size += bytes.len;
    if (self->event_size > MAX_WHOLE_REPLY)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the upstream sent more than 64 MiB in one piece");
    if (!self->is_stream)
        oa_buf_add(&self->unsent, bytes);
    else if (!event_reader_feed(&self->events, bytes, error))
        return false;
    if (self->hides_usage)
        passed = pass_on_unsent(self);
    return passed || oa_fail(error, OA_ERROR_CANCELLED, "the caller has gone");
}

static void finish_reply(relay *self, oa_error *error)
{
    if (self->reply->status / 100 != 2) {
        /* An upstream may quote the key that it refuses. */
        self->reply->body = secret_hide(self->reply->body, self->target.secret, self->arena);
    } else if (self->is_stream) {
        event_reader_finish(&self->events, error);
        pass_on_unsent(self);
    } else {
        self->reply->body = oa_buf_str(&self->unsent);
        read_event(self, self->reply->body, false, error);
    }
}

static bool exchange(relay *self, oa_str body, oa_error *error)
{
    const relay_request *request = self->request;
    oa_http_request outgoing = {
        .method = body.ptr ? "POST" : "GET",
        .url = oa_str_format(self->arena, "%s%.*s", self->target.base.ptr, OA_STR_ARG(request->path)).ptr,
        .headers = {.items = request->headers.items, .count = request->headers.count},
        .body = body,
        .stall_timeout_ms = STALL_MS,
        .context = self,
        .on_head = read_head,
        .on_body = read_body,
        .cancelled = is_cancelled,
    };
    if (body.ptr)
        oa_http_header_add(self->arena, &outgoing.headers, "Content-Type", OA_STR("application/json"));
    upstream_authorize(&self->target, request->call.dialect == DIALECT_ANTHROPIC, &outgoing.headers, self->arena);
    event_reader_init(&self->events, self->arena, read_event, self);
    if (!upstream_send(&self->proxy->pool, &outgoing, self->arena, self->reply, error))
        return false;
    finish_reply(self, error);
    return true;
}

/* An error costs nothing, unless it only says that the model took too long. */
static settlement judge(const relay *self, proxy_usage *usage)
{
    int status = self->reply->status;
    if (meter_total(&self->meter, usage))
        return SETTLE_BY_USAGE;
    bool was_turned_away = status == 0 ? !self->reply->was_sent : status / 100 != 2 && status != GATEWAY_TIMEOUT;
    return was_turned_away ? SETTLE_TURNED_AWAY : SETTLE_UNREPORTED;
}

static oa_str status_of(const relay *self, const oa_error *failure, bool has_usage, oa_arena *arena)
{
    if (self->hold.refused_for)
        return oa_str_format(arena, "refused:%s_exhausted", proxy_limit_name(self->hold.refused_for).ptr);
    if (self->reply->status / 100 > 2)
        return oa_str_format(arena, "refused:upstream_%d", self->reply->status);
    if (!failure || has_usage)
        return OA_STR("served");
    return failure->kind == OA_ERROR_CANCELLED ? OA_STR("refused:cancelled") : OA_STR("refused:upstream_unreachable");
}

static void begin_capture(relay *self)
{
    if (self->request->account->terms.rack_id.ptr)
        self->capture = capture_new(&self->request->call, clock_now(&self->proxy->clock));
}

/* Either may be NULL. */
static void record(relay *self, const oa_error *failure, const proxy_usage *usage)
{
    if (!self->capture)
        return;
    host_recorder_turn_event *turn = &self->capture->turn;
    oa_arena *arena = &self->capture->arena;
    oa_str request_id = oa_http_header_find(self->reply->headers, "x-request-id");
    turn->request_id =
        oa_str_copy(arena, request_id.ptr ? request_id : oa_http_header_find(self->reply->headers, "request-id"));
    turn->status = status_of(self, failure, usage != NULL, arena);
    turn->provider = self->target.is_host ? OA_STR("conifer") : oa_str_copy(arena, self->target.url.host);
    turn->venue = self->target.is_host || oa_url_is_loopback(&self->target.url) ? HOST_RECORDER_TURN_EVENT_VENUE_LOCAL
                                                                                : HOST_RECORDER_TURN_EVENT_VENUE_CLOUD;
    if (usage) {
        turn->usage = OA_NEW(arena, host_recorder_turn_event_usage);
        turn->usage->input_tokens = oa_some_int(usage->input_tokens);
        turn->usage->output_tokens = oa_some_int(usage->output_tokens);
        turn->usage->measured = oa_some_bool(false);
    }
    rack_feed_add(self->proxy->feed, self->request->account, self->capture);
}

static bool make_metered_call(relay *self, oa_error *error)
{
    const model_call *call = &self->request->call;
    const proxy_terms *terms = &self->request->account->terms;
    if (!bound_measure(call, terms, &self->hold.most, error))
        return false;
    bool reserved = ledger_reserve(self->proxy->ledger, &self->hold, self->arena, error);
    if (reserved || self->hold.refused_for)
        begin_capture(self);
    if (!reserved) {
        record(self, error, NULL);
        return false;
    }
    oa_str host = self->target.url.host;
    bool to_openai = oa_str_ends_with(host, ".openai.com") || oa_str_ends_with(host, ".openai.azure.com");
    oa_str body = bound_rewrite(call, terms, self->hold.most.output_tokens, to_openai, self->arena);
    bool answered = exchange(self, body, error);

    /* In this order, so that whoever sees the call settled finds its turn queued. */
    proxy_usage usage;
    settlement how = judge(self, &usage);
    record(self, answered ? NULL : error, how == SETTLE_BY_USAGE ? &usage : NULL);
    ledger_settle(self->proxy->ledger, &self->hold, how, &usage, self->arena);
    return answered;
}

bool relay_call(proxy *through, const relay_request *request, oa_arena *arena, relay_result *result, oa_error *error)
{
    const proxy_account *account = request->account;
    *result = (relay_result){0};
    relay self = {
        .proxy = through,
        .request = request,
        .arena = arena,
        .hold = {.account = account->id, .is_cancelled = is_cancelled, .context = &self},
        .started = clock_steady(),
        .reply = &result->reply,
        .unsent.arena = arena,
        .meter.dialect = request->call.dialect,
    };
    oa_str secret = ledger_secret(through->ledger, account->id, arena);
    if (!upstream_resolve(through->home, &account->terms, secret, arena, &self.target, error)) {
        error->kind = OA_ERROR_UNAVAILABLE;
        return false;
    }
    bool answered = request->is_free ? exchange(&self, request->call.text, error) : make_metered_call(&self, error);
    result->refused_for = self.hold.refused_for;
    oa_arena_free(&self.scratch);
    return answered;
}
