/* SQL for the files that were imported. */
#include "engine/archive/import/internal.h"

source source_load(sql *db, oa_str path, oa_arena *arena)
{
    sql_row *row = sql_first(db,
                             "SELECT id, origin, size, modified_ns, error, session, read_bytes, read_lines, read_hash,"
                             " copy_bytes FROM sources WHERE path = ?",
                             path);
    if (!row)
        return (source){.path = path, .size = -1};
    return (source){
        .id = sql_int(row, 0),
        .path = path,
        .origin = sql_text(row, 1, arena),
        .size = sql_int(row, 2),
        .modified_ns = sql_int(row, 3),
        .error = sql_text(row, 4, arena),
        .session = sql_int(row, 5),
        .read_bytes = sql_int(row, 6),
        .read_lines = sql_int(row, 7),
        .read_hash = sql_int(row, 8),
        .copy_bytes = sql_int(row, 9),
    };
}

void source_save(batch *work)
{
    source *self = work->source;
    sql *db = batch_db(work);
    int64_t now = clock_now(archive_clock(work->store));
    if (!self->id) {
        sql_run(db, "INSERT INTO sources (path, acquired_at, parsed_at) VALUES (?1, ?2, ?2)", self->path, now);
        self->id = sql_number(db, "SELECT last_insert_rowid()");
    }
    sql_run(
        db,
        "UPDATE sources SET origin = ?, size = ?, modified_ns = ?, parsed_at = ?, error = ?, session = nullif(?, 0),"
        " read_bytes = ?, read_lines = ?, read_hash = ?, copy_bytes = ? WHERE id = ?",
        self->origin, self->size, self->modified_ns, now, self->error, self->session, self->read_bytes,
        self->read_lines, self->read_hash, self->copy_bytes, self->id);
}

void source_clear_loose_skips(batch *work)
{
    sql_run(batch_db(work), "DELETE FROM skips WHERE source = ? AND session = 0", work->source->id);
}

int64_t import_work_position(sql *db)
{
    return sql_number(db, "SELECT read_lines FROM sources WHERE path = ?", IMPORT_HOST_SOURCE);
}
