/* A leg: a harness in its sandbox, and the pump, a thread that follows it until its task is settled. */
#ifndef ENGINE_CANOPY_LEG_H
#define ENGINE_CANOPY_LEG_H

#include "canopy_types.h"
#include "engine/canopy/parts.h"

typedef struct leg leg;

typedef struct leg_plan {
    const canopy_task *task; /* in the journal already; it is copied */
    process_command command;
    oa_str token;
    int tunnel_port; /* the proxy's, or 0 for a leg that shares the network */
} leg_plan;

/* After a failure, the task is still the caller's to settle. */
leg *leg_start(const canopy_parts *parts, const leg_plan *plan, oa_error *error);

/* Any thread may call these three. Only the first reason to end a leg counts. */
oa_str leg_task_id(const leg *self);
void leg_end(leg *self, canopy_outcome why);
bool leg_is_settled(const leg *self);

/* Waits until it is settled. */
void leg_free(leg *self);

#endif
