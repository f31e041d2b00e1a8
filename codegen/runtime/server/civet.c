/* civetweb accepts connections and parses heads. Everything else that it would do is switched off or bypassed here. */
#include "internal.h"
#include "sockets.h"
#include "stack.h"

#include <arpa/inet.h>
#include <civetweb.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_HEAD_KIB 32
#define MAX_INFO_OFFSET 1024

static oa_server *server_of(const struct mg_connection *civet)
{
    return mg_get_user_data(mg_get_context(civet));
}

static size_t listener_at(const oa_server *server, const struct sockaddr_in *local)
{
    size_t found = 0;
    for (size_t i = 0; i < server->options.listener_count; i++) {
        if (server->addresses[i].sin_port != local->sin_port)
            continue;
        found = i;
        if (server->addresses[i].sin_addr.s_addr == local->sin_addr.s_addr)
            break;
    }
    return found;
}

/*
 * The addresses are filled in as a connection opens, but mg_get_request_info() withholds them until a request has come,
 * and a silent client sends none. They lie near the start of the connection, and their `user_data` gives them away.
 */
static const struct mg_request_info *early_info(const struct mg_connection *civet)
{
    for (size_t offset = 0; offset < MAX_INFO_OFFSET; offset += _Alignof(struct mg_request_info)) {
        const struct mg_request_info *info = (const void *)((const char *)civet + offset);
        if (info->user_data == server_of(civet))
            return info;
    }
    fprintf(stderr, "civetweb %s is not supported\n", mg_version());
    abort();
}

static int on_open(const struct mg_connection *civet, void **data)
{
    const struct mg_request_info *info = early_info(civet);
    oa_server *server = server_of(civet);
    struct sockaddr_in peer = {.sin_port = htons((uint16_t)info->remote_port)};
    struct sockaddr_in local = {.sin_port = htons((uint16_t)info->server_port)};
    inet_pton(AF_INET, info->remote_addr, &peer.sin_addr);

    oa_connection *connection = oa_connection_open(&server->connections, oa_socket_find(&peer, &local));
    connection->civet = (struct mg_connection *)civet;
    connection->listener = listener_at(server, &local);
    connection->peer_is_loopback = ntohl(peer.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    *data = connection;
    return 0;
}

static void on_close(const struct mg_connection *civet)
{
    oa_connection_close(&server_of(civet)->connections, mg_get_user_connection_data(civet));
}

/* False if the watchdog got there first. The client then sees no reply, so the request must have no effect. */
static bool begin(oa_exchange *exchange, struct mg_connection *civet)
{
    const struct mg_request_info *info = mg_get_request_info(civet);
    oa_connection *connection = mg_get_user_connection_data(civet);
    *exchange = (oa_exchange){
        .server = server_of(civet),
        .connection = connection,
        .request = {.method = "",
                    .path = OA_STR(""),
                    .listener = connection->listener,
                    .peer_address = info->remote_addr,
                    .peer_port = info->remote_port,
                    .peer_is_loopback = connection->peer_is_loopback},
        .input = {.arena = &connection->arena},
        .headers = {.arena = &connection->arena},
        .out = {.arena = &connection->reply_arena},
    };
    return oa_connection_enter(connection, OA_PHASE_WORKING);
}

static void end(oa_exchange *exchange)
{
    oa_connection *connection = exchange->connection;
    oa_arena_reset(&connection->arena);
    oa_arena_reset(&connection->reply_arena);
    /* This also keeps civetweb from draining the rest of the body, which it would do without limit. */
    if (!oa_connection_enter(connection, OA_PHASE_IDLE) || exchange->closes)
        mg_disable_connection_keep_alive(connection->civet);
}

static void read_head(oa_exchange *exchange, const struct mg_request_info *info)
{
    oa_arena *arena = exchange->input.arena;
    exchange->request.method = info->request_method;
    exchange->request.path = oa_cstr(info->local_uri_raw);
    exchange->request.query = oa_cstr(info->query_string);
    exchange->is_http_1_0 = strcmp(info->http_version, "1.0") == 0;
    exchange->lost_headers = info->num_headers >= MG_MAX_HEADERS;

    size_t count = (size_t)info->num_headers;
    oa_pair *headers = oa_arena_alloc(arena, count * sizeof *headers);
    for (size_t i = 0; i < count; i++) {
        oa_str value = oa_cstr(info->http_headers[i].value);
        if (oa_str_ends_with(value, " "))
            value = oa_str_copy(arena, oa_str_trim(value));
        headers[i] = (oa_pair){oa_cstr(info->http_headers[i].name), value};
    }
    exchange->input.headers = (oa_pair_list){.items = headers, .count = count};
}

/* Takes every request: civetweb's own handlers match prefixes in any case, and approve every CORS preflight. */
static int on_request(struct mg_connection *civet)
{
    oa_exchange exchange;
    if (begin(&exchange, civet)) {
        read_head(&exchange, mg_get_request_info(civet));
        oa_dispatch(&exchange);
    }
    end(&exchange);
    return 1;
}

/* A head that civetweb itself refuses. Its own answer would be plain text, and says little. */
static int on_error(struct mg_connection *civet, int status, const char *message)
{
    (void)message;
    oa_error error;
    if (status == 505)
        oa_error_set(&error, OA_ERROR_INVALID, "only HTTP/1.1 and HTTP/1.0 are served");
    else
        oa_error_set(&error, OA_ERROR_INVALID,
                     "the request's head is malformed, or longer than %d KiB; in a URL, percent-encode spaces and "
                     "all that is not ASCII",
                     MAX_HEAD_KIB);
    oa_exchange exchange;
    if (begin(&exchange, civet))
        oa_dispatch_unparsed(&exchange, status == 505 ? 505 : 400, &error);
    end(&exchange);
    return 0;
}

/* Runs once the ports are bound, and before any thread accepts a connection. */
static void on_listening(const struct mg_context *civet)
{
    oa_server *server = mg_get_user_data(civet);
    struct mg_server_port ports[OA_MAX_LISTENERS];
    int count = mg_get_server_ports(civet, OA_MAX_LISTENERS, ports);
    for (int i = 0; i < count; i++)
        server->addresses[i].sin_port = htons((uint16_t)ports[i].port);
    server->listening = true;
}

/* Why a port cannot be bound is told only to the log. */
static int on_complaint(const struct mg_connection *civet, const char *message)
{
    oa_server *server = server_of(civet);
    if (!server->listening && !server->complaint)
        server->complaint = oa_arena_copy(&server->arena, message, strlen(message) + 1);
    return 1;
}

static const char *list_ports(oa_server *server)
{
    oa_buf list = {.arena = &server->arena};
    for (size_t i = 0; i < server->options.listener_count; i++) {
        char address[INET_ADDRSTRLEN];
        inet_ntop(AF_INET, &server->addresses[i].sin_addr, address, sizeof address);
        oa_buf_printf(&list, "%s%s:%d", i > 0 ? "," : "", address, ntohs(server->addresses[i].sin_port));
    }
    return oa_buf_str(&list).ptr;
}

static struct mg_context *start(oa_server *server)
{
    oa_arena *arena = &server->arena;
    /* The watchdog keeps the time. civetweb's own limits only stand behind it. */
    const char *timeout = oa_str_format(arena, "%lld", 2LL * server->options.timeout_ms + 1000).ptr;
    /* clang-format off */
    const char *options[] = {
        "listening_ports", list_ports(server),
        "listen_backlog", "1024",
        "num_threads", oa_str_format(arena, "%zu", server->options.max_connections).ptr,
        "max_request_size", oa_str_format(arena, "%d", MAX_HEAD_KIB << 10).ptr,
        "request_timeout_ms", timeout,
        "keep_alive_timeout_ms", timeout,
        "enable_keep_alive", "yes",
        "tcp_nodelay", "1",
        "decode_url", "no",               /* it would turn %2F into a slash, and stop at %00 */
        "enable_auth_domain_check", "no", /* it would drop a request whose target is a whole URL */
        NULL,
    };
    /* clang-format on */
    const struct mg_callbacks callbacks = {
        .init_context = on_listening,
        .log_message = on_complaint,
        .init_connection = on_open,
        .begin_request = on_request,
        .http_error = on_error,
        .connection_close = on_close,
    };
    return mg_start(&callbacks, server, options);
}

bool oa_civet_start(oa_server *server, oa_error *error)
{
    mg_init_library(0);
    oa_stack_enlarge(true);
    server->civet = start(server);
    oa_stack_enlarge(false);
    if (server->civet)
        return true;
    mg_exit_library();
    const char *why = server->complaint ? server->complaint : "cannot start the server's threads";
    return oa_fail(error, strstr(why, strerror(EADDRINUSE)) ? OA_ERROR_CONFLICT : OA_ERROR_UNAVAILABLE, "%s", why);
}

void oa_civet_stop(oa_server *server)
{
    /* Left alone, the accepting thread looks up only every two seconds. */
    for (size_t i = 0; i < server->options.listener_count; i++)
        oa_socket_stop_listening(&server->addresses[i]);
    mg_stop(server->civet);
    mg_exit_library();
}

const char *oa_civet_reason(int status)
{
    return mg_get_response_code_text(NULL, status);
}

int oa_civet_read(oa_connection *connection, char *buffer, size_t size)
{
    oa_connection_enter(connection, OA_PHASE_READING);
    int count = mg_read(connection->civet, buffer, size);
    oa_connection_enter(connection, OA_PHASE_WORKING);
    return count;
}

bool oa_civet_write(oa_connection *connection, oa_str bytes)
{
    bool sent = true;
    for (size_t at = 0; sent && at < bytes.len; at += OA_TRANSFER_STEP) {
        oa_str step = oa_str_slice(bytes, at, at + OA_TRANSFER_STEP);
        oa_connection_enter(connection, OA_PHASE_WRITING);
        sent = mg_write(connection->civet, step.ptr, step.len) == (int)step.len;
    }
    oa_connection_enter(connection, OA_PHASE_WORKING);
    return sent;
}
