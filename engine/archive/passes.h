/* The web credential: a short-lived pass for one origin's pages. Passes are held in memory, for any thread. */
#ifndef ENGINE_ARCHIVE_PASSES_H
#define ENGINE_ARCHIVE_PASSES_H

#include "engine/base/clock.h"
#include "oa/str.h"

#define PASS_LIFETIME_SECONDS 300

typedef struct passes passes;

/* In the order in which they are checked. */
typedef enum pass_standing {
    PASS_INVALID,
    PASS_REVOKED,
    PASS_EXPIRED,
    PASS_WRONG_ORIGIN,
    PASS_GOOD,
} pass_standing;

/* It lives in `arena`, and needs no closing. */
passes *passes_new(wall_clock *clock, oa_arena *arena);

/* Returns the secret. Only so many passes are remembered, so this may make the oldest invalid. */
oa_str passes_issue(passes *self, oa_str origin, oa_arena *arena, int64_t *expires_at);

pass_standing passes_check(passes *self, oa_str secret, oa_str origin, oa_arena *arena);

/* Does nothing for a secret that is absent or unknown. */
void passes_revoke(passes *self, oa_str secret, oa_arena *arena);

#endif
