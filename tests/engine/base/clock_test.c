#include "tests/support/clock.h"
#include "tests/support/test.h"

#include <time.h>

typedef struct sleeper {
    wall_clock *clock;
    int64_t deadline;
    int64_t woke_at;
    pthread_barrier_t started;
} sleeper;

static void *sleep_until_deadline(void *argument)
{
    sleeper *self = argument;
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&lock);
    pthread_barrier_wait(&self->started);
    while (clock_wait_until(self->clock, &never, &lock, self->deadline))
        continue;
    pthread_mutex_unlock(&lock);
    self->woke_at = clock_now(self->clock);
    return NULL;
}

static pthread_t start_sleeper(sleeper *self)
{
    pthread_t thread;
    pthread_barrier_init(&self->started, NULL, 2);
    ck_assert_int_eq(pthread_create(&thread, NULL, sleep_until_deadline, self), 0);
    pthread_barrier_wait(&self->started);
    return thread;
}

START_TEST(the_system_clock_tells_the_time_and_ends_a_wait)
{
    wall_clock clock;
    clock_init(&clock);
    ck_assert_int_ge(clock_now(&clock) + MS_PER_SECOND, time(NULL) * MS_PER_SECOND);
    sleeper waiter = {.clock = &clock, .deadline = clock_now(&clock) + 3};
    pthread_join(start_sleeper(&waiter), NULL);
    ck_assert_int_ge(waiter.woke_at, waiter.deadline);
}
END_TEST

START_TEST(moving_a_stopped_clock_wakes_a_waiter)
{
    wall_clock clock = {.stopped_at = TEST_CLOCK_START};
    sleeper waiter = {.clock = &clock, .deadline = TEST_CLOCK_START + MS_PER_DAY};
    pthread_t thread = start_sleeper(&waiter);
    clock_advance(&clock, MS_PER_DAY - 1);
    clock_advance(&clock, 1);
    pthread_join(thread, NULL);
    ck_assert_int_eq(waiter.woke_at, waiter.deadline);
}
END_TEST

START_TEST(a_clock_follows_its_file)
{
    test_clock_stop();
    wall_clock clock;
    clock_init(&clock);
    ck_assert_int_eq(clock_now(&clock), TEST_CLOCK_START);

    sleeper waiter = {.clock = &clock, .deadline = TEST_CLOCK_START + MS_PER_HOUR};
    pthread_t thread = start_sleeper(&waiter);
    test_clock_advance(MS_PER_HOUR);
    pthread_join(thread, NULL);
    ck_assert_int_eq(waiter.woke_at, waiter.deadline);

    test_write_file(clock.file, "2031-01-");
    ck_assert_int_eq(clock_now(&clock), waiter.deadline);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("clock");
    TCase *tests = test_case(suite, "clock");
    tcase_add_test(tests, the_system_clock_tells_the_time_and_ends_a_wait);
    tcase_add_test(tests, moving_a_stopped_clock_wakes_a_waiter);
    tcase_add_test(tests, a_clock_follows_its_file);
    return suite;
}
