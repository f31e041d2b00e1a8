/* conifer peers: tokens for other machines. */
#include "control_types.h"
#include "host_client.h"
#include "tools/conifer/display.h"
#include "tools/conifer/remote.h"
#include "tools/conifer/verbs.h"

static int list(cli *cli)
{
    oa_client client;
    host_host_peers_list_result result;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!host_client_host_peers_list(&client, NULL, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (remote_echo(cli, &result.http))
        return CLI_OK;
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("NAME"), OA_STR("MINTED"), OA_STR("STATE"));
    for (size_t i = 0; i < result.ok->peers.count; i++) {
        control_peer peer;
        remote_read(cli, result.ok->peers.items[i], &control_peer_descriptor, &peer);
        display_row(&table, peer.name, display_time(peer.minted_ts, cli->arena),
                    oa_cstr(peer.revoked ? "revoked" : "live"));
    }
    display_print_table(&table, "There are no peers. `conifer peers mint NAME` makes a token for one.");
    return CLI_OK;
}

static int mint(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    host_host_peer_mint_args args = {.body.name = cli->operands.items[0]};
    host_host_peer_mint_result result;
    if (!host_client_host_peer_mint(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!remote_echo(cli, &result.http)) {
        display_line(stderr, DISPLAY_PLAIN, "The token of %s, which is shown this once:", result.ok->name.ptr);
        cli_print("%s\n", result.ok->token.ptr);
    }
    return CLI_OK;
}

static int revoke_peer(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    host_host_peer_revoke_args args = {.name = cli->operands.items[0]};
    host_host_peer_revoke_result result;
    if (!host_client_host_peer_revoke(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!remote_echo(cli, &result.http))
        display_line(stdout, DISPLAY_PLAIN, "Revoked the token of %s.", args.name.ptr);
    return CLI_OK;
}

static const cli_verb list_verb = {.name = "list", .summary = "List the peers, without their tokens", .run = list};
static const cli_verb mint_verb = {
    .name = "mint", .operands = "NAME", .summary = "Make a token for a peer, and print it", .run = mint};
static const cli_verb revoke_verb = {
    .name = "revoke", .operands = "NAME", .summary = "End a peer's access for good", .run = revoke_peer};

const cli_verb peers_verb = {
    .name = "peers",
    .summary = "List, mint and revoke tokens for other machines",
    .details = "A peer's token opens inference and what the Host says of itself, and nothing else.",
    .verbs = (const cli_verb *const[]){&list_verb, &mint_verb, &revoke_verb, NULL},
    .run = list,
};
