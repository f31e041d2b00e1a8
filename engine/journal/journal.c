/* Opening the journal, and lending out its connections for reading. */
#include "engine/journal/internal.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A burst may open more readers. Each has a page cache, so only these stay. */
#define MAX_IDLE_READERS 8

/* Past this, every store in the process reuses its cached pages, however many connections it has. */
#define PAGE_CACHES_BYTES (32 << 20)

/* SQLite would create it readable by all. Its other files copy the mode. */
static bool create_private(const char *path, oa_error *error)
{
    if (access(path, F_OK) == 0)
        return true;
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return oa_fail_errno(error, "cannot create %s", path);
    close(fd);
    return true;
}

static bool open_writer(journal *self, oa_error *error)
{
    self->writer = sql_connect(self->path, SQLITE_OPEN_READWRITE);
    self->writer->journal = self;
    journal_check_format(self->writer);
    if (!sql_settle(self->writer, error))
        return false;
    sql_script(self->writer, "PRAGMA journal_mode = WAL;"
                             "PRAGMA synchronous = FULL;"
                             "PRAGMA foreign_keys = ON;"
                             "PRAGMA journal_size_limit = 16777216;");
    return sql_settle(self->writer, error);
}

journal *journal_open(const char *home, wall_clock *clock, oa_error *error)
{
    journal *self = calloc(1, sizeof *self);
    if (!self || asprintf(&self->path, "%s/" JOURNAL_FILE, home) < 0)
        abort();
    self->clock = clock;
    sqlite3_soft_heap_limit64(PAGE_CACHES_BYTES);
    readers_init(&self->readers, MAX_IDLE_READERS);
    pthread_mutex_init(&self->write_lock, NULL);
    if (create_private(self->path, error) && open_writer(self, error) && journal_create_tables(self, error))
        return self;
    journal_close(self);
    return NULL;
}

/* The writer closes last, and folds the log into the file. */
void journal_close(journal *self)
{
    if (!self)
        return;
    readers_close(&self->readers);
    sql_disconnect(self->writer);
    pthread_mutex_destroy(&self->write_lock);
    free(self->path);
    free(self);
}

sql *journal_read(journal *self)
{
    sql *db = readers_take(&self->readers);
    if (!db)
        db = sql_connect(self->path, SQLITE_OPEN_READONLY);
    db->journal = self;
    sql_run(db, "BEGIN");
    return db;
}

bool journal_end(sql *db, oa_error *error)
{
    journal *self = db->journal;
    return db == self->writer ? journal_commit(self, error) : readers_end(&self->readers, db, error);
}
