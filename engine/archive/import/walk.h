/* Finds the files under a path. */
#ifndef ENGINE_ARCHIVE_IMPORT_WALK_H
#define ENGINE_ARCHIVE_IMPORT_WALK_H

#include "engine/archive/archive.h"

#include <sys/stat.h>

/* `path` is absolute and without symbolic links, unless `status` is NULL: then errno says why it cannot be read. */
typedef void (*walk_visitor)(void *context, const char *path, const struct stat *status);

/*
 * Visits each folder and regular file, in the order of their names and following links. It leaves out .git and
 * node_modules, and the databases in the archive's own home.
 */
void walk_tree(const archive *store, const char *path, walk_visitor visit, void *context);

/* The folder from which the Host takes files when it is asked to. */
const char *walk_inbox(const archive *store, oa_arena *arena);

#endif
