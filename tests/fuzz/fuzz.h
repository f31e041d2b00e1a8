/*
 * A fuzz target defines the first two. libFuzzer drives it under tools/fuzz, and replay.c in the tests.
 *
 * It runs in a scratch folder, with a CONIFER_HOME that make_home.sh has filled.
 */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "oa/json.h"

/* Called once. `arena` lasts as long as the process. */
void fuzz_open(oa_arena *arena);

/* Returns whether the input was accepted. Nothing follows the input's last byte but a NUL. */
bool fuzz_one(oa_str input, oa_arena *arena);

/* Aborts unless the property holds. */
void fuzz_require(bool holds, const char *why);

/* An engine on CONIFER_HOME, which is closed as the process exits. */
struct engine *fuzz_engine(oa_arena *arena);

/* Replaces a file in the scratch folder. */
void fuzz_write(const char *name, oa_str content);

#endif
