#include "engine/archive/import/watches.h"

#include "engine/archive/import/walk.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const struct {
    const char *program;
    const char *variable; /* names a folder that stands in for `base` */
    const char *base;     /* under $HOME */
    const char *folder;
} usual_places[] = {
    {"Claude Code", "CLAUDE_CONFIG_DIR", "/.claude", "/projects"},
    {"Codex", "CODEX_HOME", "/.codex", "/sessions"},
    {"Codex", "CODEX_HOME", "/.codex", "/archived_sessions"},
    {"Gemini CLI", "GEMINI_CLI_HOME", "", "/.gemini/tmp"},
};

const char *watches_signal_path(const archive *store, oa_arena *arena)
{
    return oa_str_format(arena, "%sarchive.lock", walk_home(store, arena).ptr).ptr;
}

static bool commit_and_signal(archive *store, sql *db, oa_arena *arena, oa_error *error)
{
    const char *path = watches_signal_path(store, arena);
    return archive_end_quietly(store, db, error) &&
           (utimensat(AT_FDCWD, path, NULL, 0) == 0 || oa_fail_errno(error, "cannot touch %s", path));
}

static const char *resolve(oa_str path, oa_arena *arena)
{
    return realpath(path.ptr, oa_arena_alloc(arena, PATH_MAX));
}

bool watches_add(archive *store, oa_str_list folders, oa_arena *arena, oa_error *error)
{
    oa_str_list paths = {0};
    for (size_t i = 0; i < folders.count; i++) {
        struct stat status;
        const char *path = resolve(folders.items[i], arena);
        if (!path || stat(path, &status) != 0)
            return oa_fail_errno(error, "cannot watch %s", folders.items[i].ptr);
        if (!S_ISDIR(status.st_mode))
            return oa_fail(error, OA_ERROR_INVALID, "%s is not a folder: `conifer archive import` reads a file", path);
        OA_APPEND(arena, &paths, oa_cstr(path));
    }
    sql *db = archive_write(store, ARCHIVE_MAIN);
    for (size_t i = 0; i < paths.count; i++)
        sql_run(db, "INSERT OR IGNORE INTO watches (path, added_at) VALUES (?, ?)", paths.items[i],
                clock_now(archive_clock(store)));
    return commit_and_signal(store, db, arena, error);
}

bool watches_remove(archive *store, oa_str_list folders, oa_arena *arena, oa_error *error)
{
    sql *db = archive_write(store, ARCHIVE_MAIN);
    for (size_t i = 0; i < folders.count; i++)
        if (!sql_run(db, "DELETE FROM watches WHERE path IN (?, rtrim(?, '/'))", resolve(folders.items[i], arena),
                     folders.items[i]))
            sql_fail(db, OA_ERROR_NOT_FOUND, "%s is not watched: `conifer archive watch` lists what is",
                     folders.items[i].ptr);
    return commit_and_signal(store, db, arena, error);
}

oa_str_list watches_list(sql *db, oa_arena *arena)
{
    oa_str_list paths = {0};
    for (sql_row *row = sql_query(db, "SELECT path FROM watches ORDER BY path"); sql_next(row);)
        OA_APPEND(arena, &paths, sql_text(row, 0, arena));
    return paths;
}

intake_roots watches_describe(sql *db, oa_arena *arena)
{
    intake_roots roots = {0};
    oa_str_list paths = watches_list(db, arena);
    for (size_t i = 0; i < paths.count; i++)
        OA_APPEND(arena, &roots,
                  (intake_root){.name = INTAKE_ROOT_NAME_WATCH,
                                .root = paths.items[i],
                                .exists = access(paths.items[i].ptr, F_OK) == 0});
    return roots;
}

static void count_log(void *context, const char *path, const struct stat *status)
{
    intake_place *place = context;
    oa_str name = oa_cstr(strrchr(path, '/'));
    bool is_log = oa_str_ends_with(name, ".jsonl") || oa_str_ends_with(name, ".jsonl.zst") ||
                  (oa_str_starts_with(name, "/session-") && oa_str_ends_with(name, ".json"));
    if (status && S_ISREG(status->st_mode) && is_log) {
        place->files++;
        place->bytes += status->st_size;
    }
}

intake_places watches_discover(const archive *store, sql *db, oa_arena *arena)
{
    intake_places places = {0};
    for (size_t i = 0; i < OA_COUNT(usual_places); i++) {
        oa_str moved = oa_cstr(getenv(usual_places[i].variable));
        oa_str base = moved.len > 0
                          ? moved
                          : oa_str_format(arena, "%.*s%s", OA_STR_ARG(oa_cstr(getenv("HOME"))), usual_places[i].base);
        intake_place *place = OA_PUSH(arena, &places);
        place->program = oa_cstr(usual_places[i].program);
        place->path = oa_str_format(arena, "%s%s", base.ptr, usual_places[i].folder);
        const char *real = resolve(place->path, arena);
        place->exists = real != NULL;
        place->watched = sql_number(db, "SELECT 1 FROM watches WHERE instr(? || '/', path || '/') = 1", real);
        if (real)
            walk_tree(store, real, count_log, place);
    }
    return places;
}
