/* The state of the archive as a whole. None of it shows what was archived, but for the overview. */
#ifndef ENGINE_ARCHIVE_READ_HEALTH_H
#define ENGINE_ARCHIVE_READ_HEALTH_H

#include "browse_types.h"
#include "engine/archive/archive.h"

/* An archive that cannot be read is not an error here: it is the answer. */
browse_readiness health_readiness(archive *store, oa_arena *arena);
browse_verdict health_verdict(archive *store, oa_arena *arena);

/* All but `archive_root` and `daemon_version`. */
browse_health health_of_files(archive *store, oa_arena *arena);

/* In Prometheus's text format. */
oa_str health_metrics(archive *store, double uptime_seconds, oa_arena *arena);

bool health_overview(archive *store, oa_arena *arena, browse_overview *overview, oa_error *error);

#endif
