/* Sealing with ChaCha20-Poly1305, and keyed fingerprints, under one rack's key. For one thread at a time. */
#ifndef ENGINE_RECORDER_SEAL_H
#define ENGINE_RECORDER_SEAL_H

#include "oa/str.h"

#define SEAL_FINGERPRINT_BYTES 16

typedef struct sealer sealer;

/* `secret` is the text of the key's file. */
OA_NEVER_NULL sealer *sealer_new(oa_str secret);

/* Wipes the keys. Takes NULL. */
void sealer_free(sealer *self);

/* The nonce, the cipher text and the tag. `context` is not stored, but must be the same to open it. */
oa_str seal(sealer *self, oa_str plain, oa_str context, oa_arena *arena);

/* Absent if the key, the context or any byte differs. */
oa_str seal_open(sealer *self, oa_str sealed, oa_str context, oa_arena *arena);

/* The same text always gives the same bytes, which say nothing without the key. */
oa_str seal_fingerprint(sealer *self, oa_str text, oa_arena *arena);

#endif
