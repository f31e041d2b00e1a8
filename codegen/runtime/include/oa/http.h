/*
 * An HTTP client: the one home of libcurl.
 *
 * A call blocks, and runs its callbacks on the caller's thread. Any status is a reply; only the lack of one is an
 * error. The usual proxy variables apply, but never to loopback. CURL_CA_BUNDLE, or else SSL_CERT_FILE and
 * SSL_CERT_DIR, name the certificates to trust.
 */
#ifndef OA_HTTP_H
#define OA_HTTP_H

#include "oa/buf.h"
#include "oa/error.h"

OA_BEGIN_DECLS

#define OA_HTTP_DEFAULT_MAX_BODY ((size_t)32 << 20)
#define OA_HTTP_DEFAULT_CONNECT_TIMEOUT_MS 30000
#define OA_HTTP_MAX_REDIRECTS 10

typedef struct oa_http_header {
    oa_str name;
    oa_str value;
} oa_http_header;

typedef struct oa_http_header_list {
    OA_LIST_OF(oa_http_header);
} oa_http_header_list;

/* Appends a header. Neither string is copied. */
void oa_http_header_add(oa_arena *arena, oa_http_header_list *headers, const char *name, oa_str value);

/* The first value under `name`, in any case; absent if there is none. */
oa_str oa_http_header_find(oa_http_header_list headers, const char *name);

/* Lives in the arena of the call. */
typedef struct oa_http_reply {
    int status;
    oa_http_header_list headers;
    oa_str body;     /* NUL-terminated; empty if it went to `on_body` */
    bool truncated;  /* see `truncate` */
    bool was_sent;   /* false if the request never left, so that the server cannot have acted on it */
    const char *url; /* the one that answered, after redirects */
} oa_http_reply;

/* Only `url` is required. A callback that returns false ends the call, which fails with the error that it set. */
typedef struct oa_http_request {
    const char *method; /* GET by default */
    const char *url;    /* http or https */
    oa_http_header_list headers;
    oa_str body; /* none if absent; its Content-Type is yours to name */

    size_t max_body; /* of a body that is collected; 0 for the default */
    bool truncate;   /* keep the start of a longer body, rather than fail with OA_ERROR_TOO_LARGE */

    int64_t connect_timeout_ms; /* 0 for the default */
    int64_t timeout_ms;         /* for the whole call; 0 for none */
    int64_t stall_timeout_ms;   /* for a silence in which no byte moves; 0 for none */

    void *context; /* for the callbacks, each of which may be NULL */

    /* Sees the final status and headers, before any of the body. */
    bool (*on_head)(void *context, const oa_http_reply *reply, oa_error *error);

    /* Takes a 2xx reply's body as it arrives. Any other body is an explanation, and is collected as usual. */
    bool (*on_body)(void *context, oa_str bytes, oa_error *error);

    /*
     * Approves the absolute URL of each redirect; without it, a redirect is the reply. Once a hop leaves the first
     * origin, only the headers Accept, Accept-Language, Content-Type, Range and User-Agent travel on.
     */
    bool (*on_redirect)(void *context, const char *url, oa_error *error);

    /* Asked at least every 100 ms. True ends the call with OA_ERROR_CANCELLED. */
    bool (*cancelled)(void *context);
} oa_http_request;

/* Keeps connections open between calls. For one thread at a time. */
typedef struct oa_http oa_http;

OA_NEVER_NULL oa_http *oa_http_open(void);
void oa_http_close(oa_http *http);

/*
 * Makes one request, over a connection of its own if `http` is NULL. A bad URL or header is OA_ERROR_INVALID, and a
 * network fault or timeout OA_ERROR_UNAVAILABLE. After a failure `reply` holds what had arrived, or the status 0.
 */
bool oa_http_send(oa_http *http, const oa_http_request *request, oa_arena *arena, oa_http_reply *reply,
                  oa_error *error);

/* An `on_redirect` that approves every hop. */
bool oa_http_follow_any(void *context, const char *url, oa_error *error);

/* A URL as the transport reads it, so that a check on `host` is a check on where a request goes. */
typedef struct oa_url {
    oa_str scheme; /* "http" or "https" */
    oa_str host;   /* in lower case; an IPv6 address has no brackets */
    int port;      /* the scheme's own, if the URL names none */
    oa_str path;   /* still escaped, and at least "/" */
    oa_str query;  /* without the "?"; may be absent */
    bool has_user; /* as in http://user@host */
} oa_url;

bool oa_url_parse(const char *text, oa_arena *arena, oa_url *url, oa_error *error);

/* Whether the host is `localhost`, a name beneath it, or a loopback address. */
bool oa_url_is_loopback(const oa_url *url);

/* Appends a path segment or a query value, with all but RFC 3986's unreserved bytes percent-escaped. */
void oa_url_escape(oa_buf *out, oa_str text);

/* The same, but slashes stay. */
void oa_url_escape_path(oa_buf *out, oa_str path);

/*
 * Cuts a stream into lines, for NDJSON and server-sent events. Start one as
 * `oa_lines lines = {.partial = {.arena = arena}, .on_line = ..., .context = ...}`.
 */
typedef struct oa_lines {
    oa_buf partial;
    size_t max_line; /* 0 for OA_HTTP_DEFAULT_MAX_BODY */
    /* `line` lacks its LF or CRLF, may be empty, and lasts until the callback returns. */
    bool (*on_line)(void *context, oa_str line, oa_error *error);
    void *context;
} oa_lines;

bool oa_lines_feed(oa_lines *lines, oa_str bytes, oa_error *error);

/* Delivers a last line that has no ending. */
bool oa_lines_finish(oa_lines *lines, oa_error *error);

OA_END_DECLS

#endif
