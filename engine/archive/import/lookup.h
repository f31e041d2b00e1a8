/* A map from hashes to numbers. Start one as `lookup map = {.arena = arena}`. */
#ifndef ENGINE_ARCHIVE_IMPORT_LOOKUP_H
#define ENGINE_ARCHIVE_IMPORT_LOOKUP_H

#include "oa/str.h"

typedef struct lookup {
    oa_arena *arena;
    struct lookup_entry *entries;
    size_t count;
    size_t capacity;
} lookup;

/* The number under `key`, which starts as 0. The address holds until the next call. */
int64_t *lookup_at(lookup *self, uint64_t key);

void lookup_clear(lookup *self);

/* Goes on from `seed`, which may be an earlier hash. The archive stores these, so they never change. */
uint64_t lookup_hash(uint64_t seed, oa_str bytes);

#endif
