#include "engine/canopy/store.h"

static const char *const MIGRATIONS[] = {
    "CREATE TABLE canopy_tasks ("
    "  number INTEGER PRIMARY KEY, instance TEXT NOT NULL, is_running INTEGER NOT NULL, task TEXT NOT NULL);"
    "CREATE INDEX canopy_running ON canopy_tasks (instance) WHERE is_running;"
    "CREATE TABLE canopy_events ("
    "  number INTEGER NOT NULL REFERENCES canopy_tasks, seq INTEGER NOT NULL, at INTEGER NOT NULL,"
    "  type TEXT NOT NULL, event TEXT NOT NULL, PRIMARY KEY (number, seq));"
    "CREATE VIEW history_canopy AS"
    "  SELECT at, 'canopy.' || type AS kind, 'c' || number AS subject, event AS data FROM canopy_events;",
};

static int64_t number_of(oa_str id)
{
    return journal_id_number(id, CANOPY_TASK_LETTER);
}

bool canopy_store_migrate(journal *store, oa_error *error)
{
    return journal_migrate(store, "canopy", MIGRATIONS, OA_COUNT(MIGRATIONS), error);
}

void canopy_store_put(sql *db, const canopy_task *task)
{
    bool is_running = task->disposition == CANOPY_DISPOSITION_RUNNING;
    sql_run(db,
            "INSERT INTO canopy_tasks (number, instance, is_running, task) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (number) DO UPDATE SET is_running = excluded.is_running, task = excluded.task",
            number_of(task->task), task->instance, is_running, sql_json(&canopy_task_descriptor, task));
}

void canopy_store_append(sql *db, oa_str id, canopy_event event)
{
    event.seq = sql_number(db, "SELECT max(seq) FROM canopy_events WHERE number = ?", number_of(id)) + 1;
    sql_run(db, "INSERT INTO canopy_events (number, seq, at, type, event) VALUES (?, ?, ?, ?, ?)", number_of(id),
            event.seq, event.ts_ms, canopy_event_type_name(event.type), sql_json(&canopy_event_descriptor, &event));
}

bool canopy_store_get(sql *db, oa_str id, oa_arena *arena, canopy_task *task)
{
    sql_row *row = sql_first(db, "SELECT task FROM canopy_tasks WHERE number = ?", number_of(id));
    if (!row)
        return sql_fail(db, OA_ERROR_NOT_FOUND, "there is no canopy task `%.*s`",
                        OA_STR_ARG(oa_utf8_truncate(id, 100)));
    return sql_decode(row, 0, &canopy_task_descriptor, arena, task);
}

canopy_tasks canopy_store_list(sql *db, bool only_running, oa_arena *arena)
{
    canopy_tasks tasks = {0};
    sql_row *row = only_running ? sql_query(db, "SELECT task FROM canopy_tasks WHERE is_running ORDER BY number DESC")
                                : sql_query(db, "SELECT task FROM canopy_tasks ORDER BY number DESC");
    while (sql_next(row))
        sql_decode(row, 0, &canopy_task_descriptor, arena, OA_PUSH(arena, &tasks));
    return tasks;
}

int64_t canopy_store_count_running(sql *db, oa_str instance)
{
    return sql_number(db, "SELECT count(*) FROM canopy_tasks WHERE is_running AND instance = ?", instance);
}

canopy_event_list canopy_store_events(sql *db, oa_str id, int64_t after, oa_arena *arena)
{
    canopy_event_list events = {0};
    sql_row *row = sql_query(db, "SELECT event FROM canopy_events WHERE number = ? AND seq > ? ORDER BY seq",
                             number_of(id), after);
    while (sql_next(row))
        sql_decode(row, 0, &canopy_event_descriptor, arena, OA_PUSH(arena, &events));
    return events;
}
