/* The --help of a verb or a group, made from its tables. */
#ifndef TOOLS_CONIFER_CLI_HELP_H
#define TOOLS_CONIFER_CLI_HELP_H

#include "tools/conifer/cli.h"

void cli_print_help(const cli *cli, const cli_flag *flags);

/* Hands a verb and its flags, which end with --json and --help, to `describe`. A group has NULL for flags. */
void cli_describe(const cli_verb *verb, const char *command, void (*describe)(const cli *cli, const cli_flag *flags),
                  oa_arena *arena);

#endif
