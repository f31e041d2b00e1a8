/* SQL for tasks. */
#include "engine/agent/task_store.h"

static const char *const MIGRATIONS[] = {
    "CREATE TABLE tasks (id TEXT PRIMARY KEY, at INTEGER NOT NULL, turn TEXT NOT NULL);"
    "CREATE VIEW history_tasks AS SELECT at, 'task.turn' AS kind, id AS subject, turn AS data FROM tasks;",
};

bool task_store_migrate(journal *store, oa_error *error)
{
    return journal_migrate(store, "tasks", MIGRATIONS, OA_COUNT(MIGRATIONS), error);
}

void task_store_put(sql *db, oa_str id, int64_t now, const tasks_turn *turn)
{
    sql_run(db, "INSERT OR REPLACE INTO tasks (id, at, turn) VALUES (?, ?, ?)", id, now,
            sql_json(&tasks_turn_descriptor, turn));
}

bool task_store_find(sql *db, oa_str id, oa_arena *arena, tasks_turn *turn)
{
    sql_row *row = sql_first(db, "SELECT turn FROM tasks WHERE id = ?", id);
    return row && sql_decode(row, 0, &tasks_turn_descriptor, arena, turn);
}
