/* One call through the proxy: reserve, send, relay and meter, settle, record. It runs on its caller's thread. */
#ifndef ENGINE_PROXY_RELAY_H
#define ENGINE_PROXY_RELAY_H

#include "engine/proxy/proxy.h"

typedef struct relay_request {
    const proxy_account *account;
    oa_str path;                 /* after /v1, with its query */
    oa_http_header_list headers; /* those of the caller's that go on */
    model_call call;             /* its body is NULL for a GET */
    bool is_free;                /* it runs no model */

    void *context;
    bool (*is_cancelled)(void *context);
    /* Each piece of a reply that is a stream of events, as it arrives. False ends the call. */
    bool (*on_stream)(void *context, const oa_http_reply *head, oa_str bytes);
} relay_request;

typedef struct relay_result {
    oa_http_reply reply; /* its body is empty if it was streamed */
    proxy_limit refused_for;
} relay_result;

/* True if the upstream answered in full, with any status. The call is settled by the time that this returns. */
bool relay_call(proxy *through, const relay_request *request, oa_arena *arena, relay_result *result, oa_error *error);

#endif
