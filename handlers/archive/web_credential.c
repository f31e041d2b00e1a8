/* The gates have already checked who is calling, and from where. */
#include "engine/archive/passes.h"
#include "engine/base/timestamp.h"
#include "handlers/archive/refusal.h"
#include "handlers/gates/gates.h"
#include "handlers/handlers.h"
#include "search_server.h"

static void set_cookie(oa_exchange *exchange, oa_str value, int seconds, oa_str state)
{
    oa_reply_header(exchange, "Set-Cookie",
                    oa_str_format(oa_exchange_arena(exchange),
                                  WEB_CREDENTIAL_COOKIE "=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict", value.ptr,
                                  seconds));
    oa_reply_header(exchange, WEB_CREDENTIAL_STATE_HEADER, state);
}

int search_bootstrap_web_credential(search_bootstrap_web_credential_call *call)
{
    passes *issued = host_of(call)->passes;
    int64_t expires_at;
    passes_revoke(issued, oa_exchange_cookie(call->exchange, WEB_CREDENTIAL_COOKIE), call->arena);
    oa_str secret = passes_issue(issued, exchange_own_origin(call->exchange), call->arena, &expires_at);
    set_cookie(call->exchange, secret, PASS_LIFETIME_SECONDS, OA_STR("ready"));

    search_web_credential_bootstrap_payload reply = {.credential.expires_at =
                                                         timestamp_format(expires_at, call->arena)};
    OA_APPEND(call->arena, &reply.credential.scopes, SEARCH_WEB_CREDENTIAL_READY_PAYLOAD_SCOPES_ITEM_EVENTS);
    OA_APPEND(call->arena, &reply.credential.scopes, SEARCH_WEB_CREDENTIAL_READY_PAYLOAD_SCOPES_ITEM_READ);
    OA_APPEND(call->arena, &reply.credential.scopes, SEARCH_WEB_CREDENTIAL_READY_PAYLOAD_SCOPES_ITEM_USER_STATE);
    return search_bootstrap_web_credential_created(call, &reply);
}

int search_revoke_web_credential(search_revoke_web_credential_call *call)
{
    passes_revoke(host_of(call)->passes, oa_exchange_cookie(call->exchange, WEB_CREDENTIAL_COOKIE), call->arena);
    set_cookie(call->exchange, OA_STR(""), 0, OA_STR("web_credential_revoked"));
    return search_revoke_web_credential_ok(call, &(search_web_credential_revocation_payload){0});
}
