#include "codegen/load/folder.h"

#include <errno.h>
#include <fts.h>

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool folder_find_files(const char *folder, const char *suffix, oa_arena *arena, oa_str_list *paths, oa_error *error)
{
    FTS *tree = fts_open((char *const[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!tree)
        return oa_fail_errno(error, "cannot read %s", folder);
    bool readable = true;
    for (FTSENT *entry; readable && (entry = fts_read(tree));) {
        errno = entry->fts_errno;
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            readable = oa_fail_errno(error, "cannot read %s", entry->fts_path);
        else if (entry->fts_info == FTS_F && oa_str_ends_with(oa_cstr(entry->fts_name), suffix))
            OA_APPEND(arena, paths, oa_str_copy(arena, oa_cstr(entry->fts_path)));
    }
    fts_close(tree);
    return readable;
}
