/* Reading, writing and listing beneath the root. */
#include "engine/base/durable.h"
#include "engine/workspace/workspace.h"
#include "oa/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_beneath(int folder, const char *path, int flags)
{
    struct open_how how = {.flags = (unsigned)flags | O_CLOEXEC, .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS};
    return (int)syscall(SYS_openat2, folder, path, &how, sizeof how);
}

workspace *workspace_open(const char *root, const char *home, oa_error *error)
{
    char real_root[PATH_MAX], real_home[PATH_MAX];
    int root_fd = -1;
    if (realpath(home, real_home) && realpath(root, real_root))
        root_fd = open(real_root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (root_fd < 0) {
        oa_error_set_errno(error, "cannot work in %s with the home %s", root, home);
        return NULL;
    }
    oa_arena arena = {0};
    workspace *self = OA_NEW(&arena, workspace);
    self->root = oa_str_copy(&arena, oa_cstr(real_root)).ptr;
    self->home = oa_str_copy(&arena, oa_cstr(real_home)).ptr;
    self->root_fd = root_fd;
    mode_t mask = umask(077);
    umask(mask);
    self->new_file_mode = 0666 & ~mask;
    self->arena = arena;
    return self;
}

void workspace_close(workspace *self)
{
    if (!self)
        return;
    close(self->root_fd);
    oa_arena arena = self->arena;
    oa_arena_free(&arena);
}

int workspace_open_file(const workspace *self, oa_str path, int flags)
{
    return open_beneath(self->root_fd, path.ptr, flags);
}

bool workspace_stat(const workspace *self, oa_str path, struct stat *status)
{
    int fd = workspace_open_file(self, path, O_PATH);
    if (fd < 0)
        return false;
    bool found = fstat(fd, status) == 0;
    close(fd);
    return found;
}

bool workspace_passes_link(const workspace *self, oa_str path)
{
    struct stat status;
    return !workspace_stat(self, path, &status) && errno == ELOOP;
}

static bool read_regular(int fd, const char *path, oa_arena *arena, workspace_file *file, oa_error *error)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return oa_fail_errno(error, "cannot read %s", path);
    if (!S_ISREG(status.st_mode))
        return oa_fail(error, OA_ERROR_INVALID, "%s is %s", path,
                       S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    if ((size_t)status.st_size > WORKSPACE_FILE_LIMIT)
        return oa_fail(error, OA_ERROR_TOO_LARGE, "%s is larger than %zu MiB", path, WORKSPACE_FILE_LIMIT >> 20);
    file->mode = status.st_mode & 07777;
    return oa_file_read_fd(fd, path, WORKSPACE_FILE_LIMIT, arena, &file->content, error);
}

bool workspace_read(const workspace *self, oa_str path, oa_arena *arena, workspace_file *file, oa_error *error)
{
    *file = (workspace_file){0};
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    int fd = workspace_open_file(self, path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    if (fd < 0 && errno == ELOOP)
        return oa_fail(error, OA_ERROR_INVALID, "%s leads through a symbolic link", path.ptr);
    if (fd < 0)
        return errno == ENOENT || oa_fail_errno(error, "cannot read %s", path.ptr);
    bool ok = read_regular(fd, path.ptr, arena, file, error);
    close(fd);
    return ok;
}

/* Goes one folder down, creating it if need be, and closes `folder`. */
static int enter(int folder, oa_str name)
{
    char text[PATH_MAX];
    snprintf(text, sizeof text, "%.*s", OA_STR_ARG(name));
    int child = open_beneath(folder, text, O_RDONLY | O_DIRECTORY);
    if (child < 0 && errno == ENOENT && mkdirat(folder, text, 0777) == 0 && fsync(folder) == 0)
        child = open_beneath(folder, text, O_RDONLY | O_DIRECTORY);
    close(folder);
    return child;
}

static int open_parent(const workspace *self, oa_str path)
{
    int folder = open_beneath(self->root_fd, ".", O_RDONLY | O_DIRECTORY);
    for (oa_str name; folder >= 0 && oa_str_split(&path, '/', &name) && path.ptr;)
        folder = enter(folder, name);
    return folder;
}

/* The same, but it creates nothing. */
static int find_parent(const workspace *self, oa_str path)
{
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s.", (int)(path.len - workspace_name_of(path).len), path.ptr);
    return open_beneath(self->root_fd, parent, O_RDONLY | O_DIRECTORY);
}

static bool replace(int folder, const char *name, oa_str content, unsigned mode, oa_error *error)
{
    struct stat old;
    bool existed = fstatat(folder, name, &old, AT_SYMLINK_NOFOLLOW) == 0;
    if (!durable_replace_at(folder, name, content, mode, error))
        return false;
    /* The owner stays where the Host may set it. Setting it clears the set-id bits. */
    if (existed && fchownat(folder, name, old.st_uid, old.st_gid, AT_SYMLINK_NOFOLLOW) == 0 &&
        (mode & (S_ISUID | S_ISGID)))
        fchmodat(folder, name, mode, AT_SYMLINK_NOFOLLOW);
    return true;
}

bool workspace_write(const workspace *self, oa_str path, workspace_file file, oa_error *error)
{
    int folder = open_parent(self, path);
    if (folder < 0)
        return oa_fail_errno(error, "cannot write %s", path.ptr);
    const char *name = workspace_name_of(path).ptr;
    bool ok;
    if (file.content.ptr)
        ok = replace(folder, name, file.content, file.mode ? file.mode : self->new_file_mode, error);
    else
        ok = (unlinkat(folder, name, 0) == 0 && fsync(folder) == 0) ||
             oa_fail_errno(error, "cannot remove %s", path.ptr);
    close(folder);
    return ok;
}

void workspace_clear_drafts(const workspace *self, oa_str path)
{
    int folder = find_parent(self, path);
    if (folder < 0)
        return;
    durable_clear_drafts(folder, ".");
    close(folder);
}

bool workspace_reserve(const workspace *self, oa_str path, workspace_kind kind, oa_error *error)
{
    /* A reserved file is dated 1970: any write shows, and make(1) does not take it for finished work. */
    static const struct timespec never[2] = {{0}};
    const char *name = workspace_name_of(path).ptr;
    int folder = find_parent(self, path);
    if (folder < 0)
        return oa_fail_errno(error, "cannot create %s", path.ptr);
    bool made = kind == WORKSPACE_FOLDER ? mkdirat(folder, name, 0777) == 0
                                         : mknodat(folder, name, S_IFREG | 0666, 0) == 0 &&
                                               utimensat(folder, name, never, AT_SYMLINK_NOFOLLOW) == 0;
    if (!made)
        oa_error_set_errno(error, "cannot create %s", path.ptr);
    close(folder);
    return made;
}

void workspace_unreserve(const workspace *self, oa_str path)
{
    const char *name = workspace_name_of(path).ptr;
    int folder = find_parent(self, path);
    if (folder < 0)
        return;
    struct stat status;
    if (unlinkat(folder, name, AT_REMOVEDIR) != 0 && fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        status.st_mtime == 0 && status.st_size == 0)
        unlinkat(folder, name, 0);
    close(folder);
}

static workspace_kind kind_of(DIR *folder, const struct dirent *entry)
{
    unsigned type = entry->d_type;
    struct stat status;
    if (type == DT_UNKNOWN && fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        type = IFTODT(status.st_mode);
    switch (type) {
    case DT_REG:
        return WORKSPACE_FILE;
    case DT_DIR:
        return WORKSPACE_FOLDER;
    case DT_LNK:
        return WORKSPACE_LINK;
    default:
        return WORKSPACE_SPECIAL;
    }
}

bool workspace_list(const workspace *self, oa_str folder, oa_arena *arena, workspace_entry_list *entries,
                    oa_error *error)
{
    *entries = (workspace_entry_list){0};
    int fd = workspace_open_file(self, folder, O_RDONLY | O_DIRECTORY);
    DIR *stream = fd < 0 ? NULL : fdopendir(fd);
    if (!stream)
        return oa_fail_errno(error, "cannot list %s", folder.ptr);
    for (const struct dirent *entry; (entry = readdir(stream));) {
        oa_str name = oa_cstr(entry->d_name);
        if (!oa_str_is(name, ".") && !oa_str_is(name, ".."))
            OA_APPEND(arena, entries, {oa_str_copy(arena, name), kind_of(stream, entry)});
    }
    closedir(stream);
    return true;
}

void workspace_walk(const workspace *self, oa_str folder, workspace_visitor *visit, void *context)
{
    oa_arena arena = {0};
    oa_error unlisted;
    workspace_entry_list entries;
    workspace_list(self, folder, &arena, &entries, &unlisted);
    for (size_t i = 0; i < entries.count; i++) {
        oa_str path = workspace_join(folder, entries.items[i].name, &arena);
        if (visit(context, path, entries.items[i].kind) && entries.items[i].kind == WORKSPACE_FOLDER)
            workspace_walk(self, path, visit, context);
    }
    oa_arena_free(&arena);
}
