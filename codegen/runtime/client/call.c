/* One call of a generated client: the transfer, and the reply's way into the result. */
#include "call.h"

#include <strings.h>

typedef struct receiver {
    const oa_client *client;
    const oa_call *call;
    oa_arena *arena;
    size_t limit;
    const oa_response *response; /* that the reply's head chose; NULL for an undocumented status */
    oa_buf body;
    oa_lines lines;
    oa_arena line_arena;
} receiver;

static oa_str essence_of(oa_str media_type)
{
    oa_str essence = {0};
    oa_str_split(&media_type, ';', &essence);
    return oa_str_trim(essence);
}

/* A documented type may be a range, such as all images. */
static bool covers(const char *documented, oa_str sent)
{
    oa_str essence = essence_of(oa_cstr(documented));
    size_t fixed = documented ? strcspn(documented, "*") : 0;
    if (fixed < essence.len)
        return sent.len > fixed && strncasecmp(sent.ptr, documented, fixed) == 0;
    return sent.len > 0 && sent.len == essence.len && strncasecmp(sent.ptr, essence.ptr, sent.len) == 0;
}

/* The status's response of the reply's media type, else its first: servers often mislabel JSON. */
static const oa_response *choose_response(const oa_operation *operation, const oa_http_reply *reply)
{
    const oa_response *first = oa_operation_response(operation, reply->status);
    const oa_response *end = operation->responses + operation->response_count;
    oa_str sent = essence_of(oa_http_header_find(reply->headers, "Content-Type"));
    for (const oa_response *response = first; response && response < end; response++)
        if (response->status == first->status && covers(response->content.media_type, sent))
            return response;
    return first;
}

static const oa_outlet *outlet_of(const receiver *self)
{
    return &self->call->outlets[self->response - self->call->operation->responses];
}

static oa_media media_of(const receiver *self)
{
    return self->response ? self->response->content.media : OA_MEDIA_NONE;
}

static bool bind_tolerantly(oa_ref ref, const oa_json *value, oa_arena *arena, void *slot, oa_error *error)
{
    oa_decoder decoder = {.arena = arena, .tolerant = true};
    size_t size = oa_ref_size(ref);
    memset(slot, 0, size);
    if (!value)
        return false;
    oa_decoder_bind(&decoder, ref, value, slot);
    if (oa_decoder_finish(&decoder, error))
        return true;
    memset(slot, 0, size);
    return false;
}

static bool bind_content(const receiver *self, oa_str text, oa_arena *arena, void *slot, oa_error *error)
{
    oa_ref ref = self->response->content.ref;
    ref.boxed = true;
    oa_json string = {.kind = OA_JSON_STRING, .string = text};
    bool is_json = media_of(self) == OA_MEDIA_JSON || media_of(self) == OA_MEDIA_NDJSON;
    const oa_json *value = is_json ? oa_json_parse(text, arena, error) : oa_arena_copy(arena, &string, sizeof string);
    if (bind_tolerantly(ref, value, arena, slot, error))
        return true;
    /* The fault is the server's, not the caller's; and a line's violations go with its arena. */
    return oa_fail(error, OA_ERROR_UNAVAILABLE, "the reply to %s breaks its contract: %s", self->call->operation->id,
                   error->message);
}

static bool take_line(void *context, oa_str line, oa_error *error)
{
    receiver *self = context;
    if (oa_str_trim(line).len == 0 || !self->call->stream)
        return true;
    oa_ref ref = self->response->content.ref;
    ref.boxed = true;
    oa_arena_reset(&self->line_arena);
    void *slot = oa_arena_alloc(&self->line_arena, oa_ref_size(ref));
    return bind_content(self, line, &self->line_arena, slot, error) &&
           outlet_of(self)->take_line(self->call->stream, slot, error);
}

static bool take_head(void *context, const oa_http_reply *reply, oa_error *error)
{
    receiver *self = context;
    (void)error;
    self->response = choose_response(self->call->operation, reply);
    return true;
}

static bool take_bytes(void *context, oa_str bytes, oa_error *error)
{
    receiver *self = context;
    if (media_of(self) == OA_MEDIA_NDJSON)
        return oa_lines_feed(&self->lines, bytes, error);
    if (media_of(self) == OA_MEDIA_BYTES && self->client->on_bytes)
        return self->client->on_bytes(self->client->context, bytes, error);
    if (bytes.len > self->limit - self->body.len)
        return oa_fail(error, OA_ERROR_TOO_LARGE, "the reply to %s is larger than the limit of %zu bytes",
                       self->call->operation->id, self->limit);
    oa_buf_add(&self->body, bytes);
    return true;
}

static bool is_cancelled(void *context)
{
    const oa_client *client = ((const receiver *)context)->client;
    return client->cancelled && client->cancelled(client->context);
}

/* Sets the member of the result that stands for the chosen response. */
static bool deliver(receiver *self, const oa_http_reply *reply, oa_error *error)
{
    if (!self->response)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "%s was answered with the status %d, which its contract lacks",
                       self->call->operation->id, reply->status);
    void *slot = (char *)self->call->result + outlet_of(self)->offset;
    if (media_of(self) == OA_MEDIA_NONE || media_of(self) == OA_MEDIA_NDJSON) {
        *(bool *)slot = true;
        return media_of(self) == OA_MEDIA_NONE ||
               (oa_lines_feed(&self->lines, reply->body, error) && oa_lines_finish(&self->lines, error));
    }
    bool cannot_have_body = reply->status == 204 || strcmp(self->call->operation->method, "HEAD") == 0;
    return cannot_have_body || bind_content(self, reply->body, self->arena, slot, error);
}

static bool receive(receiver *self, oa_http_request *request, oa_error *error)
{
    oa_http_reply *reply = self->call->result;
    if (!oa_http_send(self->client->http, request, self->arena, reply, error))
        return false;
    oa_error cause = {.kind = OA_ERROR_CANCELLED, .message = "the request was stopped"};
    bool is_success = reply->status / 100 == 2;
    if (is_success)
        reply->body = oa_buf_str(&self->body);
    bool delivered = deliver(self, reply, &cause);
    if (!is_success)
        oa_call_explain(self->call->operation, reply, self->arena, error);
    else if (!delivered)
        *error = cause;
    return is_success && delivered;
}

bool oa_client_call(const oa_client *client, const oa_call *call, oa_arena *arena, oa_error *error)
{
    receiver self = {
        .client = client,
        .call = call,
        .arena = arena,
        .limit = client->max_body ? client->max_body : OA_HTTP_DEFAULT_MAX_BODY,
        .body.arena = arena,
        .lines = {.partial.arena = arena, .max_line = client->max_body, .on_line = take_line, .context = &self},
    };
    oa_http_request request = {
        .max_body = self.limit,
        .timeout_ms = client->timeout_ms,
        .stall_timeout_ms = client->stall_timeout_ms,
        .context = &self,
        .on_head = take_head,
        .on_body = take_bytes,
        .cancelled = is_cancelled,
    };
    /* The arguments may come from the result of an earlier call, in this very struct. */
    bool composed = oa_call_compose(client, call, arena, &request, error);
    memset(call->result, 0, call->result_size);
    bool succeeded = composed && receive(&self, &request, error);
    oa_arena_free(&self.line_arena);
    return succeeded;
}

bool oa_client_decode(const oa_http_reply *reply, const oa_type *type, oa_arena *arena, void *out, oa_error *error)
{
    return bind_tolerantly((oa_ref){.type = type}, oa_json_parse(reply->body, arena, error), arena, out, error) ||
           oa_fail(error, OA_ERROR_UNAVAILABLE, "the reply has another shape than expected: %s", error->message);
}

oa_str oa_client_cookie(const oa_http_reply *reply, const char *name)
{
    oa_str found = {0};
    for (size_t i = 0; i < reply->headers.count; i++) {
        oa_str value = essence_of(reply->headers.items[i].value), key;
        if (oa_str_is_nocase(reply->headers.items[i].name, "Set-Cookie") && oa_str_split(&value, '=', &key) &&
            oa_str_is(key, name))
            found = value;
    }
    return found;
}
