/* A task's cost, which only the proxy knows, and its end. */
#ifndef ENGINE_CANOPY_SETTLE_H
#define ENGINE_CANOPY_SETTLE_H

#include "canopy_types.h"
#include "engine/canopy/parts.h"
#include "proxy_types.h"

/* Brings the task's cost and counts up to date. False if the proxy cannot be asked. */
bool settle_read_account(const canopy_parts *parts, canopy_task *task, proxy_limit *exhausted);

/* The same, after ending the task's token. Without the proxy, the cost is marked provisional. */
bool settle_close_account(const canopy_parts *parts, canopy_task *task, proxy_limit *exhausted);

/* Journals the end of a task that has its outcome, and its answer or its reason. */
bool settle_task(const canopy_parts *parts, canopy_task *task, oa_opt_int exit_status, oa_error *error);

#endif
