/* How the routes of external sessions are mounted. */
#ifndef HANDLERS_AGENT_EXTERNAL_SESSIONS_H
#define HANDLERS_AGENT_EXTERNAL_SESSIONS_H

#include "oa/server.h"

/* Leaves the hooks of any other operation alone. */
void external_sessions_configure(const oa_operation *operation, oa_hooks *hooks);

#endif
