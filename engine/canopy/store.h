/* Canopy's tasks and their events, in the journal. */
#ifndef ENGINE_CANOPY_STORE_H
#define ENGINE_CANOPY_STORE_H

#include "canopy_types.h"
#include "engine/journal/journal.h"

#define CANOPY_TASK_LETTER 'c'

bool canopy_store_migrate(journal *store, oa_error *error);

void canopy_store_put(sql *db, const canopy_task *task);

/* Gives the event the task's next `seq`. */
void canopy_store_append(sql *db, oa_str id, canopy_event event);

/* Fails the transaction with OA_ERROR_NOT_FOUND if there is none. */
bool canopy_store_get(sql *db, oa_str id, oa_arena *arena, canopy_task *task);

/* Newest first. */
canopy_tasks canopy_store_list(sql *db, bool only_running, oa_arena *arena);

int64_t canopy_store_count_running(sql *db, oa_str instance);
canopy_event_list canopy_store_events(sql *db, oa_str id, int64_t after, oa_arena *arena);

#endif
