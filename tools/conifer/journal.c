/* conifer journal export: the Host's history as JSON Lines. */
#include "engine/base/home.h"
#include "engine/journal/export.h"
#include "tools/conifer/since.h"
#include "tools/conifer/verbs.h"

#include <stdio.h>

static bool print_entry(void *arena, const records_entry *entry)
{
    cli_print("%s\n", records_entry_encode(entry, arena).ptr);
    oa_arena_reset(arena);
    return !ferror(stdout);
}

static int export(cli *cli)
{
    oa_arena line = {0};
    journal_export_request request = {.take = print_entry, .context = &line};
    oa_str since = {0};
    const cli_flag flags[] = {
        {.name = "since", .value = "WHEN", .text = &since, .help = SINCE_HELP},
        {.name = "kind", .value = "KIND", .list = &request.kinds, .help = "Only this kind: session.ended, or session"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    if (since.ptr && !since_parse(since, &request.since, &cli->error))
        return cli_misuse(cli, "--since: %s", cli->error.message);
    const char *home = home_find(cli->arena, &cli->error);
    bool exported = home && journal_export(home, &request, &cli->error);
    oa_arena_free(&line);
    return exported ? CLI_OK : cli_report(cli);
}

static const cli_verb export_verb = {
    .name = "export",
    .summary = "Print the history as JSON Lines, oldest first",
    .details = "It needs no running Host, and does not disturb one.",
    .run = export,
};

const cli_verb journal_verb = {
    .name = "journal",
    .summary = "Read the Host's history",
    .verbs = (const cli_verb *const[]){&export_verb, NULL},
};
