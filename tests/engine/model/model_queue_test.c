#include "engine/model/queue.h"
#include "tests/support/test.h"

#include <semaphore.h>
#include <stdatomic.h>

#define PLACES 3

static model_queue queue;
static char served[PLACES + 1];

typedef struct caller {
    char name;
    pthread_t thread;
    sem_t waiting;
    atomic_bool gives_up;
    oa_error error;
} caller;

/* Only someone in the line is asked this. */
static bool has_given_up(void *context)
{
    caller *self = context;
    sem_post(&self->waiting);
    return self->gives_up;
}

static void *take_turn(void *context)
{
    caller *self = context;
    if (model_queue_enter(&queue, (cancellation){has_given_up, self}, &self->error)) {
        served[strlen(served)] = self->name;
        model_queue_leave(&queue);
    }
    return NULL;
}

static void join_line(caller *self, char name)
{
    *self = (caller){.name = name};
    sem_init(&self->waiting, 0, 0);
    ck_assert_int_eq(pthread_create(&self->thread, NULL, take_turn, self), 0);
    sem_wait(&self->waiting);
}

static void fill(caller callers[PLACES])
{
    oa_error error;
    model_queue_init(&queue, 1, PLACES);
    assert_ok(model_queue_enter(&queue, (cancellation){0}, &error), error);
    for (int i = 0; i < PLACES; i++)
        join_line(&callers[i], (char)('a' + i));
}

static void drain(caller callers[PLACES])
{
    model_queue_leave(&queue);
    for (int i = 0; i < PLACES; i++)
        pthread_join(callers[i].thread, NULL);
    model_queue_destroy(&queue);
}

START_TEST(serves_in_order_and_refuses_when_full)
{
    caller callers[PLACES];
    fill(callers);
    oa_error error;
    ck_assert(!model_queue_enter(&queue, (cancellation){0}, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_BUSY);
    drain(callers);
    ck_assert_str_eq(served, "abc");
}
END_TEST

START_TEST(a_cancelled_caller_gives_up_its_place)
{
    caller callers[PLACES];
    fill(callers);
    callers[0].gives_up = true;
    pthread_join(callers[0].thread, NULL);
    ck_assert_int_eq(callers[0].error.kind, OA_ERROR_CANCELLED);
    join_line(&callers[0], 'd');
    drain(callers);
    ck_assert_str_eq(served, "bcd");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("queue");
    TCase *tests = test_case(suite, "queue");
    tcase_add_test(tests, serves_in_order_and_refuses_when_full);
    tcase_add_test(tests, a_cancelled_caller_gives_up_its_place);
    return suite;
}
