/* The folder that holds a Host's state. */
#ifndef ENGINE_BASE_HOME_H
#define ENGINE_BASE_HOME_H

#include "oa/error.h"

/* $CONIFER_HOME, or else ~/.conifer, as an absolute path. It need not exist. */
const char *home_find(oa_arena *arena, oa_error *error);

/* The same, created if need be, with mode 0700, and without symbolic links. */
const char *home_open(oa_arena *arena, oa_error *error);

/*
 * Claims the home for this Host, or fails with OA_ERROR_CONFLICT. The claim lasts until `*lock`, a descriptor, is
 * closed, or the process ends in any way.
 */
bool home_lock(const char *home, int *lock, oa_error *error);

/* Whether a Host holds the home. A serve.json without one was left by a crash. */
bool home_is_locked(const char *home);

/* The same two for another program, whose lock is the file `name`. */
bool home_claim(const char *home, const char *name, int *lock, oa_error *error);
bool home_is_claimed(const char *home, const char *name);

#endif
