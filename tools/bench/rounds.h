/* Loads several servers in turn, in many short rounds, and prints the CPU that each spent on a request. */
#ifndef BENCH_ROUNDS_H
#define BENCH_ROUNDS_H

#include "oa/str.h"

#include <sys/types.h>

#define ROUNDS_COUNT 61

typedef struct rounds_server {
    const char *name;
    pid_t process;
    int port;
    double microseconds[ROUNDS_COUNT];
} rounds_server;

typedef struct rounds_load {
    const char *name;
    oa_str request; /* must be answered with 200 */
    int per_round;
} rounds_load;

/* Every server is compared with the first. */
void rounds_print_heading(const rounds_server *first);
void rounds_run(rounds_server *servers, size_t count, const rounds_load *load);

#endif
