#include "engine/sessions/store.h"

/* The one index gives each shelf in order, so no query's cost grows with the history. */
static const char *const migrations[] = {
    "CREATE TABLE sessions ("
    "    id TEXT NOT NULL UNIQUE,"
    "    shelf INTEGER NOT NULL,"
    "    position INTEGER NOT NULL,"
    "    session TEXT NOT NULL," /* a Session */
    "    receipt TEXT,"          /* a WorkReceipt */
    "    started_at INTEGER NOT NULL,"
    "    retried_from TEXT,"
    "    secret_hash TEXT,"
    "    heard_at INTEGER NOT NULL,"
    "    window_ms INTEGER NOT NULL"
    ") STRICT;"
    "CREATE INDEX sessions_in_order ON sessions (shelf, position);",
};

#define SELECT_RECORDS \
    "SELECT session, shelf, started_at, retried_from, secret_hash, heard_at, window_ms, position FROM sessions "

/* On the shelf that argument 2 names. */
#define NEXT_POSITION "(SELECT coalesce(max(position), 0) + 1 FROM sessions WHERE shelf = ?2)"

bool session_store_migrate(journal *store, oa_error *error)
{
    return journal_migrate(store, "sessions", migrations, OA_COUNT(migrations), error);
}

void session_store_add(sql *db, const session_record *record)
{
    sql_run(db,
            "INSERT INTO sessions (id, shelf, position, session, started_at, retried_from, secret_hash, heard_at, "
            "window_ms)"
            " VALUES (?1, ?2, " NEXT_POSITION ", ?3, ?4, ?5, ?6, ?7, ?8)",
            record->row.id, record->shelf, sql_json(&host_session_descriptor, &record->row), record->started_at,
            record->retried_from, record->secret_hash, record->heard_at, record->window);
}

/* Two statements, so that a session that stays on its shelf costs no write to the index. */
void session_store_update(sql *db, const session_record *record)
{
    sql_run(db, "UPDATE sessions SET session = ?, secret_hash = ?, heard_at = ? WHERE id = ?",
            sql_json(&host_session_descriptor, &record->row), record->secret_hash, record->heard_at, record->row.id);
    sql_run(db, "UPDATE sessions SET shelf = ?2, position = " NEXT_POSITION " WHERE id = ?1 AND shelf != ?2",
            record->row.id, record->shelf);
}

void session_store_set_receipt(sql *db, const host_work_receipt *receipt)
{
    sql_run(db, "UPDATE sessions SET receipt = ? WHERE id = ?", sql_json(&host_work_receipt_descriptor, receipt),
            receipt->session_id);
}

static bool read_record(sql_row *row, oa_arena *arena, session_record *record)
{
    *record = (session_record){
        .shelf = (session_shelf)sql_int(row, 1),
        .started_at = sql_int(row, 2),
        .retried_from = sql_text(row, 3, arena),
        .secret_hash = sql_text(row, 4, arena),
        .heard_at = sql_int(row, 5),
        .window = sql_int(row, 6),
    };
    return sql_decode(row, 0, &host_session_descriptor, arena, &record->row);
}

static session_record_list read_records(sql_row *row, oa_arena *arena)
{
    session_record_list records = {0};
    for (session_record record; sql_next(row) && read_record(row, arena, &record);)
        OA_APPEND(arena, &records, record);
    return records;
}

bool session_store_find(sql *db, oa_str id, oa_arena *arena, session_record *record)
{
    sql_row *row = sql_first(db, SELECT_RECORDS "WHERE id = ?", id);
    return row && read_record(row, arena, record);
}

bool session_store_find_receipt(sql *db, oa_str id, oa_arena *arena, host_work_receipt *receipt)
{
    sql_row *row = sql_first(db, "SELECT receipt FROM sessions WHERE id = ?", id);
    return row && sql_decode(row, 0, &host_work_receipt_descriptor, arena, receipt);
}

session_record_list session_store_list(sql *db, session_shelf shelf, int64_t limit, oa_arena *arena)
{
    return read_records(sql_query(db, SELECT_RECORDS "WHERE shelf = ? ORDER BY position DESC LIMIT ?", shelf, limit),
                        arena);
}

session_record_list session_store_list_ended(sql *db, int64_t *position, int64_t limit, oa_arena *arena)
{
    session_record_list records = {0};
    sql_row *row = sql_query(db, SELECT_RECORDS "WHERE shelf = ? AND position > ? ORDER BY position LIMIT ?",
                             SHELF_HISTORY, *position, limit);
    for (session_record record; sql_next(row) && read_record(row, arena, &record); *position = sql_int(row, 7))
        OA_APPEND(arena, &records, record);
    return records;
}

session_record_list session_store_list_silent(sql *db, int64_t now, int64_t windows, oa_arena *arena)
{
    sql_row *row =
        sql_query(db, SELECT_RECORDS "WHERE shelf = ? AND secret_hash NOT NULL AND heard_at + window_ms * ? <= ?",
                  SHELF_LIVE, windows, now);
    return read_records(row, arena);
}

int64_t session_store_count_external(sql *db)
{
    return sql_number(db, "SELECT count(secret_hash) FROM sessions WHERE shelf = ?", SHELF_LIVE);
}
