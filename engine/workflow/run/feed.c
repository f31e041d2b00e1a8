/* Events cross threads as lines of JSON, which is the one deep copy that generated types have. */
#include "engine/workflow/run/feed.h"

#include <pthread.h>
#include <stdlib.h>

#define BACKLOG_LIMIT ((size_t)8 << 20)

typedef struct lines {
    oa_arena arena;
    oa_buf text;
} lines;

struct run_feed {
    lines held; /* the writer's */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    lines published;
    bool ended;
    bool left;

    /* The reader's. */
    lines taken;
    oa_str unread;
    oa_arena event_arena;
};

static void lines_clear(lines *self)
{
    oa_arena_reset(&self->arena);
    self->text = (oa_buf){.arena = &self->arena};
}

static void lines_move(lines *from, lines *to)
{
    oa_buf_add_bytes(&to->text, from->text.data, from->text.len);
    lines_clear(from);
}

run_feed *run_feed_new(void)
{
    run_feed *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    lines_clear(&self->held);
    lines_clear(&self->published);
    return self;
}

/* Call with the lock held. */
static void let_go(run_feed *self, bool *gone)
{
    *gone = true;
    bool last = self->ended && self->left;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    if (!last)
        return;
    oa_arena_free(&self->held.arena);
    oa_arena_free(&self->published.arena);
    oa_arena_free(&self->taken.arena);
    oa_arena_free(&self->event_arena);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

void run_feed_add(run_feed *self, const host_run_event *event)
{
    if (!self)
        return;
    oa_encode(&host_run_event_descriptor, event, &self->held.text);
    oa_buf_putc(&self->held.text, '\n');
}

void run_feed_retract(run_feed *self)
{
    if (self)
        lines_clear(&self->held);
}

void run_feed_publish(run_feed *self)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    while (!self->left && self->published.text.len > BACKLOG_LIMIT)
        pthread_cond_wait(&self->changed, &self->lock);
    if (self->left)
        lines_clear(&self->held);
    else
        lines_move(&self->held, &self->published);
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void run_feed_end(run_feed *self)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    lines_move(&self->held, &self->published);
    let_go(self, &self->ended);
}

static bool take_published(run_feed *self)
{
    lines_clear(&self->taken);
    pthread_mutex_lock(&self->lock);
    while (!self->ended && self->published.text.len == 0)
        pthread_cond_wait(&self->changed, &self->lock);
    lines_move(&self->published, &self->taken);
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    self->unread = oa_buf_str(&self->taken.text);
    return self->unread.len > 0;
}

bool run_feed_next(run_feed *self, host_run_event *event)
{
    oa_str line;
    oa_error error;
    while (self->unread.len > 0 || take_published(self)) {
        oa_str_split(&self->unread, '\n', &line);
        oa_arena_reset(&self->event_arena);
        /* Only arguments that nest to the parser's limit fail here, and the rest of the run is still worth telling. */
        if (host_run_event_decode(line, &self->event_arena, event, &error))
            return true;
    }
    return false;
}

void run_feed_leave(run_feed *self)
{
    pthread_mutex_lock(&self->lock);
    let_go(self, &self->left);
}
