#include "engine/journal/export.h"

#include "engine/base/timestamp.h"
#include "engine/journal/internal.h"

#include <unistd.h>

enum column {
    AT,
    KIND,
    SUBJECT,
    DATA,
};

/* Queries that each stand on a row; NULL for one that has run out. */
typedef struct sources {
    OA_LIST_OF(sql_row *);
} sources;

/* Acts keep the order in which they happened, even if the clock was set back between them. */
static sources open_sources(sql *db, oa_opt_int since, oa_arena *arena)
{
    int64_t from = since.set ? since.value : INT64_MIN;
    sources all = {0};
    OA_APPEND(arena, &all, sql_first(db, "SELECT at, kind, subject, data FROM acts WHERE at >= ? ORDER BY seq", from));
    sql_row *view =
        sql_query(db, "SELECT format('SELECT at, kind, subject, data FROM \"%w\" WHERE at >= ? ORDER BY at', name)"
                      " FROM sqlite_schema WHERE type = 'view' AND name GLOB 'history_*' ORDER BY name");
    while (sql_next(view))
        OA_APPEND(arena, &all, sql_first(db, sql_text(view, 0, arena), from));
    return all;
}

static sql_row **oldest_of(sources all)
{
    sql_row **oldest = NULL;
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i] && (!oldest || sql_int(all.items[i], AT) < sql_int(*oldest, AT)))
            oldest = &all.items[i];
    return oldest;
}

static bool is_wanted(oa_str kind, oa_str_list wanted)
{
    oa_str rest = kind, noun = {0};
    oa_str_split(&rest, '.', &noun);
    return wanted.count == 0 || oa_str_list_contains(wanted, kind) || oa_str_list_contains(wanted, noun);
}

/* False to stop. */
static bool deliver(sql *db, sql_row *row, const journal_export_request *request, oa_arena *arena)
{
    oa_str kind = sql_text(row, KIND, arena);
    if (!is_wanted(kind, request->kinds))
        return true;
    records_entry entry = {
        .at = timestamp_format(sql_int(row, AT), arena),
        .kind = kind,
        .subject = sql_text(row, SUBJECT, arena),
        .data = sql_parse(row, DATA, arena),
    };
    return !sql_failed(db) && request->take(request->context, &entry);
}

static void merge(sql *db, sources all, const journal_export_request *request)
{
    oa_arena arena = {0};
    for (sql_row **oldest; !sql_failed(db) && (oldest = oldest_of(all)) && deliver(db, *oldest, request, &arena);) {
        if (!sql_next(*oldest))
            *oldest = NULL;
        oa_arena_reset(&arena);
    }
    oa_arena_free(&arena);
}

static bool export_file(const char *path, const journal_export_request *request, oa_arena *arena, oa_error *error)
{
    if (access(path, R_OK) != 0)
        return oa_fail_errno(error, "cannot read the journal %s", path);
    sql *db = sql_connect(path, SQLITE_OPEN_READONLY);
    sql_run(db, "BEGIN");
    if (journal_check_format(db) > 0)
        merge(db, open_sources(db, request->since, arena), request);
    bool exported = sql_settle(db, error);
    sql_disconnect(db);
    return exported;
}

bool journal_export(const char *home, const journal_export_request *request, oa_error *error)
{
    oa_arena arena = {0};
    bool exported = export_file(oa_str_format(&arena, "%s/" JOURNAL_FILE, home).ptr, request, &arena, error);
    oa_arena_free(&arena);
    return exported;
}
