/* Sums of the tokens that providers reported. Each takes a transaction from archive_read(). */
#ifndef ENGINE_ARCHIVE_READ_USAGE_H
#define ENGINE_ARCHIVE_READ_USAGE_H

#include "engine/archive/read/names.h"
#include "engine/archive/read/prices.h"

browse_cost usage_of_session(sql *db, session_name session, const browse_prices *prices, oa_arena *arena);

/* Of one origin, or of all if it is absent. `in_full` adds the days and the largest sessions. */
browse_usage_report usage_report(sql *db, oa_str origin, bool in_full, const browse_prices *prices, oa_arena *arena);

#endif
