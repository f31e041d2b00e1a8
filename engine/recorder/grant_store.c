#include "engine/recorder/grant_store.h"

#define SELECT_GRANTS "SELECT rack_id, armed_ms, days, max_bytes, tool_io_full, token_hash, purging_by FROM racks "

static const char *const migrations[] = {
    "CREATE TABLE racks ("
    "    rack_id TEXT PRIMARY KEY, armed_ms INTEGER, days INTEGER NOT NULL, max_bytes INTEGER NOT NULL,"
    "    tool_io_full INTEGER NOT NULL, token_hash TEXT, purging_by TEXT"
    ") STRICT, WITHOUT ROWID;",
};

bool grant_store_migrate(journal *history, oa_error *error)
{
    return journal_migrate(history, "recorder", migrations, OA_COUNT(migrations), error);
}

static rack_grant read_grant(sql_row *row, oa_arena *arena)
{
    return (rack_grant){
        .rack_id = sql_text(row, 0, arena),
        .armed_ms = sql_opt_int(row, 1),
        .terms = {.days = sql_int(row, 2), .max_bytes = sql_int(row, 3), .tool_io_full = sql_int(row, 4)},
        .token_hash = sql_text(row, 5, arena),
        .purging_by = sql_text(row, 6, arena),
    };
}

bool grant_store_list(journal *history, oa_arena *arena, rack_grant_list *grants, oa_error *error)
{
    *grants = (rack_grant_list){0};
    sql *db = journal_read(history);
    for (sql_row *row = sql_query(db, SELECT_GRANTS "ORDER BY rack_id"); sql_next(row);)
        OA_APPEND(arena, grants, read_grant(row, arena));
    return journal_end(db, error);
}

bool grant_store_find(journal *history, oa_str rack_id, oa_arena *arena, rack_grant *grant, oa_error *error)
{
    sql *db = journal_read(history);
    sql_row *row = sql_first(db, SELECT_GRANTS "WHERE rack_id = ?", rack_id);
    if (row)
        *grant = read_grant(row, arena);
    return journal_end(db, error);
}

void grant_store_save(sql *db, const rack_grant *grant)
{
    sql_run(db, "REPLACE INTO racks VALUES (?, ?, ?, ?, ?, ?, ?)", grant->rack_id, grant->armed_ms, grant->terms.days,
            grant->terms.max_bytes, grant->terms.tool_io_full, grant->token_hash, grant->purging_by);
}
