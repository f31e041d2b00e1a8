/*
 * Paging with no repeat or gap while the archive grows. A ranking of blocks goes on from the last one, scored by the
 * first page's statistics. A session's rank depends on all the others, so a ranking of sessions is pinned: kept whole.
 */
#include "engine/archive/find/hunt.h"
#include "engine/base/base64url.h"
#include "engine/base/secret.h"

#define MAX_CURSOR_BYTES 65536
#define PIN_DIGITS 24
#define PINNED_BYTES (64 << 20)

static const char *const pin_tables[] = {
    "CREATE TABLE pins (id TEXT PRIMARY KEY, hits BLOB NOT NULL) STRICT",
};

bool find_migrate(archive *store, oa_error *error)
{
    return archive_migrate(store, ARCHIVE_CACHE, "pins", pin_tables, OA_COUNT(pin_tables), error);
}

static bool refuse(query_error *error, query_fault fault, const char *why)
{
    *error = (query_error){.fault = fault, .field = OA_STR("cursor")};
    return oa_fail(&error->cause, OA_ERROR_INVALID, "the cursor %s; search again without it", why);
}

static bool fits_lane(const browse_cursor *cursor, hunt_lane lane)
{
    if (lane != LANE_DIALOGUE && lane != LANE_ACTIONS)
        return cursor->now.set && cursor->pin.ptr;
    return cursor->now.set && cursor->block.set && cursor->score.set && cursor->mean_length.set &&
           cursor->weights.count;
}

bool cursor_read(hunt *self, query_error *error)
{
    const find_request *request = self->request;
    if (request->cursor.len == 0) {
        self->from = (browse_cursor){
            .query = self->hash,
            .lane = oa_cstr(hunt_lane_name(self->lane)),
            .rank = request->offset,
            .now = oa_some_int(clock_now(archive_clock(request->archive))),
        };
        return true;
    }
    oa_str text =
        request->cursor.len <= MAX_CURSOR_BYTES ? base64url_decode(request->cursor, self->arena) : (oa_str){0};
    if (!text.ptr || !browse_cursor_decode(text, self->arena, &self->from, &error->cause))
        return refuse(error, QUERY_FAULT_CONTINUATION_INVALID, "is malformed");
    if (!oa_str_equal(self->from.query, self->hash))
        return refuse(error, QUERY_FAULT_CONTINUATION_INVALID, "was made for another query or other filters");
    if (!oa_str_is(self->from.lane, hunt_lane_name(self->lane)))
        return refuse(error, QUERY_FAULT_CONTINUATION_INVALID, "was made for another lane");
    return fits_lane(&self->from, self->lane) || refuse(error, QUERY_FAULT_CONTINUATION_INVALID, "is malformed");
}

bool cursor_read_pin(hunt *self, hit_list *ranking, query_error *error)
{
    sql_row *row = sql_first(self->db, "SELECT hits FROM cache.pins WHERE id = ?", self->from.pin);
    if (!row)
        return sql_failed(self->db) ||
               refuse(error, QUERY_FAULT_CONTINUATION_EXPIRED, "names a ranking that newer ones have pushed out");
    oa_str bytes = sql_text(row, 0, self->arena);
    *ranking = (hit_list){.items = oa_arena_copy(self->arena, bytes.ptr, bytes.len), .count = bytes.len / sizeof(hit)};
    return true;
}

/* Named by its content, so that asking again costs no room. */
static bool pin(hunt *self, oa_error *error)
{
    archive *store = self->request->archive;
    oa_str bytes = {(const char *)self->ranking.items, self->ranking.count * sizeof(hit)};
    self->next.pin = oa_str_slice(sha256_hex(bytes, self->arena), 0, PIN_DIGITS);
    sql *db = archive_write(store, ARCHIVE_CACHE);
    sql_run(db, "INSERT OR REPLACE INTO pins VALUES (?, ?)", self->next.pin, sql_blob(bytes));
    sql_run(db,
            "DELETE FROM pins WHERE rowid IN (SELECT at FROM (SELECT rowid AS at,"
            " sum(length(hits)) OVER (ORDER BY rowid DESC) - length(hits) AS newer FROM pins) WHERE newer > ?)",
            PINNED_BYTES);
    return archive_end(store, db, error);
}

bool cursor_write(hunt *self, oa_str *text, oa_error *error)
{
    if (self->ranking.count > 0 && !pin(self, error))
        return false;
    *text = base64url_encode(browse_cursor_encode(&self->next, self->arena), self->arena);
    return true;
}
