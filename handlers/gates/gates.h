/* What a request must pass before its parameters and its body are read. docs/security.md gives the reasons. */
#ifndef HANDLERS_GATES_GATES_H
#define HANDLERS_GATES_GATES_H

#include "oa/server.h"

/* The server's `gate`: all the gates, in order. Like each of them, it returns 0 or the status that it sent. */
int gates_admit(oa_exchange *exchange);

int gate_host_header(oa_exchange *exchange);
int gate_origin(oa_exchange *exchange);

OA_PRINTF(3, 4) int gate_refuse(oa_exchange *exchange, int status, const char *format, ...);

#endif
