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

/* The bytes of a file, broken or not. */
bool ensembles_read(ensembles *store, oa_str name, oa_arena *arena, oa_str *source, oa_error *error);

/* A broken file is described too, by its name, its source and an `error`, so that it can be found and mended. */
bool ensembles_find(ensembles *store, oa_str name, oa_arena *arena, host_ensemble *found, oa_error *error);
bool ensembles_list(ensembles *store, oa_arena *arena, host_ensemble_list *all, oa_error *error);

/* Both take what has parsed. Creating fails with OA_ERROR_CONFLICT when the name is taken. */
bool ensembles_create(ensembles *store, const ensemble *flow, oa_arena *arena, oa_error *error);
bool ensembles_put(ensembles *store, const ensemble *flow, oa_arena *arena, oa_error *error);

bool ensembles_delete(ensembles *store, oa_str name, oa_arena *arena, oa_error *error);

#endif
