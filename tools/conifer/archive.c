#include "tools/conifer/archive.h"

#include "engine/base/home.h"
#include "tools/conifer/verbs.h"

archive *cli_open_archive(cli *cli)
{
    wall_clock *clock = OA_NEW(cli->arena, wall_clock);
    clock_init(clock);
    const char *home = home_open(cli->arena, &cli->error);
    return home ? archive_open(home, clock, &cli->error) : NULL;
}

/* clang-format off */
static const cli_verb *const verbs[] = {
    &archive_import_verb,
    &archive_watch_verb,
    &archive_discover_verb,
    &archive_stats_verb,
    &archive_forget_verb,
    &archive_rebuild_verb,
    &archive_search_verb,
    &archive_read_verb,
    &archive_query_verb,
    &archive_explain_verb,
    &archive_assert_verb,
    NULL,
};
/* clang-format on */

const cli_verb archive_verb = {.name = "archive", .summary = "Import and search every AI conversation", .verbs = verbs};
