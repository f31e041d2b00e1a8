/* A store's idle read-only connections, kept so that a read need not open one. Any thread may use them. */
#ifndef ENGINE_JOURNAL_READERS_H
#define ENGINE_JOURNAL_READERS_H

#include "engine/journal/connection.h"

#include <pthread.h>

typedef struct readers {
    pthread_mutex_t lock;
    sql *idle;
    size_t count;
    size_t limit;
} readers;

void readers_init(readers *self, size_t limit);
void readers_close(readers *self);

/* NULL if none is idle. */
sql *readers_take(readers *self);

/* Ends the transaction, and keeps or closes the connection. Returns whether the read succeeded. */
bool readers_end(readers *self, sql *db, oa_error *error);

#endif
