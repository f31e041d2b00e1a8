/* The tasks' table in the journal. Their state and times are the sessions module's. */
#ifndef ENGINE_AGENT_TASK_STORE_H
#define ENGINE_AGENT_TASK_STORE_H

#include "engine/journal/journal.h"
#include "tasks_types.h"

bool task_store_migrate(journal *store, oa_error *error);

void task_store_put(sql *db, oa_str id, int64_t now, const tasks_turn *turn);
bool task_store_find(sql *db, oa_str id, oa_arena *arena, tasks_turn *turn);

#endif
