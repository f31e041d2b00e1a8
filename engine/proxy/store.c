#include "engine/proxy/store.h"

#include "engine/journal/connection.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

#define FORMAT 1

struct account_store {
    oa_arena arena;
    sql *db;
    sql *flusher; /* a connection of its own, so that no call waits for the disk */
    pthread_mutex_t flush_lock;
};

static const char schema[] = "BEGIN;"
                             "CREATE TABLE accounts ("
                             "  number INTEGER PRIMARY KEY,"
                             "  id TEXT NOT NULL UNIQUE,"
                             "  token_hash TEXT NOT NULL UNIQUE,"
                             "  is_open INTEGER NOT NULL,"
                             "  account TEXT NOT NULL,"
                             "  owed INTEGER NOT NULL DEFAULT 0,"
                             "  last_seq INTEGER NOT NULL DEFAULT 0);"
                             "CREATE INDEX open_accounts ON accounts (number) WHERE is_open;"
                             "PRAGMA user_version = 1;"
                             "COMMIT;";

static bool prepare(sql *db, oa_error *error)
{
    int64_t format = sql_number(db, "PRAGMA user_version");
    if (!sql_settle(db, error))
        return false;
    if (format > FORMAT)
        return oa_fail(error, OA_ERROR_CONFLICT, "%s has format %" PRId64 ", which needs a newer Conifer", db->path,
                       format);
    sql_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;");
    if (format == 0)
        sql_script(db, schema);
    return sql_settle(db, error);
}

account_store *account_store_open(const char *home, oa_error *error)
{
    oa_arena arena = {0};
    account_store *self = OA_NEW(&arena, account_store);
    const char *path = oa_str_format(&arena, "%s/proxy.db", home).ptr;
    *self = (account_store){.arena = arena, .flush_lock = PTHREAD_MUTEX_INITIALIZER};
    int created = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600); /* SQLite's mode would be 0644 */
    if (created >= 0)
        close(created);
    self->db = sql_connect(path, SQLITE_OPEN_READWRITE);
    self->flusher = sql_connect(path, SQLITE_OPEN_READWRITE);
    if (prepare(self->db, error))
        return self;
    account_store_close(self);
    return NULL;
}

void account_store_close(account_store *self)
{
    if (!self)
        return;
    sql_disconnect(self->flusher);
    sql_disconnect(self->db);
    oa_arena arena = self->arena;
    oa_arena_free(&arena);
}

bool account_store_flush(account_store *self, oa_error *error)
{
    pthread_mutex_lock(&self->flush_lock);
    sql_script(self->flusher, "SELECT 1 FROM accounts LIMIT 1; PRAGMA wal_checkpoint(PASSIVE);");
    bool flushed = sql_settle(self->flusher, error);
    pthread_mutex_unlock(&self->flush_lock);
    return flushed;
}

bool account_store_add(account_store *self, proxy_account *account, oa_str token_hash, oa_arena *arena, oa_error *error)
{
    int64_t number = sql_number(self->db, "SELECT max(number) FROM accounts") + 1;
    account->id = oa_str_format(arena, "k%" PRId64, number);
    sql_run(self->db, "INSERT INTO accounts (number, id, token_hash, is_open, account) VALUES (?, ?, ?, 1, ?)", number,
            account->id, token_hash, sql_json(&proxy_account_descriptor, account));
    return sql_settle(self->db, error);
}

bool account_store_save(account_store *self, const proxy_account *account, int64_t new_calls, oa_error *error)
{
    bool is_open = account->state == PROXY_ACCOUNT_STATE_LIVE || account->reserved_nanousd > 0;
    sql_run(self->db, "UPDATE accounts SET account = ?, is_open = ?, owed = owed + ? WHERE id = ?",
            sql_json(&proxy_account_descriptor, account), is_open, new_calls, account->id);
    return sql_settle(self->db, error);
}

static bool read_one(sql *db, sql_row *row, oa_arena *arena, proxy_account *account, oa_error *error)
{
    if (!row || !sql_decode(row, 0, &proxy_account_descriptor, arena, account))
        sql_fail(db, OA_ERROR_NOT_FOUND, "there is no such token");
    return sql_settle(db, error);
}

bool account_store_get(account_store *self, oa_str id, oa_arena *arena, proxy_account *account, oa_error *error)
{
    return read_one(self->db, sql_first(self->db, "SELECT account FROM accounts WHERE id = ?", id), arena, account,
                    error);
}

bool account_store_find(account_store *self, oa_str token_hash, oa_arena *arena, proxy_account *account,
                        oa_error *error)
{
    return read_one(self->db, sql_first(self->db, "SELECT account FROM accounts WHERE token_hash = ?", token_hash),
                    arena, account, error);
}

bool account_store_list(account_store *self, bool all, oa_arena *arena, proxy_account_list *accounts, oa_error *error)
{
    *accounts = (proxy_account_list){0};
    sql_row *row = all ? sql_query(self->db, "SELECT account FROM accounts ORDER BY number DESC")
                       : sql_query(self->db, "SELECT account FROM accounts WHERE is_open ORDER BY number DESC");
    while (sql_next(row))
        sql_decode(row, 0, &proxy_account_descriptor, arena, OA_PUSH(arena, accounts));
    return sql_settle(self->db, error);
}

bool account_store_marks(account_store *self, oa_str id, oa_arena *arena, record_marks *marks, oa_error *error)
{
    *marks = (record_marks){0};
    sql_row *row = id.ptr ? sql_query(self->db, "SELECT id, owed, last_seq FROM accounts WHERE id = ?", id)
                          : sql_query(self->db, "SELECT id, owed, last_seq FROM accounts WHERE owed > 0");
    while (sql_next(row))
        OA_APPEND(arena, marks, (record_mark){sql_text(row, 0, arena), sql_int(row, 1), sql_int(row, 2)});
    return sql_settle(self->db, error);
}

bool account_store_mark(account_store *self, oa_str id, int64_t calls, int64_t last_seq, oa_error *error)
{
    sql_run(self->db, "UPDATE accounts SET owed = owed - ?, last_seq = ? WHERE id = ?", calls, last_seq, id);
    return sql_settle(self->db, error);
}
