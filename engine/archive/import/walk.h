/* Finds the files under a path. */
#ifndef ENGINE_ARCHIVE_IMPORT_WALK_H
#define ENGINE_ARCHIVE_IMPORT_WALK_H

#include "engine/archive/archive.h"

#include <sys/stat.h>

/* `path` is absolute and without symbolic links, unless `status` is NULL: then errno says why it cannot be read. */
typedef void (*walk_visitor)(void *context, const char *path, const struct stat *status);

/* Visits each folder and regular file, in the order of their names and following links, but none of the next two. */
void walk_tree(const archive *store, const char *path, walk_visitor visit, void *context);

/* Whether a folder of this name is never worth walking. */
bool walk_leaves_out(oa_str name);

/* Whether it is a key or a database in the archive's own home. */
bool walk_is_private(const archive *store, oa_str path);

/* That home, with a slash at its end. */
oa_str walk_home(const archive *store, oa_arena *arena);

/* The folder from which the Host takes files when it is asked to. */
const char *walk_inbox(const archive *store, oa_arena *arena);

#endif
