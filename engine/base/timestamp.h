/* Times and durations as text. Both are held in milliseconds, times since the Unix epoch. */
#ifndef ENGINE_BASE_TIMESTAMP_H
#define ENGINE_BASE_TIMESTAMP_H

#include "oa/error.h"

/* RFC 3339 in UTC: 2026-01-31T09:30:00.250Z, without the fraction when it is zero. */
oa_str timestamp_format(int64_t time, oa_arena *arena);

/* RFC 3339. A time without its offset is ambiguous, and so is an error. */
bool timestamp_parse(oa_str text, int64_t *time, oa_error *error);

/* Such as 90s, 1h30m, 1.5h or "2 days", in ms, s, m, h, d and w, up to a hundred years. A bare number is an error. */
bool duration_parse(oa_str text, int64_t *duration, oa_error *error);

/* The exact text that duration_parse() reads back: 1h30m. A negative duration is 0s. */
oa_str duration_format(int64_t duration, oa_arena *arena);

#endif
