#include "tools/conifer/archive.h"

#include "engine/base/home.h"
#include "tools/conifer/display.h"
#include "tools/conifer/verbs.h"

#include <ctype.h>

archive *cli_open_archive(cli *cli)
{
    wall_clock *clock = OA_NEW(cli->arena, wall_clock);
    clock_init(clock);
    const char *home = home_open(cli->arena, &cli->error);
    return home ? archive_open(home, clock, &cli->error) : NULL;
}

oa_str archive_one_line(oa_str text, size_t limit, oa_arena *arena)
{
    oa_buf line = {.arena = arena};
    text = oa_str_trim(text);
    for (size_t i = 0; i < text.len && line.len <= limit; i++) {
        if (!isspace((unsigned char)text.ptr[i]))
            oa_buf_putc(&line, text.ptr[i]);
        else if (line.len > 0 && line.data[line.len - 1] != ' ')
            oa_buf_putc(&line, ' ');
    }
    return oa_buf_str(&line);
}

oa_str archive_gist(oa_str text, size_t limit, oa_arena *arena)
{
    return display_gist(archive_one_line(text, limit, arena), limit, arena);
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
