/* Clients that run errands side by side, drawn by weight from the seed in SOAK_SEED. For the test's own thread. */
#ifndef TESTS_SOAK_LOAD_H
#define TESTS_SOAK_LOAD_H

#include "tests/soak/errands.h"

typedef struct load load;

load *load_new(const site *place, bool takes_promises);
void load_free(load *self);

/* How many requests the Host has been sent. */
int64_t load_requests(const load *self);

/* Starts the clients, and returns once they have sent `requests` more. They go on. A fault fails the test. */
void load_begin(load *self, int64_t requests);

void load_await_fault(const load *self);

/* Lets each finish its errand. A fault fails the test, unless it has the text `excuse`, which may be NULL. */
void load_end(load *self, const char *excuse);

/* Runs every errand that fits the site once, so that a short load misses none. */
void load_run_each(load *self);

/* Runs one errand on this thread, and returns its fault, or NULL. */
const char *load_try(load *self, errand_function *run);

/* Fails the test unless the new promises hold, or else all. Returns how many it tried. */
size_t load_check_promises(load *self, bool all);

/* A seeded number below `bound`. */
size_t load_draw(load *self, size_t bound);

#endif
