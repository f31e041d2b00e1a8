/* conifer doctor and conifer backup. */
#include "engine/base/home.h"
#include "engine/upkeep/backup.h"
#include "engine/upkeep/doctor.h"
#include "tools/conifer/display.h"
#include "tools/conifer/verbs.h"

#include <inttypes.h>

static const display_style styles[] = {
    [UPKEEP_VERDICT_OK] = DISPLAY_PLAIN,
    [UPKEEP_VERDICT_WARNING] = DISPLAY_YELLOW,
    [UPKEEP_VERDICT_FAILURE] = DISPLAY_RED,
};

static int doctor(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    const char *home = home_find(cli->arena, &cli->error);
    if (!home)
        return cli_report(cli);
    upkeep_checkup checkup = doctor_examine(home, cli->arena);
    if (cli->json)
        cli_print_json(cli, &upkeep_checkup_descriptor, &checkup);
    for (size_t i = 0; i < checkup.findings.count && !cli->json; i++) {
        const upkeep_finding *finding = &checkup.findings.items[i];
        display_line(stdout, styles[finding->verdict], "%-8s %-17s %s", upkeep_verdict_name(finding->verdict).ptr,
                     finding->subject.ptr, finding->message.ptr);
    }
    return checkup.healthy ? CLI_OK : CLI_FAILED;
}

static int backup(cli *cli)
{
    oa_opt_bool models = {0};
    const cli_flag flags[] = {{.name = "models", .boolean = &models, .help = "Copy the pulled models too"}, {0}};
    if (!cli_parse(cli, flags))
        return cli->status;
    const char *home = home_find(cli->arena, &cli->error);
    upkeep_backup made;
    if (!home || !backup_make(home, cli->operands.items[0].ptr, models.value, cli->arena, &made, &cli->error))
        return cli_report(cli);
    if (cli->json) {
        cli_print_json(cli, &upkeep_backup_descriptor, &made);
        return CLI_OK;
    }
    display_line(stdout, DISPLAY_PLAIN, "Copied %" PRId64 " files, %.1f MB, to %s.", made.files,
                 (double)made.bytes / 1e6, made.path.ptr);
    if (made.left_out.count > 0)
        display_line(stdout, DISPLAY_PLAIN, "Left out: %s.", display_join(made.left_out, ", ", cli->arena).ptr);
    return CLI_OK;
}

const cli_verb doctor_verb = {
    .name = "doctor",
    .summary = "Check the home, the settings and what the Host needs",
    .details = "It reads every store to its end and mends nothing. It exits with 1 after a failure, but not a warning.",
    .run = doctor,
};

const cli_verb backup_verb = {
    .name = "backup",
    .operands = "FOLDER",
    .summary = "Copy the home to a new folder, even while the Host runs",
    .details = "The copy is a home. It holds your tokens, but no key of a recorder's rack.",
    .run = backup,
};
