#include "engine/proxy/record/feed.h"

#include "engine/base/log.h"
#include "engine/proxy/record/delivery.h"

#include <stdlib.h>

#define MAX_QUEUED_BYTES ((size_t)64 << 20)
#define RETRY_MS 250
#define DRAIN_MS (3 * MS_PER_SECOND)
#define FORGET_MS MS_PER_HOUR

/* One account's queue. Each has its own, so that a broken rack holds up no other. */
typedef struct lane {
    oa_arena arena;
    oa_str account;
    rack_session session; /* the thread's alone */
    bool knows_seq;
    parcel *first; /* it may be on its way, so only the thread changes it */
    parcel *last;
    gap_kind obstacle; /* that the last try met */
    int64_t retry_at;  /* these two by clock_steady() */
    int64_t used_at;
    struct lane *next;
} lane;

struct rack_feed {
    rack_feed_options options;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    _Atomic bool stopping;
    lane *lanes;
    size_t turns;
    size_t bytes;
};

static lane *find_lane(const rack_feed *self, oa_str account)
{
    lane *found = self->lanes;
    while (found && !oa_str_equal(found->account, account))
        found = found->next;
    return found;
}

static lane *lane_of(rack_feed *self, const proxy_account *account)
{
    lane *own = find_lane(self, account->id);
    if (!own) {
        oa_arena arena = {0};
        own = OA_NEW(&arena, lane);
        *own = (lane){.arena = arena, .next = self->lanes};
        own->account = oa_str_copy(&own->arena, account->id);
        own->session.rack_id = oa_str_copy(&own->arena, account->terms.rack_id);
        own->session.key =
            account->terms.session_key.ptr ? oa_str_copy(&own->arena, account->terms.session_key) : own->account;
        self->lanes = own;
    }
    own->used_at = clock_steady();
    return own;
}

static parcel *push(rack_feed *self, lane *own)
{
    parcel *item = parcel_new(clock_now(self->options.clock));
    *(own->first ? &own->last->next : &own->first) = item;
    own->last = item;
    pthread_cond_broadcast(&self->changed);
    return item;
}

static void push_loss(rack_feed *self, lane *own, gap_kind why, int64_t calls)
{
    if (own->first && own->last != own->first && own->last->lost_as == why) {
        own->last->calls += calls;
        return;
    }
    parcel *item = push(self, own);
    item->lost_as = why;
    item->calls = calls;
}

static void drop_turn(rack_feed *self, parcel *item, gap_kind why)
{
    if (!item->turn)
        return;
    self->turns--;
    self->bytes -= capture_size(item->turn);
    capture_free(item->turn);
    item->turn = NULL;
    item->lost_as = why;
}

static void pop(rack_feed *self, lane *own)
{
    parcel *item = own->first;
    own->first = item->next;
    drop_turn(self, item, 0);
    parcel_free(item);
}

/* Turns the waiting turns into gaps: all of them if the rack is off, else those that have waited long enough. */
static void give_up_turns(rack_feed *self, lane *own)
{
    int64_t too_old = clock_now(self->options.clock) - self->options.hold_ms;
    for (parcel *item = own->first, *before = NULL; item; before = item, item = item->next) {
        if (own->obstacle == GAP(RECORDING_OFF) || item->made_ms <= too_old)
            drop_turn(self, item, own->obstacle);
        if (before && item->lost_as && item->lost_as == before->lost_as) {
            before->calls += item->calls;
            before->next = item->next;
            own->last = own->last == item ? before : own->last;
            parcel_free(item);
            item = before;
        }
    }
}

static bool is_stopping(void *context)
{
    const rack_feed *self = context;
    return self->stopping;
}

static void learn_seq(const rack_feed *self, lane *own)
{
    oa_arena arena = {0};
    oa_error error;
    record_marks marks;
    own->knows_seq = ledger_marks(self->options.ledger, own->account, &arena, &marks, &error) && marks.count > 0;
    if (own->knows_seq)
        own->session.last_seq = marks.items[0].last_seq;
    oa_arena_free(&arena);
}

static void mark_done(const rack_feed *self, const lane *own, const parcel *item)
{
    oa_error error;
    if (!ledger_mark(self->options.ledger, own->account, item->calls, own->session.last_seq, &error))
        log_error("%s", error.message);
}

static void send_first(rack_feed *self, lane *own)
{
    parcel *item = own->first;
    pthread_mutex_unlock(&self->lock);
    if (!own->knows_seq)
        learn_seq(self, own);
    const courier by = {.home = self->options.home, .is_cancelled = is_stopping, .context = self};
    gap_kind obstacle = deliver(&by, &own->session, item);
    bool is_done = !obstacle || (obstacle == GAP(DROPPED_QUEUE_FULL) && !item->turn);
    if (is_done)
        mark_done(self, own, item);
    pthread_mutex_lock(&self->lock);

    own->obstacle = obstacle == GAP(DROPPED_QUEUE_FULL) ? 0 : obstacle;
    if (is_done) {
        pop(self, own);
    } else if (!own->obstacle) {
        drop_turn(self, item, obstacle);
    } else {
        own->retry_at = clock_steady() + RETRY_MS;
        give_up_turns(self, own);
    }
    pthread_cond_broadcast(&self->changed);
}

static void free_lane(rack_feed *self, lane **place)
{
    lane *own = *place;
    *place = own->next;
    while (own->first)
        pop(self, own);
    oa_arena arena = own->arena;
    oa_arena_free(&arena);
}

/* A rack that has been off for all that time needs no telling. */
static void forget_idle_lanes(rack_feed *self)
{
    for (lane **place = &self->lanes; *place;) {
        lane *own = *place;
        if (clock_steady() - own->used_at < FORGET_MS || (own->first && own->obstacle != GAP(RECORDING_OFF))) {
            place = &own->next;
            continue;
        }
        for (const parcel *item = own->first; item; item = item->next)
            mark_done(self, own, item);
        free_lane(self, place);
    }
}

static void wait_for_change(rack_feed *self, int64_t ms)
{
    struct timespec until = clock_steady_after(ms);
    pthread_cond_clockwait(&self->changed, &self->lock, CLOCK_MONOTONIC, &until);
}

static bool is_due(const lane *own)
{
    return own->first && clock_steady() >= own->retry_at;
}

static void *run(void *context)
{
    rack_feed *self = context;
    pthread_mutex_lock(&self->lock);
    while (!self->stopping) {
        bool sent = false;
        for (lane *own = self->lanes; own && !self->stopping; own = own->next) {
            if (is_due(own)) {
                send_first(self, own);
                sent = true;
            }
        }
        forget_idle_lanes(self);
        if (!sent)
            wait_for_change(self, RETRY_MS);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static bool queue_old_losses(rack_feed *self, oa_error *error)
{
    oa_arena arena = {0};
    record_marks marks;
    bool queued = ledger_marks(self->options.ledger, (oa_str){0}, &arena, &marks, error);
    for (size_t i = 0; queued && i < marks.count; i++) {
        proxy_account account;
        queued = ledger_get(self->options.ledger, marks.items[i].account, &arena, &account, error);
        if (queued)
            push_loss(self, lane_of(self, &account), GAP(PROXY_RESTART), marks.items[i].owed);
    }
    oa_arena_free(&arena);
    return queued;
}

static void release(rack_feed *self)
{
    while (self->lanes)
        free_lane(self, &self->lanes);
    free(self);
}

rack_feed *rack_feed_open(const rack_feed_options *options, oa_error *error)
{
    rack_feed *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (rack_feed){.options = *options, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    if (queue_old_losses(self, error) &&
        (pthread_create(&self->thread, NULL, run, self) == 0 || oa_fail(error, OA_ERROR_BUSY, "cannot start a thread")))
        return self;
    release(self);
    return NULL;
}

/* Of one account, or of any if that is absent. */
static bool is_moving(const rack_feed *self, oa_str account)
{
    for (const lane *own = self->lanes; own; own = own->next)
        if (is_due(own) && (!account.ptr || oa_str_equal(own->account, account)))
            return true;
    return false;
}

void rack_feed_drain(rack_feed *self, oa_str account)
{
    int64_t deadline = clock_steady() + DRAIN_MS;
    pthread_mutex_lock(&self->lock);
    for (lane *own = self->lanes; own; own = own->next)
        own->retry_at = 0;
    pthread_cond_broadcast(&self->changed);
    while (is_moving(self, account) && clock_steady() < deadline)
        wait_for_change(self, RETRY_MS);
    pthread_mutex_unlock(&self->lock);
}

void rack_feed_close(rack_feed *self)
{
    if (!self)
        return;
    rack_feed_drain(self, (oa_str){0});
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    release(self);
}

void rack_feed_add(rack_feed *self, const proxy_account *account, capture *turn)
{
    pthread_mutex_lock(&self->lock);
    lane *own = lane_of(self, account);
    bool fits = !turn->overflowed && self->turns < self->options.max_turns &&
                self->bytes + capture_size(turn) <= MAX_QUEUED_BYTES;
    if (fits) {
        push(self, own)->turn = turn;
        self->turns++;
        self->bytes += capture_size(turn);
    } else {
        push_loss(self, own, GAP(DROPPED_QUEUE_FULL), 1);
    }
    pthread_mutex_unlock(&self->lock);
    if (!fits)
        capture_free(turn);
}

size_t rack_feed_queued(rack_feed *self)
{
    pthread_mutex_lock(&self->lock);
    size_t turns = self->turns;
    pthread_mutex_unlock(&self->lock);
    return turns;
}
