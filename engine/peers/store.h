/* The tokens' table in the journal. Each function works inside its caller's transaction. */
#ifndef ENGINE_PEERS_STORE_H
#define ENGINE_PEERS_STORE_H

#include "engine/peers/peers.h"

bool peer_store_migrate(journal *store, oa_error *error);

void peer_store_add(sql *db, oa_str name, oa_str hash, int64_t now);

/* Oldest first. */
peer_list peer_store_list(sql *db, oa_arena *arena);

/* A name is live if any of its tokens is. */
peer_standing peer_store_name_standing(sql *db, oa_str name);
peer_standing peer_store_token_standing(sql *db, oa_str hash);

void peer_store_revoke(sql *db, oa_str name);

#endif
