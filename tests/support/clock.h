/* The time as a test's Hosts see it. Link `test_clock`. */
#ifndef TESTS_SUPPORT_CLOCK_H
#define TESTS_SUPPORT_CLOCK_H

#include "engine/base/clock.h"

/* 2030-01-01T00:00:00Z */
#define TEST_CLOCK_START INT64_C(1893456000000)

/* Every Host that this test starts from now on finds its clock standing at TEST_CLOCK_START. */
void test_clock_stop(void);

/* Moves it, whether or not a Host is running. The next request sees the new time, and timed waits wake. */
void test_clock_advance(int64_t ms);

int64_t test_clock_now(void);

#endif
