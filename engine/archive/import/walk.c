#include "engine/archive/import/walk.h"

#include "engine/archive/import/fields.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>

/* With its last slash. */
static oa_str home_of(const archive *store, oa_arena *arena)
{
    const char *file = archive_path(store, ARCHIVE_MAIN);
    const char *real = realpath(file, oa_arena_alloc(arena, PATH_MAX));
    file = real ? real : file;
    return oa_str_copy(arena, (oa_str){file, (size_t)(strrchr(file, '/') - file) + 1});
}

const char *walk_inbox(const archive *store, oa_arena *arena)
{
    return oa_str_format(arena, "%sinbox", home_of(store, arena).ptr).ptr;
}

/* Closing a descriptor of one of the home's databases would drop this process's locks on it. */
static bool is_private(const char *path, oa_str home)
{
    if (!oa_str_starts_with(oa_cstr(path), home.ptr))
        return false;
    oa_str rest = oa_cstr(path + home.len), first;
    oa_str_split(&rest, '/', &first);
    return !oa_str_is(first, "inbox") && fields_contains(oa_cstr(strrchr(path, '/')), ".db");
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
    oa_arena arena = {0};
    oa_str home = home_of(store, &arena);
    char real[PATH_MAX];
    for (FTSENT *entry; !archive_is_interrupted(store) && (entry = fts_read(tree));) {
        bool is_folder = entry->fts_info == FTS_D;
        if (is_folder && entry->fts_level > 0 && fields_is_among(oa_cstr(entry->fts_name), ".git node_modules")) {
            fts_set(tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR) {
            errno = entry->fts_errno;
            visit(context, entry->fts_path, NULL);
        } else if ((is_folder || entry->fts_info == FTS_F) && realpath(entry->fts_path, real) &&
                   !is_private(real, home)) {
            visit(context, real, entry->fts_statp);
        }
    }
    fts_close(tree);
    oa_arena_free(&arena);
}
