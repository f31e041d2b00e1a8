/* What the threads of one kernel call share: a barrier, and scratch memory. */
#ifndef ENGINE_LAB_WORKER_TEAM_H
#define ENGINE_LAB_WORKER_TEAM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#define TEAM_CACHE_LINE 64

/* Starts zeroed. The gaps keep the barrier's traffic off the lines that every call reads. */
typedef struct team {
    void *scratch;
    size_t scratch_size;
    char gap[TEAM_CACHE_LINE];
    atomic_int arrived;
    char second_gap[TEAM_CACHE_LINE];
    atomic_uint round;
    char last_gap[TEAM_CACHE_LINE];
} team;

/* One thread's view of it. */
typedef struct team_member {
    team *team;
    int threads;
} team_member;

/* Takes a team_member. */
void team_barrier(void *context);

/* Only between calls. False if there is not that much memory. */
bool team_reserve(team *self, size_t scratch_size);
void team_release(team *self);

#endif
