/* The verbs of `conifer archive`, and what they share. */
#ifndef TOOLS_CONIFER_ARCHIVE_H
#define TOOLS_CONIFER_ARCHIVE_H

#include "engine/archive/archive.h"
#include "tools/conifer/cli.h"

extern const cli_verb archive_assert_verb;
extern const cli_verb archive_discover_verb;
extern const cli_verb archive_explain_verb;
extern const cli_verb archive_forget_verb;
extern const cli_verb archive_import_verb;
extern const cli_verb archive_query_verb;
extern const cli_verb archive_rebuild_verb;
extern const cli_verb archive_stats_verb;
extern const cli_verb archive_watch_verb;
extern const cli_verb archive_read_verb;
extern const cli_verb archive_search_verb;

/* This home's archive, whether or not a Host runs. The caller closes it. Sets `cli->error` on failure. */
archive *cli_open_archive(cli *cli);

/* With each run of white space as one space. It stops once it is longer than `limit` bytes. */
oa_str archive_one_line(oa_str text, size_t limit, oa_arena *arena);

/* The same, as display_gist() shows it. */
oa_str archive_gist(oa_str text, size_t limit, oa_arena *arena);

#endif
