/* conifer archive import and rebuild. */
#include "engine/archive/import/import.h"
#include "tools/conifer/archive.h"
#include "tools/conifer/display.h"
#include "tools/conifer/progress_bar.h"

#include <inttypes.h>

typedef struct meter {
    progress_bar bar;
    const char *action;
    const char *subject;
} meter;

static void show_progress(void *context, int64_t done, int64_t total)
{
    meter *self = context;
    progress_bar_report(&self->bar, &(pull_step){self->action, self->subject, done, total});
}

static const char *counted(cli *cli, int64_t count, const char *noun)
{
    return oa_str_format(cli->arena, "%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s").ptr;
}

static void print_troubles(cli *cli, const intake_report *report)
{
    for (size_t i = 0; i < report->skipped.count; i++) {
        const intake_skip *skip = &report->skipped.items[i];
        display_line(stderr, DISPLAY_YELLOW, "Skipped %s: %s (first at %s:%" PRId64 ")",
                     counted(cli, skip->count, "record"), skip->reason.ptr, skip->path.ptr, skip->record);
    }
    for (size_t i = 0; i < report->failures.count; i++)
        display_line(stderr, DISPLAY_RED, "error: %s: %s", report->failures.items[i].path.ptr,
                     report->failures.items[i].error.ptr);
}

static void print_import(cli *cli, const intake_report *report)
{
    if (report->files > 0)
        cli_print("Read %s: %s added, %" PRId64 " updated, %s.\n", counted(cli, report->files, "file"),
                  counted(cli, report->sessions_added, "session"), report->sessions_updated,
                  counted(cli, report->messages, "message"));
    if (report->unchanged_files > 0)
        cli_print("%s had not changed.\n", counted(cli, report->unchanged_files, "file"));
    if (report->other_files > 0 && report->files + report->unchanged_files > 0)
        cli_print("%s held no conversation.\n", counted(cli, report->other_files, "other file"));
    if (report->sessions_forgotten > 0)
        cli_print("Left out %s.\n", counted(cli, report->sessions_forgotten, "forgotten session"));
}

int cli_import_paths(cli *cli, archive *store, import_request request)
{
    meter progress = {.action = "Importing", .subject = "conversations"};
    request.progress = (import_progress){show_progress, &progress};
    intake_report report;
    bool imported = import_paths(store, &request, cli->arena, &report, &cli->error);
    progress_bar_finish(&progress.bar);
    if (!imported)
        return cli_report(cli);
    if (cli->json) {
        cli_print_json(cli, &intake_report_descriptor, &report);
    } else {
        print_import(cli, &report);
        print_troubles(cli, &report);
    }
    return report.failures.count > 0 ? CLI_FAILED : CLI_OK;
}

static int import(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    archive *store = cli_open_archive(cli);
    int status = store ? cli_import_paths(cli, store, (import_request){.paths = cli->operands}) : cli_report(cli);
    archive_close(store);
    return status;
}

static int rebuild(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    meter progress = {.action = "Rebuilding", .subject = "the archive"};
    intake_report report;
    archive *store = cli_open_archive(cli);
    bool rebuilt =
        store && import_rebuild(store, (import_progress){show_progress, &progress}, cli->arena, &report, &cli->error);
    progress_bar_finish(&progress.bar);
    archive_close(store);
    if (!rebuilt)
        return cli_report(cli);
    if (cli->json) {
        cli_print_json(cli, &intake_report_descriptor, &report);
    } else {
        cli_print("Rebuilt %s.\n", counted(cli, report.sessions_updated, "session"));
        print_troubles(cli, &report);
    }
    return CLI_OK;
}

const cli_verb archive_import_verb = {
    .name = "import",
    .operands = "PATH...",
    .summary = "Import logs and exports from files, folders and ZIPs",
    .details = "It reads Claude Code, Codex, Gemini CLI, ChatGPT and Claude.ai, and needs no running Host.\n"
               "Run it again at any time: it reads only what is new.",
    .run = import,
};

const cli_verb archive_rebuild_verb = {
    .name = "rebuild",
    .summary = "Make every session and the index anew from the archive's own copies",
    .details = "It needs none of the imported files, and keeps your marks and notes.",
    .run = rebuild,
};
