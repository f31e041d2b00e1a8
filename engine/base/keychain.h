/* The keychain: one secret to a file, mode 0600, in the home's keys/. A name is letters, digits, '.', '_' and '-'. */
#ifndef ENGINE_BASE_KEYCHAIN_H
#define ENGINE_BASE_KEYCHAIN_H

#include "oa/error.h"

/*
 * Without the white space around it. A missing key is OA_ERROR_NOT_FOUND, and a file that is not one line of text is
 * OA_ERROR_INVALID.
 */
bool keychain_get(const char *home, const char *name, oa_arena *arena, oa_str *secret, oa_error *error);

bool keychain_set(const char *home, const char *name, oa_str secret, oa_error *error);

/* Gets a key, after storing a new secret if there was none. Programs that race get the same. `created` may be NULL. */
bool keychain_ensure(const char *home, const char *name, oa_arena *arena, oa_str *secret, bool *created,
                     oa_error *error);

/* A missing key is OA_ERROR_NOT_FOUND. */
bool keychain_remove(const char *home, const char *name, oa_error *error);

#endif
