#include "engine/journal/arrears.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

typedef struct debt {
    struct debt *next;
    oa_arena arena;
    oa_str id;
    oa_str reason;
} debt;

struct arrears {
    arrears_payer *pay;
    void *context;

    pthread_mutex_t lock; /* over the rest, and never held while paying */
    pthread_cond_t changed;
    debt *debts;
    bool has_thread; /* which the first debt starts */
    pthread_t thread;
    bool closing;
};

arrears *arrears_new(arrears_payer *pay, void *context)
{
    arrears *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (arrears){
        .pay = pay, .context = context, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    return self;
}

static void forget(debt *paid)
{
    oa_arena arena = paid->arena;
    oa_arena_free(&arena);
}

static bool try_to_pay(const arrears *self, const debt *owed)
{
    oa_arena scratch = {0};
    oa_error error;
    bool paid = self->pay(self->context, owed->id, owed->reason, &scratch, &error);
    oa_arena_free(&scratch);
    return paid;
}

/* Called with the lock held, and gives it up meanwhile. */
static void try_all(arrears *self)
{
    debt *next = self->debts;
    self->debts = NULL;
    for (debt *owed; (owed = next);) {
        next = owed->next;
        pthread_mutex_unlock(&self->lock);
        bool paid = try_to_pay(self, owed);
        pthread_mutex_lock(&self->lock);
        if (paid) {
            forget(owed);
        } else {
            owed->next = self->debts;
            self->debts = owed;
        }
    }
}

static void *collect(void *argument)
{
    arrears *self = argument;
    pthread_mutex_lock(&self->lock);
    while (!self->closing) {
        struct timespec soon;
        clock_gettime(CLOCK_REALTIME, &soon);
        soon.tv_sec++;
        if (self->debts)
            pthread_cond_timedwait(&self->changed, &self->lock, &soon);
        else
            pthread_cond_wait(&self->changed, &self->lock);
        try_all(self);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

void arrears_add(arrears *self, oa_str id, const char *reason)
{
    oa_arena arena = {0};
    debt *owed = OA_NEW(&arena, debt);
    owed->id = oa_str_copy(&arena, id);
    owed->reason = oa_str_copy(&arena, oa_cstr(reason));
    owed->arena = arena;

    pthread_mutex_lock(&self->lock);
    owed->next = self->debts;
    self->debts = owed;
    if (!self->has_thread)
        self->has_thread = pthread_create(&self->thread, NULL, collect, self) == 0;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void arrears_free(arrears *self)
{
    pthread_mutex_lock(&self->lock);
    self->closing = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    if (self->has_thread)
        pthread_join(self->thread, NULL);
    for (debt *next; self->debts; self->debts = next) {
        next = self->debts->next;
        forget(self->debts);
    }
    free(self);
}
