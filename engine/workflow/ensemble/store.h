/*
 * The Ensemble store: one file, ensembles/NAME.toml, for each workflow, kept byte for byte.
 *
 * Files are read on every call, so an edit by hand counts at once. Any thread may call.
 */
#ifndef ENGINE_WORKFLOW_ENSEMBLE_STORE_H
#define ENGINE_WORKFLOW_ENSEMBLE_STORE_H

#include "engine/workflow/ensemble/ensemble.h"

typedef struct ensembles ensembles;

ensembles *ensembles_open(const char *home, oa_error *error);
void ensembles_close(ensembles *store);

/* Ready to run. OA_ERROR_NOT_FOUND, or OA_ERROR_CONFLICT with the line at fault when the file is broken. */
bool ensembles_load(ensembles *store, oa_str name, oa_arena *arena, ensemble *out, oa_error *error);

#endif
