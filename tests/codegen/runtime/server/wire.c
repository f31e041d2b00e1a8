#include "wire.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

int wire_connect(int port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int connected = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(connect(connected, (struct sockaddr *)&address, sizeof address), 0);
    return connected;
}

void wire_send_bytes(int socket, oa_str bytes)
{
    ck_assert_int_eq(send(socket, bytes.ptr, bytes.len, MSG_NOSIGNAL), bytes.len);
}

void wire_send(int socket, const char *text)
{
    wire_send_bytes(socket, oa_cstr(text));
}

static bool read_bytes(int socket, oa_buf *into, size_t count)
{
    ssize_t received = count > 0 ? recv(socket, oa_buf_reserve(into, count), count, MSG_WAITALL) : 0;
    into->len += received > 0 ? (size_t)received : 0;
    return received == (ssize_t)count;
}

/* NULL if the connection ends first. */
static const char *read_through(int socket, const char *ending)
{
    oa_buf text = {.arena = test_arena()};
    while (!oa_str_ends_with(oa_buf_str(&text), ending))
        if (!read_bytes(socket, &text, 1))
            return NULL;
    return text.data;
}

wire_reply wire_read_head(int socket)
{
    const char *head = read_through(socket, "\r\n\r\n");
    ck_assert_msg(head && oa_str_starts_with(oa_cstr(head), "HTTP/1.1 "), "no reply, but: %s", head ? head : "the end");
    return (wire_reply){.status = (int)strtol(head + strlen("HTTP/1.1 "), NULL, 10), .head = head};
}

static bool read_chunks(int socket, oa_buf *body, size_t *chunks)
{
    for (const char *line; (line = read_through(socket, "\r\n")); ++*chunks) {
        size_t size = strtoul(line, NULL, 16);
        if (!read_bytes(socket, body, size) || !(line = read_through(socket, "\r\n")))
            return false;
        ck_assert_str_eq(line, "\r\n");
        if (size == 0)
            return true;
    }
    return false;
}

wire_reply wire_read(int socket)
{
    wire_reply reply = wire_read_head(socket);
    oa_buf body = {.arena = test_arena()};
    const char *length = strstr(reply.head, "Content-Length: ");
    reply.complete = true;
    if (length)
        reply.complete = read_bytes(socket, &body, strtoul(strchr(length, ' '), NULL, 10));
    else if (strstr(reply.head, "Transfer-Encoding: chunked"))
        reply.complete = read_chunks(socket, &body, &reply.chunks);
    else
        while (reply.status != 204 && read_bytes(socket, &body, 1))
            continue;
    reply.body = oa_buf_str(&body);
    return reply;
}

bool wire_ends(int socket)
{
    char byte;
    return recv(socket, &byte, 1, MSG_PEEK) <= 0;
}

bool wire_stirs(int socket, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, timeout_ms) > 0;
}

wire_reply wire_ask(int port, const char *request)
{
    int socket = wire_connect(port);
    wire_send(socket, request);
    wire_reply reply = wire_read(socket);
    close(socket);
    return reply;
}

const char *wire_request(const char *method_and_target, const char *headers, const char *body)
{
    const char *length = body ? test_format("Content-Length: %zu\r\n", strlen(body)) : "";
    return test_format("%s HTTP/1.1\r\nHost: localhost\r\n%s%s\r\n%s", method_and_target, headers, length,
                       body ? body : "");
}
