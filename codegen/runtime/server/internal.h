/*
 * What the server's parts share. In the order that a request meets them:
 *
 *   civet.c      the one home of civetweb         intake.c    reading a body, or draining it
 *   dispatch.c   the steps of a request           bind.c      parameters and body (see input.h)
 *   framing.c    heads that must not be served    reply.c     replies and streams
 */
#ifndef OA_SERVER_INTERNAL_H
#define OA_SERVER_INTERNAL_H

#include "connections.h"
#include "input.h"
#include "oa/server.h"

#include <netinet/in.h>

/* The most that one read or write moves. Each gets the whole timeout, so this sets the slowest rate that is served. */
#define OA_TRANSFER_STEP ((size_t)256 << 10)

typedef struct oa_mounted_route {
    const oa_route *route;
    const oa_api *api;
    void *context;
    oa_hooks hooks;
    bool streams;
} oa_mounted_route;

struct oa_server {
    oa_server_options options; /* with the defaults filled in, and without the arrays */
    oa_arena arena;
    struct sockaddr_in addresses[OA_MAX_LISTENERS];
    oa_router routers[OA_MAX_LISTENERS];
    oa_connections connections;
    atomic_size_t streams;
    struct mg_context *civet;
    char *complaint; /* civetweb's first, for a failed start */
    bool listening;
};

typedef enum oa_stream_state {
    OA_STREAM_NONE,
    OA_STREAM_OPEN,
    OA_STREAM_OVER,
} oa_stream_state;

struct oa_exchange {
    oa_server *server;
    oa_connection *connection;
    oa_request request;
    oa_input input;
    const oa_mounted_route *mounted; /* also set for a 405 */
    void *data;

    bool is_http_1_0;
    bool lost_headers;     /* civetweb dropped some */
    bool expects_continue; /* the client holds its body back until it is asked */
    int64_t unread;        /* bytes of the body, or OA_LENGTH_UNKNOWN */
    bool closes;           /* the connection, after this reply */

    int status;
    oa_buf headers; /* the lines added to the reply */
    bool has_content_type;
    oa_buf out;
    size_t bytes_sent;
    oa_stream_state stream;
    bool holds_stream_place;
};

#define OA_LENGTH_UNKNOWN (-1)

/* civet.c */
bool oa_civet_start(oa_server *server, oa_error *error);
void oa_civet_stop(oa_server *server);
const char *oa_civet_reason(int status);

/* Reads the body until `size` bytes have come, it ends or the client stalls. Negative for a broken chunk. */
int oa_civet_read(oa_connection *connection, char *buffer, size_t size);
bool oa_civet_write(oa_connection *connection, oa_str bytes);

/* dispatch.c: each takes a request from its head to its log entry. */
void oa_dispatch(oa_exchange *exchange);
void oa_dispatch_unparsed(oa_exchange *exchange, int status, const oa_error *error);

/* These return 0, or the status with which they refused the request. */
int oa_framing_check(oa_exchange *exchange);
int oa_intake_read(oa_exchange *exchange);

/* Whether the unread part of the body is worth reading just to keep the connection. */
bool oa_intake_can_skip(const oa_exchange *exchange);
void oa_intake_drain(oa_exchange *exchange);

/* reply.c: ends a stream that its handler left open, and frees its place. */
void oa_stream_finish(oa_exchange *exchange);

/* refusal.c */
OA_PRINTF(4, 5) int oa_refuse_with(oa_exchange *exchange, int status, oa_error_kind kind, const char *format, ...);

#endif
