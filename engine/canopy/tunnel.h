/*
 * The one way out of a sandbox that has no network. The leg listens on its own loopback and hands that socket to the
 * Host, which joins each connection to the proxy. So a leg cannot go around its budget, or reach any other port.
 */
#ifndef ENGINE_CANOPY_TUNNEL_H
#define ENGINE_CANOPY_TUNNEL_H

#include "oa/error.h"

#define TUNNEL_PORT 8402
#define TUNNEL_URL "http://127.0.0.1:8402"

/* Inside: sends the listening socket over `channel`, and closes both. */
bool tunnel_offer(int channel, oa_error *error);

/* Outside. `channel` stays the caller's, and open until tunnel_close(), which takes NULL. */
typedef struct tunnel tunnel;

tunnel *tunnel_open(int channel, int proxy_port, oa_error *error);
void tunnel_close(tunnel *self);

#endif
