/* The models on this machine. `home` is $CONIFER_HOME, and the model NAME is `home`/models/NAME.gguf. */
#ifndef ENGINE_MODEL_PULL_LIBRARY_H
#define ENGINE_MODEL_PULL_LIBRARY_H

#include "oa/error.h"

/* The absolute path of what `--model FILE|NAME` means. A file wins over a name, and a name's case does not count. */
bool model_library_resolve(const char *home, const char *file_or_name, oa_arena *arena, const char **path,
                           oa_error *error);

#endif
