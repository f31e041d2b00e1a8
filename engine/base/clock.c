#include "engine/base/clock.h"

#include "engine/base/timestamp.h"
#include "oa/file.h"

#include <stdlib.h>
#include <time.h>

/* Nothing signals a waiter when a stopped clock moves, perhaps from another process, so it looks this often. */
#define LOOK_AGAIN_MS 2

static int64_t system_time(clockid_t which)
{
    struct timespec now;
    clock_gettime(which, &now);
    return now.tv_sec * MS_PER_SECOND + now.tv_nsec / 1000000;
}

/* A file that is missing or half written leaves the clock where it was. */
static void follow_file(wall_clock *clock)
{
    oa_arena arena = {0};
    oa_error ignored;
    oa_str text;
    int64_t time;
    if (oa_file_read(clock->file, 256, &arena, &text, &ignored) && timestamp_parse(text, &time, &ignored))
        clock->stopped_at = time;
    oa_arena_free(&arena);
}

void clock_init(wall_clock *clock)
{
    const char *file = getenv(CLOCK_FILE_VARIABLE);
    clock->stopped_at = 0;
    clock->file = file && *file ? file : NULL;
}

int64_t clock_now(wall_clock *clock)
{
    if (clock->file)
        follow_file(clock);
    int64_t stopped_at = clock->stopped_at;
    return stopped_at ? stopped_at : system_time(CLOCK_REALTIME);
}

void clock_advance(wall_clock *clock, int64_t ms)
{
    clock->stopped_at += ms;
}

bool clock_wait_until(wall_clock *clock, pthread_cond_t *changed, pthread_mutex_t *lock, int64_t deadline)
{
    if (clock_now(clock) >= deadline)
        return false;
    int64_t wake = clock->file || clock->stopped_at ? system_time(CLOCK_REALTIME) + LOOK_AGAIN_MS : deadline;
    struct timespec until = {.tv_sec = wake / MS_PER_SECOND, .tv_nsec = wake % MS_PER_SECOND * 1000000};
    pthread_cond_clockwait(changed, lock, CLOCK_REALTIME, &until);
    return clock_now(clock) < deadline;
}

int64_t clock_steady(void)
{
    return system_time(CLOCK_MONOTONIC);
}

struct timespec clock_steady_after(int64_t ms)
{
    int64_t then = clock_steady() + ms;
    return (struct timespec){.tv_sec = then / MS_PER_SECOND, .tv_nsec = then % MS_PER_SECOND * 1000000};
}
