/*
 * The ticket with which a browser signs in to the console. It stands in for the token in a link, because links end up
 * in process lists and browser histories. A home has one at a time, and it works once.
 */
#ifndef ENGINE_CONFIG_TICKET_H
#define ENGINE_CONFIG_TICKET_H

#include "engine/base/clock.h"
#include "oa/error.h"

#define TICKET_LIFETIME_MS (2 * MS_PER_MINUTE)

bool ticket_issue(const char *home, int64_t now, oa_arena *arena, oa_str *ticket, oa_error *error);

/* One that is wrong, used or too old is OA_ERROR_UNAUTHENTICATED. */
bool ticket_redeem(const char *home, int64_t now, oa_str ticket, oa_arena *arena, oa_error *error);

#endif
