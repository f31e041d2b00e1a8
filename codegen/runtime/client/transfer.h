/* One request and its reply over libcurl. Checks and redirects are the business of http.c. */
#ifndef OA_CLIENT_TRANSFER_H
#define OA_CLIENT_TRANSFER_H

#include "oa/http.h"

typedef struct oa_hop {
    oa_http_request request; /* with its defaults filled in */
    oa_url url;
    int64_t started_ms;   /* of the first hop, by oa_transfer_now_ms() */
    const char *location; /* set by the transfer if the reply is a redirect to follow */
} oa_hop;

int64_t oa_transfer_now_ms(void);

bool oa_transfer_run(oa_http *http, oa_hop *hop, oa_arena *arena, oa_http_reply *reply, oa_error *error);

#endif
