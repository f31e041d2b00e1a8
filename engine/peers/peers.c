#include "engine/peers/peers.h"

#include "engine/base/secret.h"
#include "engine/peers/store.h"
#include "engine/text/text.h"

/* Lets people and secret scanners recognise a token. */
#define TOKEN_PREFIX "sk-conifer-"

bool peers_migrate(journal *store, oa_error *error)
{
    return peer_store_migrate(store, error);
}

/* Revoking puts the name in a URL, where clients rewrite dots, so a name that could not get there is refused. */
static bool check_name(oa_str name, oa_arena *arena, oa_error *error)
{
    const char *fault = NULL;
    if (name.len == 0)
        fault = "must not be empty";
    else if (oa_utf8_count(name) > PEER_MAX_NAME)
        fault = oa_str_format(arena, "must have at most %d characters", PEER_MAX_NAME).ptr;
    else if (!oa_str_equal(text_for_log(name, arena), name))
        fault = "must not hold control characters";
    else if (oa_str_is(name, ".") || oa_str_is(name, ".."))
        fault = "must not be `.` or `..`";
    if (!fault)
        return true;
    oa_error_set(error, OA_ERROR_INVALID, "a peer's name %s", fault);
    OA_APPEND(arena, &error->violations, (oa_violation){OA_STR("/name"), oa_cstr(fault)});
    return false;
}

bool peers_mint(journal *store, oa_str name, int64_t now, oa_arena *arena, oa_str *token, oa_error *error)
{
    if (!check_name(name, arena, error))
        return false;
    *token = oa_str_format(arena, TOKEN_PREFIX "%s", secret_new(arena).ptr);

    sql *db = journal_write(store);
    if (peer_store_name_standing(db, name) == PEER_LIVE)
        sql_fail(db, OA_ERROR_CONFLICT, "the peer `%.*s` has a live token; revoke it first", OA_STR_ARG(name));
    peer_store_add(db, name, sha256_hex(*token, arena), now);
    journal_record(db, "peer.minted", name, NULL, NULL);
    return journal_end(db, error);
}

bool peers_list(journal *store, oa_arena *arena, peer_list *peers, oa_error *error)
{
    sql *db = journal_read(store);
    *peers = peer_store_list(db, arena);
    return journal_end(db, error);
}

bool peers_revoke(journal *store, oa_str name, control_act *act, oa_error *error)
{
    *act = (control_act){.verb = OA_STR("revoke"), .target = name, .by = OA_STR("operator")};
    sql *db = journal_write(store);
    peer_standing standing = peer_store_name_standing(db, name);
    if (standing == PEER_UNKNOWN)
        sql_fail(db, OA_ERROR_NOT_FOUND, "there is no peer `%.*s`", OA_STR_ARG(name));
    peer_store_revoke(db, name);
    bool applied = standing == PEER_LIVE;
    act->outcome = applied ? CONTROL_ACT_OUTCOME_APPLIED : CONTROL_ACT_OUTCOME_REFUSED;
    if (!applied)
        act->reason = OA_STR("already_revoked");
    journal_record(db, applied ? "peer.revoked" : "peer.revoke_refused", name, &control_act_descriptor, act);
    if (!journal_end(db, error))
        return false;
    return applied || oa_fail(error, OA_ERROR_CONFLICT, "the peer `%.*s` is already revoked", OA_STR_ARG(name));
}

/* The lookup is by hash, so the time that it takes says nothing of any token. */
bool peers_check(journal *store, oa_str token, oa_arena *arena, peer_standing *standing, oa_error *error)
{
    *standing = PEER_UNKNOWN;
    if (!oa_str_starts_with(token, TOKEN_PREFIX))
        return true;
    sql *db = journal_read(store);
    *standing = peer_store_token_standing(db, sha256_hex(token, arena));
    return journal_end(db, error);
}
