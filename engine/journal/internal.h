/* The journal, as its own files see it. */
#ifndef ENGINE_JOURNAL_INTERNAL_H
#define ENGINE_JOURNAL_INTERNAL_H

#include "engine/journal/connection.h"
#include "engine/journal/journal.h"
#include "engine/journal/readers.h"

#define JOURNAL_FILE "journal.db"

struct journal {
    char *path;
    wall_clock *clock;

    readers readers;

    _Atomic int queued; /* writers that wait for `write_lock` */
    pthread_mutex_t write_lock;
    sql *writer;
    struct rider *riders; /* writers that are done, and wait for the commit */
    size_t batch_size;    /* how many writers the open transaction has had */
};

/* Ends a write. */
bool journal_commit(journal *self, oa_error *error);

/* Creates or upgrades the journal's own tables. */
bool journal_create_tables(journal *self, oa_error *error);

/* The format of those tables, or 0 in a blank file. A foreign file or a newer format fails the transaction. */
size_t journal_check_format(sql *db);

#endif
