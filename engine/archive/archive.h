/*
 * The archive's files, and transactions on them. schema.sql describes what is imported. Any thread may use an archive,
 * and any number of processes may have it open, with or without a Host.
 *
 *     sql *db = archive_read(archive);
 *     int64_t count = sql_number(db, "SELECT count(*) FROM sessions");
 *     return archive_end(archive, db, error);
 *
 * libarchive also begins its names with archive_, so no source file includes both its header and this one.
 */
#ifndef ENGINE_ARCHIVE_ARCHIVE_H
#define ENGINE_ARCHIVE_ARCHIVE_H

#include "engine/base/clock.h"
#include "engine/journal/sql.h"

typedef struct archive archive;

/* Each has its own writer, so an import never holds up a mark or a search. */
typedef enum archive_file {
    ARCHIVE_MAIN,  /* archive.db: what was imported */
    ARCHIVE_USER,  /* archive-user.db: what the user made, which names sessions and messages by their public ids */
    ARCHIVE_CACHE, /* archive-cache.db: what may be lost, and is no change to the archive */
    ARCHIVE_FILE_COUNT,
} archive_file;

/* The id of a message or block holds that of its session. */
#define ARCHIVE_PLACE_BITS 20
#define ARCHIVE_SESSION_OF(id) ((id) >> ARCHIVE_PLACE_BITS)
#define ARCHIVE_FIRST_ID(session) ((int64_t)(session) << ARCHIVE_PLACE_BITS)
#define ARCHIVE_LAST_ID(session) (ARCHIVE_FIRST_ID((session) + 1) - 1)

/* Opens or creates the files in `home`, which exists. `clock` outlives the archive. */
archive *archive_open(const char *home, wall_clock *clock, oa_error *error);

/* No transaction may be open. Takes NULL. */
void archive_close(archive *self);

const char *archive_path(const archive *self, archive_file file);
wall_clock *archive_clock(const archive *self);

/*
 * Brings a module's tables up to date, as journal_migrate() does. A table in ARCHIVE_MAIN that says
 * `REFERENCES blocks ON DELETE CASCADE` from its primary key loses a row when that block's text goes or changes.
 */
bool archive_migrate(archive *self, archive_file file, const char *module, const char *const *steps, size_t count,
                     oa_error *error);

/*
 * Starts a transaction that sees one moment of each file, as the schemas `main`, `user` and `cache`. It never waits
 * for a writer. sql_set_deadline() bounds it.
 */
OA_NEVER_NULL sql *archive_read(archive *self);

/* Starts a transaction that writes one file, and sees no other. Writers take turns, whatever their process. */
OA_NEVER_NULL sql *archive_write(archive *self, archive_file file);

/* Ends either kind, all or nothing. A write that changed a row raises the generation, except in ARCHIVE_CACHE. */
bool archive_end(archive *self, sql *db, oa_error *error);

/* The same for a write that changes no query's answer: the generation stays. */
bool archive_end_quietly(archive *self, sql *db, oa_error *error);

/* In a read: a number that every change raises. */
int64_t archive_generation(sql *db);

/*
 * Sleeps until the generation is other than `seen`, whichever process changed it, and returns it. Returns `seen` after
 * `timeout_ms`, unless that is negative, and once the archive is interrupted.
 */
int64_t archive_wait(archive *self, int64_t seen, int64_t timeout_ms);

/* Ends every wait, now and later, and stops an import at its next commit. */
void archive_interrupt(archive *self);
bool archive_is_interrupted(const archive *self);

/* A word or phrase of the user's as one operand of `blocks_fts MATCH`, in which nothing is an operator. */
oa_str archive_match_operand(oa_str text, bool is_prefix, oa_arena *arena);

#endif
