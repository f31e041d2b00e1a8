/* The hub's checksums, in hex: a SHA-256 for a large file, and the SHA-1 of its Git blob for a small one. */
#ifndef ENGINE_MODEL_PULL_CHECKSUM_H
#define ENGINE_MODEL_PULL_CHECKSUM_H

#include "oa/str.h"

#include <mbedtls/md.h>

typedef struct checksum {
    mbedtls_md_context_t hash;
    oa_str expected;
    int64_t size;
} checksum;

bool checksum_is_valid(oa_str text);

/* For a file of `size` bytes whose checksum should be `expected`, which is valid. */
void checksum_open(checksum *self, oa_str expected, int64_t size);
void checksum_close(checksum *self);

/* Forgets the bytes so far. */
void checksum_restart(checksum *self);
void checksum_add(checksum *self, oa_str bytes);

/* Once, after the last bytes. */
bool checksum_matches(checksum *self);

#endif
