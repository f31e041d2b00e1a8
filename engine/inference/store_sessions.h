/*
 * Store sessions: a name and a secret under which a client groups its requests to the model. One is open until it is
 * revoked, and then denied for good. Only the secret's hash is kept. Any thread may call these.
 */
#ifndef ENGINE_INFERENCE_STORE_SESSIONS_H
#define ENGINE_INFERENCE_STORE_SESSIONS_H

#include "control_types.h"
#include "engine/inference/store.h"

/* How many the feed shows. */
#define STORE_SESSIONS_LISTED 200

/* What a caller presents. The secret may be absent. */
typedef struct store_credential {
    oa_str id;
    oa_str secret;
} store_credential;

/* `client` may be absent. */
bool store_sessions_open(journal *store, oa_str client, int64_t now, oa_arena *arena, store_credential *opened,
                         oa_error *error);

/* OA_ERROR_NOT_FOUND for an unknown id, then OA_ERROR_UNAUTHENTICATED, then OA_ERROR_DENIED if it is revoked. */
bool store_sessions_admit(journal *store, store_credential caller, oa_arena *arena, oa_error *error);

/* Adds a request that was answered. */
bool store_sessions_count(journal *store, oa_str id, inference_tokens tokens, int64_t now, oa_error *error);

/*
 * For the operator, or for the session's own secret while that still holds; else OA_ERROR_UNAUTHENTICATED. A second
 * revoke succeeds, as an act that was refused.
 */
bool store_sessions_revoke(journal *store, store_credential caller, bool is_operator, oa_arena *arena, control_act *act,
                           oa_error *error);

/* The open ones, the last used first. */
bool store_sessions_list(journal *store, oa_arena *arena, store_session_list *sessions, oa_error *error);

#endif
