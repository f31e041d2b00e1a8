/* Brings the store's copy of one repository up to date. */
#ifndef ENGINE_OBSERVE_GIT_SWEEP_H
#define ENGINE_OBSERVE_GIT_SWEEP_H

#include "engine/observe/git/store.h"

typedef struct git_sweep {
    sql *db; /* in a transaction, which the caller keeps only if the sweep succeeds */
    history source;
    bool thorough; /* compares the histories even if HEAD has not moved */
    void (*report)(void *context, int64_t read, int64_t to_read);
    void *context;
} git_sweep;

/* Updates `repo->tip` and `repo->commits`, which the caller stores. */
bool git_sweep_run(const git_sweep *self, git_repo *repo, oa_error *error);

#endif
