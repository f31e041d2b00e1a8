/* Rebuilding sessions from their copies, and forgetting them. */
#include "engine/archive/import/internal.h"

static bool replay_record(void *context, oa_str text)
{
    transcript *session = context;
    batch *work = session->batch;
    oa_error ignored;
    work->record++;
    work->done_bytes += (int64_t)text.len + 1;
    transcript_read(session, text, record_parse(text, &work->scratch, &ignored));
    oa_arena_reset(&work->scratch);
    return true;
}

static void rebuild_session(batch *work, sql_row *row, oa_arena *arena)
{
    oa_str format_name = sql_text(row, 1, arena);
    const format *reader = format_named(format_name);
    source file = {.id = sql_int(row, 3), .path = sql_text(row, 4, arena)};
    transcript session;
    work->source = &file;
    work->record = 0;
    if (!reader) {
        sql_fail(work->db, OA_ERROR_CONFLICT, "a newer Conifer archived sessions of %s: upgrade Conifer",
                 format_name.ptr);
    } else if (transcript_open(&session, work, reader, sql_text(row, 2, arena))) {
        transcript_reset(&session);
        copy_visit(work->db, session.id, replay_record, &session);
        transcript_close(&session);
    }
    work->source = NULL;
    batch_show_progress(work, 0);
}

static sql_row *session_after(sql *db, int64_t id)
{
    return sql_first(db,
                     "SELECT s.id, s.format, s.native_id, s.source, f.path FROM sessions s"
                     " JOIN sources f ON f.id = s.source WHERE s.id > ? ORDER BY s.id LIMIT 1",
                     id);
}

bool import_rebuild(archive *store, import_progress progress, oa_arena *arena, intake_report *report, oa_error *error)
{
    batch work = batch_start(store, arena, report);
    sql *db = batch_db(&work);
    work.progress = progress;
    work.total_bytes = sql_number(db, "SELECT sum(copy_bytes) FROM sessions");
    sql_run(db, "INSERT INTO blocks_fts (blocks_fts) VALUES ('delete-all')");
    sql_run(db, "DELETE FROM blocks");
    sql_run(db, "DELETE FROM messages");
    sql_run(db, "DELETE FROM actions");
    sql_run(db, "DELETE FROM attachments");
    sql_run(db, "DELETE FROM replies");

    oa_arena scratch = {0};
    int64_t id = 0;
    for (sql_row *row; (row = session_after(db, id)); oa_arena_reset(&scratch)) {
        id = sql_int(row, 0);
        rebuild_session(&work, row, &scratch);
        if (archive_is_interrupted(store))
            sql_fail(db, OA_ERROR_CANCELLED, "the rebuild was stopped, and changed nothing");
    }
    oa_arena_free(&scratch);
    return batch_finish(&work, error);
}

static void forget_session(archive *store, sql *db, oa_str public_id)
{
    int64_t id = sql_number(db, "SELECT id FROM sessions WHERE public_id = ?", public_id);
    sql_run(db, "REPLACE INTO forgotten (public_id, forgotten_at) VALUES (?, ?)", public_id,
            clock_now(archive_clock(store)));
    messages_remove(db, ARCHIVE_FIRST_ID(id), ARCHIVE_LAST_ID(id), INT64_MAX);
    lineage_release(db, id);
    sql_run(db, "DELETE FROM skips WHERE session = ?", id);
    sql_run(db, "DELETE FROM sessions WHERE id = ?", id);
}

static void list_with_subagents(sql *db, oa_str public_id, oa_arena *arena, oa_str_list *ids)
{
    if (!sql_number(db, "SELECT 1 FROM sessions WHERE public_id = ?", public_id))
        sql_fail(db, OA_ERROR_NOT_FOUND, "the archive has no session %.*s", OA_STR_ARG(public_id));
    sql_row *row = sql_query(db,
                             "WITH RECURSIVE family (public_id) AS (SELECT ? UNION SELECT s.public_id FROM family f"
                             " JOIN sessions s ON s.parent_public_id = f.public_id AND s.branch_type = 'subagent')"
                             " SELECT public_id FROM family",
                             public_id);
    while (sql_next(row)) {
        oa_str id = sql_text(row, 0, arena);
        if (!oa_str_list_contains(*ids, id))
            OA_APPEND(arena, ids, id);
    }
}

bool import_forget(archive *store, oa_str_list public_ids, oa_arena *arena, oa_str_list *forgotten, oa_error *error)
{
    *forgotten = (oa_str_list){0};
    sql *db = archive_write(store, ARCHIVE_MAIN);
    for (size_t i = 0; i < public_ids.count; i++)
        list_with_subagents(db, public_ids.items[i], arena, forgotten);
    sql_run(db, "PRAGMA secure_delete = ON");
    for (size_t i = 0; i < forgotten->count; i++)
        forget_session(store, db, forgotten->items[i]);
    /* Until its segments are merged, the index only notes that the words are gone. */
    sql_run(db, "INSERT INTO blocks_fts (blocks_fts) VALUES ('optimize')");
    return archive_end(store, db, error);
}

bool import_unforget(archive *store, oa_str_list public_ids, oa_error *error)
{
    sql *db = archive_write(store, ARCHIVE_MAIN);
    for (size_t i = 0; i < public_ids.count; i++)
        if (!sql_run(db, "DELETE FROM forgotten WHERE public_id = ?1 OR instr(public_id, ?1 || ':agent-') = 1",
                     public_ids.items[i]))
            sql_fail(db, OA_ERROR_NOT_FOUND, "%.*s is not the whole id of a forgotten session",
                     OA_STR_ARG(public_ids.items[i]));
    /* Any file may hold them but the log of a session that is still here. */
    sql_run(db, "UPDATE sources SET size = -1 WHERE read_bytes = 0 OR session NOT IN (SELECT id FROM sessions)");
    return archive_end_quietly(store, db, error);
}
