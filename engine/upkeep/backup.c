#include "engine/upkeep/backup.h"

#include "engine/base/durable.h"
#include "engine/upkeep/stores.h"
#include "oa/file.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPEN_FOLDERS 16

/* What belongs to a running program, or to a database that is copied whole. */
static const char *const passing_files[] = {
    "lock",
    "*.lock",
    "serve.json",
    "proxy.json",
    "keys/token-in-use",
    "*.db-wal",
    "*.db-shm",
    "archive-cache.db",
    ("*" DURABLE_DRAFT "*"),
};

static bool is_passing(oa_str file)
{
    for (size_t i = 0; i < OA_COUNT(passing_files); i++)
        if (fnmatch(passing_files[i], file.ptr, 0) == 0)
            return true;
    return false;
}

static char *folder_of(const char *path, oa_arena *arena)
{
    return dirname(oa_arena_copy(arena, path, strlen(path) + 1));
}

static bool copy_bytes(const char *from, int to, oa_error *error)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    ssize_t count = source;
    while (count >= 0 && (count = sendfile(to, source, NULL, INT_MAX)) > 0)
        continue;
    bool copied = count == 0 || oa_fail_errno(error, "cannot copy %s", from);
    if (source >= 0)
        close(source);
    return copied;
}

static bool copy_file(const char *from, const char *to, oa_arena *arena, upkeep_backup *made, oa_error *error)
{
    if (!oa_file_make_folders(folder_of(to, arena), 0700, error))
        return false;
    int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (copy < 0)
        return oa_fail_errno(error, "cannot create %s", to);
    bool copied = stores_is_database(oa_cstr(from)) ? stores_check(from, error) && stores_copy(from, to, error)
                                                    : copy_bytes(from, copy, error);
    made->files++;
    made->bytes += lseek(copy, 0, SEEK_END);
    close(copy);
    return copied;
}

static bool fill(const char *home, const char *draft, bool with_models, oa_arena *arena, upkeep_backup *made,
                 oa_error *error)
{
    oa_str_list files;
    if (!stores_list_files(home, arena, &files, error))
        return false;
    for (size_t i = 0; i < files.count; i++) {
        oa_str file = files.items[i];
        if (oa_str_starts_with(file, "keys/rack_") || (!with_models && oa_str_starts_with(file, "models/")))
            OA_APPEND(arena, &made->left_out, file);
        else if (!is_passing(file) &&
                 !copy_file(oa_str_format(arena, "%s/%s", home, file.ptr).ptr,
                            oa_str_format(arena, "%s/%s", draft, file.ptr).ptr, arena, made, error))
            return false;
    }
    return true;
}

static bool publish(const char *draft, const char *folder, oa_error *error)
{
    int held = open(draft, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool published = (held >= 0 && syncfs(held) == 0 && rename(draft, folder) == 0 && syncfs(held) == 0) ||
                     oa_fail_errno(error, "cannot write %s", folder);
    if (held >= 0)
        close(held);
    return published;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static bool check_places(const char *home, const char *folder, oa_arena *arena, oa_error *error)
{
    char real_home[PATH_MAX];
    char parent[PATH_MAX];
    if (!realpath(home, real_home))
        return oa_fail_errno(error, "cannot back up %s", home);
    if (!realpath(folder_of(folder, arena), parent))
        return oa_fail_errno(error, "cannot create %s", folder);
    if (access(folder, F_OK) == 0)
        return oa_fail(error, OA_ERROR_CONFLICT, "%s exists, and a backup replaces nothing: name a new folder", folder);
    if (oa_str_starts_with(oa_str_format(arena, "%s/", parent), oa_str_format(arena, "%s/", real_home).ptr))
        return oa_fail(error, OA_ERROR_INVALID, "%s lies in the home that it would back up", folder);
    return true;
}

bool backup_make(const char *home, const char *folder, bool with_models, oa_arena *arena, upkeep_backup *made,
                 oa_error *error)
{
    *made = (upkeep_backup){.path = oa_cstr(folder)};
    if (!check_places(home, folder, arena, error))
        return false;
    oa_buf name = {.arena = arena};
    oa_buf_printf(&name, "%s/" DURABLE_DRAFT "XXXXXX", folder_of(folder, arena));
    const char *draft = mkdtemp((char *)oa_buf_str(&name).ptr);
    if (!draft)
        return oa_fail_errno(error, "cannot create %s", folder);
    if (fill(home, draft, with_models, arena, made, error) && publish(draft, folder, error))
        return true;
    nftw(draft, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return false;
}
