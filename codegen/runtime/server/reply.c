/*
 * Replies and streams. civetweb's helpers make ten sends for a reply and three for a chunk, and give HEAD a body, so
 * the bytes are put together here: the body first, behind a gap, and then whatever goes before it into the gap.
 */
#include "internal.h"

#include <stdio.h>

/* More than a head's fixed lines and a chunk's size line take. */
#define FIXED_GAP 320

static bool is_token(const char *name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&'*+-.^_`|~";
    return name[0] != '\0' && name[strspn(name, allowed)] == '\0';
}

static bool has_control_byte(oa_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (((unsigned char)text.ptr[i] < ' ' && text.ptr[i] != '\t') || text.ptr[i] == '\x7f')
            return true;
    return false;
}

static bool is_written_by_server(oa_str name)
{
    return oa_str_is_nocase(name, "Content-Length") || oa_str_is_nocase(name, "Transfer-Encoding") ||
           oa_str_is_nocase(name, "Connection") || oa_str_is_nocase(name, "Date");
}

bool oa_reply_header(oa_exchange *exchange, const char *name, oa_str value)
{
    if (!is_token(name) || has_control_byte(value) || is_written_by_server(oa_cstr(name)))
        return false;
    exchange->has_content_type |= oa_str_is_nocase(oa_cstr(name), "Content-Type");
    oa_buf_printf(&exchange->headers, "%s: %.*s\r\n", name, OA_STR_ARG(value));
    return true;
}

/* strftime() would follow the locale. */
static const char *current_date(oa_connection *connection)
{
    static const char days[][4] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
    static const char months[][4] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                     "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    time_t now = time(NULL);
    struct tm at;
    if (now != connection->date_second && gmtime_r(&now, &at) &&
        snprintf(connection->date, sizeof connection->date, "%s, %02d %s %d %02d:%02d:%02d GMT", days[at.tm_wday],
                 at.tm_mday, months[at.tm_mon], at.tm_year + 1900, at.tm_hour, at.tm_min, at.tm_sec) > 0)
        connection->date_second = now;
    return connection->date;
}

static bool status_has_body(int status)
{
    return status != 204 && status != 304;
}

static bool sends_body(const oa_exchange *exchange)
{
    return status_has_body(exchange->status) && strcmp(exchange->request.method, "HEAD") != 0;
}

static bool keeps_connection(const oa_exchange *exchange)
{
    const oa_connections *connections = &exchange->server->connections;
    return !exchange->closes && oa_intake_can_skip(exchange) && !oa_connections_crowded(connections) &&
           !connections->stopping && !(exchange->stream && exchange->is_http_1_0);
}

static void add_line(oa_buf *head, const char *start, const char *value)
{
    oa_buf_puts(head, start);
    oa_buf_puts(head, value);
    oa_buf_puts(head, "\r\n");
}

static void add_framing(oa_buf *head, const oa_exchange *exchange, size_t length)
{
    if (status_has_body(exchange->status) && !exchange->stream) {
        oa_buf_puts(head, "Content-Length: ");
        oa_buf_add_int(head, (int64_t)length);
        oa_buf_puts(head, "\r\n");
    } else if (status_has_body(exchange->status) && !exchange->is_http_1_0) {
        oa_buf_puts(head, "Transfer-Encoding: chunked\r\n");
    }
    if (exchange->closes || exchange->is_http_1_0)
        add_line(head, "Connection: ", exchange->closes ? "close" : "keep-alive");
}

/* Writes the head at the start of the gap, and returns its length. */
static size_t write_head(oa_exchange *exchange, int status, const char *media_type, size_t gap)
{
    oa_buf head = {.data = exchange->out.data, .capacity = gap};
    exchange->status = status;
    exchange->closes = !keeps_connection(exchange);
    oa_buf_puts(&head, "HTTP/1.1 ");
    oa_buf_add_int(&head, status);
    add_line(&head, " ", oa_civet_reason(status));
    add_line(&head, "Date: ", current_date(exchange->connection));
    if (media_type && !exchange->has_content_type)
        add_line(&head, "Content-Type: ", media_type);
    add_framing(&head, exchange, exchange->out.len - gap);
    oa_buf_add_bytes(&head, exchange->headers.data, exchange->headers.len);
    oa_buf_puts(&head, "\r\n");
    return head.len;
}

/* Empties the output, but for a gap that the head fits in. */
static size_t open_gap(oa_exchange *exchange, const char *media_type)
{
    size_t gap = FIXED_GAP + exchange->headers.len + (media_type ? strlen(media_type) : 0);
    exchange->out.len = 0;
    oa_buf_reserve(&exchange->out, gap);
    return exchange->out.len = gap;
}

/* Moves the `prefix` bytes at the start of the gap to its end, and sends them with what follows. */
static bool flush(oa_exchange *exchange, size_t prefix, size_t gap)
{
    oa_buf *out = &exchange->out;
    oa_str bytes = {memmove(out->data + gap - prefix, out->data, prefix), prefix};
    if (sends_body(exchange))
        bytes.len += out->len - gap;
    bool sent = oa_civet_write(exchange->connection, bytes);
    exchange->bytes_sent += sent ? bytes.len : 0;
    exchange->closes |= !sent;
    return sent;
}

static const char *media_type_of(const oa_content *content)
{
    const char *documented = content->media_type;
    if (content->media == OA_MEDIA_NONE)
        return NULL;
    bool is_range = !documented || strchr(documented, '*');
    if (content->media == OA_MEDIA_TEXT && (is_range || strcmp(documented, "text/plain") == 0))
        return "text/plain; charset=utf-8";
    if (is_range)
        return content->media == OA_MEDIA_JSON ? "application/json" : "application/octet-stream";
    return documented;
}

static void add_value(oa_buf *out, const oa_content *content, const void *slot)
{
    if (content->media == OA_MEDIA_JSON || content->media == OA_MEDIA_NDJSON)
        oa_encode_ref(content->ref, slot, out);
    else if (content->media != OA_MEDIA_NONE)
        oa_buf_add(out, *(const oa_str *)slot);
    if (content->media == OA_MEDIA_NDJSON)
        oa_buf_putc(out, '\n');
}

static int send_whole(oa_exchange *exchange, int status, const char *media_type, const oa_content *content,
                      const void *slot)
{
    if (exchange->status == 0) {
        size_t gap = open_gap(exchange, media_type);
        add_value(&exchange->out, content, slot);
        flush(exchange, write_head(exchange, status, media_type, gap), gap);
    }
    return exchange->status;
}

int oa_reply(oa_exchange *exchange, int status, const oa_content *content, const void *slot)
{
    return send_whole(exchange, status, media_type_of(content), content, slot);
}

int oa_reply_json(oa_exchange *exchange, int status, const oa_type *type, const void *value)
{
    return send_whole(exchange, status, "application/json",
                      &(oa_content){.media = OA_MEDIA_JSON, .ref = {.type = type}}, value);
}

int oa_reply_bytes(oa_exchange *exchange, int status, const char *media_type, oa_str body)
{
    return send_whole(exchange, status, media_type, &(oa_content){.media = media_type ? OA_MEDIA_BYTES : OA_MEDIA_NONE},
                      &body);
}

bool oa_stream_reserve(oa_exchange *exchange)
{
    oa_server *server = exchange->server;
    if (exchange->holds_stream_place)
        return true;
    if (server->streams++ < server->options.max_streams)
        return exchange->holds_stream_place = true;
    server->streams--;
    oa_reply_header(exchange, "Retry-After", OA_STR("1"));
    oa_refuse_with(exchange, 503, OA_ERROR_BUSY, "all %zu streams are in use; try again soon",
                   server->options.max_streams);
    return false;
}

/* Sends the head if it is due, and a chunk unless there is nothing to put in it: an empty one ends the stream. */
static bool send_chunk(oa_exchange *exchange, int status, const char *media_type, const oa_content *content,
                       const void *slot)
{
    if (exchange->status == 0 && oa_stream_reserve(exchange))
        exchange->stream = OA_STREAM_OPEN;
    if (exchange->stream != OA_STREAM_OPEN)
        return false;

    oa_buf *out = &exchange->out;
    size_t gap = open_gap(exchange, media_type);
    add_value(out, content, slot);
    size_t prefix = exchange->status == 0 ? write_head(exchange, status, media_type, gap) : 0;
    if (out->len > gap && !exchange->is_http_1_0 && sends_body(exchange)) {
        prefix += (size_t)snprintf(out->data + prefix, gap - prefix, "%zx\r\n", out->len - gap);
        oa_buf_puts(out, "\r\n");
    }
    if (!flush(exchange, prefix, gap) || !sends_body(exchange))
        exchange->stream = OA_STREAM_OVER;
    return exchange->stream == OA_STREAM_OPEN && !oa_exchange_hung_up(exchange);
}

bool oa_stream_send(oa_exchange *exchange, int status, const oa_content *content, const void *slot)
{
    return send_chunk(exchange, status, media_type_of(content), content, slot);
}

bool oa_stream_send_bytes(oa_exchange *exchange, int status, const char *media_type, oa_str bytes)
{
    return send_chunk(exchange, status, media_type, &(oa_content){.media = OA_MEDIA_BYTES}, &bytes);
}

int oa_stream_end(oa_exchange *exchange, int status, const oa_content *content)
{
    if (exchange->status == 0)
        oa_reply_bytes(exchange, status, media_type_of(content), OA_STR(""));
    oa_stream_finish(exchange);
    return exchange->status;
}

void oa_stream_finish(oa_exchange *exchange)
{
    /* The place is freed first, so that a client who has seen the end can start another stream. */
    if (exchange->holds_stream_place)
        exchange->server->streams--;
    exchange->holds_stream_place = false;
    if (exchange->stream != OA_STREAM_OPEN)
        return;
    exchange->stream = OA_STREAM_OVER;
    if (!exchange->is_http_1_0 && !oa_civet_write(exchange->connection, OA_STR("0\r\n\r\n")))
        exchange->closes = true;
}
