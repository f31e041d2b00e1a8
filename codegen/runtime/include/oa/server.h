/*
 * An HTTP/1.1 server for generated route tables. It holds no policy: whoever mounts a table supplies that.
 *
 *   framing -> gate -> 404 or 405 -> check -> parameters and body -> handler -> one write -> log
 *
 * Each connection has a thread, and every callback for its requests runs there, so callbacks run concurrently. One that
 * returns an int returns the status that it sent; a gate or a check returns 0 to let the request go on.
 */
#ifndef OA_SERVER_H
#define OA_SERVER_H

#include "oa/exchange.h"

OA_BEGIN_DECLS

#define OA_DEFAULT_MAX_BODY ((size_t)4 << 20)
#define OA_DEFAULT_MAX_CONNECTIONS 128
#define OA_DEFAULT_TIMEOUT_MS 30000
#define OA_MAX_LISTENERS 8

/* What is known of a request before its body is read. The strings live until the reply is sent, and end in a NUL. */
typedef struct oa_request {
    const char *method;
    oa_str path;                   /* as it came, still escaped: decide by `operation->path` wherever there is one */
    oa_str query;                  /* without the "?"; may be absent */
    const oa_operation *operation; /* NULL if no route takes the request */
    const oa_api *api;             /* the one that has the path, even if not for this method; else NULL */
    size_t listener;               /* an index into the options' listeners */
    const char *peer_address;      /* such as "127.0.0.1" */
    int peer_port;
    bool peer_is_loopback;
} oa_request;

/* Sends a refusal in some shape. It must not call oa_refuse(), but may hand over to oa_refuse_plainly(). */
typedef int (*oa_refusal_writer)(oa_exchange *exchange, int status, const oa_error *error);

/* How one operation is served. Zero is the default for each. */
typedef struct oa_hooks {
    int (*check)(oa_exchange *exchange); /* after the gate, before the parameters and the body are read */
    size_t max_body;                     /* in place of the server's */
    size_t max_values;                   /* that a JSON body may hold, at any depth; more is a 400 */
    oa_refusal_writer refuse;            /* in place of the server's, for violations and every other refusal */
    bool handler_validates;              /* the body is parsed but not bound: see oa_exchange_json() */
    bool any_media_type;                 /* the body is read whatever its Content-Type says, with no 415 */
    /* Query parameters that may repeat, and are then bound as one value with commas. Ends with NULL. */
    const char *const *comma_lists;
} oa_hooks;

typedef struct oa_mount {
    const oa_route_table *table;
    void *context;      /* for oa_exchange_context(); the server's if NULL */
    const char *prefix; /* goes before each of the table's paths, such as "/v2"; may be NULL */
    unsigned listeners; /* bit N set: served on listener N; 0 for all of them */
    /* Called once for each route as the server starts. May be NULL. */
    void (*configure)(void *context, const oa_operation *operation, oa_hooks *hooks);
} oa_mount;

typedef struct oa_listener {
    const char *address; /* IPv4, or "localhost"; NULL for 127.0.0.1 */
    int port;            /* 0 picks a free one */
} oa_listener;

typedef struct oa_log_entry {
    const oa_request *request;   /* its method and path are empty if the request could not be parsed */
    const oa_exchange *exchange; /* for its headers */
    int status;
    size_t bytes_sent;
    int64_t microseconds;
} oa_log_entry;

/* A listener is required. The arrays are copied; the tables and the contexts must outlive the server. */
typedef struct oa_server_options {
    const oa_listener *listeners;
    size_t listener_count;
    const oa_mount *mounts;
    size_t mount_count;
    void *context; /* for `log`, and for oa_exchange_context() outside any mount */

    int (*gate)(oa_exchange *exchange);     /* sees every well-framed request, routed or not */
    int (*fallback)(oa_exchange *exchange); /* sees a path that no table has; 0 leaves it a 404 */
    oa_refusal_writer refuse;               /* oa_refuse_plainly() by default */
    void (*log)(void *context, const oa_log_entry *entry);

    size_t max_body;        /* 0 for the default, as with the rest */
    size_t max_connections; /* near it, the connection that has kept the server waiting longest is closed */
    size_t max_streams;     /* past it, a stream is refused with 503; half of `max_connections` by default */
    int timeout_ms;         /* how long a client may stay idle, or stall in a request or in reading a reply */
} oa_server_options;

typedef struct oa_server oa_server;

/* Listens and serves. A port that is taken is OA_ERROR_CONFLICT. The threads inherit the caller's signal mask. */
oa_server *oa_server_start(const oa_server_options *options, oa_error *error);

int oa_server_port(const oa_server *server, size_t listener);

/* Waits for running handlers, which see a hang-up but can still reply, and frees the server. NULL is fine. */
void oa_server_stop(oa_server *server);

/* A whole main(): takes --host, --port, --base and --quiet, serves until SIGINT or SIGTERM, and gives the status. */
int oa_server_main(const oa_route_table *table, void *context, int argc, char **argv);

/* Reading the request. */

const oa_request *oa_exchange_request(const oa_exchange *exchange);

/* The first header with this name, in any case; absent if there is none. */
oa_str oa_exchange_header(const oa_exchange *exchange, const char *name);

/* The first cookie, or the first query value (decoded), with this name; absent if there is none. */
oa_str oa_exchange_cookie(const oa_exchange *exchange, const char *name);
oa_str oa_exchange_query(const oa_exchange *exchange, const char *name);

/* The name of each query value, in the order that they came. */
oa_str_list oa_exchange_query_names(const oa_exchange *exchange);

/* A path parameter, decoded but not yet validated, for a gate or a check. */
oa_str oa_exchange_path_value(const oa_exchange *exchange, const char *name);

/* The body as it came, and parsed if it is JSON. Absent and NULL until it has been read, and if there is none. */
oa_str oa_exchange_body(const oa_exchange *exchange);
const oa_json *oa_exchange_json(const oa_exchange *exchange);

/* A slot in which a gate or a check leaves what it learned, such as who is calling. It starts as NULL. */
void oa_exchange_set_data(oa_exchange *exchange, void *data);
void *oa_exchange_data(const oa_exchange *exchange);

/* Whether the client has gone or the server is stopping. One system call; any thread may ask while the handler runs. */
bool oa_exchange_hung_up(const oa_exchange *exchange);

/* The connection's descriptor, only for poll() with POLLRDHUP and for getsockopt(); -1 if it is unknown. */
int oa_exchange_socket(const oa_exchange *exchange);

/* Replying. Only the first reply to a request is sent; a later one returns the first one's status. */

/*
 * Copies a header into the coming reply; a Content-Type replaces the documented one. False, and nothing added, if it
 * has a line break or another control byte, or is the server's own: Connection, Content-Length, Date,
 * Transfer-Encoding.
 */
bool oa_reply_header(oa_exchange *exchange, const char *name, oa_str value);

int oa_reply_json(oa_exchange *exchange, int status, const oa_type *type, const void *value);

/* With a NULL `media_type` there is no body. */
int oa_reply_bytes(oa_exchange *exchange, int status, const char *media_type, oa_str body);

/* The status sent so far, or 0. */
int oa_exchange_status(const oa_exchange *exchange);

/*
 * Takes a place among the streams before any work is done. False after it has refused with 503. An operation that
 * documents an NDJSON reply gets its place before its handler runs, and any other with its first line.
 */
bool oa_stream_reserve(oa_exchange *exchange);

/* oa_stream_send() for any other framing, such as server-sent events. Returning from the handler ends the stream. */
bool oa_stream_send_bytes(oa_exchange *exchange, int status, const char *media_type, oa_str bytes);

/* Refuses in the operation's shape, else the server's. Once a stream has begun, it cuts the stream off instead. */
int oa_refuse(oa_exchange *exchange, int status, const oa_error *error);

/* {"error": {"code", "message", "violations": [{"path", "message"}]}}, without `violations` if there are none. */
int oa_refuse_plainly(oa_exchange *exchange, int status, const oa_error *error);

/* The 501 of a handler that nobody has written yet. */
int oa_not_implemented(oa_exchange *exchange);

/* The usual status for a kind of error. */
int oa_error_status(oa_error_kind kind);

/* The `code` of a plain refusal: the status's name, such as "not_found" or "method_not_allowed". */
const char *oa_status_code(int status);

OA_END_DECLS

#endif
