/* Archives the Host's own tasks and runs, from its journal. */
#ifndef ENGINE_ARCHIVE_IMPORT_OWN_WORK_H
#define ENGINE_ARCHIVE_IMPORT_OWN_WORK_H

#include "engine/archive/archive.h"
#include "engine/journal/journal.h"

/* Those that have ended since the last call on this archive. `root` is the folder that the Host works in. */
bool own_work_archive(archive *store, journal *history, const char *root, oa_error *error);

#endif
