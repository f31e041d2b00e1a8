/*
 * The time of day, in milliseconds since the Unix epoch. Modules are given a clock, so that tests can move it.
 *
 * A zeroed wall_clock is the system's. Any thread may use a clock.
 */
#ifndef ENGINE_BASE_CLOCK_H
#define ENGINE_BASE_CLOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define MS_PER_SECOND INT64_C(1000)
#define MS_PER_MINUTE (60 * MS_PER_SECOND)
#define MS_PER_HOUR (60 * MS_PER_MINUTE)
#define MS_PER_DAY (24 * MS_PER_HOUR)

/* Names a file that holds an RFC 3339 time. The Host's clock then stands at whatever that file says. */
#define CLOCK_FILE_VARIABLE "CONIFER_CLOCK_FILE"

typedef struct wall_clock {
    _Atomic int64_t stopped_at; /* unless 0, the clock stands here until clock_advance() */
    const char *file;           /* see CLOCK_FILE_VARIABLE; may be NULL */
} wall_clock;

/* Sets up the clock of a program: the system's, unless CLOCK_FILE_VARIABLE is set. */
void clock_init(wall_clock *clock);

int64_t clock_now(wall_clock *clock);

/* Moves a stopped clock. */
void clock_advance(wall_clock *clock, int64_t ms);

/*
 * pthread_cond_timedwait() by this clock: false once `deadline` has come, whether time passed, the machine slept or a
 * test moved the clock. It may return true without a signal, so call it in a loop.
 */
bool clock_wait_until(wall_clock *clock, pthread_cond_t *changed, pthread_mutex_t *lock, int64_t deadline);

/* Milliseconds on a clock that nobody can move, for measuring work and for giving up on other programs. */
int64_t clock_steady(void);

/* `ms` from now on that clock, for a wait on CLOCK_MONOTONIC. */
struct timespec clock_steady_after(int64_t ms);

#endif
