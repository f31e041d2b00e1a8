/* The requests of the HTTP benchmarks, and the checks that every server does the same work. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include "tools/bench/rounds.h"

#define WORKLOAD_COUNT 3

typedef struct workload {
    rounds_load load;
    oa_str receipt; /* the right answer */
} workload;

void workloads_make(workload all[WORKLOAD_COUNT], oa_arena *arena);

/* These end the program unless the server gives the right receipt, or refuses one breach of each kind of rule. */
void workload_check_receipt(const workload *work, const char *server, int port, oa_arena *arena);
void workloads_check_refusals(const char *server, int port, oa_arena *arena);

#endif
