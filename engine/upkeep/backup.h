#ifndef ENGINE_UPKEEP_BACKUP_H
#define ENGINE_UPKEEP_BACKUP_H

#include "upkeep_types.h"

/*
 * Copies a home, whose Host may be running, to a new folder that is itself a home. The folder gets its name only once
 * it is whole and on the disk. No rack's key is copied, so that a purge reaches every backup.
 */
bool backup_make(const char *home, const char *folder, bool with_models, oa_arena *arena, upkeep_backup *made,
                 oa_error *error);

#endif
