#include "engine/mcp/link.h"

#include "engine/base/clock.h"
#include "engine/base/log.h"
#include "oa/http.h"

#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#define MESSAGE_LIMIT ((size_t)16 << 20)
#define LOGGED_LINES 100
#define POLL_MS 100
#define GRACE_MS 500
#define METHOD_NOT_FOUND (-32601)

bool link_start(mcp_link *self, oa_error *error)
{
    link_stop(self);
    *self = (mcp_link){.name = self->name, .command = self->command};
    self->partial.arena = self->outbox.arena = &self->buffers;
    process_streams pipes = {.in = PROCESS_PIPE, .out = PROCESS_PIPE, .err = PROCESS_PIPE};
    self->child = process_start(&self->command, pipes, error);
    return self->child != NULL;
}

static void close_stream(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static int stop_child(mcp_link *self)
{
    close_stream(&self->child->in);
    process_wait(self->child, GRACE_MS);
    int status = process_stop(self->child, GRACE_MS).status;
    self->child = NULL;
    oa_arena_free(&self->buffers);
    return status;
}

void link_stop(mcp_link *self)
{
    if (self->child)
        stop_child(self);
}

bool link_is_alive(mcp_link *self)
{
    return self->child && !process_wait(self->child, 0);
}

static void post(mcp_link *self, mcp_message message, const mcp_params *params)
{
    oa_arena arena = {0};
    message.params = params ? mcp_params_to_json(params, &arena) : NULL;
    oa_encode(&mcp_message_descriptor, &message, &self->outbox);
    oa_buf_putc(&self->outbox, '\n');
    oa_arena_free(&arena);
}

void link_notify(mcp_link *self, const char *method, const mcp_params *params)
{
    post(self, (mcp_message){.method = oa_cstr(method)}, params);
}

bool link_flush(mcp_link *self)
{
    oa_error full_or_closed;
    while (self->sent < self->outbox.len) {
        oa_str piece = oa_str_slice(oa_buf_str(&self->outbox), self->sent, self->sent + PIPE_BUF);
        if (!process_send(self->child->in, piece, 0, &full_or_closed))
            return false;
        self->sent += piece.len;
    }
    self->outbox.len = self->sent = 0;
    return true;
}

/* The Host declares no capabilities, so a ping is all that it can be asked. */
static void serve(mcp_link *self, const mcp_message *request)
{
    static const oa_json empty = {.kind = OA_JSON_OBJECT};
    mcp_fault unknown = {.code = METHOD_NOT_FOUND, .message = OA_STR("Method not found")};
    self->tools_changed |= oa_str_is(request->method, "notifications/tools/list_changed");
    if (!request->id || self->outbox.len > MESSAGE_LIMIT)
        return;
    if (oa_str_is(request->method, "ping"))
        post(self, (mcp_message){.id = request->id, .result = &empty}, NULL);
    else
        post(self, (mcp_message){.id = request->id, .error = &unknown}, NULL);
}

/* The wait for one reply. */
typedef struct awaiting {
    mcp_link *link;
    oa_json id;
    oa_arena *arena;
    mcp_message *reply;
    bool answered;
} awaiting;

static bool take_line(void *context, oa_str line, oa_error *error)
{
    awaiting *self = context;
    oa_arena scratch = {0};
    mcp_message message;
    oa_error fault;
    bool ok = true;
    if (!mcp_message_decode(line, &scratch, &message, &fault)) {
        /* Many servers print a banner or a log line here by mistake. */
        if (memmem(line.ptr, line.len, "\"jsonrpc\"", strlen("\"jsonrpc\"")))
            ok = oa_fail(error, OA_ERROR_UNAVAILABLE, "it sent a broken message: %s", fault.message);
    } else if (message.method.ptr) {
        serve(self->link, &message);
    } else if (message.id && oa_json_equal(message.id, &self->id)) {
        self->answered = mcp_message_decode(line, self->arena, self->reply, error);
    }
    oa_arena_free(&scratch);
    return ok;
}

/* Empty once the stream has ended, which closes it. */
static oa_str read_some(int *fd, char *buffer, size_t size)
{
    ssize_t count = read(*fd, buffer, size);
    if (count <= 0)
        close_stream(fd);
    return (oa_str){buffer, count > 0 ? (size_t)count : 0};
}

/* A server that is stuck in a loop must not fill the disk. */
static void log_line(mcp_link *self, oa_str line)
{
    if (self->lines_heard < LOGGED_LINES)
        log_info("mcp %s: %.*s", self->name, OA_STR_ARG(line));
    else if (self->lines_heard == LOGGED_LINES)
        log_info("mcp %s: the rest of what it says during this request is left out", self->name);
    self->lines_heard++;
    oa_str gist = oa_utf8_truncate(line, sizeof self->last_words - sizeof ": ");
    snprintf(self->last_words, sizeof self->last_words, ": %.*s", OA_STR_ARG(gist));
}

static void log_errors(mcp_link *self)
{
    char buffer[8192];
    for (oa_str rest = read_some(&self->child->err, buffer, sizeof buffer), line; oa_str_split(&rest, '\n', &line);) {
        line = oa_str_trim(line);
        if (line.len > 0)
            log_line(self, line);
    }
}

static bool read_messages(awaiting *self, oa_error *error)
{
    char buffer[16384];
    oa_lines lines = {.partial = self->link->partial, .max_line = MESSAGE_LIMIT, .on_line = take_line, .context = self};
    bool ok = oa_lines_feed(&lines, read_some(&self->link->child->out, buffer, sizeof buffer), error);
    self->link->partial = lines.partial;
    if (ok)
        return true;
    link_stop(self->link);
    return oa_fail(error, OA_ERROR_UNAVAILABLE, "%s", error->message);
}

/* Moves bytes both ways for a moment, so that neither side is ever stuck writing to the other. */
static bool pump(awaiting *self, oa_error *error)
{
    enum {
        OUT,
        ERR,
        ENDED,
        IN
    };
    process *child = self->link->child;
    struct pollfd streams[] = {
        [OUT] = {.fd = child->out, .events = POLLIN},
        [ERR] = {.fd = child->err, .events = POLLIN},
        [ENDED] = {.fd = child->ended, .events = POLLIN},
        [IN] = {.fd = link_flush(self->link) ? -1 : child->in, .events = POLLOUT},
    };
    poll(streams, OA_COUNT(streams), POLL_MS);
    if (streams[ERR].revents)
        log_errors(self->link);
    if (streams[OUT].revents)
        return read_messages(self, error);
    bool gone = streams[ENDED].revents || streams[IN].revents & POLLERR || child->out < 0;
    if (streams[ERR].revents || !gone)
        return true;
    int status = stop_child(self->link);
    return oa_fail(error, OA_ERROR_UNAVAILABLE, "it ended with status %d%s", status, self->link->last_words);
}

bool link_request(mcp_link *self, const char *method, const mcp_params *params, int64_t timeout_ms, mcp_caller caller,
                  oa_arena *arena, mcp_message *reply, oa_error *error)
{
    awaiting wait = {self, {.kind = OA_JSON_INTEGER, .integer = ++self->last_id}, arena, reply, false};
    self->lines_heard = 0;
    post(self, (mcp_message){.id = &wait.id, .method = oa_cstr(method)}, params);
    for (int64_t deadline = clock_steady() + timeout_ms; !wait.answered;) {
        if (caller.cancelled(caller.context))
            return oa_fail(error, OA_ERROR_CANCELLED, "the call was cancelled");
        if (clock_steady() > deadline)
            return oa_fail(error, OA_ERROR_BUSY, "it did not answer within %" PRId64 " s", timeout_ms / MS_PER_SECOND);
        if (!pump(&wait, error))
            return false;
    }
    link_flush(self);
    return true;
}
