/* One line for each request. It leaves out all that may hold a secret: the query, the headers and the body. */
#ifndef HANDLERS_REQUEST_LOG_H
#define HANDLERS_REQUEST_LOG_H

#include "oa/server.h"

/* The server's `log`. `context` is the listeners. */
void request_log(void *context, const oa_log_entry *entry);

#endif
