/* conifer observe: enrolling repositories, and following their sweep. */
#include "tools/conifer/observe.h"

#include "engine/base/home.h"
#include "engine/observe/git/roots.h"
#include "engine/observe/git/sweeper.h"
#include "observe_client.h"
#include "tools/conifer/display.h"
#include "tools/conifer/remote.h"
#include "tools/conifer/verbs.h"

#include <inttypes.h>
#include <unistd.h>

#define POLL_MICROSECONDS 50000

static bool ask_status(cli *cli, const oa_client *client, oa_arena *arena, observe_sweep *status)
{
    observe_get_sweep_result result;
    if (!observe_client_get_sweep(client, NULL, arena, &result, &cli->error))
        return false;
    *status = *result.ok;
    return true;
}

static void show_progress(observe_repository_list repos)
{
    for (size_t i = 0; i < repos.count; i++) {
        const observe_repository *repo = &repos.items[i];
        if (repo->to_read > 0) {
            fputs("\r\033[K", stderr);
            cli_note("Reading %s: %" PRId64 " of %" PRId64 " commits", repo->name.ptr, repo->read, repo->to_read);
        }
    }
}

static bool await_sweep(cli *cli, const oa_client *client)
{
    bool is_watched = isatty(STDERR_FILENO) && !cli->json;
    oa_arena scratch = {0};
    observe_sweep status;
    bool answered;
    while ((answered = ask_status(cli, client, &scratch, &status)) && status.busy) {
        if (is_watched)
            show_progress(status.repositories);
        oa_arena_reset(&scratch);
        usleep(POLL_MICROSECONDS);
    }
    if (is_watched)
        fputs("\r\033[K", stderr);
    cli->error.violations = (oa_violation_list){0}; /* they lie in the scratch arena */
    oa_arena_free(&scratch);
    return answered;
}

static bool sweep_now(cli *cli, bool wait, observe_sweep *status)
{
    oa_client client;
    observe_start_sweep_result started;
    return remote_connect(cli, &client) &&
           observe_client_start_sweep(&client, NULL, cli->arena, &started, &cli->error) &&
           (!wait || await_sweep(cli, &client)) && ask_status(cli, &client, cli->arena, status);
}

/* From the Host or, when none runs, from its files. */
static bool read_status(cli *cli, const char *home, observe_sweep *status)
{
    oa_client client;
    if (home_is_locked(home))
        return remote_connect(cli, &client) && ask_status(cli, &client, cli->arena, status);
    git_sweeper *idle = git_sweeper_open(home, NULL);
    bool known = git_sweeper_status(idle, cli->arena, status, &cli->error);
    git_sweeper_close(idle);
    return known;
}

static oa_str state_of(const observe_repository *repo, oa_arena *arena)
{
    if (repo->to_read > 0)
        return oa_str_format(arena, "reading %" PRId64 "/%" PRId64, repo->read, repo->to_read);
    return oa_str_format(arena, "%s%s", observe_repository_state_name(repo->state).ptr,
                         repo->shallow ? ", shallow" : "");
}

/* Returns whether nothing has failed. */
static bool print_status(cli *cli, const observe_sweep *status)
{
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("NAME"), OA_STR("STATE"), OA_STR("COMMITS"), OA_STR("SYNCED"), OA_STR("PATH"));
    oa_str_list faults = {0};
    for (size_t i = 0; i < status->repositories.count; i++) {
        const observe_repository *repo = &status->repositories.items[i];
        display_row(
            &table, repo->name, state_of(repo, cli->arena), oa_str_format(cli->arena, "%" PRId64, repo->commits),
            repo->synced_at.set ? display_time(repo->synced_at.value, cli->arena) : OA_STR("never"), repo->path);
        if (repo->fault.ptr)
            OA_APPEND(cli->arena, &faults, oa_str_format(cli->arena, "%s: %s", repo->name.ptr, repo->fault.ptr));
    }
    if (status->fault.ptr)
        OA_APPEND(cli->arena, &faults, status->fault);
    if (cli->json)
        cli_print_json(cli, &observe_sweep_descriptor, status);
    else
        display_print_table(&table, "No repository is enrolled. `conifer observe add DIR` enrols one.");
    for (size_t i = 0; i < faults.count && !cli->json; i++)
        display_line(stderr, DISPLAY_RED, "%s", faults.items[i].ptr);
    return faults.count == 0;
}

static int list(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    const char *home = home_find(cli->arena, &cli->error);
    observe_sweep status;
    if (!home || !read_status(cli, home, &status))
        return cli_report(cli);
    print_status(cli, &status);
    return CLI_OK;
}

static cli_flag wait_flag(oa_opt_bool *wait)
{
    *wait = oa_some_bool(true);
    return (cli_flag){.name = "wait", .boolean = wait, .help = "Wait for the sweep (the default)"};
}

static int sync_all(cli *cli)
{
    oa_opt_bool wait;
    const cli_flag flags[] = {wait_flag(&wait), {0}};
    observe_sweep status;
    if (!cli_parse(cli, flags))
        return cli->status;
    if (!sweep_now(cli, wait.value, &status))
        return cli_report(cli);
    return print_status(cli, &status) || !wait.value ? CLI_OK : CLI_FAILED;
}

static void keep_only(observe_repository_list *repos, oa_str name)
{
    size_t kept = 0;
    for (size_t i = 0; i < repos->count; i++)
        if (oa_str_equal(repos->items[i].name, name))
            repos->items[kept++] = repos->items[i];
    repos->count = kept;
}

static int add(cli *cli)
{
    observe_root root = {0};
    oa_opt_bool wait;
    const cli_flag flags[] = {
        {.name = "name",
         .value = "NAME",
         .text = &root.name,
         .help = "What queries call it (default: its folder's name)"},
        wait_flag(&wait),
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    root.path = cli->operands.items[0];
    const char *home = home_open(cli->arena, &cli->error);
    if (!home || !roots_add(home, &root, cli->arena, &cli->error))
        return cli_report(cli);
    bool has_host = home_is_locked(home);
    observe_sweep status;
    if (!(has_host ? sweep_now(cli, wait.value, &status) : read_status(cli, home, &status)))
        return cli_report(cli);
    keep_only(&status.repositories, root.name);
    bool sound = print_status(cli, &status);
    if (!has_host && !cli->json)
        cli_note("The Host will read it once `conifer serve` runs.\n");
    return sound ? CLI_OK : CLI_FAILED;
}

static int remove_root(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    const char *home = home_open(cli->arena, &cli->error);
    observe_root removed;
    observe_sweep status;
    if (!home || !roots_remove(home, cli->operands.items[0], cli->arena, &removed, &cli->error) ||
        (home_is_locked(home) && !sweep_now(cli, true, &status)))
        return cli_report(cli);
    if (cli->json)
        cli_print_json(cli, &observe_root_descriptor, &removed);
    else
        display_line(stdout, DISPLAY_PLAIN, "Removed %s. %s itself is untouched.", removed.name.ptr, removed.path.ptr);
    return CLI_OK;
}

static const cli_verb list_verb = {.name = "list", .summary = "List the enrolled repositories", .run = list};
static const cli_verb add_verb = {
    .name = "add", .operands = "DIR", .summary = "Enrol the git repository that a folder lies in", .run = add};
static const cli_verb remove_verb = {
    .name = "remove", .operands = "NAME", .summary = "Forget a repository, by name or folder", .run = remove_root};
static const cli_verb sync_verb = {.name = "sync", .summary = "Sweep every repository now", .run = sync_all};

const cli_verb observe_verb = {
    .name = "observe",
    .summary = "Enrol git repositories, and ask what was done in them",
    .verbs = (const cli_verb *const[]){&list_verb, &add_verb, &remove_verb, &sync_verb, &observe_ask_verb,
                                       &observe_query_verb, NULL},
    .run = list,
};
