#ifndef HANDLERS_CANOPY_TASKS_H
#define HANDLERS_CANOPY_TASKS_H

#include "oa/server.h"

/* Puts every error of the canopy plane in its envelope. */
void canopy_configure(const oa_operation *operation, oa_hooks *hooks);

#endif
