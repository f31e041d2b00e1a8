/* What the files behind import.h and transcript.h share. */
#ifndef ENGINE_ARCHIVE_IMPORT_INTERNAL_H
#define ENGINE_ARCHIVE_IMPORT_INTERNAL_H

#include "engine/archive/import/format.h"
#include "engine/archive/import/import.h"
#include "engine/archive/import/lookup.h"
#include "engine/archive/import/records.h"

#include <zstd.h>

/* A row of `sources`. */
typedef struct source {
    int64_t id; /* 0 until it is stored */
    oa_str path;
    oa_str origin;
    int64_t size;
    int64_t modified_ns;
    oa_str error;
    int64_t session;
    int64_t read_bytes;
    int64_t read_lines;
    int64_t read_hash;
    int64_t copy_bytes;
} source;

/* One import, as a series of transactions. */
typedef struct batch {
    archive *store;
    sql *db; /* NULL between them */
    int64_t began_at;
    int64_t bytes;
    bool has_changed; /* a session, in this transaction */
    oa_error error;   /* ends the import, if it has a kind */

    oa_arena *arena; /* the report's */
    intake_report *report;
    intake_report before; /* as it stood when this transaction began */
    import_progress progress;
    int64_t done_bytes; /* of the files before this one */
    int64_t total_bytes;

    source *source; /* what is being read */
    int fd;
    int64_t file_size;
    bool is_asked_for; /* by name, and not found in a folder */
    bool only_looks;   /* for the origin of the source */
    bool is_overtaken; /* another import has added to its session, so it must be begun again */
    int64_t record;    /* the number of its present record */
    oa_arena scratch;  /* for that record */
    ZSTD_CCtx *compressor;
} batch;

struct transcript {
    batch *batch;
    oa_arena arena;
    const format *format;
    int64_t id;
    oa_str native_id;
    bool is_new;
    bool is_reported;
    bool is_changed; /* since it was saved */

    oa_str title;
    transcripts_title title_source;
    oa_opt_int created_at;
    oa_opt_int updated_at;
    oa_str facts[TRANSCRIPT_FACT_COUNT];
    oa_str repo;
    oa_str parent_public_id;
    transcripts_branch branch;
    transcripts_reader_state state;

    /* The copy. Its last frame is open. */
    int64_t copy_bytes;
    uint64_t content_hash;
    oa_buf frame;

    int64_t next_message;
    int64_t next_block;
    int64_t added_message; /* the first that this import added */
    int64_t last_call;
    int64_t uncounted_message; /* the first of each that is not in the session's totals */
    int64_t uncounted_block;
    int64_t unindexed_block; /* the first that blocks_fts lacks */
    bool knows_ids;
    lookup ids; /* messages by native id, calls by theirs, and how many children each message has */
};

/* batch.c */

batch batch_start(archive *store, oa_arena *arena, intake_report *report);

/* The open transaction, or a new one. */
sql *batch_db(batch *self);

/* Whether it is time to commit. */
bool batch_is_due(const batch *self);

/* False once the import must end. */
bool batch_commit(batch *self);

bool batch_finish(batch *self, oa_error *error);
void batch_show_progress(const batch *self, int64_t bytes_of_file);

/* Counts the present record as skipped. `session` may be 0. */
void batch_skip(batch *self, int64_t session, const char *reason);

/* sources.c */

source source_load(sql *db, oa_str path, oa_arena *arena);
void source_save(batch *work);

/* Forgets the skips of the present source that a new reading of it would count again. */
void source_clear_loose_skips(batch *work);

/* session.c */

/* Finds or creates a session. False if it is forgotten, and then there is nothing to close. */
bool transcript_open(transcript *self, batch *work, const format *reader, oa_str native_id);

/* Copies a record, and reads it. `value` is what `text` parses to, and NULL if it does not. */
void transcript_feed(transcript *self, oa_str text, const oa_json *value);

/* The same without copying it. */
void transcript_read(transcript *self, oa_str text, const oa_json *value);

/* Drops all that came of the copy. */
void transcript_reset(transcript *self);

void transcript_save(transcript *self);

/* After a commit: false if another import has changed the session since. */
bool transcript_resume(transcript *self);

void transcript_close(transcript *self);

/* messages.c, totals.c and lineage.c */

/* Removes a session's messages from `first` to `last`, and all that hangs on them. */
void messages_remove(sql *db, int64_t first, int64_t last, int64_t unindexed_block);

void totals_update(transcript *self);
void lineage_link(sql *db, int64_t session);

/* Ties calls to the subagents that name them, whichever of the two this saved session holds. */
void lineage_link_calls(const transcript *self);

/* Makes a root of each child of a session that is about to go. */
void lineage_release(sql *db, int64_t session);

/* copy.c */

void copy_add(transcript *self, oa_str text);
void copy_flush(transcript *self);
void copy_drop(transcript *self);

/* Calls `visit` with each record of a session's copy, until it returns false. */
void copy_visit(sql *db, int64_t session, bool (*visit)(void *context, oa_str text), void *context);

/* stream.c */

/* Imports the present source, or a file packed in it. It sets the origin, if any. `in->error` says what failed. */
void stream_import(batch *work, input_stream *in, oa_str name);

/* Imports one record of an export. */
void stream_import_conversation(batch *work, const format *reader, oa_str text);

#endif
