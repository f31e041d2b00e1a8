/* Turns a Llama checkpoint into a GGUF with quantised matrices. It comes in two halves, so as to fail before a
 * download. */
#ifndef ENGINE_MODEL_PULL_CONVERT_H
#define ENGINE_MODEL_PULL_CONVERT_H

#include "oa/error.h"

#include "engine/model/pull/progress.h"
#include "engine/model/pull/recipe.h"

/* Lives in the arena that it was planned in. */
typedef struct conversion conversion;

/* Reads all of `folder` but the weights. NULL if the model cannot be converted. */
conversion *convert_plan(const char *folder, const char *name, const recipe *size, oa_arena *arena, oa_error *error);

/* Reads the weights from the files `shards` of that folder, and writes `path`. Once for each plan. */
bool convert_write(conversion *self, oa_str_list shards, const char *path, pull_progress progress, oa_error *error);

#endif
