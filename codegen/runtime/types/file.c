#include "oa/file.h"

#include "oa/buf.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_size(const char *name, size_t limit, oa_error *error)
{
    return oa_fail(error, OA_ERROR_TOO_LARGE, "%s is larger than the limit of %zu bytes", name, limit);
}

bool oa_file_read_fd(int fd, const char *name, size_t limit, oa_arena *arena, oa_str *content, oa_error *error)
{
    struct stat status;
    size_t expected = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (expected > limit)
        return refuse_size(name, limit, error);

    oa_buf text = {.arena = arena};
    oa_buf_reserve(&text, expected + 1);
    for (ssize_t count = -1; count != 0;) {
        char *end = oa_buf_reserve(&text, 1);
        count = read(fd, end, text.capacity - text.len - 1);
        if (count < 0 && errno != EINTR)
            return oa_fail_errno(error, "cannot read %s", name);
        text.len += count > 0 ? (size_t)count : 0;
        if (text.len > limit)
            return refuse_size(name, limit, error);
    }
    *content = oa_buf_str(&text);
    return true;
}

bool oa_file_read(const char *path, size_t limit, oa_arena *arena, oa_str *content, oa_error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return oa_fail_errno(error, "cannot open %s", path);
    bool complete = oa_file_read_fd(fd, path, limit, arena, content, error);
    close(fd);
    return complete;
}

bool oa_file_read_text(const char *path, size_t limit, oa_arena *arena, oa_str *text, oa_error *error)
{
    oa_str saved;
    if (!oa_file_read(path, limit, arena, &saved, error))
        return false;
    if (oa_str_has_nul(saved) || !oa_utf8_is_valid(saved))
        return oa_fail(error, OA_ERROR_INVALID, "%s must be saved as UTF-8", path);
    saved = oa_str_skip_bom(saved);

    oa_buf plain = {.arena = arena};
    oa_buf_reserve(&plain, saved.len);
    for (size_t i = 0; i < saved.len; i++)
        if (saved.ptr[i] != '\n' || i == 0 || saved.ptr[i - 1] != '\r')
            plain.data[plain.len++] = saved.ptr[i] == '\r' ? '\n' : saved.ptr[i];
    *text = oa_buf_str(&plain);
    return true;
}

bool oa_file_write_fd(int fd, oa_str content)
{
    while (content.len > 0) {
        ssize_t count = write(fd, content.ptr, content.len);
        if (count < 0 && errno != EINTR)
            return false;
        content = oa_str_slice(content, count > 0 ? (size_t)count : 0, content.len);
    }
    return true;
}

bool oa_file_make_folders(const char *path, unsigned mode, oa_error *error)
{
    char folder[PATH_MAX];
    if ((size_t)snprintf(folder, sizeof folder, "%s/", path) >= sizeof folder)
        return oa_fail(error, OA_ERROR_INVALID, "the path %.100s... is too long", path);
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(folder, mode) != 0 && errno != EEXIST)
            return oa_fail_errno(error, "cannot create %s", folder);
        *slash = '/';
    }
    return true;
}
