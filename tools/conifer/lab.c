/* conifer lab: registering, binding, comparing and timing kernels. */
#include "tools/conifer/lab.h"

#include "engine/base/folder.h"
#include "engine/lab/compiler.h"
#include "oa/file.h"
#include "tools/conifer/verbs.h"

#include <inttypes.h>

static void show_findings(lab_finding_list findings)
{
    for (size_t i = 0; i < findings.count; i++)
        lab_show_outcome(findings.items[i].passed, findings.items[i].kernel, findings.items[i].message);
}

static oa_str stem_of(const char *path)
{
    oa_str name = oa_cstr(basename(path));
    return oa_str_slice(name, 0, name.len - (oa_str_ends_with(name, ".c") ? strlen(".c") : 0));
}

/* The compiler's lines are shown as it laid them out. */
static int report_refusal(cli *cli)
{
    if (cli->json || cli->error.violations.count == 0)
        return cli_report(cli);
    for (size_t i = 0; i < cli->error.violations.count; i++)
        display_text(stderr, cli->error.violations.items[i].message);
    cli->error.violations.count = 0;
    return cli_report(cli);
}

static void show_report(const lab_report *report)
{
    if (report->warnings.ptr)
        display_text(stderr, report->warnings);
    show_findings(report->findings);
    if (report->bindable)
        display_line(stdout, DISPLAY_PLAIN, "Registered %s for %s. `conifer lab bind %s` puts it to work.",
                     report->name.ptr, report->op.ptr, report->name.ptr);
    else
        display_line(stdout, DISPLAY_RED, "%s failed parity, and cannot be bound.", report->name.ptr);
}

static int register_kernel(cli *cli)
{
    host_register_kernel_args args = {0};
    const cli_flag flags[] = {{"name", "NAME", "What to call it (the file's name)", .text = &args.body.name}, {0}};
    oa_client client;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    const char *path = cli->operands.items[0].ptr;
    if (!args.body.name.ptr) {
        args.body.name = stem_of(path);
        if (!folder_check_name(args.body.name, &cli->error)) {
            oa_error_add_context(&cli->error, "the kernel cannot be named after its file, so give --name");
            return cli_report(cli);
        }
    }
    host_register_kernel_result result;
    if (!oa_file_read(path, COMPILER_MAX_SOURCE, cli->arena, &args.body.source, &cli->error) ||
        !host_client_register_kernel(&client, &args, cli->arena, &result, &cli->error))
        return report_refusal(cli);
    lab_report report;
    remote_read(cli, result.created, &lab_report_descriptor, &report);
    if (!remote_echo(cli, &result.http))
        show_report(&report);
    return report.bindable ? CLI_OK : CLI_FAILED;
}

static int bind_kernel(cli *cli)
{
    host_bind_components_args args = {0};
    const cli_flag flags[] = {{"span", "NODE", "A member of a span, in order; repeats", .list = &args.body.span}, {0}};
    oa_client client;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    args.body.kernel = cli->operands.items[0];
    for (size_t i = 1; i < cli->operands.count; i++)
        OA_APPEND(cli->arena, &args.body.components, cli->operands.items[i]);
    host_bind_components_result result;
    if (!host_client_bind_components(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!remote_echo(cli, &result.http))
        display_line(stdout, DISPLAY_PLAIN, "Bound %s.", args.body.kernel.ptr);
    return CLI_OK;
}

static int clear(cli *cli)
{
    oa_client client;
    host_clear_bindings_result result;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!host_client_clear_bindings(&client, NULL, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!remote_echo(cli, &result.http))
        display_line(stdout, DISPLAY_PLAIN, "The model is back on its built-in kernels.");
    return CLI_OK;
}

static int set_mode(cli *cli, const oa_client *client, oa_str mode)
{
    host_set_parity_mode_args args = {.body.mode = mode};
    host_set_parity_mode_result result;
    if (!host_client_set_parity_mode(client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!remote_echo(cli, &result.http))
        display_line(stdout, DISPLAY_PLAIN, "Kernels are now registered under `%s`.", result.ok->mode.ptr);
    return CLI_OK;
}

static int parity(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (cli->operands.count > 0)
        return set_mode(cli, &client, cli->operands.items[0]);
    host_run_parity_result result;
    if (!host_client_run_parity(&client, NULL, cli->arena, &result, &cli->error))
        return cli_report(cli);
    lab_parity outcome;
    lab_read_reply(cli, &result.http, &lab_parity_descriptor, &outcome);
    if (!remote_echo(cli, &result.http))
        show_findings(outcome.findings);
    return outcome.passed ? CLI_OK : CLI_FAILED;
}

static void show_speed(const char *name, const lab_speed *speed)
{
    display_line(stdout, DISPLAY_PLAIN, "%s  %7.1f tokens/s  (%.1f to %.1f)", name, speed->tok_s, speed->min,
                 speed->max);
}

static void show_bench(const lab_bench *timed)
{
    show_speed("stock", &timed->stock);
    show_speed("bound", &timed->bound);
    display_line(stdout, DISPLAY_BOLD, "%.2f times as fast, at a context of %" PRId64 " tokens", timed->speedup,
                 timed->context_length);
    if (timed->kernel_calls == 0)
        display_line(stdout, DISPLAY_YELLOW, "No kernel of yours ran, so the difference is noise.");
    else if (timed->bound.min <= timed->stock.max && timed->stock.min <= timed->bound.max)
        display_line(stdout, DISPLAY_YELLOW, "The ranges overlap, so the difference may be noise.");
}

static int bench(cli *cli)
{
    lab_bench_options options = {0};
    const cli_flag flags[] = {
        {"context-length", "TOKENS", "How many precede those that are timed (128)", .integer = &options.context_length},
        {"tokens", "N", "How many each run decodes (16)", .integer = &options.tokens},
        {"rounds", "N", "How many runs each side gets (7)", .integer = &options.rounds},
        {0},
    };
    oa_client client;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    host_bench_request request = {0};
    oa_json_map_extend(&request.extra, lab_bench_options_to_json(&options, cli->arena), cli->arena);
    host_bench_kernel_result result;
    if (!host_client_bench_kernel(&client, &(host_bench_kernel_args){.body = &request}, cli->arena, &result,
                                  &cli->error))
        return cli_report(cli);
    lab_bench timed;
    remote_read(cli, result.ok, &lab_bench_descriptor, &timed);
    if (!remote_echo(cli, &result.http))
        show_bench(&timed);
    return CLI_OK;
}

static const cli_verb register_verb = {
    .name = "register",
    .operands = "FILE",
    .summary = "Compile a kernel, and compare it with llama.cpp's op",
    .details = "It replaces a kernel of the same name, and takes over its bindings if it can be bound.",
    .run = register_kernel,
};

static const cli_verb bind_verb = {
    .name = "bind",
    .operands = "KERNEL [SLOT...]",
    .summary = "Put a kernel to work on some slots, or on all of its op's",
    .run = bind_kernel,
};

static const cli_verb clear_verb = {.name = "clear", .summary = "Go back to the built-in kernels", .run = clear};

static const cli_verb parity_verb = {
    .name = "parity",
    .operands = "[strict|warn|off]",
    .summary = "Compare the bound kernels with llama.cpp, or set the mode",
    .details = "Under `strict`, a kernel that fails as it is registered cannot be bound. Under `warn` it can, and\n"
               "under `off` it is not compared.",
    .run = parity,
};

static const cli_verb bench_verb = {
    .name = "bench", .summary = "Time decoding with and without the bound kernels", .run = bench};

const cli_verb lab_verb = {
    .name = "lab",
    .summary = "Replace the model's ops with kernels of your own",
    .verbs = (const cli_verb *const[]){&lab_graph_verb, &lab_ops_verb, &lab_stub_verb, &register_verb,
                                       &lab_kernels_verb, &bind_verb, &clear_verb, &parity_verb, &bench_verb,
                                       &lab_save_verb, &lab_configs_verb, &lab_validate_verb, NULL},
};
