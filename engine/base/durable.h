/* Changes to files that a crash leaves whole: either not made, or, once the call returns, on the disk. */
#ifndef ENGINE_BASE_DURABLE_H
#define ENGINE_BASE_DURABLE_H

#include "oa/error.h"

/* How the name of a file begins while it is being written. */
#define DURABLE_DRAFT ".conifer-draft-"

/* Creates or replaces a file, in a folder that exists. It gets exactly `mode`. A symbolic link to it stays one. */
bool durable_replace(const char *path, oa_str content, unsigned mode, oa_error *error);

/* The same for `name` in an open folder. A symbolic link of that name is replaced, not followed. */
bool durable_replace_at(int folder, const char *name, oa_str content, unsigned mode, oa_error *error);

/* Like durable_replace(), but a file that exists is OA_ERROR_CONFLICT. */
bool durable_create(const char *path, oa_str content, unsigned mode, oa_error *error);

/* A missing file is OA_ERROR_NOT_FOUND. */
bool durable_remove(const char *path, oa_error *error);

/* Removes the drafts that a crash left in the folder `path`, which is relative to `at`. Nobody may be writing there. */
void durable_clear_drafts(int at, const char *path);

/* Creates a folder with mode 0700 unless it exists. Its parent does exist. */
bool durable_make_folder(const char *path, oa_error *error);

#endif
