/* The journal's own tables: each module's format, the last id of each letter, and the record of acts. */
#include "engine/journal/internal.h"

#include <inttypes.h>

/* "Cnfr", in the file's header. */
#define APPLICATION_ID 1131308658
#define TEXT_OF(number) #number
#define NUMBER_TEXT(number) TEXT_OF(number)
#define MARK_AS_OURS "PRAGMA application_id = " NUMBER_TEXT(APPLICATION_ID) ";"

static const char *const migrations[] = {
    MARK_AS_OURS
    "CREATE TABLE formats (module TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT, WITHOUT ROWID;"
    "CREATE TABLE ids (letter TEXT PRIMARY KEY, last INTEGER NOT NULL) STRICT, WITHOUT ROWID;"
    "CREATE TABLE acts ("
    "    seq INTEGER PRIMARY KEY, at INTEGER NOT NULL, kind TEXT NOT NULL, subject TEXT, data TEXT"
    ") STRICT;"
    "CREATE TRIGGER acts_never_change BEFORE UPDATE ON acts BEGIN SELECT raise(ABORT, 'acts never change'); END;"
    "CREATE TRIGGER acts_never_go BEFORE DELETE ON acts BEGIN SELECT raise(ABORT, 'acts are never deleted'); END;",
};

static bool is_blank(sql *db)
{
    return sql_number(db, "SELECT count(*) FROM sqlite_schema") == 0;
}

/* The module's format in the file. One past `known` fails the transaction. */
static size_t read_format(sql *db, const char *module, size_t known)
{
    if (is_blank(db))
        return 0;
    size_t format = (size_t)sql_number(db, "SELECT version FROM formats WHERE module = ?", module);
    if (format > known)
        sql_fail(
            db, OA_ERROR_CONFLICT,
            "%s was written by a newer Conifer (its %s format is %zu, and this one reads up to %zu): upgrade Conifer",
            db->path, module, format, known);
    return format;
}

size_t journal_check_format(sql *db)
{
    if (!is_blank(db) && sql_number(db, "PRAGMA application_id") != APPLICATION_ID)
        sql_fail(db, OA_ERROR_INVALID, "%s is some other program's database: move it away", db->path);
    return read_format(db, "journal", OA_COUNT(migrations));
}

bool journal_migrate(journal *self, const char *module, const char *const *steps, size_t count, oa_error *error)
{
    sql *db = journal_write(self);
    size_t format = read_format(db, module, count);
    for (size_t step = format; step < count; step++)
        sql_script(db, steps[step]);
    if (format < count)
        sql_run(db, "REPLACE INTO formats (module, version) VALUES (?, ?)", module, count);
    return journal_end(db, error);
}

bool journal_create_tables(journal *self, oa_error *error)
{
    return journal_migrate(self, "journal", migrations, OA_COUNT(migrations), error);
}

oa_str journal_next_id(sql *db, char letter, oa_arena *arena)
{
    oa_str key = {&letter, 1};
    int64_t number = sql_number(db, "SELECT last FROM ids WHERE letter = ?", key) + 1;
    sql_run(db, "REPLACE INTO ids (letter, last) VALUES (?, ?)", key, number);
    return oa_str_format(arena, "%c%" PRId64, letter, number);
}

int64_t journal_id_number(oa_str id, char letter)
{
    int64_t number;
    bool well_formed = id.len > 1 && id.ptr[0] == letter && id.ptr[1] >= '1' && id.ptr[1] <= '9' &&
                       oa_str_to_int(oa_str_slice(id, 1, id.len), &number);
    return well_formed ? number : 0;
}

void journal_record(sql *db, const char *kind, oa_str subject, const oa_type *type, const void *data)
{
    sql_run(db, "INSERT INTO acts (at, kind, subject, data) VALUES (?, ?, ?, ?)", clock_now(db->journal->clock), kind,
            subject, sql_json(type, data));
}
