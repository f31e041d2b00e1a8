#include "engine/base/folder.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

bool folder_check_name(oa_str name, oa_error *error)
{
    if (name.len == 0 || name.len > FOLDER_MAX_NAME)
        return oa_fail(error, OA_ERROR_INVALID, "a name must have 1 to %d characters", FOLDER_MAX_NAME);
    for (size_t i = 0; i < name.len; i++) {
        char byte = name.ptr[i];
        if (!(isascii(byte) && isalnum(byte)) && !(i > 0 && (byte == '.' || byte == '_' || byte == '-')))
            return oa_fail(error, OA_ERROR_INVALID,
                           "a name must start with a letter or digit, and hold only A-Z, a-z, 0-9, '.', '_' and '-'");
    }
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return oa_str_compare(*(const oa_str *)a, *(const oa_str *)b);
}

bool folder_list(const char *path, const char *suffix, oa_arena *arena, oa_str_list *names, oa_error *error)
{
    *names = (oa_str_list){0};
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT || oa_fail_errno(error, "cannot list %s", path);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        oa_str name = oa_cstr(entry->d_name);
        if (entry->d_name[0] != '.' && oa_str_ends_with(name, suffix))
            OA_APPEND(arena, names, oa_str_copy(arena, oa_str_slice(name, 0, name.len - strlen(suffix))));
    }
    closedir(folder);
    if (names->count > 0)
        qsort(names->items, names->count, sizeof *names->items, compare_names);
    return true;
}
