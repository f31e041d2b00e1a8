/* conifer pending, approve, discard and undo: the queue of staged changes. */
#include "control_client.h"
#include "tools/conifer/remote.h"
#include "tools/conifer/review.h"
#include "tools/conifer/verbs.h"
#include "tools_types.h"

static void print_queue(cli *cli, host_pending_change_list changes)
{
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("ID"), OA_STR("SESSION"), OA_STR("LINES"), OA_STR("CHANGE"));
    for (size_t i = 0; i < changes.count; i++) {
        const host_pending_change *change = &changes.items[i];
        tools_change_details details;
        remote_read_extra(cli, change->extra, &tools_change_details_descriptor, &details);
        oa_str lines = details.in_doubt.value ? OA_STR("in doubt") : (oa_str){0};
        if (change->diff.ptr)
            lines = oa_str_format(cli->arena, "+%lld -%lld", (long long)change->added_lines.value,
                                  (long long)change->removed_lines.value);
        display_row(&table, change->id, details.session, lines, change->summary);
    }
    display_print_table(&table, "Nothing is staged.");
}

static bool keep_named(cli *cli, host_pending_change_list *changes)
{
    host_pending_change_list named = {0};
    for (size_t i = 0; i < cli->operands.count; i++) {
        size_t at = 0;
        while (at < changes->count && !oa_str_equal(changes->items[at].id, cli->operands.items[i]))
            at++;
        if (at == changes->count)
            return oa_fail(&cli->error, OA_ERROR_NOT_FOUND, "%s is not staged", cli->operands.items[i].ptr);
        OA_APPEND(cli->arena, &named, changes->items[at]);
    }
    *changes = named;
    return true;
}

static int pending(cli *cli)
{
    oa_opt_bool diff = {0};
    oa_opt_bool review = {0};
    const cli_flag flags[] = {
        {.name = "diff", .boolean = &diff, .help = "Show every diff"},
        {.name = "review", .boolean = &review, .help = "Show each diff, and ask whether to approve or discard it"},
        {0},
    };
    oa_client client;
    host_list_pending_result queue;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    bool has_ids = cli->operands.count > 0;
    if (!host_client_list_pending(&client, NULL, cli->arena, &queue, &cli->error) ||
        (has_ids && !keep_named(cli, &queue.ok)))
        return cli_report(cli);

    if (review.value && queue.ok.count > 0)
        return review_changes(cli, &client, has_ids ? &cli->operands : NULL, REVIEW_ASK) ? CLI_OK : cli_report(cli);
    if (cli->json)
        cli_print_json(cli, host_list_pending_operation.responses[0].content.ref.type, &queue.ok);
    else if (queue.ok.count == 0 || !(has_ids || diff.value))
        print_queue(cli, queue.ok);
    else
        for (size_t i = 0; i < queue.ok.count; i++)
            review_show(cli, stdout, &queue.ok.items[i]);
    return CLI_OK;
}

static bool begin_settling(cli *cli, const cli_flag *flags, const oa_opt_bool *all, oa_client *client)
{
    if (!cli_parse(cli, flags))
        return false;
    if (all->value == (cli->operands.count > 0))
        cli->status = cli_misuse(cli, "name the changes, or give --all; `conifer pending` lists them");
    else if (!remote_connect(cli, client))
        cli->status = cli_report(cli);
    return cli->status == CLI_OK;
}

static int approve(cli *cli)
{
    oa_opt_bool all = {0};
    const cli_flag flags[] = {
        {.name = "all", .boolean = &all, .help = "The whole queue, up to a change that is in doubt"},
        {0},
    };
    oa_client client;
    if (!begin_settling(cli, flags, &all, &client))
        return cli->status;
    bool approved = !all.value || review_changes(cli, &client, NULL, REVIEW_APPROVE);
    for (size_t i = 0; approved && i < cli->operands.count; i++)
        approved = review_approve(cli, &client, cli->operands.items[i], stdout);
    return approved ? CLI_OK : cli_report(cli);
}

static int discard(cli *cli)
{
    oa_opt_bool all = {0};
    oa_str note = {0};
    const cli_flag flags[] = {
        {.name = "all", .boolean = &all, .help = "The whole queue"},
        {.name = "note", .value = "TEXT", .text = &note, .help = "Why, for the journal; no agent reads it"},
        {0},
    };
    oa_client client;
    host_list_pending_result queue = {0};
    if (!begin_settling(cli, flags, &all, &client))
        return cli->status;
    bool discarded = !all.value || host_client_list_pending(&client, NULL, cli->arena, &queue, &cli->error);
    for (size_t i = 0; i < queue.ok.count; i++)
        OA_APPEND(cli->arena, &cli->operands, queue.ok.items[i].id);
    for (size_t i = 0; discarded && i < cli->operands.count; i++)
        discarded = review_discard(cli, &client, cli->operands.items[i], note, stdout);
    return discarded ? CLI_OK : cli_report(cli);
}

static int undo(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    control_undo_request request = {.id = cli->operands.count > 0 ? cli->operands.items[0] : (oa_str){0}};
    control_undo_change_args args = {.body = &request};
    control_undo_change_result result;
    if (!control_client_undo_change(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!remote_echo(cli, &result.http))
        display_line(stdout, DISPLAY_PLAIN, "Undid %s: %s", result.ok->id.ptr, result.ok->summary.ptr);
    return CLI_OK;
}

const cli_verb pending_verb = {
    .name = "pending",
    .operands = "[ID...]",
    .summary = "List the changes that await approval, or show some",
    .run = pending,
};

const cli_verb approve_verb = {
    .name = "approve",
    .operands = "[ID...]",
    .summary = "Apply staged changes",
    .details = "It stops at the first that fails. One whose file has changed since it was staged writes nothing.",
    .run = approve,
};

const cli_verb discard_verb = {
    .name = "discard",
    .operands = "[ID...]",
    .summary = "Drop staged changes",
    .run = discard,
};

const cli_verb undo_verb = {
    .name = "undo",
    .operands = "[ID]",
    .summary = "Take back an approved change to a file, by default the latest",
    .details = "It refuses if the file has changed since. Commands and MCP calls cannot be undone.",
    .run = undo,
};
