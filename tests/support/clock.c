#include "tests/support/clock.h"

#include "engine/base/timestamp.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

static void set_time(int64_t time)
{
    test_write_file(test_path("clock.next"), timestamp_format(time, test_arena()).ptr);
    ck_assert_int_eq(rename(test_path("clock.next"), test_path("clock")), 0);
}

void test_clock_stop(void)
{
    setenv(CLOCK_FILE_VARIABLE, test_path("clock"), 1);
    set_time(TEST_CLOCK_START);
}

int64_t test_clock_now(void)
{
    wall_clock clock;
    clock_init(&clock);
    ck_assert_msg(clock.file, "call test_clock_stop() first");
    return clock_now(&clock);
}

void test_clock_advance(int64_t ms)
{
    set_time(test_clock_now() + ms);
}
