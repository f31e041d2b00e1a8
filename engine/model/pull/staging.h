/* The folder in which a model is put together, models/.partial/NAME. It outlives a failed pull, for the next one. */
#ifndef ENGINE_MODEL_PULL_STAGING_H
#define ENGINE_MODEL_PULL_STAGING_H

#include "oa/error.h"

typedef struct staging {
    const char *path;
    int lock;
} staging;

/* OA_ERROR_BUSY while another process has it. */
bool staging_open(staging *self, const char *home, oa_str name, oa_arena *arena, oa_error *error);

/* Refuses unless the disk can take the folder's files growing to `bytes` in all. */
bool staging_check_room(const staging *self, int64_t bytes, oa_arena *arena, oa_error *error);

/* Removes the folder too, unless `keep` is set and it holds something. */
void staging_close(staging *self, bool keep, oa_arena *arena);

#endif
