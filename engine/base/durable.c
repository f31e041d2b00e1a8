#include "engine/base/durable.h"

#include "engine/base/secret.h"
#include "oa/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The static functions here fail with errno set. */

static void close_keeping_errno(int fd)
{
    int cause = errno;
    close(fd);
    errno = cause;
}

/* Opens the folder that holds `path`, and points `name` at the rest. */
static int open_parent(const char *path, const char **name)
{
    const char *slash = strrchr(path, '/');
    *name = slash ? slash + 1 : path;
    char parent[PATH_MAX];
    if ((size_t)snprintf(parent, sizeof parent, "%.*s.", (int)(*name - path), path) >= sizeof parent) {
        errno = ENAMETOOLONG;
        return -1;
    }
    return open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Opens the folder anew, because a descriptor from O_PATH cannot be synced. */
static bool sync_folder(int folder)
{
    int fd = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool synced = fsync(fd) == 0;
    close_keeping_errno(fd);
    return synced;
}

static bool write_draft(int folder, const char *draft, oa_str content, unsigned mode)
{
    int fd = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return false;
    bool written = oa_file_write_fd(fd, content) && fchmod(fd, mode) == 0 && fsync(fd) == 0;
    close_keeping_errno(fd);
    return written;
}

/* Writes a hidden draft beside the file, and then gives it the file's name. */
static bool publish(int folder, const char *name, oa_str content, unsigned mode, bool replace)
{
    uint64_t salt;
    secret_random(&salt, sizeof salt);
    char draft[sizeof DURABLE_DRAFT + 2 * sizeof salt];
    snprintf(draft, sizeof draft, DURABLE_DRAFT "%016" PRIx64, salt);

    bool published = write_draft(folder, draft, content, mode) &&
                     (replace ? renameat(folder, draft, folder, name) : linkat(folder, draft, folder, name, 0)) == 0;
    if (!published || !replace) {
        int cause = errno;
        unlinkat(folder, draft, 0);
        errno = cause;
    }
    return published && sync_folder(folder);
}

static bool publish_path(const char *path, oa_str content, unsigned mode, bool replace)
{
    const char *name;
    int folder = open_parent(path, &name);
    if (folder < 0)
        return false;
    bool published = publish(folder, name, content, mode, replace);
    close_keeping_errno(folder);
    return published;
}

static bool sync_parent(const char *path)
{
    const char *name;
    int folder = open_parent(path, &name);
    if (folder < 0)
        return false;
    bool synced = fsync(folder) == 0;
    close_keeping_errno(folder);
    return synced;
}

bool durable_replace(const char *path, oa_str content, unsigned mode, oa_error *error)
{
    char real[PATH_MAX];
    return publish_path(realpath(path, real) ? real : path, content, mode, true) ||
           oa_fail_errno(error, "cannot write %s", path);
}

bool durable_replace_at(int folder, const char *name, oa_str content, unsigned mode, oa_error *error)
{
    return publish(folder, name, content, mode, true) || oa_fail_errno(error, "cannot write %s", name);
}

bool durable_create(const char *path, oa_str content, unsigned mode, oa_error *error)
{
    if (publish_path(path, content, mode, false))
        return true;
    if (errno == EEXIST)
        return oa_fail(error, OA_ERROR_CONFLICT, "%s already exists", path);
    return oa_fail_errno(error, "cannot create %s", path);
}

bool durable_remove(const char *path, oa_error *error)
{
    return (unlink(path) == 0 && sync_parent(path)) || oa_fail_errno(error, "cannot remove %s", path);
}

void durable_clear_drafts(int at, const char *path)
{
    int fd = openat(at, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (oa_str_starts_with(oa_cstr(entry->d_name), DURABLE_DRAFT))
            unlinkat(fd, entry->d_name, 0);
    closedir(folder);
}

bool durable_make_folder(const char *path, oa_error *error)
{
    bool made = mkdir(path, 0700) == 0 ? sync_parent(path) : errno == EEXIST;
    return made || oa_fail_errno(error, "cannot create %s", path);
}
