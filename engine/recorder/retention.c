#include "engine/recorder/retention.h"

#include "engine/base/clock.h"

#include <inttypes.h>
#include <sys/param.h>

/* A full rack makes room for many batches at once: an eighth of its size, up to this. */
#define MAX_HEADROOM (INT64_C(32) << 20)

typedef struct sweep {
    const store *from;
    int64_t now;
    int64_t cutoff;
    int64_t goal_bytes;
    oa_arena arena;
} sweep;

static int64_t first_seq(const recorder_facts *facts)
{
    return facts->seq_from.set ? MIN(facts->seq_from.value, facts->seq) : facts->seq;
}

static int64_t last_seq(const recorder_facts *facts)
{
    return facts->seq_to.set ? MAX(facts->seq_to.value, facts->seq) : facts->seq;
}

static void widen(stored_event *gap, const stored_event *lost)
{
    gap->id = MIN(gap->id, lost->id);
    if (lost->damaged)
        return;
    gap->ts_ms = MAX(gap->ts_ms, lost->ts_ms);
    gap->facts.seq_from.value = MIN(gap->facts.seq_from.value, first_seq(&lost->facts));
    gap->facts.seq_to.value = MAX(gap->facts.seq_to.value, last_seq(&lost->facts));
}

static stored_event gap_for(const stored_event *lost, int64_t now)
{
    return (stored_event){
        .id = lost->id,
        .arrived_ms = now,
        .ts_ms = lost->ts_ms,
        .facts = {.session_key = lost->damaged ? OA_STR("") : lost->facts.session_key,
                  .gap = RECORDER_GAP_EVICTED,
                  .seq_from = oa_some_int(first_seq(&lost->facts)),
                  .seq_to = oa_some_int(last_seq(&lost->facts))},
    };
}

/* Merges it with the one that the session has. It stands where the first of its events stood. */
static void leave_gap(sweep *self, stored_event gap)
{
    stored_event earlier;
    gap.mark = store_mark_of_eviction(self->from, gap.facts.session_key, &self->arena);
    if (store_find(self->from, gap.mark, &self->arena, &earlier)) {
        widen(&gap, &earlier);
        store_remove(self->from, earlier.id);
    }
    gap.facts.seq = gap.facts.seq_from.value;
    gap.facts.event_id = oa_str_format(&self->arena, "evicted_%" PRId64, gap.id);
    store_add(self->from, &gap, &self->arena);
}

static bool is_too_large(const sweep *self)
{
    return self->goal_bytes < INT64_MAX && store_used_bytes(self->from) > self->goal_bytes;
}

/* Evicts a few, and tells whether there were any. */
static bool evict_some(sweep *self)
{
    stored_event_list victims = store_arrived_before(self->from, self->cutoff, &self->arena);
    bool is_for_room = victims.count == 0 && is_too_large(self);
    if (is_for_room)
        victims = store_oldest(self->from, &self->arena);
    if (victims.count == 0)
        return store_forget_evictions(self->from, is_for_room ? INT64_MAX : self->cutoff);

    stored_event gap = gap_for(&victims.items[0], self->now);
    for (size_t i = 0; i < victims.count && (!is_for_room || i == 0 || is_too_large(self)); i++) {
        const stored_event *victim = &victims.items[i];
        store_remove(self->from, victim->id);
        if (oa_str_equal(victim->facts.session_key, gap.facts.session_key)) {
            widen(&gap, victim);
        } else {
            leave_gap(self, gap);
            gap = gap_for(victim, self->now);
        }
    }
    leave_gap(self, gap);
    return true;
}

bool retention_apply(rack *target, const recorder_terms *terms, int64_t now, oa_error *error)
{
    bool is_full = rack_size(target) > terms->max_bytes;
    sweep self = {
        .from = &target->store,
        .now = now,
        .cutoff = now - terms->days * MS_PER_DAY,
        .goal_bytes = is_full ? terms->max_bytes - MIN(terms->max_bytes / 8, MAX_HEADROOM) : INT64_MAX,
    };
    bool must_shrink = is_full, committed = true;
    for (bool evicted = true; evicted && committed;) {
        store_begin(self.from);
        evicted = evict_some(&self);
        committed = store_end(self.from, error);
        must_shrink |= evicted;
        oa_arena_free(&self.arena);
    }
    if (committed && must_shrink)
        store_shrink(self.from);
    return committed && store_settle(self.from, error);
}
