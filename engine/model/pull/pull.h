/* Gets a model from the hub into the library. */
#ifndef ENGINE_MODEL_PULL_PULL_H
#define ENGINE_MODEL_PULL_PULL_H

#include "engine/model/pull/library.h"
#include "engine/model/pull/progress.h"

typedef struct pull_request {
    const char *home;
    oa_str wanted; /* a name in the library, NAME[:TYPE] in the catalog, or OWNER/REPO[:FILE] */
    oa_str name;   /* to store it under; may be absent */
    pull_progress progress;
} pull_request;

/*
 * A name that is here already needs no network. OWNER/REPO is fetched again only if the hub's files have changed. A
 * model from anywhere else is never replaced: that is OA_ERROR_CONFLICT.
 */
bool model_pull(const pull_request *request, oa_arena *arena, hub_model *model, oa_error *error);

#endif
