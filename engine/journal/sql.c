#include "engine/base/clock.h"
#include "engine/journal/connection.h"
#include "engine/journal/sql_draft.h"

#include <errno.h>
#include <stdlib.h>

/* Only another program, such as the sqlite3 shell, can hold a lock that we wait for. */
#define BUSY_TIMEOUT_MS 5000

#define STEPS_BETWEEN_DEADLINE_CHECKS 1000

struct sql_row {
    sql *db;
    sqlite3_stmt *statement; /* NULL if it did not compile */
    sql_row *next_in_bucket;
    sql_row *next_running;
    const char *text;
    bool running; /* is in the connection's list */
    bool finished;
};

bool sql_fail(sql *db, oa_error_kind kind, const char *format, ...)
{
    if (sql_failed(db))
        return false;
    oa_buf sentence = {.arena = &db->scratch};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&sentence, format, arguments);
    va_end(arguments);
    return oa_fail(&db->error, kind, "%s", oa_buf_str(&sentence).ptr);
}

bool sql_failed(const sql *db)
{
    return db->error.kind != OA_ERROR_NONE;
}

bool sql_is_sound(const sql *db, oa_error *error)
{
    if (sql_failed(db))
        *error = db->error;
    return !sql_failed(db);
}

/* SQLite's own words leave out the system's reason, and do not say that a file is damaged. */
static bool explain(sql *db, int status)
{
    const char *words = sqlite3_errmsg(db->handle);
    int cause = sqlite3_system_errno(db->handle);
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB)
        return sql_fail(db, OA_ERROR_INTERNAL, "%s is damaged: %s%s", db->path, words,
                        db->is_rebuildable ? "; stop the Host and delete it" : "");
    if (status == SQLITE_FULL)
        return sql_fail(db, OA_ERROR_INTERNAL, "cannot write %s: %s", db->path, strerror(ENOSPC));
    if ((status == SQLITE_IOERR || status == SQLITE_CANTOPEN) && cause != 0)
        return sql_fail(db, OA_ERROR_INTERNAL, "%s: %s: %s", db->path, words, strerror(cause));
    return sql_fail(db, OA_ERROR_INTERNAL, "%s: %s", db->path, words);
}

static bool check(sql *db, int status)
{
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return true;
    if (status == SQLITE_INTERRUPT && db->deadline)
        return sql_fail(db, OA_ERROR_CANCELLED, "the query ran past its deadline: narrow it with more filters");
    return explain(db, status);
}

sql *sql_connect(const char *path, int flags)
{
    sql *db = calloc(1, sizeof *db);
    if (!db)
        abort();
    db->path = path;
    if (check(db, sqlite3_open_v2(path, &db->handle, flags | SQLITE_OPEN_NOMUTEX, NULL)))
        sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    return db;
}

static void drop_drafts(sql *db)
{
    while (db->drafts) {
        sql_row *row = db->drafts;
        db->drafts = row->next_running;
        sqlite3_finalize(row->statement);
        free(row);
    }
}

void sql_disconnect(sql *db)
{
    if (!db)
        return;
    drop_drafts(db);
    for (size_t i = 0; i < SQL_BUCKETS; i++)
        for (sql_row *row = db->buckets[i]; row; row = row->next_in_bucket)
            sqlite3_finalize(row->statement);
    sqlite3_close(db->handle);
    oa_arena_free(&db->arena);
    oa_arena_free(&db->scratch);
    free(db);
}

void sql_script(sql *db, const char *script)
{
    if (!sql_failed(db))
        check(db, sqlite3_exec(db->handle, script, NULL, NULL, NULL));
}

static int is_overdue(void *context)
{
    const sql *db = context;
    return clock_steady() > db->deadline;
}

void sql_set_deadline(sql *db, int64_t ms)
{
    if (sql_failed(db))
        return;
    db->deadline = clock_steady() + ms;
    sqlite3_progress_handler(db->handle, STEPS_BETWEEN_DEADLINE_CHECKS, is_overdue, db);
}

bool sql_settle(sql *db, oa_error *error)
{
    if (db->deadline)
        sqlite3_progress_handler(db->handle, 0, NULL, NULL);
    db->deadline = 0;
    drop_drafts(db);
    for (; db->running; db->running = db->running->next_running) {
        sqlite3_reset(db->running->statement);
        if (db->running->statement)
            sqlite3_clear_bindings(db->running->statement);
        db->running->running = false;
    }
    oa_arena_reset(&db->scratch);
    if (!sql_failed(db))
        return true;
    *error = db->error;
    db->error.kind = OA_ERROR_NONE;
    return false;
}

static sql_row *find_statement(sql *db, oa_str text)
{
    sql_row **bucket = &db->buckets[oa_json_hash(&(oa_json){.kind = OA_JSON_STRING, .string = text}) % SQL_BUCKETS];
    for (sql_row *row = *bucket; row; row = row->next_in_bucket)
        if (oa_str_is(text, row->text))
            return row;
    sql_row *row = OA_NEW(&db->arena, sql_row);
    *row = (sql_row){.db = db, .text = oa_str_copy(&db->arena, text).ptr, .next_in_bucket = *bucket};
    return *bucket = row;
}

static int bind(sql_row *row, int index, sql_value value)
{
    sqlite3_stmt *statement = row->statement;
    switch (value.kind) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(statement, index, value.integer);
    case SQL_REAL:
        return sqlite3_bind_double(statement, index, value.real);
    case SQL_TEXT:
        return sqlite3_bind_text64(statement, index, value.bytes.ptr, value.bytes.len, SQLITE_TRANSIENT, SQLITE_UTF8);
    case SQL_BLOB:
        return sqlite3_bind_blob64(statement, index, value.bytes.ptr, value.bytes.len, SQLITE_TRANSIENT);
    case SQL_JSON:
        oa_arena_reset(&row->db->scratch);
        return bind(row, index, sql_from_str(oa_encode_text(value.typed.type, value.typed.value, &row->db->scratch)));
    case SQL_POINTER:
        return sqlite3_bind_pointer(statement, index, value.pointer, SQL_POINTER_TYPE, NULL);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

static void prepare(sql_row *row, unsigned flags, const sql_value *values, size_t count)
{
    sql *db = row->db;
    if (!row->statement && !check(db, sqlite3_prepare_v3(db->handle, row->text, -1, flags, &row->statement, NULL)))
        return;
    sqlite3_reset(row->statement);
    int wanted = sqlite3_bind_parameter_count(row->statement);
    if ((size_t)wanted != count)
        sql_fail(db, OA_ERROR_INTERNAL, "%zu arguments, not %d, for: %s", count, wanted, row->text);
    for (int i = 1; i <= wanted && !sql_failed(db); i++)
        check(db, bind(row, i, values[i - 1]));
}

sql_row *sql_query_with(sql *db, sql_arguments arguments)
{
    sql_row *row = find_statement(db, arguments.items[0].bytes);
    if (!row->running) {
        row->running = true;
        row->next_running = db->running;
        db->running = row;
    }
    row->finished = false;
    if (!sql_failed(db))
        prepare(row, SQLITE_PREPARE_PERSISTENT, arguments.items + 1, arguments.count - 1);
    return row;
}

sql_row *sql_query_draft(sql *db, const sql_draft *draft)
{
    sql_row *row = malloc(sizeof *row);
    if (!row)
        abort();
    *row = (sql_row){.db = db, .text = draft->text.data, .next_running = db->drafts};
    db->drafts = row;
    if (!sql_failed(db))
        prepare(row, 0, draft->values.items, draft->values.count);
    return row;
}

/* SQLite would start a finished query over. */
bool sql_next(sql_row *row)
{
    if (row->finished || sql_failed(row->db))
        return false;
    int status = sqlite3_step(row->statement);
    row->finished = !check(row->db, status) || status == SQLITE_DONE;
    return !row->finished;
}

int64_t sql_run_with(sql *db, sql_arguments arguments)
{
    sql_row *row = sql_query_with(db, arguments);
    while (sql_next(row))
        continue;
    return sql_failed(db) ? 0 : sqlite3_changes64(db->handle);
}

sql_row *sql_first_with(sql *db, sql_arguments arguments)
{
    sql_row *row = sql_query_with(db, arguments);
    return sql_next(row) ? row : NULL;
}

int64_t sql_number_with(sql *db, sql_arguments arguments)
{
    sql_row *row = sql_first_with(db, arguments);
    if (!row)
        return 0;
    int64_t number = sql_int(row, 0);
    check(db, sqlite3_reset(row->statement));
    return number;
}

static bool is_null(sql_row *row, int column)
{
    return sqlite3_column_type(row->statement, column) == SQLITE_NULL;
}

/* Points into SQLite's memory, until the next row. */
static oa_str peek_text(sql_row *row, int column)
{
    if (is_null(row, column))
        return (oa_str){0};
    const char *bytes = sqlite3_column_blob(row->statement, column);
    return (oa_str){bytes ? bytes : "", (size_t)sqlite3_column_bytes(row->statement, column)};
}

int64_t sql_int(sql_row *row, int column)
{
    return sqlite3_column_int64(row->statement, column);
}

oa_opt_int sql_opt_int(sql_row *row, int column)
{
    return is_null(row, column) ? (oa_opt_int){0} : oa_some_int(sql_int(row, column));
}

double sql_double(sql_row *row, int column)
{
    return sqlite3_column_double(row->statement, column);
}

oa_str sql_text(sql_row *row, int column, oa_arena *arena)
{
    return oa_str_copy(arena, peek_text(row, column));
}

static bool report_damage(sql_row *row, int column, const oa_error *cause)
{
    return sql_fail(row->db, OA_ERROR_INTERNAL, "%s holds a damaged %s: %s", row->db->path,
                    sqlite3_column_name(row->statement, column), cause->message);
}

const oa_json *sql_parse(sql_row *row, int column, oa_arena *arena)
{
    if (is_null(row, column))
        return NULL;
    oa_error cause;
    const oa_json *value = oa_json_parse(peek_text(row, column), arena, &cause);
    if (!value)
        report_damage(row, column, &cause);
    return value;
}

bool sql_decode(sql_row *row, int column, const oa_type *type, oa_arena *arena, void *out)
{
    const oa_json *value = sql_parse(row, column, arena);
    oa_error cause;
    return value && (oa_decode(type, value, arena, out, &cause) || report_damage(row, column, &cause));
}
