#include "engine/inference/store.h"

static const char *const migrations[] = {
    "CREATE TABLE store_sessions ("
    "    id TEXT NOT NULL UNIQUE,"
    "    secret_hash TEXT NOT NULL,"
    "    client TEXT,"
    "    opened_at INTEGER NOT NULL,"
    "    last_at INTEGER NOT NULL,"
    "    turns INTEGER NOT NULL DEFAULT 0,"
    "    prompt_tokens INTEGER NOT NULL DEFAULT 0,"
    "    completion_tokens INTEGER NOT NULL DEFAULT 0,"
    "    revoked INTEGER NOT NULL DEFAULT 0"
    ") STRICT;"
    "CREATE INDEX store_sessions_open ON store_sessions (last_at) WHERE NOT revoked;",
};

bool inference_store_migrate(journal *store, oa_error *error)
{
    return journal_migrate(store, "inference", migrations, OA_COUNT(migrations), error);
}

void inference_store_add(sql *db, oa_str id, oa_str secret_hash, oa_str client, int64_t now)
{
    sql_run(db, "INSERT INTO store_sessions (id, secret_hash, client, opened_at, last_at) VALUES (?1, ?2, ?3, ?4, ?4)",
            id, secret_hash, client, now);
}

void inference_store_count(sql *db, oa_str id, inference_tokens tokens, int64_t now)
{
    sql_run(db,
            "UPDATE store_sessions SET last_at = ?, turns = turns + 1, prompt_tokens = prompt_tokens + ?,"
            " completion_tokens = completion_tokens + ? WHERE id = ?",
            now, tokens.prompt, tokens.completion, id);
}

void inference_store_revoke(sql *db, oa_str id)
{
    sql_run(db, "UPDATE store_sessions SET revoked = 1 WHERE id = ?", id);
}

bool inference_store_find(sql *db, oa_str id, oa_arena *arena, store_session_key *key)
{
    sql_row *row = sql_first(db, "SELECT secret_hash, revoked FROM store_sessions WHERE id = ?", id);
    if (row)
        *key = (store_session_key){.secret_hash = sql_text(row, 0, arena), .revoked = sql_int(row, 1)};
    return row != NULL;
}

store_session_list inference_store_list_open(sql *db, int64_t limit, oa_arena *arena)
{
    store_session_list sessions = {0};
    sql_row *row = sql_query(db,
                             "SELECT id, client, opened_at, last_at, turns, prompt_tokens, completion_tokens"
                             " FROM store_sessions WHERE NOT revoked ORDER BY last_at DESC, rowid DESC LIMIT ?",
                             limit);
    while (sql_next(row))
        *OA_PUSH(arena, &sessions) = (inference_session){
            .id = sql_text(row, 0, arena),
            .client = sql_text(row, 1, arena),
            .opened_ts = sql_int(row, 2) / MS_PER_SECOND,
            .last_ts = sql_int(row, 3) / MS_PER_SECOND,
            .turns = sql_int(row, 4),
            .tokens = {.prompt = sql_int(row, 5), .completion = sql_int(row, 6)},
        };
    return sessions;
}
