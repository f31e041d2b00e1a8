/* The Ensembles that are compiled in, from builtins/NAME.toml. Any thread may call. Results are in the arena. */
#ifndef ENGINE_WORKFLOW_ENSEMBLE_BUILTINS_H
#define ENGINE_WORKFLOW_ENSEMBLE_BUILTINS_H

#include "engine/workflow/ensemble/ensemble.h"

/* Their TOML, which the build embeds. It ends with NULL. */
extern const char *const ensemble_builtin_sources[];

bool ensemble_builtins_list(oa_arena *arena, host_builtin_workflow_list *all, oa_error *error);

/*
 * A copy of a built-in, ready to store: the same TOML, comments and all, but for its origin and its name, which is
 * `as` unless that is absent. OA_ERROR_NOT_FOUND for an unknown built-in, and OA_ERROR_INVALID for a bad `as`.
 */
bool ensemble_builtins_fork(oa_str name, oa_str as, oa_arena *arena, ensemble *copy, oa_error *error);

#endif
