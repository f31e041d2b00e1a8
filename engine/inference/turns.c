#include "engine/inference/turns.h"

#include "engine/base/secret.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/queue.h>

#define SALT_BYTES 4

struct turn_entry {
    TAILQ_ENTRY(turn_entry) link;
    inference_turn turn;
    int64_t ended_at;
    oa_arena arena; /* holds the entry itself */
};

struct turn_log {
    wall_clock *clock;
    pthread_mutex_t lock;                         /* guards the rest */
    TAILQ_HEAD(turn_entries, turn_entry) entries; /* the newest first */
    size_t count;
    int64_t begun;
};

turn_log *turn_log_open(wall_clock *clock)
{
    turn_log *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (turn_log){.clock = clock};
    pthread_mutex_init(&self->lock, NULL);
    TAILQ_INIT(&self->entries);
    return self;
}

/* From the oldest on, drops what ended by `ended_by`, and whatever else has ended while there are too many. */
static void forget(turn_log *self, int64_t ended_by)
{
    for (turn_entry *entry = TAILQ_LAST(&self->entries, turn_entries), *newer; entry; entry = newer) {
        newer = TAILQ_PREV(entry, turn_entries, link);
        if (entry->turn.ended_ts.set && (entry->ended_at <= ended_by || self->count > TURNS_LISTED)) {
            TAILQ_REMOVE(&self->entries, entry, link);
            self->count--;
            oa_arena arena = entry->arena;
            oa_arena_free(&arena);
        }
    }
}

void turn_log_close(turn_log *self)
{
    if (!self)
        return;
    forget(self, INT64_MAX);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

turn_entry *turn_log_begin(turn_log *self, const inference_turn *turn)
{
    int64_t now = clock_now(self->clock);
    oa_arena arena = {0};
    turn_entry *entry = OA_NEW(&arena, turn_entry);
    entry->turn = (inference_turn){
        .session_id = oa_str_copy(&arena, turn->session_id),
        .client = oa_str_copy(&arena, turn->client),
        .route = oa_str_copy(&arena, turn->route),
        .model = oa_str_copy(&arena, turn->model),
        .state = INFERENCE_TURN_STATE_RUNNING,
        .started_ts = now / MS_PER_SECOND,
    };
    oa_str salt = secret_random_hex(SALT_BYTES, &arena);
    entry->arena = arena;

    pthread_mutex_lock(&self->lock);
    entry->turn.id = oa_str_format(&entry->arena, "c%s-%" PRId64, salt.ptr, ++self->begun);
    TAILQ_INSERT_HEAD(&self->entries, entry, link);
    self->count++;
    forget(self, now - TURNS_KEPT_MS);
    pthread_mutex_unlock(&self->lock);
    return entry;
}

void turn_log_end(turn_log *self, turn_entry *entry, inference_turn_state state, oa_str model,
                  const inference_tokens *tokens)
{
    int64_t now = clock_now(self->clock);
    pthread_mutex_lock(&self->lock);
    entry->ended_at = now;
    entry->turn.ended_ts = oa_some_int(now / MS_PER_SECOND);
    entry->turn.state = state;
    entry->turn.model = oa_str_copy(&entry->arena, model);
    entry->turn.tokens = tokens ? oa_arena_copy(&entry->arena, tokens, sizeof *tokens) : NULL;
    pthread_mutex_unlock(&self->lock);
}

oa_json_list turn_log_list(turn_log *self, oa_arena *arena)
{
    oa_json_list turns = {0};
    int64_t now = clock_now(self->clock);
    pthread_mutex_lock(&self->lock);
    forget(self, now - TURNS_KEPT_MS);
    for (turn_entry *entry = TAILQ_FIRST(&self->entries); entry; entry = TAILQ_NEXT(entry, link))
        OA_APPEND(arena, &turns, inference_turn_to_json(&entry->turn, arena));
    pthread_mutex_unlock(&self->lock);
    return turns;
}
