#include "tests/soak/client.h"

#include "oa/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define STALL_MS 120000
#define PAUSE_MICROSECONDS 20000
#define MAX_PAUSES 6000

static const oa_http_reply no_reply = {.body = OA_STR_INIT("")};

void client_open(client *self, const site *place, int number, int64_t seed)
{
    *self = (client){.site = place, .number = number, .random = {seed >> 16, seed, number}, .http = oa_http_open()};
}

void client_close(client *self)
{
    oa_http_close(self->http);
    oa_arena_free(&self->arena);
    oa_arena_free(&self->promise_arena);
}

void client_fail(client *self, const char *format, ...)
{
    if (self->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->fault, sizeof self->fault, format, arguments);
    va_end(arguments);
    self->failed = true;
}

const char *client_format(client *self, const char *format, ...)
{
    oa_buf text = {.arena = &self->arena};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    return oa_buf_str(&text).ptr;
}

const char *client_name(client *self)
{
    return client_format(self, "c%dn%" PRId64 "x", self->number, ++self->names);
}

size_t client_draw(client *self, size_t bound)
{
    return (size_t)nrand48(self->random) % bound;
}

static bool read_file(client *self, const call *request, oa_http_reply *reply, oa_error *error)
{
    const char *path = client_format(self, "%s/%s", self->site->host->root, request->path);
    *reply = no_reply;
    reply->status = access(path, F_OK) == 0 ? 200 : 404;
    return reply->status == 404 || oa_file_read(path, OA_HTTP_DEFAULT_MAX_BODY, &self->arena, &reply->body, error);
}

static bool hang_up(void *context, oa_str bytes, oa_error *error)
{
    (void)context, (void)bytes;
    return oa_fail(error, OA_ERROR_CANCELLED, "hung up");
}

static bool send_request(client *self, const call *request, oa_http_reply *reply, oa_error *error)
{
    const site *place = self->site;
    const int ports[] = {[TO_MAIN] = place->host->port,
                         [TO_CONTROL] = place->host->control_port,
                         [TO_PROXY] = (int)place->proxy.link.address.port};
    oa_http_request http = {.method = request->method,
                            .url = client_format(self, "http://127.0.0.1:%d%s", ports[request->to], request->path),
                            .body = oa_cstr(request->body),
                            .stall_timeout_ms = STALL_MS};
    const char *bearer = client_format(self, "Bearer %s", request->token ? request->token : SITE_TOKEN);
    oa_http_header_add(&self->arena, &http.headers, "Authorization", oa_cstr(bearer));
    if (!request->token)
        oa_http_header_add(&self->arena, &http.headers, "x-conifer-operator", oa_cstr(place->operator_credential));
    if (request->body)
        oa_http_header_add(&self->arena, &http.headers, "Content-Type",
                           oa_cstr(request->content_type ? request->content_type : "application/json"));
    if (request->header.name.ptr)
        OA_APPEND(&self->arena, &http.headers, request->header);
    self->requests += request->to != TO_PROXY;
    if (request->hangs_up)
        http.on_body = hang_up;
    if (oa_http_send(self->http, &http, &self->arena, reply, error))
        return true;
    reply->body = no_reply.body;
    return error->kind == OA_ERROR_CANCELLED;
}

oa_http_reply client_ask(client *self, call request)
{
    if (self->failed)
        return no_reply;
    oa_http_reply reply;
    oa_error error;
    if (!(request.to == TO_ROOT ? read_file : send_request)(self, &request, &reply, &error)) {
        client_fail(self, "%s %.200s " CLIENT_CUT_OFF ": %s", request.method, request.path, error.message);
        return no_reply;
    }
    int status = request.status ? request.status : 200;
    const char *holds = request.holds ? request.holds : "";
    if (reply.status == request.or_status || (reply.status == status && strstr(reply.body.ptr, holds)))
        return reply;
    client_fail(self, "%s %.200s: wanted %d %s, got %d %s", request.method, request.path, status, holds, reply.status,
                reply.body.ptr);
    return no_reply;
}

oa_http_reply client_await(client *self, const char *awaited, call request)
{
    for (int pauses = 0;; pauses++) {
        oa_http_reply reply = client_ask(self, request);
        if (self->failed || strstr(reply.body.ptr, awaited))
            return reply;
        if (pauses == MAX_PAUSES)
            client_fail(self, "%s %s: waited in vain for %s in %s", request.method, request.path, awaited,
                        reply.body.ptr);
        usleep(PAUSE_MICROSECONDS);
    }
}

void client_promise(client *self, call request)
{
    if (self->failed || !self->takes_promises)
        return;
    const char **texts[] = {&request.path, &request.body, &request.token, &request.holds, &request.header.value.ptr};
    for (size_t i = 0; i < OA_COUNT(texts); i++)
        *texts[i] = oa_str_copy(&self->promise_arena, oa_cstr(*texts[i])).ptr;
    OA_APPEND(&self->promise_arena, &self->promises, request);
}

size_t client_check_promises(client *self, bool all)
{
    size_t tried = 0;
    for (size_t i = all ? 0 : self->promises_kept; i < self->promises.count; i++) {
        if (self->promises.items[i].once && i < self->promises_kept)
            continue;
        client_ask(self, self->promises.items[i]);
        oa_arena_reset(&self->arena);
        tried++;
    }
    self->promises_kept = self->promises.count;
    return tried;
}

static const char *find_text(const oa_json *value, const char *key)
{
    const char *text = oa_json_string(oa_json_get(value, key)).ptr;
    oa_json_object object = oa_json_members(value);
    for (size_t i = 0; !text && i < object.count; i++)
        text = find_text(&object.members[i].value, key);
    return text;
}

const char *client_member(client *self, oa_http_reply reply, const char *key)
{
    oa_error error;
    for (oa_str rest = reply.body, line; oa_str_split(&rest, '\n', &line);) {
        const char *text = find_text(oa_json_parse(line, &self->arena, &error), key);
        if (text)
            return text;
    }
    client_fail(self, "there is no %s in %s", key, reply.body.ptr);
    return "";
}
