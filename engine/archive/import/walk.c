#include "engine/archive/import/walk.h"

#include "engine/archive/import/fields.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>

oa_str walk_home(const archive *store, oa_arena *arena)
{
    const char *file = archive_path(store, ARCHIVE_MAIN);
    return oa_str_copy(arena, (oa_str){file, (size_t)(strrchr(file, '/') - file) + 1});
}

const char *walk_inbox(const archive *store, oa_arena *arena)
{
    return oa_str_format(arena, "%sinbox", walk_home(store, arena).ptr).ptr;
}

bool walk_leaves_out(oa_str name)
{
    return oa_str_is(name, ".git") || oa_str_is(name, "node_modules");
}

/* Closing a descriptor of one of the databases would drop this process's locks on it. */
bool walk_is_private(const archive *store, oa_str path)
{
    const char *file = archive_path(store, ARCHIVE_MAIN);
    oa_str home = {file, (size_t)(strrchr(file, '/') - file) + 1}, rest = oa_str_slice(path, home.len, path.len);
    return oa_str_equal(oa_str_slice(path, 0, home.len), home) &&
           (oa_str_starts_with(rest, "keys/") || oa_str_ends_with(rest, ".db") || fields_contains(rest, ".db-"));
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

void walk_tree(const archive *store, const char *path, walk_visitor visit, void *context)
{
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree) {
        visit(context, path, NULL);
        return;
    }
    char real[PATH_MAX];
    for (FTSENT *entry; !archive_is_interrupted(store) && (entry = fts_read(tree));) {
        bool is_folder = entry->fts_info == FTS_D;
        if (is_folder && entry->fts_level > 0 && walk_leaves_out(oa_cstr(entry->fts_name))) {
            fts_set(tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR) {
            errno = entry->fts_errno;
            visit(context, entry->fts_path, NULL);
        } else if ((is_folder || entry->fts_info == FTS_F) && realpath(entry->fts_path, real) &&
                   !walk_is_private(store, oa_cstr(real))) {
            visit(context, real, entry->fts_statp);
        }
    }
    fts_close(tree);
}
