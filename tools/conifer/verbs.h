/* The verbs of the `conifer` command. Each is defined in the file of its name. */
#ifndef TOOLS_CONIFER_VERBS_H
#define TOOLS_CONIFER_VERBS_H

#include "tools/conifer/cli.h"

extern const cli_verb journal_verb;
extern const cli_verb pull_verb;
extern const cli_verb routes_verb;
extern const cli_verb serve_verb;
extern const cli_verb token_verb;
extern const cli_verb version_verb;

#endif
