/* Putting an emitter's files on the disk. */
#include "codegen/verbs/verbs.h"
#include "oa/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Through a rename, so that a compiler running meanwhile never reads half a file. */
static bool replace_file(const char *path, oa_str text, oa_arena *arena, oa_error *error)
{
    const char *folder = oa_str_copy(arena, (oa_str){path, (size_t)(strrchr(path, '/') - path)}).ptr;
    const char *draft = oa_str_format(arena, "%s/.draft-%d", folder, (int)getpid()).ptr;
    if (!oa_file_make_folders(folder, 0777, error))
        return false;
    int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        return oa_fail_errno(error, "cannot write %s", path);
    bool written = oa_file_write_fd(fd, text);
    if (close(fd) == 0 && written && rename(draft, path) == 0)
        return true;
    oa_error_set_errno(error, "cannot write %s", path);
    unlink(draft);
    return false;
}

bool write_files(const emitter *e, const char *folder)
{
    for (size_t i = 0; i < e->files.count; i++) {
        const char *path = oa_str_format(e->arena, "%s/%s", folder, e->files.items[i]->path).ptr;
        oa_str text = oa_buf_str(&e->files.items[i]->text);
        oa_str before;
        oa_error error;
        bool is_current = oa_file_read(path, text.len, e->arena, &before, &error) && oa_str_equal(before, text);
        if (!is_current && !replace_file(path, text, e->arena, &error))
            return complain("%s", error.message);
    }
    return true;
}
