/* The --help of a verb or a group, made from its tables. */
#ifndef TOOLS_CONIFER_CLI_HELP_H
#define TOOLS_CONIFER_CLI_HELP_H

#include "tools/conifer/cli.h"

void cli_print_help(const cli *cli, const cli_flag *flags);

#endif
