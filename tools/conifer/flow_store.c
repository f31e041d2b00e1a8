/* conifer flow list, lint, add, fork and remove: the stored workflows. */
#include "control_types.h"
#include "engine/base/home.h"
#include "ensemble_types.h"
#include "oa/file.h"
#include "tools/conifer/flow.h"

/* The Host takes no larger body. */
#define SOURCE_LIMIT ((size_t)4 << 20)
#define DESCRIPTION_LIMIT 100

static void print_catalog(cli *cli, host_ensemble_list stored, host_builtin_workflow_list builtins)
{
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("NAME"), OA_STR("KIND"), OA_STR("DESCRIPTION"));
    for (size_t i = 0; i < stored.count; i++) {
        const host_ensemble *flow = &stored.items[i];
        ensemble_outline outline;
        remote_read_extra(cli, flow->extra, &ensemble_outline_descriptor, &outline);
        display_row(&table, flow->name, oa_cstr(outline.error.ptr ? "broken" : "stored"),
                    outline.error.ptr ? outline.error : display_gist(flow->description, DESCRIPTION_LIMIT, cli->arena));
    }
    for (size_t i = 0; i < builtins.count; i++)
        display_row(&table, builtins.items[i].name, OA_STR("built-in"), builtins.items[i].description);
    display_print_table(&table, "There are no workflows.");
    if (stored.count == 0)
        cli_note("`conifer flow fork NAME` stores a copy of a built-in one, ready to run.\n");
}

static int list(cli *cli)
{
    oa_client client;
    host_list_workflows_result stored;
    host_list_builtin_workflows_result built_in;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!host_client_list_workflows(&client, NULL, cli->arena, &stored, &cli->error) ||
        !host_client_list_builtin_workflows(&client, NULL, cli->arena, &built_in, &cli->error))
        return cli_report(cli);
    if (!cli->json) {
        print_catalog(cli, stored.ok, built_in.ok->builtins);
        return CLI_OK;
    }
    control_workflow_catalog catalog = {0};
    for (size_t i = 0; i < stored.ok.count; i++)
        OA_APPEND(cli->arena, &catalog.workflows, host_ensemble_to_json(&stored.ok.items[i], cli->arena));
    for (size_t i = 0; i < built_in.ok->builtins.count; i++)
        OA_APPEND(cli->arena, &catalog.builtins,
                  host_builtin_workflow_to_json(&built_in.ok->builtins.items[i], cli->arena));
    cli_print_json(cli, &control_workflow_catalog_descriptor, &catalog);
    return CLI_OK;
}

/* As a compiler prints them, so that an editor can jump to each. */
static void print_findings(cli *cli, const char *path, oa_json_list findings)
{
    for (size_t i = 0; i < findings.count; i++) {
        ensemble_finding finding;
        remote_read(cli, findings.items[i], &ensemble_finding_descriptor, &finding);
        display_line(stdout, finding.severity == ENSEMBLE_SEVERITY_ERROR ? DISPLAY_RED : DISPLAY_YELLOW,
                     "%s:%lld:%lld: %.*s: %.*s [%.*s]", path, (long long)finding.line, (long long)finding.column,
                     OA_STR_ARG(ensemble_severity_name(finding.severity)), OA_STR_ARG(finding.message),
                     OA_STR_ARG(finding.code));
    }
}

static void print_consent(cli *cli, const oa_json *summary)
{
    ensemble_consent consent;
    remote_read(cli, summary, &ensemble_consent_descriptor, &consent);
    const struct {
        const char *name;
        oa_str_list scopes;
    } rows[] = {
        {"agents", consent.agents}, {"tools", consent.tools},     {"reads", consent.reads},
        {"writes", consent.writes}, {"network", consent.network}, {"exec", consent.exec},
        {"mcp", consent.mcp},       {"observe", consent.observe}, {"archive", consent.archive},
    };
    display_line(stdout, DISPLAY_PLAIN, "%-10s %lld", "steps", (long long)consent.steps);
    for (size_t i = 0; i < OA_COUNT(rows); i++)
        if (rows[i].scopes.count > 0)
            display_line(stdout, DISPLAY_PLAIN, "%-10s %s", rows[i].name,
                         display_join(rows[i].scopes, ", ", cli->arena).ptr);
    display_line(stdout, DISPLAY_PLAIN, "%-10s %.*s", "approvals", OA_STR_ARG(consent.approvals));
}

static int print_report(cli *cli, const char *path, const oa_http_reply *reply, const host_lint_report *report)
{
    if (!remote_echo(cli, reply)) {
        print_findings(cli, path, report->findings);
        if (report->ok)
            print_consent(cli, report->consent);
    }
    return report->ok ? CLI_OK : CLI_FAILED;
}

static const char *stored_path(cli *cli, oa_str name)
{
    const char *home = home_find(cli->arena, &cli->error);
    return oa_str_format(cli->arena, "%s/ensembles/%s.toml", home, name.ptr).ptr;
}

/* An empty body would mean the stored workflow, so an empty file goes as a blank line. */
static bool read_source(cli *cli, const char *path, oa_str *source)
{
    if (!oa_file_read(path, SOURCE_LIMIT, cli->arena, source, &cli->error))
        return false;
    *source = oa_str_skip_bom(*source).len > 0 ? *source : OA_STR("\n");
    return true;
}

static int lint(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    oa_str operand = cli->operands.items[0];
    bool is_file = strchr(operand.ptr, '/') || oa_str_ends_with(operand, ".toml");
    host_lint_workflow_args args = {.name = is_file ? OA_STR("file") : operand};
    host_lint_workflow_result result;
    if ((is_file && !read_source(cli, operand.ptr, &args.body)) ||
        !host_client_lint_workflow(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    return print_report(cli, is_file ? operand.ptr : stored_path(cli, operand), &result.http, result.ok);
}

static int tell_stored(cli *cli, const oa_http_reply *reply, const host_ensemble *flow)
{
    if (!remote_echo(cli, reply)) {
        display_line(stdout, DISPLAY_PLAIN, "Stored %s", stored_path(cli, flow->name));
        cli_note("A Host that was started with --enable %s can run it.\n", flow->name.ptr);
    }
    return CLI_OK;
}

static int add(cli *cli)
{
    oa_str replaced = {0};
    const cli_flag flags[] = {
        {.name = "replace",
         .value = "NAME",
         .text = &replaced,
         .help = "Overwrite this workflow, which the file names"},
        {0},
    };
    oa_client client;
    oa_str source;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    const char *path = cli->operands.items[0].ptr;
    if (!read_source(cli, path, &source))
        return cli_report(cli);
    if (replaced.ptr) {
        host_update_workflow_args args = {.name = replaced, .body = source};
        host_update_workflow_result result;
        if (host_client_update_workflow(&client, &args, cli->arena, &result, &cli->error))
            return tell_stored(cli, &result.http, result.ok);
        return result.bad_request ? print_report(cli, path, &result.http, result.bad_request) : cli_report(cli);
    }
    host_create_workflow_args args = {.body = source};
    host_create_workflow_result result;
    if (host_client_create_workflow(&client, &args, cli->arena, &result, &cli->error))
        return tell_stored(cli, &result.http, result.created);
    return result.bad_request ? print_report(cli, path, &result.http, result.bad_request) : cli_report(cli);
}

static int fork_builtin(cli *cli)
{
    host_fork_request request = {0};
    const cli_flag flags[] = {{.name = "as", .value = "NAME", .text = &request.as, .help = "The copy's name"}, {0}};
    oa_client client;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    host_fork_workflow_args args = {.name = cli->operands.items[0], .body = &request};
    host_fork_workflow_result result;
    if (!host_client_fork_workflow(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    return tell_stored(cli, &result.http, result.created);
}

static int remove_workflow(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    host_delete_workflow_args args = {.name = cli->operands.items[0]};
    host_delete_workflow_result result;
    if (!host_client_delete_workflow(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!cli->json)
        display_line(stdout, DISPLAY_PLAIN, "Removed the workflow %s.", args.name.ptr);
    return CLI_OK;
}

const cli_verb flow_list_verb = {.name = "list", .summary = "List the stored and built-in workflows", .run = list};

const cli_verb flow_lint_verb = {
    .name = "lint",
    .operands = "NAME|FILE",
    .summary = "Check a workflow, and say what a run of it may do",
    .details = "A FILE has a slash or ends in .toml. It exits with 1 if there is an error; warnings do not count.",
    .run = lint,
};

const cli_verb flow_add_verb = {.name = "add", .operands = "FILE", .summary = "Check and store a workflow", .run = add};

const cli_verb flow_fork_verb = {
    .name = "fork",
    .operands = "NAME",
    .summary = "Store a copy of a built-in workflow",
    .run = fork_builtin,
};

const cli_verb flow_remove_verb = {
    .name = "remove",
    .operands = "NAME",
    .summary = "Delete a stored workflow",
    .run = remove_workflow,
};
