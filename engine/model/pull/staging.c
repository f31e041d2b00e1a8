#include "engine/model/pull/staging.h"

#include "engine/base/folder.h"
#include "oa/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

bool staging_open(staging *self, const char *home, oa_str name, oa_arena *arena, oa_error *error)
{
    self->path = oa_str_format(arena, "%s/models/.partial/%.*s", home, OA_STR_ARG(name)).ptr;
    if (!oa_file_make_folders(self->path, 0700, error))
        return false;
    if ((self->lock = open(self->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return oa_fail_errno(error, "cannot open %s", self->path);
    if (flock(self->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    close(self->lock);
    return oa_fail(error, OA_ERROR_BUSY, "another process is pulling %.*s", OA_STR_ARG(name));
}

static oa_str_list list_files(const staging *self, oa_arena *arena)
{
    oa_str_list names = {0};
    oa_error ignored; /* the caller only counts or tidies */
    folder_list(self->path, "", arena, &names, &ignored);
    return names;
}

bool staging_check_room(const staging *self, int64_t bytes, oa_arena *arena, oa_error *error)
{
    oa_str_list names = list_files(self, arena);
    for (size_t i = 0; i < names.count; i++) {
        struct stat status;
        if (fstatat(self->lock, names.items[i].ptr, &status, 0) == 0)
            bytes -= status.st_size;
    }
    struct statvfs disk;
    if (fstatvfs(self->lock, &disk) != 0)
        return oa_fail_errno(error, "cannot measure the disk of %s", self->path);
    double room = (double)disk.f_bavail * (double)disk.f_frsize;
    return (double)bytes <= room ||
           oa_fail(error, OA_ERROR_TOO_LARGE, "it needs %.1f GB, and the disk of %s has %.1f GB free",
                   (double)bytes / 1e9, self->path, room / 1e9);
}

void staging_close(staging *self, bool keep, oa_arena *arena)
{
    oa_str_list names = list_files(self, arena);
    for (size_t i = 0; !keep && i < names.count; i++)
        unlinkat(self->lock, names.items[i].ptr, 0);
    rmdir(self->path);
    close(self->lock);
}
