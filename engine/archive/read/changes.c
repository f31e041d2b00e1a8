#include "engine/archive/read/changes.h"

#include "engine/archive/read/session.h"
#include "engine/base/timestamp.h"

#define MAX_EVENTS 100
#define MAX_NAMED_SESSIONS 100

/* A snapshot always passes, since it may stand for events of any kind. */
bool changes_choose_kinds(changes_reader *self, oa_str kinds, oa_error *error)
{
    kinds = oa_str_trim(kinds);
    self->kinds = kinds.len > 0 ? 1U << BROWSE_EVENT_KIND_SNAPSHOT : ~0U;
    for (oa_str name; kinds.len > 0 && oa_str_split(&kinds, ',', &name);) {
        browse_event_kind kind = browse_event_kind_named(oa_str_trim(name));
        if (!kind)
            return oa_fail(error, OA_ERROR_INVALID, "`%.*s` is no kind of event: they are ingest and snapshot",
                           OA_STR_ARG(oa_utf8_truncate(name, 100)));
        self->kinds |= 1U << kind;
    }
    return true;
}

static browse_event_list read_imports(sql *db, int64_t since, oa_arena *arena)
{
    browse_event_list events = {0};
    sql_row *row =
        sql_query(db,
                  "SELECT s.revision, max(f.parsed_at), count(*) FROM sessions s"
                  " LEFT JOIN sources f ON f.id = s.source WHERE s.revision > ? GROUP BY 1 ORDER BY 1 LIMIT ?",
                  since, MAX_EVENTS + 1);
    while (sql_next(row)) {
        sql_row *names = sql_query(db, "SELECT public_id FROM sessions WHERE revision = ? LIMIT ?", sql_int(row, 0),
                                   MAX_NAMED_SESSIONS);
        OA_APPEND(arena, &events,
                  (browse_event){
                      .id = sql_int(row, 0),
                      .ts = timestamp_format(sql_int(row, 1), arena),
                      .kind = BROWSE_EVENT_KIND_INGEST,
                      .payload = {.session_count = sql_int(row, 2), .session_ids = session_texts(names, arena)},
                  });
    }
    return events;
}

bool changes_read(changes_reader *self, oa_arena *arena, browse_event_page *page, oa_error *error)
{
    sql *db = archive_read(self->store);
    self->generation = archive_generation(db);
    *page = (browse_event_page){.last_event_id = sql_number(db, "SELECT number FROM main.generation")};
    browse_event_list imports = read_imports(db, self->since, arena);
    if (imports.count > MAX_EVENTS)
        imports.count = 0;
    if (self->kinds & 1U << BROWSE_EVENT_KIND_INGEST)
        page->events = imports;
    if ((imports.count > 0 ? imports.items[imports.count - 1].id : self->since) != page->last_event_id)
        OA_APPEND(arena, &page->events,
                  (browse_event){
                      .id = page->last_event_id,
                      .ts = timestamp_format(clock_now(archive_clock(self->store)), arena),
                      .kind = BROWSE_EVENT_KIND_SNAPSHOT,
                      .payload.session_count = sql_number(db, "SELECT count(*) FROM sessions"),
                  });
    self->since = page->last_event_id;
    return archive_end(self->store, db, error);
}
