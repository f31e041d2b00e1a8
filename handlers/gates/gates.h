/* What a request must pass before its parameters and its body are read. docs/security.md gives the reasons. */
#ifndef HANDLERS_GATES_GATES_H
#define HANDLERS_GATES_GATES_H

#include "oa/server.h"

/* The server's `gate`: all the gates, in order. Like each of them, it returns 0 or the status that it sent. */
int gates_admit(oa_exchange *exchange);

int gate_host_header(oa_exchange *exchange);
int gate_origin(oa_exchange *exchange);

/* `access` is the request's set of access_trait. */
int gate_bearer(oa_exchange *exchange, unsigned access);
int gates_admit_to_archive(oa_exchange *exchange, unsigned access);

/* Whether the connection was made by the user that the Host runs as. */
bool exchange_is_own_user(const oa_exchange *exchange, oa_error *error);

/* Absent if the request has none. */
oa_str exchange_bearer(const oa_exchange *exchange);

/* Whether the Host header is localhost or an IP address, and whether it passes the Host's gate. */
bool exchange_names_an_address(oa_exchange *exchange);
bool exchange_names_this_host(oa_exchange *exchange);

/* The origin that the request was sent to, whether a URL lies in it, and whether one lies in `allowed_origins`. */
oa_str exchange_own_origin(oa_exchange *exchange);
bool exchange_is_own_origin(oa_exchange *exchange, oa_str url);
bool exchange_allows_origin(oa_exchange *exchange, oa_str url);

OA_PRINTF(3, 4) int gate_refuse(oa_exchange *exchange, int status, const char *format, ...);

#endif
