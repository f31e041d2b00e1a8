/* conifer lab configs, save and validate. */
#include "engine/base/home.h"
#include "engine/lab/files.h"
#include "engine/model/pull/library.h"
#include "tools/conifer/lab.h"

#include <limits.h>
#include <stdlib.h>

static int configs(cli *cli)
{
    oa_client client;
    host_list_configs_result result;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!host_client_list_configs(&client, NULL, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (remote_echo(cli, &result.http))
        return CLI_OK;
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("CONFIG"));
    for (size_t i = 0; i < result.ok.count; i++)
        display_row(&table, result.ok.items[i]);
    display_print_table(&table, "There are no Configs. `conifer lab save NAME` makes one.");
    return CLI_OK;
}

/* The Host has a working folder of its own, so it gets absolute paths. */
static bool find_weights(cli *cli, const oa_client *client, oa_str given, oa_str *path)
{
    if (given.ptr) {
        const char *found, *home = home_find(cli->arena, &cli->error);
        if (!home || !model_library_resolve(home, given.ptr, cli->arena, &found, &cli->error))
            return false;
        *path = oa_cstr(found);
        return true;
    }
    host_list_parts_result result;
    if (!host_client_list_parts(client, NULL, cli->arena, &result, &cli->error))
        return false;
    lab_parts parts;
    lab_read_reply(cli, &result.http, &lab_parts_descriptor, &parts);
    *path = parts.model.path;
    return true;
}

static bool find_envelope(cli *cli, oa_str file_or_name, oa_str *path)
{
    const char *found = realpath(file_or_name.ptr, oa_arena_alloc(cli->arena, PATH_MAX));
    if (!found && strchr(file_or_name.ptr, '/'))
        return oa_fail_errno(&cli->error, "cannot read %s", file_or_name.ptr);
    const char *home = found ? NULL : home_find(cli->arena, &cli->error);
    *path = oa_cstr(home ? files_config_path(home, file_or_name, cli->arena, &cli->error) : found);
    return path->ptr != NULL;
}

static int save(cli *cli)
{
    oa_str weights = {0};
    const cli_flag flags[] = {{"weights", "FILE|NAME", "The GGUF to pin (the resident one)", .text = &weights}, {0}};
    oa_client client;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    host_save_config_args args = {.body.name = cli->operands.items[0]};
    host_save_config_result result;
    if (!find_weights(cli, &client, weights, &args.body.weights_path) ||
        !host_client_save_config(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!remote_echo(cli, &result.http))
        display_line(stdout, DISPLAY_PLAIN, "Saved. `conifer serve --config %s` starts with it.", args.body.name.ptr);
    return CLI_OK;
}

static void show_stage(cli *cli, const host_validation_report_stages_item *stage)
{
    oa_str name = host_validation_report_stages_item_stage_name(stage->stage);
    if (stage->findings.count == 0)
        lab_show_outcome(stage->passed, name, OA_STR("there is nothing to check"));
    for (size_t i = 0; i < stage->findings.count; i++) {
        lab_remark remark;
        remote_read(cli, stage->findings.items[i], &lab_remark_descriptor, &remark);
        lab_show_outcome(remark.passed, name, remark.message);
    }
}

static int validate(cli *cli)
{
    oa_str weights = {0};
    const cli_flag flags[] = {{"weights", "FILE|NAME", "The GGUF to check (the resident one)", .text = &weights}, {0}};
    oa_client client;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    host_validate_config_args args = {0};
    host_validate_config_result result;
    if (!find_envelope(cli, cli->operands.items[0], &args.body.envelope_path) ||
        !find_weights(cli, &client, weights, &args.body.weights_path) ||
        !host_client_validate_config(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!remote_echo(cli, &result.http))
        for (size_t i = 0; i < result.ok->stages.count; i++)
            show_stage(cli, &result.ok->stages.items[i]);
    return result.ok->passed ? CLI_OK : CLI_FAILED;
}

const cli_verb lab_configs_verb = {.name = "configs", .summary = "List the saved Configs", .run = configs};
const cli_verb lab_save_verb = {
    .name = "save", .operands = "NAME", .summary = "Save the bindings and their kernels as a Config", .run = save};
const cli_verb lab_validate_verb = {
    .name = "validate",
    .operands = "FILE|NAME",
    .summary = "Check a Config against its weights, without running it",
    .run = validate,
};
