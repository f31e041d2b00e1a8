/* Unified diffs, from the `diff` program. */
#ifndef ENGINE_PENDING_DIFF_H
#define ENGINE_PENDING_DIFF_H

#include "oa/type.h"

#define DIFF_LIMIT ((size_t)256 << 10)

typedef struct unified_diff {
    oa_str text;    /* absent for a binary file, and if no line differs */
    bool truncated; /* at DIFF_LIMIT; the counts are of the whole */
    int64_t added;
    int64_t removed;
} unified_diff;

/* An absent side is a file that does not exist. One side passes through a private file in the folder `scratch`. */
bool diff_make(oa_str path, oa_str before, oa_str after, const char *scratch, oa_arena *arena, unified_diff *out,
               oa_error *error);

#endif
