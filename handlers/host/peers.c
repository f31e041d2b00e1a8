/* Peers' tokens. The gates have already asked for the operator credential. */
#include "engine/peers/peers.h"
#include "handlers/handlers.h"
#include "host_server.h"
#include "oa/server.h"

int host_host_peers_list(host_host_peers_list_call *call)
{
    peer_list peers;
    if (!peers_list(host_of(call)->journal, call->arena, &peers, &call->error))
        return reply_error(call);
    host_host_peers_list_reply roster = {0};
    for (size_t i = 0; i < peers.count; i++)
        OA_APPEND(call->arena, &roster.peers, control_peer_to_json(&peers.items[i], call->arena));
    return host_host_peers_list_ok(call, &roster);
}

int host_host_peer_mint(host_host_peer_mint_call *call)
{
    engine *host = host_of(call);
    host_host_peer_mint_reply minted = {.name = oa_str_trim(call->body.name)};
    if (!peers_mint(host->journal, minted.name, clock_now(host->clock), call->arena, &minted.token, &call->error))
        return reply_error(call);
    oa_reply_header(call->exchange, "Cache-Control", OA_STR("no-store"));
    return host_host_peer_mint_ok(call, &minted);
}

int host_host_peer_revoke(host_host_peer_revoke_call *call)
{
    control_act act;
    if (!peers_revoke(host_of(call)->journal, oa_str_trim(call->name), &act, &call->error))
        return reply_error(call);
    host_host_peer_revoke_reply applied = {
        .verb = act.verb,
        .target = act.target,
        .by = act.by,
        .outcome = control_act_outcome_name(act.outcome),
    };
    return host_host_peer_revoke_ok(call, &applied);
}
