/* conifer token: the bearer token in the keychain. */
#include "engine/base/home.h"
#include "engine/base/keychain.h"
#include "engine/base/secret.h"
#include "engine/config/config.h"
#include "tools/conifer/verbs.h"

static void note_restart(const cli *cli, const char *home)
{
    if (!cli->json && home_is_locked(home))
        cli_note("Restart the running Host for this to take effect.\n");
}

static int remove_token(cli *cli, const char *home)
{
    if (!keychain_remove(home, CONFIG_TOKEN_KEY, &cli->error) && cli->error.kind != OA_ERROR_NOT_FOUND)
        return cli_report(cli);
    note_restart(cli, home);
    return CLI_OK;
}

static bool store_token(cli *cli, const char *home, bool rotate, control_token *stored)
{
    if (!rotate)
        return keychain_ensure(home, CONFIG_TOKEN_KEY, cli->arena, &stored->token, &stored->created, &cli->error);
    *stored = (control_token){.token = secret_new(cli->arena), .created = true};
    return keychain_set(home, CONFIG_TOKEN_KEY, stored->token, &cli->error);
}

static int print_token(cli *cli, const char *home, bool rotate)
{
    control_token stored;
    if (!store_token(cli, home, rotate, &stored))
        return cli_report(cli);
    if (cli->json)
        cli_print_json(cli, &control_token_descriptor, &stored);
    else
        cli_print("%s\n", stored.token.ptr);
    if (stored.created)
        note_restart(cli, home);
    return CLI_OK;
}

static int token(cli *cli)
{
    oa_opt_bool rotate = {0};
    oa_opt_bool remove = {0};
    const cli_flag flags[] = {
        {.name = "rotate", .boolean = &rotate, .help = "Replace it with a new one"},
        {.name = "remove", .boolean = &remove, .help = "Delete it"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    if (rotate.value && remove.value)
        return cli_misuse(cli, "choose one of --rotate and --remove");
    const char *home = home_open(cli->arena, &cli->error);
    if (!home)
        return cli_report(cli);
    return remove.value ? remove_token(cli, home) : print_token(cli, home, rotate.value);
}

const cli_verb token_verb = {
    .name = "token",
    .summary = "Print the Host's bearer token, storing a new one if there is none",
    .details = "From its next start the Host requires it, unless --auth-token, " CONFIG_TOKEN_VARIABLE
               "\nor config.toml names another.",
    .run = token,
};
