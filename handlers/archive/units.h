/* How the routes of the query language are mounted. */
#ifndef HANDLERS_ARCHIVE_UNITS_H
#define HANDLERS_ARCHIVE_UNITS_H

#include "oa/server.h"

/* For the mount of search_routes: lets the parameters that are lists repeat. */
void units_configure(void *context, const oa_operation *operation, oa_hooks *hooks);

#endif
