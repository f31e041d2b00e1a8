/* The id by which other machines tell this Host from the rest. It is random, and no secret. */
#ifndef ENGINE_PEERS_IDENTITY_H
#define ENGINE_PEERS_IDENTITY_H

#include "engine/journal/journal.h"

/* The first call on a journal makes the id. */
bool identity_load(journal *store, oa_arena *arena, oa_str *endpoint_id, oa_error *error);

#endif
