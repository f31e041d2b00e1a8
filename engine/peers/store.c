#include "engine/peers/store.h"

static const char *const migrations[] = {
    "CREATE TABLE peer_tokens ("
    "    id INTEGER PRIMARY KEY,"
    "    hash TEXT NOT NULL UNIQUE,"
    "    name TEXT NOT NULL,"
    "    minted_at INTEGER NOT NULL,"
    "    revoked INTEGER NOT NULL DEFAULT 0"
    ") STRICT;"
    "CREATE INDEX peer_tokens_by_name ON peer_tokens (name);",
};

bool peer_store_migrate(journal *store, oa_error *error)
{
    return journal_migrate(store, "peers", migrations, OA_COUNT(migrations), error);
}

void peer_store_add(sql *db, oa_str name, oa_str hash, int64_t now)
{
    sql_run(db, "INSERT INTO peer_tokens (hash, name, minted_at) VALUES (?, ?, ?)", hash, name, now);
}

peer_list peer_store_list(sql *db, oa_arena *arena)
{
    peer_list peers = {0};
    for (sql_row *row = sql_query(db, "SELECT name, minted_at, revoked FROM peer_tokens ORDER BY id"); sql_next(row);)
        OA_APPEND(arena, &peers,
                  (control_peer){.name = sql_text(row, 0, arena),
                                 .minted_ts = sql_int(row, 1) / MS_PER_SECOND,
                                 .revoked = sql_int(row, 2)});
    return peers;
}

static peer_standing standing_in(sql_row *row)
{
    if (!row)
        return PEER_UNKNOWN;
    return sql_int(row, 0) ? PEER_REVOKED : PEER_LIVE;
}

peer_standing peer_store_name_standing(sql *db, oa_str name)
{
    return standing_in(sql_first(db, "SELECT revoked FROM peer_tokens WHERE name = ? ORDER BY revoked LIMIT 1", name));
}

peer_standing peer_store_token_standing(sql *db, oa_str hash)
{
    return standing_in(sql_first(db, "SELECT revoked FROM peer_tokens WHERE hash = ?", hash));
}

void peer_store_revoke(sql *db, oa_str name)
{
    sql_run(db, "UPDATE peer_tokens SET revoked = 1 WHERE name = ?", name);
}
