/* An Ensemble as the Host shows it: its [ensemble] table, its TOML and its graph. Results are in the arena. */
#ifndef ENGINE_WORKFLOW_ENSEMBLE_OUTLINE_H
#define ENGINE_WORKFLOW_ENSEMBLE_OUTLINE_H

#include "engine/workflow/ensemble/ensemble.h"

host_ensemble ensemble_describe(const ensemble *flow, oa_arena *arena);

/* A stored file that cannot run. `source` is absent if it could not be read. */
host_ensemble ensemble_describe_broken(oa_str name, oa_str source, const oa_error *error, oa_arena *arena);

#endif
