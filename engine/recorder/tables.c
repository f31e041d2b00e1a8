#include "engine/recorder/tables.h"

#include "engine/journal/connection.h"
#include "engine/recorder/otel.h"
#include "engine/recorder/reader.h"

#define COLUMNS                                                                                                    \
    "CREATE TABLE x (event INTEGER, rack_id TEXT, ts_ms INTEGER, session_key TEXT, event_id TEXT, seq INTEGER,"    \
    " model TEXT, status TEXT, gap TEXT, input_tokens INTEGER, output_tokens INTEGER, message INTEGER, role TEXT," \
    " text TEXT)"

enum {
    EVENT,
    RACK_ID,
    TS_MS,
    SESSION_KEY,
    EVENT_ID,
    SEQ,
    MODEL,
    STATUS,
    GAP,
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    MESSAGE,
    ROLE,
    TEXT,
};

/* What a scan is told, so that it unseals less. SQLite still checks each row. */
enum {
    KNOWS_RACK = 1 << 0,
    KNOWS_SINCE = 1 << 1,
};

typedef struct table {
    sqlite3_vtab base;
    surface_view *view;
    const char *home;
    oa_arena *arena;
    bool by_message;
} table;

typedef struct scan {
    sqlite3_vtab_cursor base;
    table *over;
    oa_str only_rack;
    store_filter filter;
    size_t next_rack;
    rack_reader reader;
    bool is_reading;
    const stored_event *event; /* NULL at the end */
    int64_t event_number;
    host_recorder_turn_event turn;
    size_t message;
} scan;

static int connect_table(sqlite3 *db, void *own, int count, const char *const *arguments, sqlite3_vtab **out,
                         char **complaint)
{
    (void)count, (void)arguments, (void)complaint;
    *out = own;
    return sqlite3_declare_vtab(db, COLUMNS);
}

static int disconnect_table(sqlite3_vtab *self)
{
    (void)self;
    return SQLITE_OK;
}

static bool pass_on(sqlite3_index_info *plan, int column, unsigned char operation, int position)
{
    for (int i = 0; i < plan->nConstraint; i++) {
        const struct sqlite3_index_constraint *term = &plan->aConstraint[i];
        if (term->usable && term->iColumn == column && term->op == operation) {
            plan->aConstraintUsage[i].argvIndex = position;
            return true;
        }
    }
    return false;
}

static int plan_scan(sqlite3_vtab *self, sqlite3_index_info *plan)
{
    (void)self;
    bool knows_rack = pass_on(plan, RACK_ID, SQLITE_INDEX_CONSTRAINT_EQ, 1);
    bool knows_since = pass_on(plan, TS_MS, SQLITE_INDEX_CONSTRAINT_GE, 1 + knows_rack);
    plan->idxNum = (knows_rack ? KNOWS_RACK : 0) | (knows_since ? KNOWS_SINCE : 0);
    plan->estimatedCost = 1e6; /* the same for every plan, so that an OR never becomes several scans */
    return SQLITE_OK;
}

static int open_scan(sqlite3_vtab *self, sqlite3_vtab_cursor **out)
{
    table *over = (table *)self;
    scan *fresh = OA_NEW(over->arena, scan);
    fresh->over = over;
    *out = &fresh->base;
    return SQLITE_OK;
}

static void leave_rack(scan *self)
{
    oa_error trouble;
    if (self->is_reading && !reader_close(&self->reader, &trouble))
        OA_APPEND(self->over->arena, &self->over->view->warnings,
                  oa_str_copy(self->over->arena, oa_cstr(trouble.message)));
    self->is_reading = false;
}

static int close_scan(sqlite3_vtab_cursor *cursor)
{
    leave_rack((scan *)cursor);
    return SQLITE_OK;
}

static bool enter_next_rack(scan *self)
{
    const table *over = self->over;
    leave_rack(self);
    while (!self->is_reading && self->next_rack < over->view->sources.count) {
        oa_str id = over->view->sources.items[self->next_rack++];
        self->is_reading = !self->only_rack.ptr || oa_str_equal(id, self->only_rack);
        if (self->is_reading)
            reader_open(&self->reader, over->home, id, self->filter, over->arena);
    }
    return self->is_reading;
}

static const host_recorder_message *current_message(const scan *self)
{
    host_recorder_message_list sent = self->turn.request_delta.new_messages, received = self->turn.response_messages;
    if (self->message < sent.count)
        return &sent.items[self->message];
    return self->message - sent.count < received.count ? &received.items[self->message - sent.count] : NULL;
}

static int advance(sqlite3_vtab_cursor *cursor)
{
    scan *self = (scan *)cursor;
    self->message++;
    if (current_message(self))
        return SQLITE_OK;
    do {
        self->event = self->is_reading ? reader_next(&self->reader) : NULL;
    } while (!self->event && enter_next_rack(self));
    self->event_number++;
    self->message = 0;
    if (!self->event || !reader_turn(&self->reader, self->event, &self->turn))
        self->turn = (host_recorder_turn_event){0};
    return SQLITE_OK;
}

static int start_scan(sqlite3_vtab_cursor *cursor, int knows, const char *name, int count, sqlite3_value **values)
{
    (void)name;
    scan *self = (scan *)cursor;
    leave_rack(self);
    *self = (scan){.base = self->base,
                   .over = self->over,
                   .filter.with_turns = self->over->by_message,
                   .event_number = self->event_number};
    if (knows & KNOWS_RACK)
        self->only_rack = oa_str_copy(self->over->arena, oa_cstr((const char *)sqlite3_value_text(values[0])));
    if (knows & KNOWS_SINCE)
        self->filter.since_ts_ms = oa_some_int(sqlite3_value_int64(values[count - 1]));
    return advance(cursor);
}

static int is_at_end(sqlite3_vtab_cursor *cursor)
{
    return ((const scan *)cursor)->event == NULL;
}

static oa_opt_int number_in(const scan *self, int column)
{
    switch (column) {
    case EVENT:
        return oa_some_int(self->event_number);
    case TS_MS:
        return oa_some_int(self->event->ts_ms);
    case SEQ:
        return oa_some_int(self->event->facts.seq);
    case INPUT_TOKENS:
        return self->event->facts.input_tokens;
    case OUTPUT_TOKENS:
        return self->event->facts.output_tokens;
    default:
        return column == MESSAGE && current_message(self) ? oa_some_int((int64_t)self->message + 1) : (oa_opt_int){0};
    }
}

static oa_str text_in(scan *self, int column)
{
    const host_recorder_message *message = current_message(self);
    switch (column) {
    case RACK_ID:
        return self->reader.source.id;
    case SESSION_KEY:
        return self->event->facts.session_key;
    case EVENT_ID:
        return self->event->facts.event_id;
    case MODEL:
        return self->event->facts.model;
    case STATUS:
        return self->event->facts.status;
    case GAP:
        return recorder_gap_name(self->event->facts.gap);
    case ROLE:
        return message ? host_recorder_message_role_name(message->role) : (oa_str){0};
    default:
        return column == TEXT && message ? message_text(message, &self->reader.page_arena) : (oa_str){0};
    }
}

static int read_column(sqlite3_vtab_cursor *cursor, sqlite3_context *result, int column)
{
    oa_opt_int number = number_in((const scan *)cursor, column);
    oa_str text = text_in((scan *)cursor, column);
    if (number.set)
        sqlite3_result_int64(result, number.value);
    else if (text.ptr)
        sqlite3_result_text64(result, text.ptr, text.len, SQLITE_TRANSIENT, SQLITE_UTF8);
    return SQLITE_OK;
}

static int read_row_id(sqlite3_vtab_cursor *cursor, sqlite3_int64 *id)
{
    const scan *self = (const scan *)cursor;
    *id = self->event_number << 24 | (int64_t)self->message;
    return SQLITE_OK;
}

static const sqlite3_module module = {
    .xConnect = connect_table,
    .xDisconnect = disconnect_table,
    .xBestIndex = plan_scan,
    .xOpen = open_scan,
    .xClose = close_scan,
    .xFilter = start_scan,
    .xNext = advance,
    .xEof = is_at_end,
    .xColumn = read_column,
    .xRowid = read_row_id,
};

bool tables_register(surface_view *view, const char *home, oa_arena *arena)
{
    table *both = OA_NEW_ARRAY(arena, table, 2);
    both[0] = (table){.view = view, .home = home, .arena = arena};
    both[1] = (table){.view = view, .home = home, .arena = arena, .by_message = true};
    return sqlite3_create_module(view->db->handle, TABLE_OF_EVENTS, &module, &both[0]) == SQLITE_OK &&
           sqlite3_create_module(view->db->handle, TABLE_OF_MESSAGES, &module, &both[1]) == SQLITE_OK;
}
