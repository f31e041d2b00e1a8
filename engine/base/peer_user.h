/* Which user of this machine is at the other end of a loopback connection. */
#ifndef ENGINE_BASE_PEER_USER_H
#define ENGINE_BASE_PEER_USER_H

#include "oa/error.h"

#include <sys/types.h>

/* Asks the kernel about a connected IPv4 socket. Fails if the other end is elsewhere, or has been closed. */
bool peer_user_find(int connection, uid_t *user, oa_error *error);

#endif
