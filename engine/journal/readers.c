#include "engine/journal/readers.h"

void readers_init(readers *self, size_t limit)
{
    *self = (readers){.limit = limit};
    pthread_mutex_init(&self->lock, NULL);
}

void readers_close(readers *self)
{
    for (sql *db; (db = readers_take(self));)
        sql_disconnect(db);
    pthread_mutex_destroy(&self->lock);
}

sql *readers_take(readers *self)
{
    pthread_mutex_lock(&self->lock);
    sql *db = self->idle;
    if (db) {
        self->idle = db->next_idle;
        self->count--;
    }
    pthread_mutex_unlock(&self->lock);
    return db;
}

static bool keep(readers *self, sql *db)
{
    pthread_mutex_lock(&self->lock);
    bool kept = self->count < self->limit;
    if (kept) {
        db->next_idle = self->idle;
        self->idle = db;
        self->count++;
    }
    pthread_mutex_unlock(&self->lock);
    return kept;
}

/* A connection that cannot even end its transaction is not used again. */
bool readers_end(readers *self, sql *db, oa_error *error)
{
    bool succeeded = sql_settle(db, error);
    sql_run(db, "ROLLBACK");
    oa_error ignored;
    if (!sql_settle(db, &ignored) || !keep(self, db))
        sql_disconnect(db);
    return succeeded;
}
