/* A session's records as they were read: a line each, in zstd frames that end with a line. */
#include "engine/archive/import/internal.h"

#define FRAME_BYTES ((size_t)1 << 20)

/* A log that grows a line at a time fills its last frame this far, since small frames hardly shrink. */
#define SMALL_FRAME_BYTES (64 << 10)

#define LEVEL 3

static oa_str expand(sql *db, sql_row *row, oa_arena *arena)
{
    oa_str frame = sql_text(row, 0, arena);
    unsigned long long size = ZSTD_getFrameContentSize(frame.ptr, frame.len);
    if (size <= (size_t)RECORD_MAX_MIB << 23) {
        char *text = oa_arena_alloc(arena, size);
        if (ZSTD_decompress(text, size, frame.ptr, frame.len) == size)
            return (oa_str){text, size};
    }
    sql_fail(db, OA_ERROR_INTERNAL, "the copy of a session is damaged: forget that session, and import it again");
    return (oa_str){0};
}

static void reopen_small_frame(transcript *self)
{
    sql *db = self->batch->db;
    sql_row *row = sql_first(db, "SELECT data FROM copies WHERE session = ? AND start > ? ORDER BY start DESC LIMIT 1",
                             self->id, self->copy_bytes - SMALL_FRAME_BYTES);
    if (row)
        oa_buf_add(&self->frame, expand(db, row, &self->batch->scratch));
}

void copy_add(transcript *self, oa_str text)
{
    if (self->frame.len == 0 && self->copy_bytes > 0)
        reopen_small_frame(self);
    oa_buf_reserve(&self->frame, text.len + 1);
    for (oa_str rest = text, line; oa_str_split(&rest, '\n', &line);) {
        oa_buf_add(&self->frame, line);
        oa_buf_putc(&self->frame, rest.ptr ? ' ' : '\n');
    }
    self->copy_bytes += (int64_t)text.len + 1;
    self->content_hash = lookup_hash(self->content_hash, text);
    if (self->frame.len >= FRAME_BYTES)
        copy_flush(self);
}

void copy_flush(transcript *self)
{
    batch *work = self->batch;
    if (self->frame.len == 0)
        return;
    if (!work->compressor) {
        work->compressor = ZSTD_createCCtx();
        ZSTD_CCtx_setParameter(work->compressor, ZSTD_c_compressionLevel, LEVEL);
        ZSTD_CCtx_setParameter(work->compressor, ZSTD_c_checksumFlag, 1);
    }
    size_t room = ZSTD_compressBound(self->frame.len);
    char *data = oa_arena_alloc(&work->scratch, room);
    size_t size = ZSTD_compress2(work->compressor, data, room, self->frame.data, self->frame.len);
    if (ZSTD_isError(size))
        sql_fail(work->db, OA_ERROR_INTERNAL, "cannot compress a copy: %s", ZSTD_getErrorName(size));
    else
        sql_run(work->db, "REPLACE INTO copies (session, start, data) VALUES (?, ?, ?)", self->id,
                self->copy_bytes - (int64_t)self->frame.len, sql_blob((oa_str){data, size}));
    self->frame.len = 0;
}

void copy_drop(transcript *self)
{
    sql_run(self->batch->db, "DELETE FROM copies WHERE session = ?", self->id);
    self->copy_bytes = 0;
    self->content_hash = 0;
    self->frame.len = 0;
}

void copy_visit(sql *db, int64_t session, bool (*visit)(void *context, oa_str text), void *context)
{
    oa_arena arena = {0};
    bool goes_on = true;
    sql_row *row = sql_query(db, "SELECT data FROM copies WHERE session = ? ORDER BY start", session);
    for (; goes_on && sql_next(row); oa_arena_reset(&arena))
        for (oa_str rest = expand(db, row, &arena), line; goes_on && oa_str_split(&rest, '\n', &line);)
            goes_on = line.len == 0 || visit(context, line);
    oa_arena_free(&arena);
}
