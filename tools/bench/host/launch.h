/* Starts the real Host for a benchmark whose arguments are the `conifer` program and an empty folder. */
#ifndef BENCH_HOST_LAUNCH_H
#define BENCH_HOST_LAUNCH_H

#include "tools/bench/rounds.h"

/* Checks those arguments, and moves into the folder. */
void launch_prepare(int argc, char **argv);

/* Returns once the Host has answered /health. It has no model, and its log goes nowhere. */
rounds_server launch_host(char *conifer, const char *home, oa_arena *arena);

/* The same with more flags for `conifer serve`, up to a NULL. */
rounds_server launch_host_with(char *conifer, const char *home, char *const *flags, oa_arena *arena);

#endif
