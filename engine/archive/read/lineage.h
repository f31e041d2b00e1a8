/* The subagents, forks and continuations around a session. Each takes a transaction from archive_read(). */
#ifndef ENGINE_ARCHIVE_READ_LINEAGE_H
#define ENGINE_ARCHIVE_READ_LINEAGE_H

#include "engine/archive/read/session.h"

/* Whether every ancestor that a source names is in the archive. */
bool lineage_is_complete(sql *db, int64_t session);

browse_topology lineage_topology(sql *db, session_name session, oa_arena *arena);
browse_parent_chain lineage_chain(sql *db, session_name session, oa_arena *arena);

#endif
