/* One request and its reply, as generated server code and handlers see them. */
#ifndef OA_EXCHANGE_H
#define OA_EXCHANGE_H

#include "oa/operation.h"

OA_BEGIN_DECLS

typedef struct oa_exchange oa_exchange;

/* An operation tied to its handler. `serve` gets the bound arguments struct, and returns the status that it sent. */
typedef struct oa_route {
    const oa_operation *operation;
    int (*serve)(oa_exchange *exchange, void *args);
} oa_route;

typedef struct oa_route_table {
    const oa_api *api;
    const oa_route *routes; /* the operations that have handlers */
    size_t route_count;
} oa_route_table;

/* Lives until the reply is sent. */
oa_arena *oa_exchange_arena(oa_exchange *exchange);

/* The pointer that the route table was mounted with. */
void *oa_exchange_context(const oa_exchange *exchange);

/* The request's Content-Type with its parameters, such as a multipart boundary; absent if it has none. */
oa_str oa_exchange_media_type(const oa_exchange *exchange);

/* The body, if it came as one of the operation's other media types; else absent. */
oa_str oa_exchange_other_body(const oa_exchange *exchange);

/*
 * Sends the whole reply, and returns `status`. `slot` points to what `content->ref` describes, which is an oa_str for
 * text and bytes, and is NULL for OA_MEDIA_NONE.
 */
int oa_reply(oa_exchange *exchange, int status, const oa_content *content, const void *slot);

/* Sends one line of a stream at once, after the head if it is the first. False once the client has gone. */
bool oa_stream_send(oa_exchange *exchange, int status, const oa_content *content, const void *slot);

/* Ends a stream, which may be empty, and returns `status`. */
int oa_stream_end(oa_exchange *exchange, int status, const oa_content *content);

OA_END_DECLS

#endif
