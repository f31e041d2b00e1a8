/* The Host's error shape. */
#ifndef HANDLERS_PROBLEM_H
#define HANDLERS_PROBLEM_H

#include "control_types.h"
#include "oa/exchange.h"

/* Points into `error`. */
control_error_reply problem_of_error(const oa_error *error, int status, oa_arena *arena);

/* The server's oa_refusal_writer. */
int problem_send(oa_exchange *exchange, int status, const oa_error *error);

#endif
