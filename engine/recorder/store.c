#include "engine/recorder/store.h"

#include "engine/journal/connection.h"

#include <ctype.h>
#include <endian.h>

#define APPLICATION_ID 1131311698 /* "CnrR" */
#define FORMAT 1
#define PAGE_BYTES (1 << 20)
#define MAX_ID_DIGITS 19
#define KEY_PROOF OA_STR("the key of this rack")

#define SELECT_FACTS "SELECT id, kind, arrived_ms, ts_ms, mark, facts, NULL FROM events "
#define SELECT_TURNS "SELECT id, kind, arrived_ms, ts_ms, mark, facts, turn FROM events "
#define NEXT_PAGE "WHERE id > ? AND ts_ms >= ? ORDER BY id LIMIT 256"

/* The numbers are stored, and stand in the statements below. */
typedef enum row_kind {
    ROW_TURN = 0,
    ROW_LOSS = 1,
    ROW_NOTICE = 2,
    ROW_EVICTION = 3,
} row_kind;

static const char schema[] = "PRAGMA application_id = 1131311698;"
                             "PRAGMA user_version = 1;"
                             "CREATE TABLE key_proof (sealed BLOB NOT NULL) STRICT;"
                             "CREATE TABLE events ("
                             "    id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, arrived_ms INTEGER NOT NULL,"
                             "    ts_ms INTEGER NOT NULL, mark BLOB NOT NULL UNIQUE, facts BLOB NOT NULL, turn BLOB"
                             ") STRICT;"
                             "CREATE INDEX events_by_age ON events (kind, arrived_ms, ts_ms);";

static bool is_blank(sql *db)
{
    return sql_number(db, "SELECT count(*) FROM sqlite_schema") == 0;
}

static void check_format(sql *db)
{
    if (sql_number(db, "PRAGMA application_id") != APPLICATION_ID)
        sql_fail(db, OA_ERROR_UNAVAILABLE, "%s is not a rack's store: move it away", db->path);
    if (sql_number(db, "PRAGMA user_version") > FORMAT)
        sql_fail(db, OA_ERROR_UNAVAILABLE, "%s was written by a newer Conifer: upgrade Conifer", db->path);
}

static void set_up(const store *self)
{
    oa_arena arena = {0};
    sql_script(self->db, "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
    sql_script(self->db, schema);
    sql_run(self->db, "INSERT INTO key_proof VALUES (?)", sql_blob(seal(self->key, OA_STR(""), KEY_PROOF, &arena)));
    sql_script(self->db, "COMMIT");
    oa_arena_free(&arena);
}

store store_open(const char *path, bool to_write, sealer *key)
{
    store self = {.db = sql_connect(path, to_write ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY), .key = key};
    sql_script(self.db, "PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST; PRAGMA journal_size_limit = 8388608");
    if (to_write && is_blank(self.db))
        set_up(&self);
    check_format(self.db);
    return self;
}

void store_close(store *self)
{
    sql_disconnect(self->db);
    self->db = NULL;
}

bool store_key_fits(const store *self, oa_arena *arena)
{
    sql_row *row = sql_first(self->db, "SELECT sealed FROM key_proof");
    return row && seal_open(self->key, sql_text(row, 0, arena), KEY_PROOF, arena).ptr;
}

bool store_settle(const store *self, oa_error *error)
{
    bool is_locked = sqlite3_errcode(self->db->handle) == SQLITE_BUSY;
    if (sql_settle(self->db, error))
        return true;
    error->kind = is_locked ? OA_ERROR_BUSY : OA_ERROR_UNAVAILABLE;
    return false;
}

void store_begin(const store *self)
{
    sql_run(self->db, "BEGIN IMMEDIATE");
}

bool store_end(const store *self, oa_error *error)
{
    if (store_settle(self, error)) {
        sql_run(self->db, "COMMIT");
        if (store_settle(self, error))
            return true;
    }
    oa_error already_over;
    sql_run(self->db, "ROLLBACK");
    sql_settle(self->db, &already_over);
    return false;
}

static void add_number(oa_buf *out, uint64_t number)
{
    uint64_t bytes = htobe64(number);
    oa_buf_add_bytes(out, &bytes, sizeof bytes);
}

/* The time in evt_<nanoseconds>... leads, so that a batch changes one page of the index and not one for each event. */
oa_str store_mark_of_event(const store *self, oa_str event_id, oa_arena *arena)
{
    oa_str digits = oa_str_starts_with(event_id, "evt_") ? oa_str_slice(event_id, 4, 4 + MAX_ID_DIGITS) : OA_STR("");
    uint64_t time = 0;
    for (size_t i = 0; i < digits.len && isdigit((unsigned char)digits.ptr[i]); i++)
        time = time * 10 + (uint64_t)(digits.ptr[i] - '0');
    oa_buf mark = {.arena = arena};
    add_number(&mark, time);
    oa_buf_add(&mark, seal_fingerprint(self->key, event_id, arena));
    return oa_buf_str(&mark);
}

oa_str store_mark_of_eviction(const store *self, oa_str session_key, oa_arena *arena)
{
    return seal_fingerprint(self->key, session_key, arena);
}

static row_kind kind_of(const recorder_facts *facts)
{
    if (!facts->gap)
        return ROW_TURN;
    if (facts->gap == RECORDER_GAP_EVICTED)
        return ROW_EVICTION;
    return facts->gap == RECORDER_GAP_PREFIX_RESET || facts->gap == RECORDER_GAP_RECORDING_OFF ? ROW_NOTICE : ROW_LOSS;
}

/* Ties a seal to its column and to all that its row holds in the clear. */
static oa_str context_of(char column, int64_t kind, const stored_event *event, oa_arena *arena)
{
    oa_buf context = {.arena = arena};
    oa_buf_putc(&context, column);
    add_number(&context, (uint64_t)event->id);
    add_number(&context, (uint64_t)kind);
    add_number(&context, (uint64_t)event->arrived_ms);
    add_number(&context, (uint64_t)event->ts_ms);
    oa_buf_add(&context, event->mark);
    return oa_buf_str(&context);
}

int64_t store_last_id(const store *self)
{
    return sql_number(self->db, "SELECT max(id) FROM events");
}

bool store_add(const store *self, const stored_event *event, oa_arena *arena)
{
    row_kind kind = kind_of(&event->facts);
    oa_str facts =
        seal(self->key, recorder_facts_encode(&event->facts, arena), context_of('f', kind, event, arena), arena);
    oa_str turn =
        kind == ROW_TURN ? seal(self->key, event->turn, context_of('t', kind, event, arena), arena) : (oa_str){0};
    return sql_run(self->db, "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (mark) DO NOTHING", event->id,
                   kind, event->arrived_ms, event->ts_ms, sql_blob(event->mark), sql_blob(facts), sql_blob(turn)) > 0;
}

static stored_event read_event(const store *self, sql_row *row, bool with_turn, oa_arena *arena)
{
    stored_event event = {.id = sql_int(row, 0),
                          .arrived_ms = sql_int(row, 2),
                          .ts_ms = sql_int(row, 3),
                          .mark = sql_text(row, 4, arena)};
    int64_t kind = sql_int(row, 1);
    oa_str facts = seal_open(self->key, sql_text(row, 5, arena), context_of('f', kind, &event, arena), arena);
    bool needs_turn = with_turn && kind == ROW_TURN;
    if (needs_turn)
        event.turn = seal_open(self->key, sql_text(row, 6, arena), context_of('t', kind, &event, arena), arena);
    oa_error error;
    if (!facts.ptr || (needs_turn && !event.turn.ptr) || !recorder_facts_decode(facts, arena, &event.facts, &error))
        return (stored_event){.id = event.id, .ts_ms = event.ts_ms, .damaged = true};
    return event;
}

static stored_event_list read_events(const store *self, sql_row *row, bool with_turns, oa_arena *arena)
{
    stored_event_list events = {0};
    for (size_t bytes = 0; bytes < PAGE_BYTES && sql_next(row);) {
        stored_event event = read_event(self, row, with_turns, arena);
        bytes += event.turn.len + event.facts.session_key.len + event.facts.event_id.len;
        OA_APPEND(arena, &events, event);
    }
    return events;
}

bool store_find(const store *self, oa_str mark, oa_arena *arena, stored_event *event)
{
    sql_row *row = sql_query(self->db, SELECT_FACTS "WHERE mark = ?", sql_blob(mark));
    stored_event_list found = read_events(self, row, false, arena);
    if (found.count > 0)
        *event = found.items[0];
    return found.count > 0;
}

void store_remove(const store *self, int64_t id)
{
    sql_run(self->db, "DELETE FROM events WHERE id = ?", id);
}

stored_event_list store_page(const store *self, int64_t after_id, store_filter filter, oa_arena *arena)
{
    const char *query = filter.with_turns ? SELECT_TURNS NEXT_PAGE : SELECT_FACTS NEXT_PAGE;
    int64_t since = filter.since_ts_ms.set ? filter.since_ts_ms.value : INT64_MIN;
    return read_events(self, sql_query(self->db, query, after_id, since), filter.with_turns, arena);
}

stored_event_list store_oldest(const store *self, oa_arena *arena)
{
    return read_events(self, sql_query(self->db, SELECT_FACTS "WHERE +kind != 3 ORDER BY id LIMIT 256"), false, arena);
}

stored_event_list store_arrived_before(const store *self, int64_t time, oa_arena *arena)
{
    sql_row *row = sql_query(self->db, SELECT_FACTS "WHERE kind IN (0, 1, 2) AND arrived_ms < ? LIMIT 256", time);
    return read_events(self, row, false, arena);
}

bool store_forget_evictions(const store *self, int64_t time)
{
    return sql_run(self->db, "DELETE FROM events WHERE kind = 3 AND arrived_ms < ?", time) > 0;
}

int64_t store_used_bytes(const store *self)
{
    int64_t pages = sql_number(self->db, "PRAGMA page_count") - sql_number(self->db, "PRAGMA freelist_count");
    return pages * sql_number(self->db, "PRAGMA page_size");
}

void store_shrink(const store *self)
{
    /* In steps, since every page that moves passes through the log, and the disk may be nearly full. */
    for (int64_t spare = sql_number(self->db, "PRAGMA freelist_count"); spare > 0; spare -= 4096)
        sql_script(self->db, "PRAGMA incremental_vacuum(4096)");
    sql_script(self->db, "PRAGMA wal_checkpoint(TRUNCATE)");
}

store_totals store_count(const store *self)
{
    sql_row *row =
        sql_first(self->db, "SELECT sum(kind = 0), sum(kind != 0), min(ts_ms) FILTER (WHERE kind != 3),"
                            "    max(ts_ms) FILTER (WHERE kind != 3), max(arrived_ms) FILTER (WHERE kind != 3),"
                            "    max(arrived_ms) FILTER (WHERE kind = 1) FROM events");
    if (!row)
        return (store_totals){0};
    return (store_totals){
        .turns = sql_int(row, 0),
        .gaps = sql_int(row, 1),
        .oldest_ts_ms = sql_opt_int(row, 2),
        .newest_ts_ms = sql_opt_int(row, 3),
        .last_arrival_ms = sql_opt_int(row, 4),
        .last_loss_ms = sql_opt_int(row, 5),
    };
}

void store_verify(const store *self, oa_arena *arena)
{
    sql_row *row = sql_first(self->db, "PRAGMA integrity_check(1)");
    oa_str verdict = row ? sql_text(row, 0, arena) : OA_STR("");
    if (!oa_str_is(verdict, "ok"))
        sql_fail(self->db, OA_ERROR_UNAVAILABLE, "%s is damaged: %.*s", self->db->path, OA_STR_ARG(verdict));
}
