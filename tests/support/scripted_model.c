#include "tests/support/scripted_model.h"

#include "tests/support/scripted_wire.h"

#include <arpa/inet.h>
#include <check.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define PATIENCE_SECONDS 60
#define HOLD_POLL_MS 5

typedef struct connection {
    scripted_model *server;
    pthread_t thread;
    int fd;
    oa_arena arena; /* its thread's own */
    atomic_bool is_over;
    struct connection *next;
} connection;

/* A chat request, which outlives its connection. */
typedef struct exchange {
    oa_str head;
    oa_str body;
    bool held;
    bool ended;
    bool hung_up;
} exchange;

struct scripted_model {
    int listener;
    pthread_t acceptor;
    connection *connections; /* the acceptor's own, until it is joined */
    const char *url;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    oa_arena arena;
    struct {
        OA_LIST_OF(scripted_reply *); /* NULL once used */
    } replies;
    scripted_reply listing;
    struct {
        OA_LIST_OF(exchange *);
    } requests;
    size_t early_releases; /* those that found no reply held */
};

static const scripted_reply no_reply = {.status = 500, .error = "the scripted model has no reply queued"};
static const scripted_reply no_route = {.status = 404, .error = "the scripted model has no such route"};

static scripted_reply take_reply(scripted_model *server, oa_str body)
{
    for (size_t i = 0; i < server->replies.count; i++) {
        const scripted_reply *reply = server->replies.items[i];
        if (!reply || (reply->when && !strstr(body.ptr, reply->when)))
            continue;
        if (!reply->repeats)
            server->replies.items[i] = NULL;
        return *reply;
    }
    return no_reply;
}

/* False if the client hangs up first. */
static bool wait_for_release(const connection *client, const exchange *chat)
{
    scripted_model *server = client->server;
    struct pollfd hang_up = {.fd = client->fd, .events = POLLRDHUP};
    bool released = false;
    while (!released && poll(&hang_up, 1, HOLD_POLL_MS) <= 0) {
        pthread_mutex_lock(&server->lock);
        released = !chat->held;
        pthread_mutex_unlock(&server->lock);
    }
    return released;
}

static void serve_chat(connection *client, oa_str head, oa_str body)
{
    scripted_model *server = client->server;
    pthread_mutex_lock(&server->lock);
    size_t number = server->requests.count;
    exchange *chat = OA_NEW(&server->arena, exchange);
    *chat = (exchange){.head = oa_str_copy(&server->arena, head), .body = oa_str_copy(&server->arena, body)};
    OA_APPEND(&server->arena, &server->requests, chat);
    scripted_reply reply = take_reply(server, body);
    if (reply.held && server->early_releases > 0)
        server->early_releases--;
    else
        chat->held = reply.held;
    pthread_cond_broadcast(&server->changed);
    pthread_mutex_unlock(&server->lock);

    scripted_wire_begin(client->fd, &reply, &client->arena);
    bool hung_up = reply.held && !wait_for_release(client, chat);
    scripted_wire_end(client->fd, &reply, number, &client->arena);

    pthread_mutex_lock(&server->lock);
    chat->held = false;
    chat->hung_up = hung_up;
    chat->ended = true;
    pthread_cond_broadcast(&server->changed);
    pthread_mutex_unlock(&server->lock);
}

static void serve_other(connection *client, oa_str head)
{
    pthread_mutex_lock(&client->server->lock);
    scripted_reply reply = oa_str_starts_with(head, "GET /v1/models ") ? client->server->listing : no_route;
    pthread_mutex_unlock(&client->server->lock);
    scripted_wire_begin(client->fd, &reply, &client->arena);
    scripted_wire_end(client->fd, &reply, 0, &client->arena);
}

static void *serve(void *argument)
{
    connection *client = argument;
    oa_str head, body;
    if (scripted_wire_read(client->fd, &client->arena, &head, &body)) {
        if (oa_str_starts_with(head, "POST /v1/chat/completions ") || oa_str_starts_with(head, "POST /v1/responses ") ||
            oa_str_starts_with(head, "POST /v1/messages"))
            serve_chat(client, head, body);
        else
            serve_other(client, head);
    }
    shutdown(client->fd, SHUT_RDWR);
    client->is_over = true;
    return NULL;
}

/* Frees the connections that are over, or ends them all. */
static void reap(scripted_model *server, bool all)
{
    for (connection **link = &server->connections, *client; (client = *link);) {
        if (!all && !client->is_over) {
            link = &client->next;
            continue;
        }
        *link = client->next;
        shutdown(client->fd, SHUT_RDWR);
        pthread_join(client->thread, NULL);
        close(client->fd);
        oa_arena arena = client->arena;
        oa_arena_free(&arena);
    }
}

static void *accept_all(void *argument)
{
    scripted_model *server = argument;
    for (;;) {
        int fd = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
        if (fd < 0 && (errno == EINTR || errno == ECONNABORTED))
            continue;
        if (fd < 0)
            return NULL;
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        reap(server, false);
        oa_arena arena = {0};
        connection *client = OA_NEW(&arena, connection);
        *client = (connection){.server = server, .fd = fd, .arena = arena, .next = server->connections};
        server->connections = client;
        pthread_create(&client->thread, NULL, serve, client);
    }
}

scripted_model *scripted_model_start(void)
{
    oa_arena arena = {0};
    scripted_model *server = OA_NEW(&arena, scripted_model);
    server->arena = arena;
    pthread_mutex_init(&server->lock, NULL);
    pthread_cond_init(&server->changed, NULL);
    scripted_model_list(server, 200, "{\"object\":\"list\",\"data\":[{\"id\":\"" SCRIPTED_MODEL_ID "\"}]}");

    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    server->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(bind(server->listener, (struct sockaddr *)&address, sizeof address), 0);
    ck_assert_int_eq(listen(server->listener, SOMAXCONN), 0);
    ck_assert_int_eq(getsockname(server->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    server->url = oa_str_format(&server->arena, "http://127.0.0.1:%d/v1", ntohs(address.sin_port)).ptr;
    ck_assert_int_eq(pthread_create(&server->acceptor, NULL, accept_all, server), 0);
    return server;
}

void scripted_model_stop(scripted_model *server)
{
    if (!server)
        return;
    shutdown(server->listener, SHUT_RDWR);
    pthread_join(server->acceptor, NULL);
    close(server->listener);
    reap(server, true);
    oa_arena arena = server->arena;
    oa_arena_free(&arena);
}

const char *scripted_model_url(const scripted_model *server)
{
    return server->url;
}

static void own(scripted_model *server, const char **text)
{
    *text = oa_str_copy(&server->arena, oa_cstr(*text)).ptr;
}

void scripted_model_queue(scripted_model *server, const scripted_reply *reply)
{
    pthread_mutex_lock(&server->lock);
    scripted_reply *copy = oa_arena_copy(&server->arena, reply, sizeof *reply);
    const char **texts[] = {&copy->text, &copy->finish_reason, &copy->error, &copy->content_type, &copy->when};
    for (size_t i = 0; i < OA_COUNT(texts); i++)
        own(server, texts[i]);
    for (size_t i = 0; i < SCRIPTED_MAX_CHUNKS; i++)
        own(server, &copy->chunks[i]);
    for (size_t i = 0; i < SCRIPTED_MAX_CALLS; i++) {
        own(server, &copy->calls[i].name);
        own(server, &copy->calls[i].arguments);
    }
    OA_APPEND(&server->arena, &server->replies, copy);
    pthread_mutex_unlock(&server->lock);
}

void scripted_model_say(scripted_model *server, const char *text)
{
    scripted_model_reply(server, .text = text);
}

void scripted_model_call(scripted_model *server, const char *tool, const char *arguments)
{
    scripted_model_reply(server, .calls = {{tool, arguments}});
}

void scripted_model_fail(scripted_model *server, int status, const char *message)
{
    scripted_model_reply(server, .status = status, .error = message);
}

void scripted_model_release(scripted_model *server)
{
    pthread_mutex_lock(&server->lock);
    size_t oldest = 0;
    while (oldest < server->requests.count && !server->requests.items[oldest]->held)
        oldest++;
    if (oldest < server->requests.count)
        server->requests.items[oldest]->held = false;
    else
        server->early_releases++;
    pthread_mutex_unlock(&server->lock);
}

void scripted_model_list(scripted_model *server, int status, const char *body)
{
    pthread_mutex_lock(&server->lock);
    own(server, &body);
    server->listing = (scripted_reply){.status = status, .content_type = "application/json", .chunks = {body}};
    pthread_mutex_unlock(&server->lock);
}

size_t scripted_model_request_count(scripted_model *server)
{
    pthread_mutex_lock(&server->lock);
    size_t count = server->requests.count;
    pthread_mutex_unlock(&server->lock);
    return count;
}

static const exchange *wait_for_request(scripted_model *server, size_t number, bool to_end)
{
    struct timespec deadline = {.tv_sec = time(NULL) + PATIENCE_SECONDS};
    const exchange *chat = NULL;
    pthread_mutex_lock(&server->lock);
    do {
        if (number < server->requests.count && (!to_end || server->requests.items[number]->ended))
            chat = server->requests.items[number];
    } while (!chat && pthread_cond_timedwait(&server->changed, &server->lock, &deadline) == 0);
    pthread_mutex_unlock(&server->lock);
    ck_assert_msg(chat, "request %zu to the scripted model never %s", number, to_end ? "ended" : "came");
    return chat;
}

const char *scripted_model_request_text(scripted_model *server, size_t number)
{
    return wait_for_request(server, number, false)->body.ptr;
}

const char *scripted_model_request_head(scripted_model *server, size_t number)
{
    return wait_for_request(server, number, false)->head.ptr;
}

const oa_json *scripted_model_request(scripted_model *server, size_t number)
{
    const char *text = scripted_model_request_text(server, number);
    oa_error error;
    pthread_mutex_lock(&server->lock);
    const oa_json *request = oa_json_parse(oa_cstr(text), &server->arena, &error);
    pthread_mutex_unlock(&server->lock);
    ck_assert_msg(request, "request %zu to the scripted model is no JSON: %s", number, error.message);
    return request;
}

const char *scripted_model_last_message(scripted_model *server, size_t number)
{
    oa_json_array messages = oa_json_items(oa_json_get(scripted_model_request(server, number), "messages"));
    ck_assert_uint_gt(messages.count, 0);
    oa_str content = oa_json_string(oa_json_get(&messages.items[messages.count - 1], "content"));
    return content.ptr ? content.ptr : "";
}

bool scripted_model_hung_up(scripted_model *server, size_t number)
{
    return wait_for_request(server, number, true)->hung_up;
}
