/* Who may use which routes. A route without any of these traits needs the Host's token, if it has one. */
#ifndef HANDLERS_GATES_ACCESS_H
#define HANDLERS_GATES_ACCESS_H

#include "oa/server.h"

typedef enum access_trait {
    ACCESS_PUBLIC = 1 << 0,       /* needs no token */
    ACCESS_PEERS = 1 << 1,        /* a peer's token will do */
    ACCESS_LOOPBACK = 1 << 2,     /* is not served on the LAN */
    ACCESS_OPERATOR = 1 << 3,     /* needs the operator credential as well */
    ACCESS_FAILS_CLOSED = 1 << 4, /* is closed on a Host that has no token */
    ACCESS_ARCHIVE = 1 << 5,      /* has the archive's gates and error shape, so a browser's credential will do */
    ACCESS_NO_PASS = 1 << 6,      /* is beyond that credential's scopes */
} access_trait;

/* Sets of access_trait. */
unsigned access_of_path(oa_str path, size_t listener);
unsigned access_of_request(const oa_request *request);

#endif
