/*
 * SQL on one connection, from one thread at a time.
 *
 * The first failure sticks: later calls do nothing, queries find no rows, and whoever ends the transaction reports it.
 * So a store file checks once:
 *
 *     sql *db = journal_read(journal);
 *     for (sql_row *row = sql_query(db, "SELECT name, age FROM pets WHERE owner = ?", owner); sql_next(row);)
 *         OA_APPEND(arena, pets, (pet){.name = sql_text(row, 0, arena), .age = sql_int(row, 1)});
 *     return journal_end(db, error);
 *
 * Statements are compiled once and kept. Their text is a constant, and every value is an argument.
 */
#ifndef ENGINE_JOURNAL_SQL_H
#define ENGINE_JOURNAL_SQL_H

#include "oa/codec.h"

typedef struct sql sql;
typedef struct sql_row sql_row;

/*
 * Each takes the statement, and then up to 16 arguments: integers, enums, bools, doubles, C strings, oa_str,
 * oa_opt_int, sql_blob() or sql_json(). Whatever is absent, unset or NULL binds NULL. Arguments are copied.
 */

/* Runs a statement to its end, and returns how many rows it changed. */
#define sql_run(db, ...) sql_run_with((db), SQL_ARGUMENTS(__VA_ARGS__))

/* Starts a query; never NULL. It holds until the transaction ends, or the same text is run again. */
#define sql_query(db, ...) sql_query_with((db), SQL_ARGUMENTS(__VA_ARGS__))

/* A query that stands on its first row, or NULL if it has none. */
#define sql_first(db, ...) sql_first_with((db), SQL_ARGUMENTS(__VA_ARGS__))

/* The first column of the first row, or 0. */
#define sql_number(db, ...) sql_number_with((db), SQL_ARGUMENTS(__VA_ARGS__))

/* Moves to the next row, the first one too. */
bool sql_next(sql_row *row);

/* Columns count from 0. NULL reads as 0, unset or absent. Text and blobs are copied. */
int64_t sql_int(sql_row *row, int column);
oa_opt_int sql_opt_int(sql_row *row, int column);
double sql_double(sql_row *row, int column);
oa_str sql_text(sql_row *row, int column, oa_arena *arena);

/* Decodes a column of JSON into a generated type. False for NULL, and for a failure, which sticks. */
bool sql_decode(sql_row *row, int column, const oa_type *type, oa_arena *arena, void *out);

/* A column of JSON as a generic value. NULL in the same two cases. */
const oa_json *sql_parse(sql_row *row, int column, oa_arena *arena);

/* Fails the transaction with an error of the caller's own, unless it has failed already. Returns false. */
OA_PRINTF(3, 4) bool sql_fail(sql *db, oa_error_kind kind, const char *format, ...);

bool sql_failed(const sql *db);

/* The opposite, with a copy of the failure if there is one. */
bool sql_is_sound(const sql *db, oa_error *error);

/* A statement of this transaction that is still running `ms` from now fails it, with OA_ERROR_CANCELLED. */
void sql_set_deadline(sql *db, int64_t ms);

typedef struct sql_value {
    enum {
        SQL_NULL,
        SQL_INTEGER,
        SQL_REAL,
        SQL_TEXT,
        SQL_BLOB,
        SQL_JSON,
        SQL_POINTER,
    } kind;
    union {
        int64_t integer;
        double real;
        oa_str bytes;
        void *pointer;
        struct {
            const oa_type *type;
            const void *value;
        } typed;
    };
} sql_value;

static inline sql_value sql_blob(oa_str bytes)
{
    return (sql_value){.kind = bytes.ptr ? SQL_BLOB : SQL_NULL, .bytes = bytes};
}

/* A value of a generated type, stored as JSON text: sql_json(&host_agent_spec_descriptor, &spec). */
static inline sql_value sql_json(const oa_type *type, const void *value)
{
    return (sql_value){.kind = value ? SQL_JSON : SQL_NULL, .typed = {type, value}};
}

/* For a function of our own that a statement calls. It reads as NULL to any other. */
#define SQL_POINTER_TYPE "conifer"
static inline sql_value sql_pointer(void *pointer)
{
    return (sql_value){.kind = SQL_POINTER, .pointer = pointer};
}

#include "engine/journal/sql_arguments.h"

#endif
