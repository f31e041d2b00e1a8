/* The transactions of an import, and its report. */
#include "engine/archive/import/internal.h"

/* Other writers wait for a transaction, and a kill loses it. */
#define TRANSACTION_MS 500
#define TRANSACTION_BYTES (32 << 20)

/* A damaged file may make up any number of reasons. */
#define MAX_REPORTED_REASONS 100

batch batch_start(archive *store, oa_arena *arena, intake_report *report)
{
    *report = (intake_report){0};
    return (batch){.store = store, .arena = arena, .report = report};
}

sql *batch_db(batch *self)
{
    if (self->db)
        return self->db;
    self->db = archive_write(self->store, ARCHIVE_MAIN);
    self->began_at = clock_steady();
    self->bytes = 0;
    self->has_changed = false;
    self->before = *self->report;
    sql_run(self->db, "CREATE TEMP TABLE IF NOT EXISTS unindexed (session INTEGER PRIMARY KEY, first_block INTEGER)");
    return self->db;
}

bool batch_is_due(const batch *self)
{
    return self->db && (self->bytes > TRANSACTION_BYTES || clock_steady() - self->began_at > TRANSACTION_MS ||
                        sql_failed(self->db) || archive_is_interrupted(self->store));
}

/* In one statement: FTS5 writes out a segment before every other one that may change several rows. */
static void index_blocks(sql *db)
{
    sql_run(db, "INSERT INTO blocks_fts (rowid, text) SELECT b.id, b.text FROM temp.unindexed u"
                " CROSS JOIN blocks b ON b.id BETWEEN u.first_block AND (u.session << 20) + 1048575");
    sql_run(db, "DELETE FROM temp.unindexed");
}

static void take_back_counts(batch *self)
{
    self->report->sessions_added = self->before.sessions_added;
    self->report->sessions_updated = self->before.sessions_updated;
    self->report->messages = self->before.messages;
}

static void end_transaction(batch *self)
{
    if (self->db && self->has_changed) {
        index_blocks(self->db);
        if (!archive_end(self->store, self->db, &self->error))
            take_back_counts(self);
    } else if (self->db) {
        archive_end_quietly(self->store, self->db, &self->error);
    }
    self->db = NULL;
}

bool batch_commit(batch *self)
{
    end_transaction(self);
    if (!self->error.kind && archive_is_interrupted(self->store))
        oa_error_set(&self->error, OA_ERROR_CANCELLED, "the import was stopped, and goes on when it is run again");
    return !self->error.kind;
}

bool batch_finish(batch *self, oa_error *error)
{
    end_transaction(self);
    ZSTD_freeCCtx(self->compressor);
    oa_arena_free(&self->scratch);
    if (self->error.kind)
        *error = self->error;
    return !self->error.kind;
}

void batch_show_progress(const batch *self, int64_t bytes_of_file)
{
    int64_t done = self->done_bytes + bytes_of_file;
    if (self->progress.show)
        self->progress.show(self->progress.context, done < self->total_bytes ? done : self->total_bytes,
                            self->total_bytes);
}

static intake_skip *find_skip(batch *self, const char *reason)
{
    intake_report *report = self->report;
    if (report->skipped.count >= MAX_REPORTED_REASONS)
        reason = "other reasons";
    for (size_t i = 0; i < report->skipped.count; i++)
        if (oa_str_is(report->skipped.items[i].reason, reason))
            return &report->skipped.items[i];
    intake_skip *skip = OA_PUSH(self->arena, &report->skipped);
    skip->reason = oa_str_copy(self->arena, oa_cstr(reason));
    skip->path = oa_str_copy(self->arena, self->source->path);
    skip->record = self->record;
    return skip;
}

void batch_skip(batch *self, int64_t session, const char *reason)
{
    find_skip(self, reason)->count++;
    sql_run(batch_db(self),
            "INSERT INTO skips (source, session, reason, count, first_record) VALUES (?, ?, ?, 1, ?)"
            " ON CONFLICT DO UPDATE SET count = count + 1",
            self->source->id, session, reason, self->record);
}
