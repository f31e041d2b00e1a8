/* conifer open: the console, signed in. */
#include "console_types.h"
#include "engine/base/home.h"
#include "engine/config/address.h"
#include "engine/config/ticket.h"
#include "tools/conifer/verbs.h"

#include <stdlib.h>
#include <unistd.h>

static const char *const views[] = {"board", "tasks",         "workflows", "canopy",   "search", "sessions",
                                    "cost",  "observability", "pulse",     "recorder", "lab"};

static bool is_view(oa_str name)
{
    for (size_t i = 0; i < OA_COUNT(views); i++) {
        if (oa_str_is(name, views[i]))
            return true;
    }
    return false;
}

static int refuse_view(cli *cli, oa_str name)
{
    oa_buf known = {.arena = cli->arena};
    for (size_t i = 0; i < OA_COUNT(views); i++)
        oa_buf_printf(&known, "%s%s", i > 0 ? ", " : "", views[i]);
    return cli_misuse(cli, "there is no view \"%s\"; there are %s", name.ptr, oa_buf_str(&known).ptr);
}

/* The ticket goes in the fragment, which a browser never sends. */
static bool make_link(cli *cli, oa_str view, console_link *link)
{
    control_address address;
    oa_str ticket;
    wall_clock clock;
    clock_init(&clock);
    const char *home = home_find(cli->arena, &cli->error);
    if (!home || !address_find(home, cli->arena, &address, &cli->error) ||
        !ticket_issue(home, clock_now(&clock), cli->arena, &ticket, &cli->error))
        return false;
    link->url = oa_str_format(cli->arena, "%s/app/%s#ticket=%s", address.control_url.ptr, view.ptr, ticket.ptr);
    return true;
}

/* NULL where there is no screen, as over SSH. */
static const char *find_browser(void)
{
    const char *chosen = getenv("BROWSER");
    if (chosen && *chosen)
        return chosen;
    return getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") ? "xdg-open" : NULL;
}

static int open_console(cli *cli)
{
    oa_opt_bool print = {0};
    const cli_flag flags[] = {{.name = "print", .boolean = &print, .help = "Print the link, and start no browser"},
                              {0}};
    if (!cli_parse(cli, flags))
        return cli->status;
    oa_str view = cli->operands.count > 0 ? cli->operands.items[0] : oa_cstr(views[0]);
    if (!is_view(view))
        return refuse_view(cli, view);
    console_link link;
    if (!make_link(cli, view, &link))
        return cli_report(cli);
    if (cli->json) {
        cli_print_json(cli, &console_link_descriptor, &link);
        return CLI_OK;
    }
    const char *browser = print.value ? NULL : find_browser();
    /* As a child it would be ended with this command, so it takes the command's place. */
    if (browser && execlp(browser, browser, link.url.ptr, NULL) != 0)
        cli_note("conifer: cannot start %s\n", browser);
    if (!print.value)
        cli_note("Open this link in a browser. It works once, within two minutes:\n");
    cli_print("%s\n", link.url.ptr);
    return CLI_OK;
}

const cli_verb open_verb = {
    .name = "open",
    .operands = "[VIEW]",
    .summary = "Open the console in a browser, signed in",
    .details = "The browser is the program that $BROWSER names, or else xdg-open's choice.",
    .run = open_console,
};
