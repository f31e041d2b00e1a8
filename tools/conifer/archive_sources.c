/* conifer archive watch and discover. */
#include "engine/archive/import/watches.h"
#include "engine/base/home.h"
#include "tools/conifer/archive.h"
#include "tools/conifer/display.h"

#include <inttypes.h>

static bool change_and_list(cli *cli, archive *store, bool removes, intake_roots *roots)
{
    if (cli->operands.count > 0 &&
        !(removes ? watches_remove : watches_add)(store, cli->operands, cli->arena, &cli->error))
        return false;
    sql *db = archive_read(store);
    *roots = watches_describe(db, cli->arena);
    return archive_end(store, db, &cli->error);
}

static void print_roots(cli *cli, intake_roots roots)
{
    for (size_t i = 0; i < roots.count; i++)
        display_line(stdout, DISPLAY_PLAIN, "Watching %s%s", roots.items[i].root.ptr,
                     roots.items[i].exists ? "" : " (missing)");
    if (roots.count == 0)
        cli_note("No folder is watched. `conifer archive discover` finds your agents' logs.\n");
    else if (!home_is_locked(home_find(cli->arena, &cli->error)))
        cli_note("No Host is running: `conifer serve` follows these, and `conifer archive import` reads them now.\n");
}

static int watch(cli *cli)
{
    oa_opt_bool removes = {0};
    const cli_flag flags[] = {
        {.name = "remove", .boolean = &removes, .help = "Stop following them. What was imported stays"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    if (removes.value && cli->operands.count == 0)
        return cli_misuse(cli, "--remove needs a folder");
    intake_roots roots;
    archive *store = cli_open_archive(cli);
    bool is_listed = store && change_and_list(cli, store, removes.value, &roots);
    archive_close(store);
    if (!is_listed)
        return cli_report(cli);
    if (cli->json)
        cli_print_json(cli, &intake_roots_descriptor, &roots);
    else
        print_roots(cli, roots);
    return CLI_OK;
}

static void print_places(cli *cli, intake_places places)
{
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("PROGRAM"), OA_STR("FOLDER"), OA_STR("LOGS"), OA_STR("WATCHED"));
    for (size_t i = 0; i < places.count; i++) {
        const intake_place *place = &places.items[i];
        oa_str logs = oa_str_format(cli->arena, "%" PRId64 " (%.1f MB)", place->files, (double)place->bytes / 1e6);
        display_row(&table, place->program, place->path, place->exists ? logs : OA_STR("no such folder"),
                    oa_cstr(place->watched ? "yes" : "no"));
    }
    display_print_table(&table, "");
    cli_note("\nNothing was read. `conifer archive import FOLDER` reads one, and `watch` follows it.\n"
             "For ChatGPT or Claude.ai, ask for an export in its settings, and import the ZIP.\n");
}

static int discover(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    archive *store = cli_open_archive(cli);
    if (!store)
        return cli_report(cli);
    sql *db = archive_read(store);
    intake_places places = watches_discover(store, db, cli->arena);
    bool is_listed = archive_end(store, db, &cli->error);
    archive_close(store);
    if (!is_listed)
        return cli_report(cli);
    if (cli->json)
        cli_print_json(cli, &intake_places_descriptor, &places);
    else
        print_places(cli, places);
    return CLI_OK;
}

const cli_verb archive_watch_verb = {
    .name = "watch",
    .operands = "[FOLDER...]",
    .summary = "Have the Host import whatever changes in folders, or list those",
    .run = watch,
};

const cli_verb archive_discover_verb = {
    .name = "discover",
    .summary = "List the folders in which agents usually keep their logs",
    .run = discover,
};
