#include "engine/peers/identity.h"

static const char *const migrations[] = {
    "CREATE TABLE identity (endpoint_id TEXT NOT NULL) STRICT;"
    "INSERT INTO identity VALUES ('host-' || lower(hex(randomblob(8))));",
};

bool identity_load(journal *store, oa_arena *arena, oa_str *endpoint_id, oa_error *error)
{
    if (!journal_migrate(store, "identity", migrations, OA_COUNT(migrations), error))
        return false;
    sql *db = journal_read(store);
    sql_row *row = sql_first(db, "SELECT endpoint_id FROM identity");
    if (row)
        *endpoint_id = sql_text(row, 0, arena);
    else
        sql_fail(db, OA_ERROR_INTERNAL, "the journal has lost the Host's id");
    return journal_end(db, error);
}
