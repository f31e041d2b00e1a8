#include "engine/archive/import/census.h"

#include "engine/archive/import/internal.h"
#include "engine/archive/import/walk.h"
#include "engine/archive/import/watches.h"
#include "engine/base/timestamp.h"

#include <unistd.h>

#define PREVIEW_BYTES 16384
#define MAX_FAILURES 100

/* Of `origin`, or of all if that is absent. */
static intake_tally tally(sql *db, oa_str origin)
{
    sql_row *row =
        sql_first(db,
                  "WITH s AS (SELECT * FROM sessions WHERE ?1 IS NULL OR origin = ?1)"
                  " SELECT * FROM (SELECT count(*), sum(messages), sum(blocks), sum(words), sum(copy_bytes) FROM s),"
                  " (SELECT sum(count) FROM s JOIN session_counts c ON c.session = s.id AND family = 'action'),"
                  " (SELECT total(input_tokens), total(output_tokens), total(cache_read_tokens),"
                  "   total(cache_write_tokens) FROM s"
                  "  CROSS JOIN usage u ON u.message BETWEEN s.id << 20 AND (s.id << 20) + 1048575)",
                  origin);
    if (!row)
        return (intake_tally){0};
    return (intake_tally){
        .origin = origin,
        .sessions = sql_int(row, 0),
        .messages = sql_int(row, 1),
        .blocks = sql_int(row, 2),
        .words = sql_int(row, 3),
        .source_bytes = sql_int(row, 4),
        .tool_calls = sql_int(row, 5),
        .input_tokens = sql_int(row, 6),
        .output_tokens = sql_int(row, 7),
        .cache_read_tokens = sql_int(row, 8),
        .cache_write_tokens = sql_int(row, 9),
    };
}

/* Of one session, or of all if that is 0. */
static intake_skip_list list_skips(sql *db, int64_t session, oa_arena *arena)
{
    intake_skip_list skips = {0};
    sql_row *row = sql_query(db,
                             "SELECT reason, sum(count), path, first_record, min(source) FROM skips"
                             " JOIN sources f ON f.id = source"
                             " WHERE ?1 IN (0, skips.session) OR (skips.session = 0 AND f.session = ?1)"
                             " GROUP BY reason ORDER BY 2 DESC, 1 LIMIT 100",
                             session);
    while (sql_next(row))
        OA_APPEND(arena, &skips,
                  (intake_skip){.reason = sql_text(row, 0, arena),
                                .count = sql_int(row, 1),
                                .path = sql_text(row, 2, arena),
                                .record = sql_int(row, 3)});
    return skips;
}

static bool exists(oa_str path)
{
    return oa_str_is(path, IMPORT_HOST_SOURCE) || access(path.ptr, F_OK) == 0;
}

/* Deleting a file is one way to mend it. */
static intake_failure_list list_failures(sql *db, oa_arena *arena)
{
    intake_failure_list failures = {0};
    sql_row *row = sql_query(db, "SELECT path, error FROM sources WHERE error IS NOT NULL ORDER BY path");
    while (failures.count < MAX_FAILURES && sql_next(row)) {
        intake_failure failure = {.path = sql_text(row, 0, arena), .error = sql_text(row, 1, arena)};
        if (exists(failure.path))
            OA_APPEND(arena, &failures, failure);
    }
    return failures;
}

static int64_t count_files(sql *db)
{
    return sql_number(db, "SELECT count(*) FROM sources WHERE path <> ?", IMPORT_HOST_SOURCE);
}

intake_stats census_stats(sql *db, oa_arena *arena)
{
    intake_stats stats = {
        .total = tally(db, (oa_str){0}),
        .files = count_files(db),
        .forgotten = sql_number(db, "SELECT count(*) FROM forgotten"),
        .archive_bytes = sql_number(db, "PRAGMA main.page_count") * sql_number(db, "PRAGMA main.page_size"),
        .skipped = list_skips(db, 0, arena),
        .failures = list_failures(db, arena),
    };
    for (sql_row *row = sql_query(db, "SELECT DISTINCT origin FROM sessions ORDER BY origin"); sql_next(row);)
        OA_APPEND(arena, &stats.origins, tally(db, sql_text(row, 0, arena)));
    return stats;
}

intake_status census_status(archive *store, sql *db, oa_arena *arena)
{
    intake_failure_list failures = list_failures(db, arena);
    intake_status status = {
        .ok = failures.count == 0,
        .checked_at = timestamp_format(clock_now(archive_clock(store)), arena),
        .db_path = oa_cstr(archive_path(store, ARCHIVE_MAIN)),
        .watcher_roots = watches_list(db, arena),
        .fts_readiness.blocks = sql_number(db, "SELECT sum(blocks) FROM sessions"),
        .fts_readiness.indexed_blocks = sql_number(db, "SELECT count(*) FROM blocks_fts_docsize"),
        .last_event_id = sql_number(db, "SELECT number FROM main.generation"),
    };
    status.fts_readiness.ready = status.fts_readiness.blocks == status.fts_readiness.indexed_blocks;
    for (size_t i = 0; i < failures.count; i++)
        OA_APPEND(arena, &status.failing_files, failures.items[i].path);
    return status;
}

intake_sources census_sources(archive *store, sql *db, int64_t limit, int64_t offset, oa_arena *arena)
{
    intake_sources sources = {.sources = watches_describe(db, arena), .total_files = count_files(db)};
    oa_str inbox = oa_cstr(walk_inbox(store, arena));
    OA_APPEND(arena, &sources.sources,
              (intake_root){.name = INTAKE_ROOT_NAME_INBOX, .root = inbox, .exists = exists(inbox)});
    sql_row *row = sql_query(db,
                             "SELECT path, origin, (SELECT count(*) FROM sessions WHERE source = f.id),"
                             " (SELECT sum(count) FROM skips WHERE source = f.id), acquired_at, parsed_at, error"
                             " FROM (SELECT * FROM sources WHERE path <> ? ORDER BY parsed_at DESC, id DESC"
                             "       LIMIT ? OFFSET ?) f ORDER BY parsed_at DESC, id DESC",
                             IMPORT_HOST_SOURCE, limit, offset);
    while (sql_next(row)) {
        oa_str path = sql_text(row, 0, arena);
        OA_APPEND(arena, &sources.files,
                  (intake_file){.path = path,
                                .origin = sql_text(row, 1, arena),
                                .exists = exists(path),
                                .sessions = sql_int(row, 2),
                                .skipped = sql_int(row, 3),
                                .acquired_at = timestamp_format(sql_int(row, 4), arena),
                                .parsed_at = timestamp_format(sql_int(row, 5), arena),
                                .error = sql_text(row, 6, arena)});
    }
    return sources;
}

static bool add_to_preview(void *context, oa_str text)
{
    oa_buf *preview = context;
    oa_buf_add(preview, oa_str_slice(text, 0, PREVIEW_BYTES + 1));
    oa_buf_putc(preview, '\n');
    return preview->len <= PREVIEW_BYTES;
}

intake_provenance census_provenance(sql *db, int64_t session, bool includes_raw, oa_arena *arena)
{
    sql_row *row =
        sql_first(db,
                  "SELECT public_id, s.origin, content_hash, path, acquired_at, parsed_at, error, s.copy_bytes,"
                  " (SELECT sum(length(data)) FROM copies WHERE copies.session = s.id)"
                  " FROM sessions s JOIN sources f ON f.id = s.source WHERE s.id = ?",
                  session);
    if (!row)
        return (intake_provenance){0};
    intake_provenance provenance = {
        .session_id = sql_text(row, 0, arena),
        .origin = sql_text(row, 1, arena),
        .content_hash = sql_text(row, 2, arena),
        .raw_id = sql_text(row, 2, arena),
        .source_path_display = sql_text(row, 3, arena),
        .acquired_at = timestamp_format(sql_int(row, 4), arena),
        .parsed_at = timestamp_format(sql_int(row, 5), arena),
        .parse_error = sql_text(row, 6, arena),
        .blob_size_bytes = sql_int(row, 7),
        .stored_size_bytes = sql_int(row, 8),
        .skipped = list_skips(db, session, arena),
    };
    provenance.source_exists = exists(provenance.source_path_display);
    if (includes_raw) {
        oa_buf preview = {.arena = arena};
        copy_visit(db, session, add_to_preview, &preview);
        provenance.raw_preview = oa_utf8_truncate(oa_buf_str(&preview), PREVIEW_BYTES);
        provenance.raw_preview_truncated = oa_some_bool(preview.len > PREVIEW_BYTES);
    }
    return provenance;
}
