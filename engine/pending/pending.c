/* The queue: looking at it, expiry, holds and waiting. */
#include "engine/base/log.h"
#include "engine/pending/queue.h"

#include <stdlib.h>

#define CANCEL_POLL_MS 100

pending *pending_open(journal *history, wall_clock *clock, const workspace *space, oa_error *error)
{
    if (!change_store_migrate(history, error))
        return NULL;
    pending *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (pending){
        .journal = history,
        .clock = clock,
        .workspace = space,
        .half_done = arrears_new(queue_settle_late, self),
        .files = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .settled = PTHREAD_COND_INITIALIZER,
    };
    if (queue_recover(self, error))
        return self;
    pending_close(self);
    return NULL;
}

void pending_close(pending *self)
{
    if (!self)
        return;
    arrears_free(self->half_done);
    for (hold *next; self->holds; self->holds = next) {
        next = self->holds->next;
        free(self->holds);
    }
    free(self);
}

void pending_interrupt(pending *self)
{
    pthread_mutex_lock(&self->lock);
    self->interrupted = true;
    pthread_cond_broadcast(&self->settled);
    pthread_mutex_unlock(&self->lock);
}

void queue_move(pending *self, sql *db, change_record *change, tools_change_state state)
{
    change->outcome.state = state;
    change_store_save(db, change, clock_now(self->clock));

    oa_arena arena = {0};
    tools_outcome act = change->outcome;
    act.output = (oa_str){0};
    const char *kind = oa_str_format(&arena, "change.%s", tools_change_state_name(state).ptr).ptr;
    journal_record(db, kind, act.id, &tools_outcome_descriptor, &act);
    oa_arena_free(&arena);
}

bool queue_commit(pending *self, sql *db, oa_error *error)
{
    bool ok = journal_end(db, error);
    pthread_mutex_lock(&self->lock);
    self->settlements++;
    pthread_cond_broadcast(&self->settled);
    pthread_mutex_unlock(&self->lock);
    return ok;
}

/* The link that points at the hold, or at NULL. Under the lock. */
static hold **find_hold(pending *self, oa_str subject)
{
    hold **link = &self->holds;
    while (*link && !oa_str_is(subject, (*link)->subject))
        link = &(*link)->next;
    return link;
}

void pending_hold(pending *self, oa_str subject)
{
    pthread_mutex_lock(&self->lock);
    hold **link = find_hold(self, subject);
    if (!*link) {
        *link = calloc(1, sizeof(hold) + subject.len + 1);
        if (!*link)
            abort();
        memcpy((*link)->subject, subject.ptr, subject.len);
    }
    pthread_mutex_unlock(&self->lock);
}

static void extend(pending *self, oa_str subject)
{
    oa_error error;
    sql *db = journal_write(self->journal);
    change_store_extend(db, subject, clock_now(self->clock) + PENDING_LIFETIME);
    if (!journal_end(db, &error))
        log_warning("the changes of %.*s may expire early: %s", OA_STR_ARG(subject), error.message);
}

void pending_release(pending *self, oa_str subject)
{
    extend(self, subject);
    pthread_mutex_lock(&self->lock);
    hold **link = find_hold(self, subject);
    hold *released = *link;
    if (released)
        *link = released->next;
    pthread_mutex_unlock(&self->lock);
    free(released);
}

static bool is_held(pending *self, const change_record *change)
{
    pthread_mutex_lock(&self->lock);
    bool held = *find_hold(self, change->outcome.id) || *find_hold(self, change->session);
    pthread_mutex_unlock(&self->lock);
    return held;
}

/* Counts the changes that have run out, and in a write (`expire`) expires them. */
static size_t sweep(pending *self, sql *db, bool expire)
{
    oa_arena arena = {0};
    oa_str_list overdue = change_store_overdue(db, clock_now(self->clock), &arena);
    size_t count = 0;
    for (size_t i = 0; i < overdue.count; i++) {
        change_record change;
        if (!change_store_load(db, overdue.items[i], &arena, &change) || is_held(self, &change))
            continue;
        if (expire)
            queue_move(self, db, &change, TOOLS_CHANGE_STATE_EXPIRED);
        count++;
    }
    oa_arena_free(&arena);
    return count;
}

bool queue_expire(pending *self, oa_error *error)
{
    sql *db = journal_read(self->journal);
    size_t count = sweep(self, db, false);
    if (!journal_end(db, error))
        return false;
    if (count == 0)
        return true;
    db = journal_write(self->journal);
    sweep(self, db, true);
    return queue_commit(self, db, error);
}

bool pending_list(pending *self, oa_arena *arena, host_pending_change_list *changes, oa_error *error)
{
    if (!queue_expire(self, error))
        return false;
    sql *db = journal_read(self->journal);
    change_store_list(db, arena, changes);
    return journal_end(db, error);
}

bool pending_ids(pending *self, oa_str session, oa_arena *arena, oa_str_list *ids, oa_error *error)
{
    if (!queue_expire(self, error))
        return false;
    sql *db = journal_read(self->journal);
    *ids = change_store_staged_by(db, session, arena);
    return journal_end(db, error);
}

bool pending_find(pending *self, oa_str id, oa_arena *arena, tools_outcome *outcome, oa_error *error)
{
    if (!queue_expire(self, error))
        return false;
    change_record change;
    sql *db = journal_read(self->journal);
    change_store_load(db, id, arena, &change);
    *outcome = change.outcome;
    return journal_end(db, error);
}

bool pending_count(pending *self, oa_str session, pending_tally *tally, oa_error *error)
{
    if (!queue_expire(self, error))
        return false;
    sql *db = journal_read(self->journal);
    *tally = change_store_tally(db, session);
    return journal_end(db, error);
}

static bool is_settled(pending *self, oa_str id, bool *settled, oa_error *error)
{
    oa_arena arena = {0};
    tools_outcome outcome = {0};
    bool ok = pending_find(self, id, &arena, &outcome, error);
    *settled = outcome.state != TOOLS_CHANGE_STATE_STAGED && outcome.state != TOOLS_CHANGE_STATE_APPLYING;
    oa_arena_free(&arena);
    return ok;
}

/* Sleeps for a moment, unless something has settled since `*seen`. False if the Host is stopping. */
static bool doze(pending *self, uint64_t *seen)
{
    struct timespec until = clock_steady_after(CANCEL_POLL_MS);
    pthread_mutex_lock(&self->lock);
    if (*seen == self->settlements && !self->interrupted)
        pthread_cond_clockwait(&self->settled, &self->lock, CLOCK_MONOTONIC, &until);
    *seen = self->settlements;
    bool running = !self->interrupted;
    pthread_mutex_unlock(&self->lock);
    return running;
}

bool pending_wait(pending *self, oa_str_list ids, bool (*cancelled)(void *context), void *context, oa_error *error)
{
    uint64_t seen = 0;
    for (size_t next = 0; next < ids.count;) {
        bool settled;
        if (!is_settled(self, ids.items[next], &settled, error))
            return false;
        if (settled)
            next++;
        else if ((cancelled && cancelled(context)) || !doze(self, &seen))
            return oa_fail(error, OA_ERROR_CANCELLED, "stopped waiting for %.*s", OA_STR_ARG(ids.items[next]));
    }
    return true;
}
