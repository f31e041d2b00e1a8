/* Making, hashing and comparing secrets. */
#ifndef ENGINE_BASE_SECRET_H
#define ENGINE_BASE_SECRET_H

#include "oa/str.h"

/* From the kernel's generator. Aborts if there is none. */
void secret_random(void *bytes, size_t count);

/* `count` random bytes as twice as many lower-case hex digits. */
oa_str secret_random_hex(size_t count, oa_arena *arena);

/* A new 256-bit secret, as 64 hex digits. */
oa_str secret_new(oa_arena *arena);

/* The SHA-256 of any bytes, as 64 hex digits. It is what to store in place of a secret. */
oa_str sha256_hex(oa_str bytes, oa_arena *arena);

/* Takes a time that says nothing of where the two differ. An absent or empty secret equals nothing. */
bool secret_equal(oa_str presented, oa_str expected);

/* Whether `hash` is the sha256_hex() of `presented`, compared in the same way. */
bool secret_matches_hash(oa_str presented, oa_str hash);

/* `text` with [REDACTED] in each place where it holds `secret`, which may be absent. */
oa_str secret_hide(oa_str text, oa_str secret, oa_arena *arena);

#endif
