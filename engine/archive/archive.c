/* Opening the archive's files, and lending out their connections. */
#include "engine/archive/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* A burst may open more readers. Each has a page cache, so only these stay. */
#define MAX_IDLE_READERS 4

/* An import commits about every second, but compacting a large index takes longer. */
#define WRITER_PATIENCE_MS 120000

static const struct {
    const char *name;
    const char *settings;
} files[ARCHIVE_FILE_COUNT] = {
    /* Large pages waste less around long texts. A power cut may undo the last commits, which are imported again. */
    [ARCHIVE_MAIN] = {"archive.db", "PRAGMA page_size = 16384; PRAGMA synchronous = NORMAL;"
                                    "PRAGMA cache_size = -16384; PRAGMA secure_delete = FAST;"},
    [ARCHIVE_USER] = {"archive-user.db", "PRAGMA synchronous = FULL;"},
    [ARCHIVE_CACHE] = {"archive-cache.db", "PRAGMA synchronous = NORMAL;"},
};

/* SQLite would create it readable by all. Closing a descriptor of one that exists would drop this process's locks. */
static bool create_private(const char *path, oa_error *error)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return errno == EEXIST || oa_fail_errno(error, "cannot create %s", path);
    close(fd);
    return true;
}

static bool open_writer(archive *self, archive_file file, oa_error *error)
{
    archive_writer *writer = &self->writers[file];
    if (!create_private(writer->path, error))
        return false;
    sql *db = writer->db = sql_connect(writer->path, SQLITE_OPEN_READWRITE);
    db->is_rebuildable = file == ARCHIVE_CACHE;
    sqlite3_busy_timeout(db->handle, WRITER_PATIENCE_MS);
    archive_enter_turnstile(self, file); /* SQLite does not wait when two set the journal's mode at once */
    sql_script(db, files[file].settings);
    sql_script(db, "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16777216;");
    archive_leave_turnstile(self, file);
    archive_add_tokenizer(db);
    return sql_settle(db, error) && archive_prepare_file(self, file, error);
}

archive *archive_open(const char *home, wall_clock *clock, oa_error *error)
{
    oa_arena arena = {0};
    archive *self = OA_NEW(&arena, archive);
    self->arena = arena;
    self->clock = clock;
    readers_init(&self->readers, MAX_IDLE_READERS);
    for (archive_file file = 0; file < ARCHIVE_FILE_COUNT; file++) {
        self->writers[file].path = oa_str_format(&self->arena, "%s/%s", home, files[file].name).ptr;
        pthread_mutex_init(&self->writers[file].turnstile, NULL);
        pthread_mutex_init(&self->writers[file].lock, NULL);
    }

    self->all_paths = oa_str_format(&self->arena, "%s, %s or %s", archive_path(self, ARCHIVE_MAIN),
                                    files[ARCHIVE_USER].name, files[ARCHIVE_CACHE].name)
                          .ptr;

    bool opened = archive_open_lock_file(self, home, error);
    for (archive_file file = 0; opened && file < ARCHIVE_FILE_COUNT; file++)
        opened = open_writer(self, file, error);
    if (opened)
        return self;
    archive_close(self);
    return NULL;
}

/* The writers close last, and fold each log into its file. */
void archive_close(archive *self)
{
    if (!self)
        return;
    readers_close(&self->readers);
    for (archive_file file = 0; file < ARCHIVE_FILE_COUNT; file++) {
        sql_disconnect(self->writers[file].db);
        pthread_mutex_destroy(&self->writers[file].turnstile);
        pthread_mutex_destroy(&self->writers[file].lock);
    }
    archive_close_lock_file(self);
    oa_arena arena = self->arena;
    oa_arena_free(&arena);
}

const char *archive_path(const archive *self, archive_file file)
{
    return self->writers[file].path;
}

wall_clock *archive_clock(const archive *self)
{
    return self->clock;
}

static sql *open_reader(const archive *self)
{
    sql *db = sql_connect(archive_path(self, ARCHIVE_MAIN), SQLITE_OPEN_READONLY);
    db->path = self->all_paths;
    archive_add_tokenizer(db);
    archive_add_contains(db);
    sql_run(db, "ATTACH ? AS user", archive_path(self, ARCHIVE_USER));
    sql_run(db, "ATTACH ? AS cache", archive_path(self, ARCHIVE_CACHE));
    sql_script(db, "PRAGMA main.cache_size = -16384");
    return db;
}

sql *archive_read(archive *self)
{
    sql *db = readers_take(&self->readers);
    if (!db)
        db = open_reader(self);
    sql_run(db, "BEGIN");
    return db;
}

sql *archive_write(archive *self, archive_file file)
{
    archive_writer *writer = &self->writers[file];
    archive_enter_turnstile(self, file);
    pthread_mutex_lock(&writer->lock);
    sql_run(writer->db, "BEGIN IMMEDIATE");
    archive_leave_turnstile(self, file);
    writer->changes_before = sqlite3_total_changes64(writer->db->handle);
    return writer->db;
}

static bool commit(sql *db, oa_error *error)
{
    if (sql_settle(db, error)) {
        sql_run(db, "COMMIT");
        if (sql_settle(db, error))
            return true;
    }
    oa_error ignored; /* SQLite may have rolled back by itself */
    sql_run(db, "ROLLBACK");
    sql_settle(db, &ignored);
    return false;
}

static bool end_write(archive *self, archive_writer *writer, bool may_raise, oa_error *error)
{
    bool raises = may_raise && sqlite3_total_changes64(writer->db->handle) != writer->changes_before;
    if (raises)
        sql_run(writer->db, "UPDATE generation SET number = number + 1");
    bool committed = commit(writer->db, error);
    pthread_mutex_unlock(&writer->lock);
    if (committed && raises)
        archive_ring(self);
    return committed;
}

static bool end(archive *self, sql *db, bool may_raise, oa_error *error)
{
    for (archive_file file = 0; file < ARCHIVE_FILE_COUNT; file++)
        if (db == self->writers[file].db)
            return end_write(self, &self->writers[file], may_raise && file != ARCHIVE_CACHE, error);
    return readers_end(&self->readers, db, error);
}

bool archive_end(archive *self, sql *db, oa_error *error)
{
    return end(self, db, true, error);
}

bool archive_end_quietly(archive *self, sql *db, oa_error *error)
{
    return end(self, db, false, error);
}

int64_t archive_generation(sql *db)
{
    return sql_number(db, "SELECT (SELECT number FROM main.generation) + (SELECT number FROM user.generation)");
}
