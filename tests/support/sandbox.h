/* For tests that depend on bubblewrap. Link `engine_base`. */
#ifndef TESTS_SUPPORT_SANDBOX_H
#define TESTS_SUPPORT_SANDBOX_H

#include "engine/base/sandbox.h"

/* Whether this machine can run a sandbox, and if not, why. */
static inline bool test_sandbox_works(oa_error *error)
{
    sandbox *probe = sandbox_new();
    bool works = sandbox_works(probe, error);
    sandbox_free(probe);
    return works;
}

#endif
