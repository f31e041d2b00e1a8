#include "tools/conifer/cli_help.h"

#define NAME_WIDTH 30

static void print_row(const char *name, const char *text)
{
    cli_print("  %-*s %s\n", NAME_WIDTH, name, text);
}

static void print_verbs(const cli *cli)
{
    cli_print("Commands:\n");
    for (const cli_verb *const *entry = cli->verb->verbs; *entry; entry++) {
        const cli_verb *verb = *entry;
        const char *operands = verb->verbs ? "COMMAND" : verb->operands;
        if (verb->summary)
            print_row(oa_str_format(cli->arena, "%s %s", verb->name, operands ? operands : "").ptr, verb->summary);
    }
    cli_print("\n`%s COMMAND --help` describes a command.\n", cli->command);
}

static void print_flags(const cli *cli, const cli_flag *flags)
{
    cli_print("Flags:\n");
    for (const cli_flag *flag = flags; flag->name; flag++)
        print_row(oa_str_format(cli->arena, "--%s %s", flag->name, flag->value ? flag->value : "").ptr, flag->help);
}

void cli_print_help(const cli *cli, const cli_flag *flags)
{
    const cli_verb *verb = cli->verb;
    const char *operands = verb->verbs ? "COMMAND" : verb->operands;
    cli_print("Usage: %s%s%s [FLAG]...\n\n", cli->command, operands ? " " : "", operands ? operands : "");
    if (verb->summary)
        cli_print("%s.\n\n", verb->summary);
    if (verb->details)
        cli_print("%s\n\n", verb->details);
    if (verb->verbs)
        print_verbs(cli);
    else
        print_flags(cli, flags);
}

/* Only the verb knows its flags, so it is asked for its help. A hidden one has none to give. */
void cli_describe(const cli_verb *verb, const char *command, void (*describe)(const cli *cli, const cli_flag *flags),
                  oa_arena *arena)
{
    char *arguments[] = {"--help", NULL};
    cli asking = {.arena = arena, .verb = verb, .command = command, .arguments = arguments, .describe = describe};
    if (verb->verbs)
        describe(&asking, NULL);
    else if (verb->summary)
        verb->run(&asking);
}
