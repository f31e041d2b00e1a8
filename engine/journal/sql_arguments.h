/* The work behind the macros of sql.h: turns a statement and its C arguments into an array of sql_value. */
#ifndef ENGINE_JOURNAL_SQL_ARGUMENTS_H
#define ENGINE_JOURNAL_SQL_ARGUMENTS_H

#include "engine/journal/sql.h"

/* The first item is the statement. */
typedef struct sql_arguments {
    const sql_value *items;
    size_t count;
} sql_arguments;

int64_t sql_run_with(sql *db, sql_arguments arguments);
OA_NEVER_NULL sql_row *sql_query_with(sql *db, sql_arguments arguments);
sql_row *sql_first_with(sql *db, sql_arguments arguments);
int64_t sql_number_with(sql *db, sql_arguments arguments);

static inline sql_value sql_from_int(int64_t integer)
{
    return (sql_value){.kind = SQL_INTEGER, .integer = integer};
}

static inline sql_value sql_from_opt_int(oa_opt_int integer)
{
    return (sql_value){.kind = integer.set ? SQL_INTEGER : SQL_NULL, .integer = integer.value};
}

static inline sql_value sql_from_double(double real)
{
    return (sql_value){.kind = SQL_REAL, .real = real};
}

static inline sql_value sql_from_str(oa_str text)
{
    return (sql_value){.kind = text.ptr ? SQL_TEXT : SQL_NULL, .bytes = text};
}

static inline sql_value sql_from_cstr(const char *text)
{
    return sql_from_str(oa_cstr(text));
}

static inline sql_value sql_from_value(sql_value value)
{
    return value;
}

/* clang-format off */
#define SQL_VALUE(x)                  \
    _Generic((x),                     \
        sql_value: sql_from_value,    \
        oa_str: sql_from_str,         \
        char *: sql_from_cstr,        \
        const char *: sql_from_cstr,  \
        void *: sql_from_cstr,        \
        oa_opt_int: sql_from_opt_int, \
        double: sql_from_double,      \
        float: sql_from_double,       \
        default: sql_from_int)(x)

#define SQL_EACH_1(x) SQL_VALUE(x)
#define SQL_EACH_2(x, ...) SQL_VALUE(x), SQL_EACH_1(__VA_ARGS__)
#define SQL_EACH_3(x, ...) SQL_VALUE(x), SQL_EACH_2(__VA_ARGS__)
#define SQL_EACH_4(x, ...) SQL_VALUE(x), SQL_EACH_3(__VA_ARGS__)
#define SQL_EACH_5(x, ...) SQL_VALUE(x), SQL_EACH_4(__VA_ARGS__)
#define SQL_EACH_6(x, ...) SQL_VALUE(x), SQL_EACH_5(__VA_ARGS__)
#define SQL_EACH_7(x, ...) SQL_VALUE(x), SQL_EACH_6(__VA_ARGS__)
#define SQL_EACH_8(x, ...) SQL_VALUE(x), SQL_EACH_7(__VA_ARGS__)
#define SQL_EACH_9(x, ...) SQL_VALUE(x), SQL_EACH_8(__VA_ARGS__)
#define SQL_EACH_10(x, ...) SQL_VALUE(x), SQL_EACH_9(__VA_ARGS__)
#define SQL_EACH_11(x, ...) SQL_VALUE(x), SQL_EACH_10(__VA_ARGS__)
#define SQL_EACH_12(x, ...) SQL_VALUE(x), SQL_EACH_11(__VA_ARGS__)
#define SQL_EACH_13(x, ...) SQL_VALUE(x), SQL_EACH_12(__VA_ARGS__)
#define SQL_EACH_14(x, ...) SQL_VALUE(x), SQL_EACH_13(__VA_ARGS__)
#define SQL_EACH_15(x, ...) SQL_VALUE(x), SQL_EACH_14(__VA_ARGS__)
#define SQL_EACH_16(x, ...) SQL_VALUE(x), SQL_EACH_15(__VA_ARGS__)
#define SQL_EACH_17(x, ...) SQL_VALUE(x), SQL_EACH_16(__VA_ARGS__)

#define SQL_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, count, ...) count
#define SQL_COUNT(...) SQL_PICK(__VA_ARGS__, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define SQL_PASTE(count, ...) (sql_arguments){(const sql_value[]){SQL_EACH_##count(__VA_ARGS__)}, count}
#define SQL_EXPAND(count, ...) SQL_PASTE(count, __VA_ARGS__)
#define SQL_ARGUMENTS(...) SQL_EXPAND(SQL_COUNT(__VA_ARGS__), __VA_ARGS__)
/* clang-format on */

#endif
