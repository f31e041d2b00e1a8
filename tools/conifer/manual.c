/* conifer manual: the man page, made from the tables that the help is made from. */
#include "tools/conifer/cli_help.h"
#include "tools/conifer/verbs.h"

static const char opening[] = ".TH CONIFER 1 \"\" \"Conifer " CONIFER_VERSION "\"\n"
                              ".SH NAME\nconifer \\- a local host for agents and their workflows\n"
                              ".SH SYNOPSIS\n.B conifer\n.I COMMAND\n.RI [ FLAG ]...\n"
                              ".SH DESCRIPTION\n.B conifer serve\n"
                              "runs the Host, and the other commands use it or its files.\n"
                              "Every command takes\n.B \\-\\-help\nand\n.BR \\-\\-json .\n"
                              ".SH COMMANDS\n";

static const char closing[] = ".SH EXIT STATUS\n0 for success, 1 for a failure, and 2 for wrong arguments.\n"
                              ".SH ENVIRONMENT\n"
                              ".TP\n.B CONIFER_HOME\nThe folder of all state, by default\n.IR ~/.conifer .\n"
                              ".TP\n.B CONIFER_SERVE_AUTH_TOKEN\nThe Host's bearer token.\n"
                              ".TP\n.B CONIFER_UPSTREAM_API_KEY\nThe key for an upstream model server.\n"
                              ".TP\n.B NO_COLOR\nTurns colour off.\n"
                              ".SH FILES\n.TP\n.I $CONIFER_HOME/config.toml\nThe Host's settings.\n"
                              ".SH SEE ALSO\nThe manual, in\n.I share/doc/conifer\nof the installation.\n";

/* A line of text that roff takes for nothing else. */
static void print_text(const char *format_start, const char *text, oa_arena *arena)
{
    oa_buf line = {.arena = arena};
    for (; *text; text++) {
        if (*text == '\\')
            oa_buf_puts(&line, "\\e");
        else if (*text == '-')
            oa_buf_puts(&line, "\\-");
        else if (*text == '\n')
            oa_buf_puts(&line, "\n.br\n\\&");
        else
            oa_buf_putc(&line, *text);
    }
    cli_print("%s%s\n", format_start, oa_buf_str(&line).ptr);
}

static void print_verb(const cli *cli, const cli_flag *flags)
{
    const cli_verb *verb = cli->verb;
    oa_arena *arena = cli->arena;
    if (verb != &conifer_program) {
        const char *operands = verb->verbs ? "COMMAND" : verb->operands;
        print_text(".SS ", oa_str_format(arena, "%s %s", cli->command, operands ? operands : "").ptr, arena);
        print_text("\\&", oa_str_format(arena, "%s.", verb->summary).ptr, arena);
    }
    if (verb->details)
        print_text(".PP\n\\&", verb->details, arena);
    for (const cli_flag *flag = flags; flag && strcmp(flag->name, "json") != 0; flag++) {
        print_text(".TP\n.B ", oa_str_format(arena, "--%s %s", flag->name, flag->value ? flag->value : "").ptr, arena);
        print_text("\\&", flag->help, arena);
    }
    for (const cli_verb *const *inner = verb->verbs; inner && *inner; inner++)
        if ((*inner)->summary)
            cli_describe(*inner, oa_str_format(arena, "%s %s", cli->command, (*inner)->name).ptr, print_verb, arena);
}

static int manual(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    cli_print("%s", opening);
    cli_describe(&conifer_program, conifer_program.name, print_verb, cli->arena);
    cli_print("%s", closing);
    return CLI_OK;
}

const cli_verb manual_verb = {.name = "manual", .run = manual};
