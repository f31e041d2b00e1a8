/* What the files behind archive.h share. */
#ifndef ENGINE_ARCHIVE_INTERNAL_H
#define ENGINE_ARCHIVE_INTERNAL_H

#include "engine/archive/archive.h"
#include "engine/journal/connection.h"
#include "engine/journal/readers.h"

typedef struct archive_writer {
    const char *path;
    pthread_mutex_t turnstile; /* held while waiting for `lock` */
    pthread_mutex_t lock;      /* held through a transaction */
    sql *db;
    int64_t changes_before; /* this transaction */
} archive_writer;

struct archive {
    oa_arena arena;
    wall_clock *clock;
    archive_writer writers[ARCHIVE_FILE_COUNT];
    const char *all_paths; /* for a reader's errors: SQLite does not say which of its files failed */

    readers readers;

    /* archive.lock, through which processes take turns to write and wake each other. */
    int lock_file;
    _Atomic uint32_t *bell; /* its first bytes, mapped */
    _Atomic bool interrupted;
};

extern const char archive_schema_text[];

/* Gives a connection the tokenizer that blocks_fts names. A failure sticks. */
void archive_add_tokenizer(sql *db);

/* Gives a connection contains(text, part), which ignores case in every script. A failure sticks. */
void archive_add_contains(sql *db);

/* Gives it the function behind matches_visit(). Returns SQLite's status. */
int archive_add_match_visitor(fts5_api *api);

bool archive_open_lock_file(archive *self, const char *home, oa_error *error);
void archive_close_lock_file(archive *self);

/* Whoever waits to write stands in the turnstile, so a writer that has just committed cannot go again before it. */
void archive_enter_turnstile(archive *self, archive_file file);
void archive_leave_turnstile(archive *self, archive_file file);

/* Wakes every archive_wait(), in every process. */
void archive_ring(archive *self);

/* Creates a file's own tables, or checks that they are ours and of a format that we read. */
bool archive_prepare_file(archive *self, archive_file file, oa_error *error);
bool archive_prepare_user_tables(archive *self, oa_error *error);

#endif
