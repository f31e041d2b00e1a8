/* Reading a body within its limit, and getting rid of one that was not read. */
#include "internal.h"
#include "sockets.h"

/* An unread body up to this size is skipped, and the connection goes on. */
#define MAX_SKIPPED ((int64_t)64 << 10)

/* How much is discarded before closing, for the sake of a client that reads no reply until it has sent everything. */
#define MAX_DISCARDED ((size_t)64 << 20)

#define FIRST_CHUNKED_STEP ((size_t)4 << 10)

static int refuse_size(oa_exchange *exchange, size_t limit)
{
    return oa_refuse_with(exchange, 413, OA_ERROR_TOO_LARGE, "the body is larger than the limit of %zu bytes", limit);
}

/* civetweb gives a body that was cut short as a short read, with no error. */
static int refuse_incomplete(oa_exchange *exchange, size_t received)
{
    exchange->unread = OA_LENGTH_UNKNOWN;
    if (exchange->server->connections.stopping)
        return oa_refuse_with(exchange, 503, OA_ERROR_UNAVAILABLE, "the server is stopping");
    if (exchange->connection->phase == OA_PHASE_CUT)
        return oa_refuse_with(exchange, 408, OA_ERROR_INVALID, "the body came too slowly");
    return oa_refuse_with(exchange, 400, OA_ERROR_INVALID, "the body breaks off after %zu bytes", received);
}

/* Appends up to `size` bytes, and returns how many came or -1. */
static int read_step(oa_exchange *exchange, oa_buf *body, size_t size)
{
    size = size < OA_TRANSFER_STEP ? size : OA_TRANSFER_STEP;
    int count = oa_civet_read(exchange->connection, oa_buf_reserve(body, size), size);
    body->len += count > 0 ? (size_t)count : 0;
    return count;
}

static int read_sized(oa_exchange *exchange, oa_buf *body)
{
    size_t size = (size_t)exchange->unread;
    oa_buf_reserve(body, size);
    while (body->len < size)
        if (read_step(exchange, body, size - body->len) <= 0)
            return refuse_incomplete(exchange, body->len);
    return 0;
}

static int read_chunked(oa_exchange *exchange, oa_buf *body, size_t limit)
{
    for (;;) {
        size_t room = limit - body->len;
        size_t step = body->len + FIRST_CHUNKED_STEP;
        int count = read_step(exchange, body, step <= room ? step : room + 1);
        if (count <= 0)
            return count < 0 ? refuse_incomplete(exchange, body->len) : 0;
        if (body->len > limit)
            return refuse_size(exchange, limit);
    }
}

static int check_headers(oa_exchange *exchange, const oa_hooks *hooks)
{
    oa_error error;
    if (!hooks->any_media_type && !oa_input_check_media(&exchange->input, exchange->request.operation, &error))
        return oa_refuse(exchange, 415, &error);
    oa_str encoding = oa_input_header(&exchange->input, "Content-Encoding");
    if (encoding.len > 0 && !oa_str_is_nocase(encoding, "identity"))
        return oa_refuse_with(exchange, 415, OA_ERROR_INVALID, "send the body without a Content-Encoding");
    if (exchange->unread > 0 && (uint64_t)exchange->unread > hooks->max_body)
        return refuse_size(exchange, hooks->max_body);
    return 0;
}

int oa_intake_read(oa_exchange *exchange)
{
    const oa_hooks *hooks = &exchange->mounted->hooks;
    if (exchange->unread == 0 || exchange->request.operation->request.media == OA_MEDIA_NONE)
        return 0;
    int refused = check_headers(exchange, hooks);
    if (refused)
        return refused;

    /* civetweb ignores Expect, and curl then waits a second. */
    if (exchange->expects_continue)
        oa_civet_write(exchange->connection, OA_STR("HTTP/1.1 100 Continue\r\n\r\n"));

    oa_buf body = {.arena = exchange->input.arena};
    refused = exchange->unread > 0 ? read_sized(exchange, &body) : read_chunked(exchange, &body, hooks->max_body);
    if (refused)
        return refused;
    exchange->unread = 0;
    exchange->input.body = oa_buf_str(&body);
    return 0;
}

bool oa_intake_can_skip(const oa_exchange *exchange)
{
    return exchange->unread == 0 ||
           (exchange->unread > 0 && exchange->unread <= MAX_SKIPPED && !exchange->expects_continue);
}

/* Closing a socket that has unread input resets it, and the client may then never see the refusal. */
void oa_intake_drain(oa_exchange *exchange)
{
    oa_connection *connection = exchange->connection;
    if (exchange->unread == 0)
        return;
    if (!exchange->closes) {
        size_t size = (size_t)exchange->unread;
        exchange->closes = oa_civet_read(connection, oa_arena_alloc(&connection->arena, size), size) != (int)size;
    } else if (oa_connection_enter(connection, OA_PHASE_READING)) {
        oa_socket_linger(connection->socket, MAX_DISCARDED);
    }
}
