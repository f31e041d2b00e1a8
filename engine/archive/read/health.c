#include "engine/archive/read/health.h"

#include "engine/archive/read/session.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#define LOW_DISK_BYTES (INT64_C(256) << 20)
#define RECENT_SESSIONS 10

static int64_t size_of_files(archive *store, const char *suffix, oa_arena *arena)
{
    int64_t size = 0;
    struct stat status;
    for (archive_file file = 0; file < ARCHIVE_FILE_COUNT; file++)
        if (stat(oa_str_format(arena, "%s%s", archive_path(store, file), suffix).ptr, &status) == 0)
            size += status.st_size;
    return size;
}

static int64_t free_bytes(archive *store)
{
    struct statvfs disk;
    return statvfs(archive_path(store, ARCHIVE_MAIN), &disk) == 0 ? (int64_t)(disk.f_bavail * disk.f_frsize) : 0;
}

static browse_totals read_totals(sql *db)
{
    sql_row *row =
        sql_first(db, "SELECT count(*), sum(messages), sum(words), sum(blocks), (SELECT count(*) FROM sources),"
                      " (SELECT count(error) FROM sources) FROM sessions");
    if (!row)
        return (browse_totals){0};
    return (browse_totals){
        .sessions = sql_int(row, 0),
        .messages = sql_int(row, 1),
        .words = sql_int(row, 2),
        .blocks = sql_int(row, 3),
        .sources = sql_int(row, 4),
        .failing_sources = sql_int(row, 5),
    };
}

static void add_check(browse_readiness *readiness, const char *name, browse_severity severity, oa_str message,
                      oa_arena *arena)
{
    OA_APPEND(arena, &readiness->checks,
              (browse_check){.name = oa_cstr(name), .severity = severity, .message = message});
    readiness->overall = severity > readiness->overall ? severity : readiness->overall;
}

browse_readiness health_readiness(archive *store, oa_arena *arena)
{
    oa_error error;
    sql *db = archive_read(store);
    sql_first(db, "SELECT 1 FROM blocks_fts WHERE blocks_fts MATCH 'ready'");
    int64_t failing = sql_number(db, "SELECT count(error) FROM sources");
    bool answers = archive_end(store, db, &error);
    int64_t room = free_bytes(store);

    browse_readiness readiness = {.status = answers ? BROWSE_READINESS_STATUS_READY : BROWSE_READINESS_STATUS_NOT_READY,
                                  .fts.ready = answers};
    add_check(&readiness, "index", answers ? BROWSE_SEVERITY_OK : BROWSE_SEVERITY_ERROR,
              oa_str_format(arena, "%s", answers ? "the index answers" : error.message), arena);
    add_check(&readiness, "disk", room < LOW_DISK_BYTES ? BROWSE_SEVERITY_WARNING : BROWSE_SEVERITY_OK,
              oa_str_format(arena, "%" PRId64 " MiB free", room >> 20), arena);
    add_check(&readiness, "sources", failing > 0 ? BROWSE_SEVERITY_WARNING : BROWSE_SEVERITY_OK,
              oa_str_format(arena, "%" PRId64 " could not be read to the end", failing), arena);
    return readiness;
}

browse_verdict health_verdict(archive *store, oa_arena *arena)
{
    browse_verdict verdict = {.checks = health_readiness(store, arena).checks};
    for (size_t i = 0; i < verdict.checks.count; i++)
        verdict.alerts += verdict.checks.items[i].severity != BROWSE_SEVERITY_OK;
    verdict.ok = verdict.alerts == 0;
    verdict.status = verdict.ok ? BROWSE_VERDICT_STATUS_HEALTHY : BROWSE_VERDICT_STATUS_UNHEALTHY;
    return verdict;
}

/* Checking every table would read the whole archive. */
browse_health health_of_files(archive *store, oa_arena *arena)
{
    oa_error error;
    sql *db = archive_read(store);
    sql_row *row = sql_first(db, "PRAGMA main.quick_check(sessions)");
    oa_str finding = row ? sql_text(row, 0, arena) : (oa_str){0};
    if (!archive_end(store, db, &error))
        finding = oa_str_format(arena, "%s", error.message);
    return (browse_health){
        .ok = oa_str_is(finding, "ok"),
        .quick_check = oa_str_is(finding, "ok") ? OA_STR("pass") : finding,
        .db_size_bytes = size_of_files(store, "", arena),
        .wal_size_bytes = size_of_files(store, "-wal", arena),
        .disk_free_bytes = free_bytes(store),
    };
}

static void add_gauge(oa_buf *out, const char *name, const char *help, double value)
{
    oa_buf_printf(out, "# HELP polylogue_%s %s\n# TYPE polylogue_%s gauge\npolylogue_%s ", name, help, name, name);
    oa_json_write_double(out, value);
    oa_buf_putc(out, '\n');
}

oa_str health_metrics(archive *store, double uptime_seconds, oa_arena *arena)
{
    oa_error ignored;
    sql *db = archive_read(store);
    browse_totals totals = read_totals(db);
    bool answers = archive_end(store, db, &ignored);
    oa_buf out = {.arena = arena};
    add_gauge(&out, "daemon_uptime_seconds", "How long the Host has run.", uptime_seconds);
    add_gauge(&out, "archive_ready", "Whether the archive can be read.", answers);
    add_gauge(&out, "archive_size_bytes", "The size of its databases.", (double)size_of_files(store, "", arena));
    add_gauge(&out, "disk_free_bytes", "The room that is left for them.", (double)free_bytes(store));
    if (answers) {
        add_gauge(&out, "archive_sessions", "Its sessions.", (double)totals.sessions);
        add_gauge(&out, "archive_messages", "Its messages.", (double)totals.messages);
        add_gauge(&out, "archive_sources", "The files that it has read.", (double)totals.sources);
        add_gauge(&out, "archive_failing_sources", "Those not read to their end.", (double)totals.failing_sources);
    }
    return oa_buf_str(&out);
}

bool health_overview(archive *store, oa_arena *arena, browse_overview *overview, oa_error *error)
{
    *overview = (browse_overview){.readiness = health_readiness(store, arena)};
    sql *db = archive_read(store);
    overview->totals = read_totals(db);
    sql_row *row = sql_query(db, "SELECT origin, count(*) FROM sessions GROUP BY 1 ORDER BY 2 DESC, 1");
    while (sql_next(row))
        OA_APPEND(arena, &overview->origins.extra, (browse_int_entry){sql_text(row, 0, arena), sql_int(row, 1)});
    row = sql_query(db, "SELECT id FROM sessions WHERE parent IS NULL ORDER BY sort_at DESC, id DESC LIMIT ?",
                    RECENT_SESSIONS);
    while (sql_next(row))
        OA_APPEND(arena, &overview->recent, session_read(db, sql_int(row, 0), arena));
    return archive_end(store, db, error);
}
