/* conifer proxy mint, tokens and revoke. */
#include "engine/base/home.h"
#include "engine/base/timestamp.h"
#include "engine/proxy/money.h"
#include "tools/conifer/display.h"
#include "tools/conifer/proxy.h"
#include "tools/conifer/remote.h"
#include "tools/conifer/terms.h"

#include <inttypes.h>

static bool read_lifetime(cli *cli, oa_str text, proxy_terms *terms)
{
    int64_t ms;
    if (!text.ptr)
        return true;
    if (!duration_parse(text, &ms, &cli->error))
        return oa_fail_context(&cli->error, "--lifetime");
    terms->lifetime_secs = oa_some_int(ms / 1000);
    return true;
}

static int mint(cli *cli)
{
    terms_flags given = {0};
    oa_opt_int port = {0};
    oa_str lifetime = {0};
    const cli_flag flags[] = {
        UPSTREAM_FLAGS(&given),
        LIMIT_FLAGS(&given),
        {.name = "lifetime", .value = "DURATION", .text = &lifetime, .help = "End it after this long, such as 8h"},
        PROXY_PORT_FLAG(&port),
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    proxy_link link;
    proxy_minted_token minted;
    given.terms.label = cli->operands.items[0];
    if (!read_lifetime(cli, lifetime, &given.terms) || !terms_read(cli, &given) ||
        !terms_ensure_proxy(cli, port, &link) ||
        !proxy_link_mint(&link, &given.terms, cli->arena, &minted, &cli->error))
        return cli_report(cli);
    if (cli->json) {
        cli_print_json(cli, &proxy_minted_token_descriptor, &minted);
        return CLI_OK;
    }
    cli_note("%s opens %s/v1. Its API key, shown this once:\n", minted.id.ptr, minted.url.ptr);
    cli_print("%s\n", minted.token.ptr);
    return CLI_OK;
}

static bool begin(cli *cli, const cli_flag *flags, proxy_link *link)
{
    if (!cli_parse(cli, flags))
        return false;
    const char *home = home_find(cli->arena, &cli->error);
    if (home && proxy_link_find(home, cli->arena, link, &cli->error))
        return true;
    cli->status = cli_report(cli);
    return false;
}

static int list(cli *cli)
{
    proxy_link link;
    proxy_list_tokens_args args = {0};
    proxy_list_tokens_result result;
    const cli_flag flags[] = {{.name = "all", .boolean = &args.all, .help = "Also those that have ended"}, {0}};
    if (!begin(cli, flags, &link))
        return cli->status;
    if (!proxy_client_list_tokens(&link.client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (remote_echo(cli, &result.http))
        return CLI_OK;
    oa_arena *arena = cli->arena;
    display_table table = {.arena = arena};
    display_row(&table, OA_STR("ID"), OA_STR("STATE"), OA_STR("TURNS"), OA_STR("SPENT"), OA_STR("BUDGET"),
                OA_STR("RACK"), OA_STR("LABEL"));
    for (size_t i = 0; i < result.ok->tokens.count; i++) {
        const proxy_account *row = &result.ok->tokens.items[i];
        oa_opt_int budget = row->terms.budget_nanousd;
        display_row(&table, row->id, proxy_account_state_name(row->state), oa_str_format(arena, "%" PRId64, row->turns),
                    money_spell(row->spent_nanousd, arena), budget.set ? money_spell(budget.value, arena) : OA_STR("-"),
                    row->terms.rack_id, row->terms.label);
    }
    display_print_table(&table, "There are no tokens.");
    return CLI_OK;
}

static int revoke_token(cli *cli)
{
    proxy_link link;
    proxy_revoke_token_result result;
    if (!begin(cli, NULL, &link))
        return cli->status;
    const proxy_revoke_token_args args = {.id = cli->operands.items[0]};
    if (!proxy_client_revoke_token(&link.client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    const proxy_account *ended = result.ok;
    if (!remote_echo(cli, &result.http))
        cli_print("Revoked %s: %s\n", ended->id.ptr,
                  terms_describe_spend(ended->turns, ended->usage.input_tokens, ended->usage.output_tokens,
                                       ended->spent_nanousd, cli->arena)
                      .ptr);
    return CLI_OK;
}

const cli_verb proxy_mint_verb = {
    .name = "mint", .operands = "LABEL", .summary = "Issue a token, for a program such as an editor", .run = mint};
const cli_verb proxy_tokens_verb = {.name = "tokens", .summary = "List the tokens and what they spent", .run = list};
const cli_verb proxy_revoke_verb = {
    .name = "revoke", .operands = "ID", .summary = "End a token, and cut off its calls", .run = revoke_token};
