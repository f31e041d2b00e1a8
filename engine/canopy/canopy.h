/* Canopy: places coding agents on tasks, under a budget, and keeps their records. Any thread may call. */
#ifndef ENGINE_CANOPY_CANOPY_H
#define ENGINE_CANOPY_CANOPY_H

#include "engine/canopy/ladder.h"

typedef struct canopy canopy;

/* What was running when the last Host died becomes orphaned. */
canopy *canopy_open(const canopy_parts *parts, oa_error *error);

/* Kills the legs, and settles them. Takes NULL. */
void canopy_close(canopy *self);

/* As ladder_climb(). */
bool canopy_plan(canopy *self, const host_canopy_plan_request *request, oa_arena *arena, verdict *result,
                 oa_error *error);

/* The same, and an admitted task is then running as `*id`. Only a bad request is OA_ERROR_INVALID. */
bool canopy_run(canopy *self, const host_canopy_run_request *request, oa_arena *arena, verdict *result, oa_str *id,
                oa_error *error);

/* Newest first. A provisional cost is made final if the proxy is back. */
bool canopy_list(canopy *self, oa_arena *arena, canopy_tasks *tasks, oa_error *error);

bool canopy_read_events(canopy *self, oa_str id, int64_t after, oa_arena *arena, canopy_replay *replay,
                        oa_error *error);

/* Waits until the task is settled. One that had ended is OA_ERROR_CONFLICT. */
bool canopy_kill(canopy *self, oa_str id, oa_arena *arena, canopy_task *task, oa_error *error);

#endif
