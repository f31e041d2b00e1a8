#include "engine/base/home.h"

#include "oa/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define HOST_LOCK "lock"

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *home_find(oa_arena *arena, oa_error *error)
{
    const char *home = variable("CONIFER_HOME");
    if (!home)
        home = "~/.conifer";
    if (home[0] == '/')
        return oa_str_copy(arena, oa_cstr(home)).ptr;

    /* A quoted ~ reaches us unexpanded, as does one in a service file. */
    bool in_users_home = strncmp(home, "~/", 2) == 0;
    char cwd[PATH_MAX];
    const char *base = in_users_home ? variable("HOME") : getcwd(cwd, sizeof cwd);
    if (!base) {
        oa_error_set(error, OA_ERROR_INVALID, "cannot tell where %s is: set CONIFER_HOME to an absolute path", home);
        return NULL;
    }
    return oa_str_format(arena, "%s/%s", base, in_users_home ? home + 2 : home).ptr;
}

static bool make_private(const char *home, oa_error *error)
{
    struct stat status;
    if (stat(home, &status) != 0 || !S_ISDIR(status.st_mode))
        return oa_fail(error, OA_ERROR_INVALID, "%s is not a folder: set CONIFER_HOME to one", home);
    if (status.st_mode & S_ISVTX)
        return oa_fail(error, OA_ERROR_INVALID, "%s is shared by all users: set CONIFER_HOME to a folder in it", home);
    return (status.st_mode & 0077) == 0 || chmod(home, 0700) == 0 ||
           oa_fail_errno(error, "cannot make %s private", home);
}

const char *home_open(oa_arena *arena, oa_error *error)
{
    const char *home = home_find(arena, error);
    if (!home || !oa_file_make_folders(home, 0700, error) || !make_private(home, error))
        return NULL;
    char real[PATH_MAX];
    if (!realpath(home, real)) {
        oa_error_set_errno(error, "cannot open %s", home);
        return NULL;
    }
    return oa_str_copy(arena, oa_cstr(real)).ptr;
}

static int open_lock_file(const char *home, const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", home, name);
    return open(path, flags | O_CLOEXEC, 0600);
}

bool home_claim(const char *home, const char *name, int *lock, oa_error *error)
{
    int fd = open_lock_file(home, name, O_RDWR | O_CREAT);
    if (fd < 0)
        return oa_fail_errno(error, "cannot open %s/%s", home, name);
    if (fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0) {
        *lock = fd;
        return true;
    }
    if (errno == EAGAIN || errno == EACCES)
        oa_error_set(error, OA_ERROR_CONFLICT, "another program holds %s/%s", home, name);
    else
        oa_error_set_errno(error, "cannot lock %s/%s", home, name);
    close(fd);
    return false;
}

/* Asks without taking the lock, which could turn away a program that is starting. */
bool home_is_claimed(const char *home, const char *name)
{
    int fd = open_lock_file(home, name, O_RDONLY);
    if (fd < 0)
        return false;
    struct flock holder = {.l_type = F_WRLCK};
    bool locked = fcntl(fd, F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
    close(fd);
    return locked;
}

bool home_lock(const char *home, int *lock, oa_error *error)
{
    if (home_claim(home, HOST_LOCK, lock, error))
        return true;
    if (error->kind == OA_ERROR_CONFLICT)
        oa_error_set(error, OA_ERROR_CONFLICT,
                     "another Host is already running in %s: stop it, or set CONIFER_HOME to another folder", home);
    return false;
}

bool home_is_locked(const char *home)
{
    return home_is_claimed(home, HOST_LOCK);
}
