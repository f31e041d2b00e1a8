/*
 * The journal: all of the Host's history, in one SQLite file. Each module keeps its own tables, and the SQL for them
 * in its own store file. Any thread may use a journal, for one transaction at a time.
 *
 *     sql *db = journal_write(journal);
 *     oa_str id = journal_next_id(db, 'p', arena);
 *     sql_run(db, "INSERT INTO pets (id, name) VALUES (?, ?)", id, name);
 *     journal_record(db, "pet.adopted", id, NULL, NULL);
 *     return journal_end(db, error);
 */
#ifndef ENGINE_JOURNAL_JOURNAL_H
#define ENGINE_JOURNAL_JOURNAL_H

#include "engine/base/clock.h"
#include "engine/journal/sql.h"

typedef struct journal journal;

/* Opens or creates journal.db in `home`, whose lock the caller holds. `clock` outlives the journal. */
journal *journal_open(const char *home, wall_clock *clock, oa_error *error);

/* No transaction may be open. Takes NULL. */
void journal_close(journal *self);

/*
 * Brings a module's tables up to date, all or nothing. Step N, a script, turns format N into N + 1, from nothing at 0.
 * A released step never changes: add another. A file with a newer format is refused with OA_ERROR_CONFLICT.
 *
 * To have a table in `conifer journal export`, create a view named history_SOMETHING with the columns `at`
 * (milliseconds), `kind`, `subject` and `data` (JSON text or NULL).
 */
bool journal_migrate(journal *self, const char *module, const char *const *steps, size_t count, oa_error *error);

/* Starts a transaction that sees one moment of what is committed. It never waits for a writer. */
OA_NEVER_NULL sql *journal_read(journal *self);

/* Starts a transaction that may write, and read. Other writers wait until it ends, so do nothing slow inside. */
OA_NEVER_NULL sql *journal_write(journal *self);

/*
 * Ends either kind. True means that nothing in it failed, and that what it wrote is on the disk. Otherwise none of it
 * is. Writers that overlap share one commit.
 */
bool journal_end(sql *db, oa_error *error);

/* In a write: `letter` and the next number for that letter, from 1. Once committed, it is never given again. */
oa_str journal_next_id(sql *db, char letter, oa_arena *arena);

/* The number in an id with this letter, or 0 if it is no such id. */
int64_t journal_id_number(oa_str id, char letter);

/*
 * In a write: adds to the record of acts, which nothing can change afterwards. `kind` reads "noun.verbed", and
 * `subject` is what it was done to. `data`, of the generated `type`, may be NULL, and holds no secret.
 */
void journal_record(sql *db, const char *kind, oa_str subject, const oa_type *type, const void *data);

#endif
