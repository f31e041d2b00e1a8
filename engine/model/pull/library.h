/* The models on this machine. `home` is $CONIFER_HOME, and the model NAME is `home`/models/NAME.gguf. */
#ifndef ENGINE_MODEL_PULL_LIBRARY_H
#define ENGINE_MODEL_PULL_LIBRARY_H

#include "hub_types.h"

/* The absolute path of what `--model FILE|NAME` means. A file wins over a name, and a name's case does not count. */
bool model_library_resolve(const char *home, const char *file_or_name, oa_arena *arena, const char **path,
                           oa_error *error);

/* A model that is here, by its name in any case, or OA_ERROR_NOT_FOUND. */
bool model_library_find(const char *home, oa_str name, oa_arena *arena, hub_model *model, oa_error *error);

/* The models that are here, and then the rest of the catalog. */
bool model_library_list(const char *home, oa_arena *arena, hub_library *library, oa_error *error);

/* Where a model came from. It is all zeros for a file that someone put there. */
hub_origin model_library_origin(const char *home, oa_str name, oa_arena *arena);

/* Moves the synced `file` in, over any model of that name. It lies on the same file system. */
bool model_library_add(const char *home, oa_str name, const char *file, const hub_origin *origin, oa_arena *arena,
                       oa_error *error);

#endif
