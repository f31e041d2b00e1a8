/* What may come next in a query that is being typed. */
#ifndef ENGINE_ARCHIVE_QUERY_COMPLETE_H
#define ENGINE_ARCHIVE_QUERY_COMPLETE_H

#include "engine/archive/archive.h"
#include "units_types.h"

/* Fills `candidates` from the other members. */
bool query_complete(archive *store, units_completions *out, oa_arena *arena, oa_error *error);

#endif
