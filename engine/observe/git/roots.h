/* observe-roots.json: the repositories that the user has enrolled. No route changes it. */
#ifndef ENGINE_OBSERVE_GIT_ROOTS_H
#define ENGINE_OBSERVE_GIT_ROOTS_H

#include "observe_types.h"

/* Each root has a name. Without the file there are none. A file that cannot be used is OA_ERROR_CONFLICT. */
bool roots_load(const char *home, oa_arena *arena, observe_root_list *roots, oa_error *error);

/* Enrols the repository that `root->path` lies in, and completes `root`. Doing so again changes nothing. */
bool roots_add(const char *home, observe_root *root, oa_arena *arena, oa_error *error);

/* By its name, or else its folder. */
bool roots_remove(const char *home, oa_str which, oa_arena *arena, observe_root *removed, oa_error *error);

#endif
