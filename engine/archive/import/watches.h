/* The folders that the Host follows, and those that a user may want it to. */
#ifndef ENGINE_ARCHIVE_IMPORT_WATCHES_H
#define ENGINE_ARCHIVE_IMPORT_WATCHES_H

#include "engine/archive/archive.h"
#include "intake_types.h"

/* Enrols all of the folders or none, or takes them off the list. A running Host notices. */
bool watches_add(archive *store, oa_str_list folders, oa_arena *arena, oa_error *error);
bool watches_remove(archive *store, oa_str_list folders, oa_arena *arena, oa_error *error);

/* In a read. The paths are absolute and sorted. */
oa_str_list watches_list(sql *db, oa_arena *arena);
intake_roots watches_describe(sql *db, oa_arena *arena);

/* A file whose attributes change whenever the list has. */
const char *watches_signal_path(const archive *store, oa_arena *arena);

/* In a read: where agents usually keep their logs. It opens no file there. */
intake_places watches_discover(const archive *store, sql *db, oa_arena *arena);

#endif
