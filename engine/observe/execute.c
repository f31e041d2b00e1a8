/* Runs a compiled query on a connection that cannot write, until its deadline. */
#include "engine/base/timestamp.h"
#include "engine/journal/connection.h"
#include "engine/observe/inquiry.h"

#define STEPS_BETWEEN_CHECKS 2000
#define MS_BETWEEN_CANCEL_CHECKS 20
#define MAX_TEXT_BYTES ((size_t)16 << 20)

typedef struct execution {
    inquiry *asked;
    surface_view view;
    int64_t next_cancel_check;
    observe_code stopped_as;
    size_t text_bytes;
    bool truncated;
    OA_LIST_OF(oa_json);
} execution;

static int must_stop(void *context)
{
    execution *self = context;
    const observe_request *request = self->asked->request;
    int64_t now = clock_steady();
    if (now > self->asked->deadline) {
        self->stopped_as = OBSERVE_CODE_TIMEOUT;
    } else if (request->cancelled && now >= self->next_cancel_check) {
        self->next_cancel_check = now + MS_BETWEEN_CANCEL_CHECKS;
        if (request->cancelled(request->context))
            self->stopped_as = OBSERVE_CODE_CANCELLED;
    }
    return self->stopped_as != 0;
}

static bool open_view(execution *self)
{
    inquiry *asked = self->asked;
    oa_error error;
    bool opened = asked->surface->open(asked->surface_context, asked->arena, &self->view, &error);
    host_observe_envelope_meta_freshness *freshness = asked->envelope.meta.freshness;
    freshness->synced_at =
        (oa_opt_int){.set = opened && self->view.synced_at.set, .value = self->view.synced_at.value / MS_PER_SECOND};
    freshness->synced_at_is_null = !freshness->synced_at.set;
    if (!opened)
        return inquiry_fail(asked, error.kind == OA_ERROR_UNAVAILABLE ? OBSERVE_CODE_NOT_SYNCED : OBSERVE_CODE_INTERNAL,
                            "%s", error.message);
    for (size_t i = 0; i < asked->sources.count; i++)
        if (!oa_str_list_contains(self->view.sources, asked->sources.items[i]))
            return inquiry_fail_unknown(asked, OBSERVE_CODE_NOT_WATCHED, "watched source", asked->sources.items[i],
                                        self->view.sources);
    return true;
}

static oa_json read_cell(execution *self, sql_row *row, int column, surface_type type)
{
    if (type == SURFACE_TEXT) {
        oa_str text = sql_text(row, column, self->asked->arena);
        self->text_bytes += text.len;
        return (oa_json){.kind = text.ptr ? OA_JSON_STRING : OA_JSON_NULL, .string = text};
    }
    oa_opt_int number = sql_opt_int(row, column);
    if (!number.set)
        return (oa_json){.kind = OA_JSON_NULL};
    if (type == SURFACE_TIME)
        return (oa_json){.kind = OA_JSON_STRING, .string = timestamp_format(number.value, self->asked->arena)};
    if (type == SURFACE_BOOLEAN)
        return (oa_json){.kind = OA_JSON_BOOL, .boolean = number.value != 0};
    return (oa_json){.kind = OA_JSON_INTEGER, .integer = number.value};
}

static oa_json read_row(execution *self, sql_row *row)
{
    size_t count = self->asked->columns.count;
    oa_json_member *cells = OA_NEW_ARRAY(self->asked->arena, oa_json_member, count);
    for (size_t i = 0; i < count; i++) {
        const surface_field *column = &self->asked->columns.items[i];
        cells[i] = (oa_json_member){oa_cstr(column->name), read_cell(self, row, (int)i, column->type)};
    }
    return (oa_json){.kind = OA_JSON_OBJECT, .object = {cells, count}};
}

static sql_arguments statement_of(inquiry *asked)
{
    size_t count = asked->arguments.count;
    sql_value *items = OA_NEW_ARRAY(asked->arena, sql_value, count + 1);
    items[0] = sql_from_str(oa_buf_str(&asked->sql));
    memcpy(items + 1, asked->arguments.items, count * sizeof *items);
    return (sql_arguments){items, count + 1};
}

static bool read_rows(execution *self)
{
    inquiry *asked = self->asked;
    sql *db = self->view.db;
    /* Sorting in memory keeps what a surface has unsealed out of temporary files. */
    sql_script(db, "PRAGMA query_only = ON; PRAGMA temp_store = MEMORY");
    if (!sql_failed(db))
        sqlite3_progress_handler(db->handle, STEPS_BETWEEN_CHECKS, must_stop, self);
    for (sql_row *row = sql_query_with(db, statement_of(asked)); !self->truncated && sql_next(row);) {
        self->truncated = (int64_t)self->count == asked->limit || self->text_bytes > MAX_TEXT_BYTES;
        if (!self->truncated)
            OA_APPEND(asked->arena, self, read_row(self, row));
    }
    oa_error error;
    if (sql_settle(db, &error))
        return true;
    if (self->stopped_as == OBSERVE_CODE_TIMEOUT)
        return inquiry_fail(asked, self->stopped_as, "the query ran past its deadline: narrow its range or filters");
    if (self->stopped_as == OBSERVE_CODE_CANCELLED)
        return inquiry_fail(asked, self->stopped_as, "the query was cancelled");
    return inquiry_fail(asked, OBSERVE_CODE_INTERNAL, "%s", error.message);
}

static void deliver(const execution *self)
{
    inquiry *asked = self->asked;
    observe_meta_details details = {.warnings = self->view.warnings};
    oa_json_map strays = asked->request->strays;
    for (size_t i = 0; i < strays.count; i++)
        OA_APPEND(asked->arena, &details.warnings,
                  oa_str_format(asked->arena, "\"%.*s\" was ignored: only surface, and query or params, are read",
                                OA_STR_ARG(strays.items[i].key)));
    for (size_t i = 0; i < asked->columns.count; i++) {
        OA_APPEND(asked->arena, &details.columns, oa_cstr(asked->columns.items[i].name));
        if (asked->columns.items[i].external)
            OA_APPEND(asked->arena, &details.untrusted, oa_cstr(asked->columns.items[i].name));
    }
    oa_json rows = {.kind = OA_JSON_ARRAY, .array = {self->items, self->count}};
    asked->envelope.data = oa_arena_copy(asked->arena, &rows, sizeof rows);
    asked->envelope.meta.row_count = oa_some_int((int64_t)self->count);
    asked->envelope.meta.truncated = oa_some_bool(self->truncated);
    oa_json_map_extend(&asked->envelope.meta.extra, observe_meta_details_to_json(&details, asked->arena), asked->arena);
}

bool inquiry_execute(inquiry *self)
{
    execution running = {.asked = self};
    bool answered = open_view(&running) && read_rows(&running);
    sql_disconnect(running.view.db);
    if (answered)
        deliver(&running);
    return answered;
}
