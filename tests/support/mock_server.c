#include "tests/support/mock_server.h"

#include "tests/support/test.h"

#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct mock_server {
    mock_handler *handler;
    void *context;
    int listener;
    int stop;
    pthread_t thread;
    char url[32];
};

/* False once the server is stopping. */
static bool wait_for(const mock_server *server, int fd)
{
    struct pollfd watched[] = {{.fd = server->stop, .events = POLLIN}, {.fd = fd, .events = POLLIN}};
    return poll(watched, OA_COUNT(watched), -1) > 0 && !watched[0].revents;
}

static bool receive(const mock_server *server, int socket, oa_buf *out, size_t count)
{
    if (!wait_for(server, socket) || recv(socket, oa_buf_reserve(out, count), count, MSG_WAITALL) != (ssize_t)count)
        return false;
    out->len += count;
    return true;
}

static bool serve_request(const mock_server *server, mock_request request)
{
    oa_buf head = {.arena = request.arena}, body = {.arena = request.arena};
    while (!oa_str_ends_with(oa_buf_str(&head), "\r\n\r\n")) {
        if (!receive(server, request.socket, &head, 1))
            return false;
    }
    request.head = head.data;
    const char *target = request.head + strcspn(request.head, " ") + 1;
    request.target = oa_str_copy(request.arena, (oa_str){target, strcspn(target, " ")}).ptr;

    int64_t length = 0;
    oa_str_to_int(oa_cstr(mock_header(&request, "Content-Length")), &length);
    if (length > 0 && !receive(server, request.socket, &body, (size_t)length))
        return false;
    request.body = oa_buf_str(&body);
    return server->handler(server->context, &request);
}

static void *serve(void *argument)
{
    const mock_server *server = argument;
    oa_arena arena = {0};
    for (int connection = 1; wait_for(server, server->listener); connection++) {
        int socket = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
        while (serve_request(server, (mock_request){.connection = connection, .socket = socket, .arena = &arena}))
            oa_arena_reset(&arena);
        close(socket);
    }
    oa_arena_free(&arena);
    return NULL;
}

mock_server *mock_server_start(mock_handler *handler, void *context)
{
    mock_server *server = OA_NEW(test_arena(), mock_server);
    *server = (mock_server){
        .handler = handler,
        .context = context,
        .listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0),
        .stop = eventfd(0, EFD_CLOEXEC),
    };
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    ck_assert(bind(server->listener, (struct sockaddr *)&address, size) == 0 && listen(server->listener, 16) == 0);
    ck_assert(getsockname(server->listener, (struct sockaddr *)&address, &size) == 0);
    snprintf(server->url, sizeof server->url, "http://127.0.0.1:%d", ntohs(address.sin_port));
    ck_assert(pthread_create(&server->thread, NULL, serve, server) == 0);
    return server;
}

void mock_server_stop(mock_server *server)
{
    eventfd_write(server->stop, 1);
    pthread_join(server->thread, NULL);
    close(server->listener);
    close(server->stop);
}

const char *mock_server_url(const mock_server *server)
{
    return server->url;
}

const char *mock_header(const mock_request *request, const char *name)
{
    oa_str label = oa_str_format(request->arena, "\r\n%s:", name);
    const char *found = strcasestr(request->head, label.ptr);
    if (!found)
        return NULL;
    oa_str value = {found + label.len, strcspn(found + label.len, "\r")};
    return oa_str_copy(request->arena, oa_str_trim(value)).ptr;
}

void mock_send(const mock_request *request, oa_str bytes)
{
    send(request->socket, bytes.ptr, bytes.len, MSG_NOSIGNAL);
}

bool mock_reply(const mock_request *request, int status, const char *headers, oa_str body)
{
    oa_buf reply = {.arena = request->arena};
    oa_buf_printf(&reply, "HTTP/1.1 %d Mock\r\nContent-Length: %zu\r\n%s\r\n", status, body.len, headers);
    oa_buf_add(&reply, body);
    mock_send(request, oa_buf_str(&reply));
    return true;
}
