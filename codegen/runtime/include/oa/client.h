/*
 * What generated clients are called with, and the interpreter behind them.
 *
 * A call blocks. It returns true for a documented 2xx reply, and sets that reply's member of its result. Any other
 * status is an error whose kind follows the status and whose sentence is the server's; the member for that status is
 * set too, if the body fits it. Results live in the call's arena.
 */
#ifndef OA_CLIENT_H
#define OA_CLIENT_H

#include "oa/http.h"
#include "oa/operation.h"

OA_BEGIN_DECLS

/*
 * Where calls go, and what goes with each. Only `base_url` is required. Calls only read it and it owns nothing, so
 * threads can share one that has no `http`, and a copy can differ for one call.
 */
typedef struct oa_client {
    const char *base_url; /* such as "https://example.com/v2" */
    oa_str bearer;
    oa_http_header_list headers; /* each replaces one that the call would send under its name */
    oa_http_header_list cookies;
    oa_http_header_list query; /* such as an API key */

    oa_http *http;            /* keeps the connection between calls; NULL for a new one each time */
    int64_t timeout_ms;       /* for a whole call; 0 for none */
    int64_t stall_timeout_ms; /* for a silence; 0 for none */
    size_t max_body;          /* of a reply, or of one line of a stream; 0 for OA_HTTP_DEFAULT_MAX_BODY */

    void *context; /* for these two, which may be NULL */

    /* Asked at least every 100 ms. True ends the call with OA_ERROR_CANCELLED. */
    bool (*cancelled)(void *context);

    /* Takes a 2xx reply of another media type as it arrives, without a limit. Its member of the result stays empty. */
    bool (*on_bytes)(void *context, oa_str bytes, oa_error *error);
} oa_client;

/* The value that a reply sets for a cookie, as it must be sent back; absent if it sets none. */
oa_str oa_client_cookie(const oa_http_reply *reply, const char *name);

/* Decodes a reply to which the contract gives no schema, as tolerantly as those to which it does. */
bool oa_client_decode(const oa_http_reply *reply, const oa_type *type, oa_arena *arena, void *out, oa_error *error);

/* The rest is for generated code. */

/* Where one of an operation's responses goes. */
typedef struct oa_outlet {
    size_t offset; /* in the result: of its body, held as an optional field is, or of a bool for a stream or no body */
    bool (*take_line)(const void *stream, const void *slot, oa_error *error);
} oa_outlet;

typedef struct oa_call {
    const oa_operation *operation;
    const oa_outlet *outlets; /* one for each response */
    const void *args;         /* NULL leaves them all unset */
    oa_str bytes;             /* in place of the body */
    oa_str media_type;        /* in place of the documented one */
    const void *stream;       /* NULL drops the lines */
    void *result;             /* starts with an oa_http_reply */
    size_t result_size;
} oa_call;

bool oa_client_call(const oa_client *client, const oa_call *call, oa_arena *arena, oa_error *error);

OA_END_DECLS

#endif
