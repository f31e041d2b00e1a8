/* A SQLite connection with its compiled statements, as the journal's own files see it. */
#ifndef ENGINE_JOURNAL_CONNECTION_H
#define ENGINE_JOURNAL_CONNECTION_H

#include "engine/journal/sql.h"

#include <sqlite3.h>

#define SQL_BUCKETS 128

struct sql {
    sqlite3 *handle;
    const char *path;
    bool is_rebuildable;     /* so that deleting it mends any damage */
    struct journal *journal; /* that lent it out */
    struct sql *next_idle;
    oa_error error;                /* the first of this transaction */
    sql_row *buckets[SQL_BUCKETS]; /* every statement so far, by the hash of its text */
    sql_row *running;              /* the queries of this transaction */
    sql_row *drafts;               /* those of them that are not kept */
    int64_t deadline;              /* by clock_steady(), or 0 */
    oa_arena arena;                /* holds the statements' rows */
    oa_arena scratch;              /* for encoding arguments */
};

/* `flags` are SQLite's. `path` outlives the connection. A failure to open sticks, like any other. */
OA_NEVER_NULL sql *sql_connect(const char *path, int flags);
void sql_disconnect(sql *db);

/* Runs any number of statements, and keeps none. */
void sql_script(sql *db, const char *script);

/* Ends every query, and hands over the failure if there was one. Afterwards the connection works again. */
bool sql_settle(sql *db, oa_error *error);

#endif
