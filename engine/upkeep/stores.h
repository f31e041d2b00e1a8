/* A home's files as a whole, seen from outside the Host. Nothing here writes to a store, and a Host may be running. */
#ifndef ENGINE_UPKEEP_STORES_H
#define ENGINE_UPKEEP_STORES_H

#include "oa/error.h"

/* Every file beneath `home`, relative to it and sorted. Symbolic links are followed, and broken ones left out. */
bool stores_list_files(const char *home, oa_arena *arena, oa_str_list *files, oa_error *error);

bool stores_is_database(oa_str file);

/* Reads every page. */
bool stores_check(const char *path, oa_error *error);

/* Copies one moment of a database to `copy`, which is an empty file. */
bool stores_copy(const char *path, const char *copy, oa_error *error);

#endif
