#include "engine/inference/store_sessions.h"

#include "engine/base/secret.h"

#define SALT_BYTES 4
#define MAX_QUOTED_ID 64

bool store_sessions_open(journal *store, oa_str client, int64_t now, oa_arena *arena, store_credential *opened,
                         oa_error *error)
{
    sql *db = journal_write(store);
    oa_str sequence = oa_str_slice(journal_next_id(db, 's', arena), 1, SIZE_MAX);
    opened->id = oa_str_format(arena, "s%s-%.*s", secret_random_hex(SALT_BYTES, arena).ptr, OA_STR_ARG(sequence));
    opened->secret = secret_new(arena);
    inference_store_add(db, opened->id, sha256_hex(opened->secret, arena), client, now);
    journal_record(db, "store_session.opened", opened->id, NULL, NULL);
    return journal_end(db, error);
}

static bool find(sql *db, oa_str id, oa_arena *arena, store_session_key *key)
{
    return inference_store_find(db, id, arena, key) ||
           sql_fail(db, OA_ERROR_NOT_FOUND, "there is no store session `%.*s`",
                    OA_STR_ARG(oa_utf8_truncate(id, MAX_QUOTED_ID)));
}

static bool check_secret(sql *db, oa_str secret, const store_session_key *key)
{
    return secret_matches_hash(secret, key->secret_hash) ||
           sql_fail(db, OA_ERROR_UNAUTHENTICATED, "it must hold the secret that the session was opened with");
}

bool store_sessions_admit(journal *store, store_credential caller, oa_arena *arena, oa_error *error)
{
    store_session_key key = {0};
    sql *db = journal_read(store);
    if (find(db, caller.id, arena, &key) && check_secret(db, caller.secret, &key) && key.revoked)
        sql_fail(db, OA_ERROR_DENIED, "the session %.*s has been revoked", OA_STR_ARG(caller.id));
    return journal_end(db, error);
}

bool store_sessions_count(journal *store, oa_str id, inference_tokens tokens, int64_t now, oa_error *error)
{
    sql *db = journal_write(store);
    inference_store_count(db, id, tokens, now);
    return journal_end(db, error);
}

bool store_sessions_revoke(journal *store, store_credential caller, bool is_operator, oa_arena *arena, control_act *act,
                           oa_error *error)
{
    store_session_key key = {0};
    sql *db = journal_write(store);
    if (find(db, caller.id, arena, &key) && !is_operator)
        check_secret(db, key.revoked ? (oa_str){0} : caller.secret, &key);
    *act = (control_act){
        .verb = OA_STR("revoke"),
        .target = caller.id,
        .by = is_operator ? OA_STR("operator") : oa_str_format(arena, "session:%.*s", OA_STR_ARG(caller.id)),
        .outcome = key.revoked ? CONTROL_ACT_OUTCOME_REFUSED : CONTROL_ACT_OUTCOME_APPLIED,
        .reason = key.revoked ? OA_STR("already_revoked") : (oa_str){0},
    };
    inference_store_revoke(db, caller.id);
    journal_record(db, key.revoked ? "store_session.revoke_refused" : "store_session.revoked", caller.id,
                   &control_act_descriptor, act);
    return journal_end(db, error);
}

bool store_sessions_list(journal *store, oa_arena *arena, store_session_list *sessions, oa_error *error)
{
    sql *db = journal_read(store);
    *sessions = inference_store_list_open(db, STORE_SESSIONS_LISTED, arena);
    return journal_end(db, error);
}
