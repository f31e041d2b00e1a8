/* What civetweb does not offer of its own sockets. No call gives their descriptors, so they are found by address. */
#ifndef OA_SOCKETS_H
#define OA_SOCKETS_H

#include "oa/base.h"

#include <netinet/in.h>

/* The descriptor of an accepted connection, or -1 if its peer has already reset it. Sets `local->sin_addr`. */
int oa_socket_find(const struct sockaddr_in *peer, struct sockaddr_in *local);

/* Makes a listener refuse connections, and wakes the thread that polls it. */
void oa_socket_stop_listening(const struct sockaddr_in *address);

/* POLLRDHUP shows a hang-up at once, where a write fails only on the second try. */
bool oa_socket_hung_up(int socket);

bool oa_socket_has_input(int socket);

/* How long ago the client connected, for a socket that has sent nothing yet. */
int64_t oa_socket_age_ms(int socket);

/* Stops sending, then discards up to `limit` bytes until the peer closes or falls silent. */
void oa_socket_linger(int socket, size_t limit);

#endif
