#include "engine/upkeep/stores.h"

#include "engine/archive/internal.h"

#include <errno.h>
#include <fts.h>

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool stores_list_files(const char *home, oa_arena *arena, oa_str_list *files, oa_error *error)
{
    FTS *walk = fts_open((char *[]){(char *)home, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!walk)
        return oa_fail_errno(error, "cannot read %s", home);
    bool listed = true;
    *files = (oa_str_list){0};
    for (const FTSENT *entry; listed && (entry = fts_read(walk));) {
        errno = entry->fts_errno;
        bool has_gone = errno == ENOENT && entry->fts_level > 0;
        if (entry->fts_info == FTS_F && entry->fts_level > 0)
            OA_APPEND(arena, files, oa_str_copy(arena, oa_cstr(entry->fts_path + strlen(home) + 1)));
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            listed = has_gone || oa_fail_errno(error, "cannot read %s", entry->fts_path);
    }
    fts_close(walk);
    return listed;
}

bool stores_is_database(oa_str file)
{
    return oa_str_ends_with(file, ".db");
}

bool stores_check(const char *path, oa_error *error)
{
    oa_arena arena = {0};
    sql *db = sql_connect(path, SQLITE_OPEN_READONLY);
    archive_add_tokenizer(db); /* without it, SQLite cannot open the archive's index */
    sql_row *row = sql_first(db, "PRAGMA quick_check(1)");
    oa_str finding = row ? sql_text(row, 0, &arena) : OA_STR("ok");
    if (!oa_str_is(finding, "ok"))
        sql_fail(db, OA_ERROR_INTERNAL, "%s is damaged: %s", path, finding.ptr);
    bool sound = sql_settle(db, error);
    sql_disconnect(db);
    oa_arena_free(&arena);
    return sound;
}

/* All pages in one step, which is one read transaction: between steps, any write would start the copy over. */
bool stores_copy(const char *path, const char *copy, oa_error *error)
{
    sql *from = sql_connect(path, SQLITE_OPEN_READONLY);
    sql *to = sql_connect(copy, SQLITE_OPEN_READWRITE);
    bool copied = sql_settle(from, error) && sql_settle(to, error);
    if (copied) {
        sqlite3_backup *backup = sqlite3_backup_init(to->handle, "main", from->handle, "main");
        int status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to->handle);
        sqlite3_backup_finish(backup);
        copied = status == SQLITE_DONE ||
                 oa_fail(error, OA_ERROR_INTERNAL, "cannot copy %s: %s", path, sqlite3_errstr(status));
    }
    sql_disconnect(to);
    sql_disconnect(from);
    return copied;
}
