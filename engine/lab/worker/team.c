#include "engine/lab/worker/team.h"

#include <sched.h>
#include <stdlib.h>

/* The others are usually microseconds away. If not, they may be waiting for this very processor. */
#define SPINS_BEFORE_YIELDING 2000

static void relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

void team_barrier(void *context)
{
    const team_member *member = context;
    team *self = member->team;
    unsigned round = atomic_load_explicit(&self->round, memory_order_relaxed);
    if (atomic_fetch_add_explicit(&self->arrived, 1, memory_order_acq_rel) == member->threads - 1) {
        atomic_store_explicit(&self->arrived, 0, memory_order_relaxed);
        atomic_store_explicit(&self->round, round + 1, memory_order_release);
        return;
    }
    for (size_t spins = 0; atomic_load_explicit(&self->round, memory_order_acquire) == round; spins++) {
        if (spins < SPINS_BEFORE_YIELDING)
            relax();
        else
            sched_yield();
    }
}

bool team_reserve(team *self, size_t scratch_size)
{
    if (scratch_size <= self->scratch_size)
        return true;
    void *larger;
    if (posix_memalign(&larger, TEAM_CACHE_LINE, scratch_size) != 0)
        return false;
    free(self->scratch);
    self->scratch = larger;
    self->scratch_size = scratch_size;
    return true;
}

void team_release(team *self)
{
    free(self->scratch);
}
