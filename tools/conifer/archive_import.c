/* conifer archive import, rebuild, stats and forget. */
#include "engine/archive/import/census.h"
#include "engine/archive/import/import.h"
#include "engine/archive/read/names.h"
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

static void print_troubles(cli *cli, intake_skip_list skipped, intake_failure_list failures)
{
    for (size_t i = 0; i < skipped.count; i++) {
        const intake_skip *skip = &skipped.items[i];
        display_line(stderr, DISPLAY_YELLOW, "Skipped %s: %s (first at %s:%" PRId64 ")",
                     counted(cli, skip->count, "record"), skip->reason.ptr, skip->path.ptr, skip->record);
    }
    for (size_t i = 0; i < failures.count; i++)
        display_line(stderr, DISPLAY_RED, "error: %s: %s", failures.items[i].path.ptr, failures.items[i].error.ptr);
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

static int import_into(cli *cli, archive *store)
{
    meter progress = {.action = "Importing", .subject = "conversations"};
    import_request request = {.paths = cli->operands, .progress = {show_progress, &progress}};
    intake_report report;
    bool imported = import_paths(store, &request, cli->arena, &report, &cli->error);
    progress_bar_finish(&progress.bar);
    if (!imported)
        return cli_report(cli);
    if (cli->json) {
        cli_print_json(cli, &intake_report_descriptor, &report);
    } else {
        print_import(cli, &report);
        print_troubles(cli, report.skipped, report.failures);
    }
    return report.failures.count > 0 ? CLI_FAILED : CLI_OK;
}

static int import(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    archive *store = cli_open_archive(cli);
    int status = store ? import_into(cli, store) : cli_report(cli);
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
        print_troubles(cli, report.skipped, report.failures);
    }
    return CLI_OK;
}

static oa_str number(cli *cli, int64_t value)
{
    return oa_str_format(cli->arena, "%" PRId64, value);
}

static void add_tally(cli *cli, display_table *table, const intake_tally *tally)
{
    display_row(table, tally->origin.ptr ? tally->origin : OA_STR("all"), number(cli, tally->sessions),
                number(cli, tally->messages), number(cli, tally->tool_calls), number(cli, tally->words),
                number(cli, tally->input_tokens), number(cli, tally->output_tokens),
                number(cli, tally->cache_read_tokens), number(cli, tally->cache_write_tokens));
}

static void print_stats(cli *cli, const intake_stats *stats)
{
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("ORIGIN"), OA_STR("SESSIONS"), OA_STR("MESSAGES"), OA_STR("TOOL CALLS"), OA_STR("WORDS"),
                OA_STR("TOKENS IN"), OA_STR("OUT"), OA_STR("CACHE READ"), OA_STR("WRITTEN"));
    for (size_t i = 0; i < stats->origins.count; i++)
        add_tally(cli, &table, &stats->origins.items[i]);
    if (stats->origins.count > 1)
        add_tally(cli, &table, &stats->total);
    display_print_table(&table, "The archive is empty. `conifer archive discover` finds your agents' logs.");
    if (stats->total.sessions > 0)
        cli_print("\n%.1f MB from %s, in an archive of %.1f MB.\n", (double)stats->total.source_bytes / 1e6,
                  counted(cli, stats->files, "file"), (double)stats->archive_bytes / 1e6);
    print_troubles(cli, stats->skipped, stats->failures);
}

static int show_stats(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    archive *store = cli_open_archive(cli);
    if (!store)
        return cli_report(cli);
    sql *db = archive_read(store);
    intake_stats stats = census_stats(db, cli->arena);
    bool counted_all = archive_end(store, db, &cli->error);
    archive_close(store);
    if (!counted_all)
        return cli_report(cli);
    if (cli->json)
        cli_print_json(cli, &intake_stats_descriptor, &stats);
    else
        print_stats(cli, &stats);
    return CLI_OK;
}

static bool forget_named(cli *cli, archive *store, oa_str_list *forgotten)
{
    oa_str_list ids = {0};
    sql *db = archive_read(store);
    for (session_name name;
         ids.count < cli->operands.count && names_find_session(db, cli->operands.items[ids.count], cli->arena, &name);)
        OA_APPEND(cli->arena, &ids, name.public_id);
    return archive_end(store, db, &cli->error) && import_forget(store, ids, cli->arena, forgotten, &cli->error);
}

static int forget(cli *cli)
{
    oa_opt_bool undo = {0};
    const cli_flag flags[] = {
        {.name = "undo", .boolean = &undo, .help = "Let the next import bring them back, if their files remain"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    oa_str_list ids = cli->operands;
    archive *store = cli_open_archive(cli);
    bool is_done = store && (undo.value ? import_unforget(store, ids, &cli->error) : forget_named(cli, store, &ids));
    archive_close(store);
    if (!is_done)
        return cli_report(cli);
    if (cli->json)
        cli_print_json(cli, &intake_session_ids_descriptor,
                       &(intake_session_ids){.items = ids.items, .count = ids.count});
    for (size_t i = 0; i < ids.count && !cli->json; i++)
        display_line(stdout, DISPLAY_PLAIN, undo.value ? "An import may bring back %s" : "Forgot %s", ids.items[i].ptr);
    return CLI_OK;
}

const cli_verb archive_stats_verb = {
    .name = "stats",
    .summary = "Count what the archive holds, and list what could not be read",
    .run = show_stats,
};

const cli_verb archive_forget_verb = {
    .name = "forget",
    .operands = "SESSION...",
    .summary = "Remove sessions and their subagents, and keep them out",
    .details = "The archive's copy goes too. The files that they came from are left alone.",
    .run = forget,
};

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
