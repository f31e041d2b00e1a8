/*
 * Named tokens for other machines. The journal keeps only their hashes, and keeps a revoked one for good: those rows
 * are the deny-set. Any thread may call these.
 */
#ifndef ENGINE_PEERS_PEERS_H
#define ENGINE_PEERS_PEERS_H

#include "control_types.h"
#include "engine/journal/journal.h"

#define PEER_MAX_NAME 128

typedef enum peer_standing {
    PEER_UNKNOWN,
    PEER_LIVE,
    PEER_REVOKED,
} peer_standing;

typedef struct peer_list {
    OA_LIST_OF(control_peer);
} peer_list;

bool peers_migrate(journal *store, oa_error *error);

/* A name has one live token at most: a second is OA_ERROR_CONFLICT. `now` is in milliseconds. */
bool peers_mint(journal *store, oa_str name, int64_t now, oa_arena *arena, oa_str *token, oa_error *error);

/* Every token ever minted, oldest first. */
bool peers_list(journal *store, oa_arena *arena, peer_list *peers, oa_error *error);

/*
 * Revokes in the operator's name. A name that was never minted is OA_ERROR_NOT_FOUND. One without a live token is
 * OA_ERROR_CONFLICT, and that refused act is journaled too.
 */
bool peers_revoke(journal *store, oa_str name, control_act *act, oa_error *error);

bool peers_check(journal *store, oa_str token, oa_arena *arena, peer_standing *standing, oa_error *error);

#endif
