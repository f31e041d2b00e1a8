#ifndef HANDLERS_OBSERVE_QUERIES_H
#define HANDLERS_OBSERVE_QUERIES_H

#include "oa/server.h"

/* Has the observe plane refuse a body in its own envelope. */
void queries_configure(const oa_operation *operation, oa_hooks *hooks);

#endif
