/* The verbs of `conifer archive`, and what they share. */
#ifndef TOOLS_CONIFER_ARCHIVE_H
#define TOOLS_CONIFER_ARCHIVE_H

#include "engine/archive/import/import.h"
#include "tools/conifer/cli.h"

extern const cli_verb archive_import_verb;
extern const cli_verb archive_rebuild_verb;

/* This home's archive, whether or not a Host runs. The caller closes it. Sets `cli->error` on failure. */
archive *cli_open_archive(cli *cli);

/* Imports with a progress bar, prints the report, and returns the exit status. */
int cli_import_paths(cli *cli, archive *store, import_request request);

#endif
