/* The thread that keeps observe.db in step with the enrolled repositories. Any thread may call these. */
#ifndef ENGINE_OBSERVE_GIT_SWEEPER_H
#define ENGINE_OBSERVE_GIT_SWEEPER_H

#include "engine/base/clock.h"
#include "engine/observe/surface.h"
#include "observe_types.h"

#define SWEEP_INTERVAL_MS (30 * MS_PER_SECOND)

typedef struct git_sweeper git_sweeper;

/* Its context is the sweeper. */
extern const surface git_surface;

/* `home` and `clock` outlive it. Nothing is read or written before git_sweeper_begin(). */
OA_NEVER_NULL git_sweeper *git_sweeper_open(const char *home, wall_clock *clock);
void git_sweeper_begin(git_sweeper *self);

/* A sweep that is under way is given up, and leaves the store as it was. Takes NULL. */
void git_sweeper_close(git_sweeper *self);

/* Asks for a thorough sweep, without waiting for it. A repository that has been removed is read no further. */
void git_sweeper_request(git_sweeper *self);

bool git_sweeper_status(git_sweeper *self, oa_arena *arena, observe_sweep *status, oa_error *error);

/* The `open` of the surface. It refuses until each enrolled repository has been tried, so no total is partial. */
bool git_sweeper_view(void *sweeper, oa_arena *arena, surface_view *view, oa_error *error);

#endif
