/*
 * What a verb of the `conifer` command is made of. A verb is one file, with a line in verbs.h and one in main.c:
 *
 *     static int greet(cli *cli)
 *     {
 *         oa_opt_bool loud = {0};
 *         const cli_flag flags[] = {{.name = "loud", .boolean = &loud, .help = "Shout"}, {0}};
 *         if (!cli_parse(cli, flags))
 *             return cli->status;
 *         ...
 *         if (!something(cli->operands.items[0], cli->arena, &cli->error))
 *             return cli_report(cli);
 *         return CLI_OK;
 *     }
 *
 *     const cli_verb greet_verb = {.name = "greet", .operands = "NAME", .summary = "Say hello", .run = greet};
 */
#ifndef TOOLS_CONIFER_CLI_H
#define TOOLS_CONIFER_CLI_H

#include "oa/codec.h"

/* Exit statuses. */
enum {
    CLI_OK,
    CLI_FAILED,
    CLI_MISUSED
};

typedef struct cli cli;

typedef struct cli_verb {
    const char *name;
    const char *operands; /* for the help, and to count them by: "NAME [FILE]", "PATH..."; NULL for none */
    const char *summary;  /* one line; without it the verb is left out of the help */
    const char *details;  /* more for its own help; may be NULL */
    int (*run)(cli *cli);
    const struct cli_verb *const *verbs; /* of a group, whose `run`, if any, is the default; ends with NULL */
} cli_verb;

/* A flag sets exactly one of the targets, and leaves it alone when absent. A table of flags ends with {0}. */
typedef struct cli_flag {
    const char *name;  /* without the dashes */
    const char *value; /* what the help calls its value */
    const char *help;
    oa_opt_bool *boolean; /* --name, or --no-name */
    oa_opt_int *integer;
    oa_str *text;
    oa_str_list *list; /* may repeat */
} cli_flag;

struct cli {
    oa_arena *arena; /* lives until the program ends */
    oa_error error;
    const cli_verb *verb;
    const char *command; /* such as "conifer flow run" */
    char **arguments;    /* those after the command; ends with NULL */

    void (*describe)(const cli *cli, const cli_flag *flags); /* unless NULL, takes the place of the help */

    /* Set by cli_parse(). */
    oa_str_list operands;
    bool json;
    int status;
};

/* Finds the verb that the arguments name, from `cli->verb` down, and runs it. Returns the exit status. */
int cli_run(cli *cli);

/* NULL if the group has no such verb. */
const cli_verb *cli_find_verb(const cli_verb *group, const char *name);

/*
 * Reads the arguments; `flags` may be NULL. Every verb also takes --help and --json. False means that it printed the
 * help or a complaint, and the verb should return `cli->status`.
 */
bool cli_parse(cli *cli, const cli_flag *flags);

/* Prints a complaint about the arguments, and returns CLI_MISUSED. */
OA_PRINTF(2, 3) int cli_misuse(cli *cli, const char *format, ...);

/* Prints `cli->error` to standard error, as JSON under --json, and returns CLI_FAILED. */
int cli_report(cli *cli);

/* Prints a value of a generated type as one line of JSON. */
void cli_print_json(cli *cli, const oa_type *type, const void *value);

/* printf for text that may come from anyone: no argument can send the terminal a control sequence. Flushes. */
OA_PRINTF(1, 2) void cli_print(const char *format, ...);

/* The same to standard error. */
OA_PRINTF(1, 2) void cli_note(const char *format, ...);

#endif
