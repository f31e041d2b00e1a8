/* What the archive holds, and where it came from. Each works inside a read. */
#ifndef ENGINE_ARCHIVE_IMPORT_CENSUS_H
#define ENGINE_ARCHIVE_IMPORT_CENSUS_H

#include "engine/archive/archive.h"
#include "intake_types.h"

#define CENSUS_DEFAULT_PAGE 100

intake_stats census_stats(sql *db, oa_arena *arena);

/* All but `catchup`. */
intake_status census_status(archive *store, sql *db, oa_arena *arena);

intake_sources census_sources(archive *store, sql *db, int64_t limit, int64_t offset, oa_arena *arena);
intake_provenance census_provenance(sql *db, int64_t session, bool includes_raw, oa_arena *arena);

#endif
