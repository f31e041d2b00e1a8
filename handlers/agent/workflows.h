/* How the operations that store an Ensemble are mounted. */
#ifndef HANDLERS_AGENT_WORKFLOWS_H
#define HANDLERS_AGENT_WORKFLOWS_H

#include "oa/server.h"

/* Their 400 is a LintReport, even for a body that never reaches the handler. Leaves other operations alone. */
void workflows_configure(const oa_operation *operation, oa_hooks *hooks);

#endif
