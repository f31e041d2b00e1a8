/* What a client may offer to do with sessions that a search found. */
#ifndef ENGINE_ARCHIVE_READ_AFFORDANCES_H
#define ENGINE_ARCHIVE_READ_AFFORDANCES_H

#include "search_types.h"

/* Each one's `path` is a verb of the `conifer` command. */
search_action_affordance_payload_list affordances_list(oa_arena *arena);

#endif
