/* Showing an agent's turn as it happens. */
#ifndef TOOLS_CONIFER_TURN_H
#define TOOLS_CONIFER_TURN_H

#include "host_types.h"

/* A line or two on standard error, after `indent`. An answer is not shown: it is the caller's to print. */
void turn_show_event(const host_turn_event *event, const char *indent);

#endif
