/* The table of store sessions. Each function but the first works inside the caller's transaction. */
#ifndef ENGINE_INFERENCE_STORE_H
#define ENGINE_INFERENCE_STORE_H

#include "engine/journal/journal.h"
#include "inference_types.h"

typedef struct store_session_list {
    OA_LIST_OF(inference_session);
} store_session_list;

typedef struct store_session_key {
    oa_str secret_hash;
    bool revoked;
} store_session_key;

bool inference_store_migrate(journal *store, oa_error *error);

void inference_store_add(sql *db, oa_str id, oa_str secret_hash, oa_str client, int64_t now);
void inference_store_count(sql *db, oa_str id, inference_tokens tokens, int64_t now);
void inference_store_revoke(sql *db, oa_str id);

bool inference_store_find(sql *db, oa_str id, oa_arena *arena, store_session_key *key);
store_session_list inference_store_list_open(sql *db, int64_t limit, oa_arena *arena);

#endif
