/* /proxy/v1. The gate has already asked for the operator credential. */
#include "handlers/handlers.h"
#include "handlers/proxy/listener.h"
#include "proxy_server.h"

#define proxy_of(call) (proxy_listener_of((call)->exchange)->proxy)

int proxy_probe_proxy(proxy_probe_proxy_call *call)
{
    proxy_account_list live;
    if (!ledger_list(proxy_of(call)->ledger, false, call->arena, &live, &call->error))
        return reply_error(call);
    proxy_status status = {.address = proxy_listener_address(proxy_listener_of(call->exchange), call->arena),
                           .live_tokens = (int64_t)live.count,
                           .queued_turns = (int64_t)rack_feed_queued(proxy_of(call)->feed)};
    return proxy_probe_proxy_ok(call, &status);
}

int proxy_mint_token(proxy_mint_token_call *call)
{
    proxy_minted_token minted;
    if (!proxy_issue(proxy_of(call), &call->body, call->arena, &minted, &call->error))
        return reply_error(call);
    minted.url = proxy_listener_address(proxy_listener_of(call->exchange), call->arena).url;
    oa_reply_header(call->exchange, "Cache-Control", OA_STR("no-store"));
    return proxy_mint_token_created(call, &minted);
}

int proxy_list_tokens(proxy_list_tokens_call *call)
{
    proxy_accounts accounts = {0};
    if (!ledger_list(proxy_of(call)->ledger, call->all, call->arena, &accounts.tokens, &call->error))
        return reply_error(call);
    return proxy_list_tokens_ok(call, &accounts);
}

int proxy_get_token(proxy_get_token_call *call)
{
    proxy_account account;
    if (!ledger_get(proxy_of(call)->ledger, call->id, call->arena, &account, &call->error))
        return reply_error(call);
    return proxy_get_token_ok(call, &account);
}

int proxy_revoke_token(proxy_revoke_token_call *call)
{
    proxy_account account;
    if (!proxy_retire(proxy_of(call), call->id, call->arena, &account, &call->error))
        return reply_error(call);
    return proxy_revoke_token_ok(call, &account);
}
