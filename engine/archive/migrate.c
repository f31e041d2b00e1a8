/* The format of each module's tables, in each of the archive's files. */
#include "engine/archive/internal.h"

/* "CnfA", in each file's header. */
#define APPLICATION_ID 1131308609

static const char *const file_steps[] = {
    "PRAGMA application_id = 1131308609;"
    "CREATE TABLE formats (module TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT, WITHOUT ROWID;"
    "CREATE TABLE generation (number INTEGER NOT NULL) STRICT;"
    "INSERT INTO generation VALUES (0);",
};

static const char *const import_steps[] = {archive_schema_text};

/* The module's format in the file. One past `known` fails the transaction. */
static size_t read_format(sql *db, const char *module, size_t known)
{
    if (sql_number(db, "SELECT count(*) FROM sqlite_schema") == 0)
        return 0;
    if (sql_number(db, "PRAGMA application_id") != APPLICATION_ID)
        sql_fail(db, OA_ERROR_INVALID, "%s is some other program's database: move it away", db->path);
    size_t format = (size_t)sql_number(db, "SELECT version FROM formats WHERE module = ?", module);
    if (format > known)
        sql_fail(
            db, OA_ERROR_CONFLICT,
            "%s was written by a newer Conifer (its %s format is %zu, and this one reads up to %zu): upgrade Conifer",
            db->path, module, format, known);
    return format;
}

/* Looks without the write lock, so that opening the archive does not wait for another process's import. */
static bool is_current(archive_writer *writer, const char *module, size_t count)
{
    oa_error ignored; /* it comes again in the write */
    pthread_mutex_lock(&writer->lock);
    size_t format = read_format(writer->db, module, count);
    bool current = sql_settle(writer->db, &ignored) && format == count;
    pthread_mutex_unlock(&writer->lock);
    return current;
}

bool archive_migrate(archive *self, archive_file file, const char *module, const char *const *steps, size_t count,
                     oa_error *error)
{
    if (is_current(&self->writers[file], module, count))
        return true;
    sql *db = archive_write(self, file);
    for (size_t step = read_format(db, module, count); step < count; step++)
        sql_script(db, steps[step]);
    sql_run(db, "REPLACE INTO formats (module, version) VALUES (?, ?)", module, count);
    return archive_end_quietly(self, db, error);
}

bool archive_prepare_file(archive *self, archive_file file, oa_error *error)
{
    return archive_migrate(self, file, "archive", file_steps, OA_COUNT(file_steps), error) &&
           (file != ARCHIVE_USER || archive_prepare_user_tables(self, error)) &&
           (file != ARCHIVE_MAIN || archive_migrate(self, file, "import", import_steps, OA_COUNT(import_steps), error));
}
