/* Puts something in every store of the test's home. */
#ifndef TESTS_RELEASED_FILL_H
#define TESTS_RELEASED_FILL_H

#include "tests/handlers/canopy/rig.h"

#define FILL_TOKEN "sesame"

/* What config.toml must hold for fill_with_runs(). */
#define FILL_CONFIG "[serve]\nenable = [\"ask\"]\n"

/*
 * Starts a Host, and gives it the agent `scribe`, the task t1, the staged change p2, the rack `rack_app`, canopy's task
 * c1, the archived session `old`, and the peer `laptop`, whose token is left in release/peer-token.
 */
grove fill_start(void);

/* Adds the workflow `ask`, with the run r1, which has ended, and r2, which waits for input. */
void fill_with_runs(const test_host *host);

#endif
