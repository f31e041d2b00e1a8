/* conifer complete WORD...: what may follow these words, one to a line, for the shells' completion scripts. */
#include "tools/conifer/cli_help.h"
#include "tools/conifer/verbs.h"

static void print_candidates(const cli *cli, const cli_flag *flags)
{
    for (const cli_verb *const *verb = cli->verb->verbs; verb && *verb; verb++)
        if ((*verb)->summary)
            cli_print("%s\t%s\n", (*verb)->name, (*verb)->summary);
    for (const cli_flag *flag = flags; flag && flag->name; flag++)
        cli_print("--%s\t%s\n", flag->name, flag->help);
}

static int complete(cli *cli)
{
    const cli_verb *verb = &conifer_program;
    for (char **word = cli->arguments; *word && verb->verbs; word++) {
        const cli_verb *named = cli_find_verb(verb, *word);
        if (!named && (*word)[0] != '-' && strcmp(*word, "help") != 0)
            return CLI_OK;
        verb = named ? named : verb;
    }
    cli_describe(verb, verb->name, print_candidates, cli->arena);
    return CLI_OK;
}

const cli_verb complete_verb = {.name = "complete", .run = complete};
