/* The verbs of the `conifer` command. Each is defined in the file of its name; the queue's are in pending.c. */
#ifndef TOOLS_CONIFER_VERBS_H
#define TOOLS_CONIFER_VERBS_H

#include "tools/conifer/cli.h"

/* The group of them all. */
extern const cli_verb conifer_program;

extern const cli_verb agents_verb;
extern const cli_verb approve_verb;
extern const cli_verb archive_verb;
extern const cli_verb backup_verb;
extern const cli_verb complete_verb;
extern const cli_verb canopy_verb;
extern const cli_verb discard_verb;
extern const cli_verb doctor_verb;
extern const cli_verb manual_verb;
extern const cli_verb flow_verb;
extern const cli_verb journal_verb;
extern const cli_verb lab_verb;
extern const cli_verb leg_verb;
extern const cli_verb observe_verb;
extern const cli_verb open_verb;
extern const cli_verb peers_verb;
extern const cli_verb pending_verb;
extern const cli_verb proxy_verb;
extern const cli_verb pull_verb;
extern const cli_verb record_verb;
extern const cli_verb recorder_verb;
extern const cli_verb routes_verb;
extern const cli_verb run_verb;
extern const cli_verb serve_verb;
extern const cli_verb sessions_verb;
extern const cli_verb token_verb;
extern const cli_verb undo_verb;
extern const cli_verb version_verb;

#endif
