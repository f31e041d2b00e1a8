/* All that the command prints goes through here, so none of it can control the terminal. */
#include "engine/text/text.h"
#include "handlers/problem.h"
#include "oa/server.h"
#include "tools/conifer/cli.h"

#include <stdio.h>

OA_PRINTF(2, 0) static void print_safely(FILE *stream, const char *format, va_list arguments)
{
    oa_arena arena = {0};
    oa_buf text = {.arena = &arena};
    oa_buf_vprintf(&text, format, arguments);
    fputs(text_for_terminal(oa_buf_str(&text), &arena).ptr, stream);
    fflush(stream);
    oa_arena_free(&arena);
}

void cli_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_safely(stdout, format, arguments);
    va_end(arguments);
}

void cli_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_safely(stderr, format, arguments);
    va_end(arguments);
}

void cli_print_json(cli *cli, const oa_type *type, const void *value)
{
    cli_print("%s\n", oa_encode_text(type, value, cli->arena).ptr);
}

int cli_misuse(cli *cli, const char *format, ...)
{
    oa_buf complaint = {.arena = cli->arena};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&complaint, format, arguments);
    va_end(arguments);
    cli_note("conifer: %s\nSee `%s --help`.\n", oa_buf_str(&complaint).ptr, cli->command);
    return CLI_MISUSED;
}

int cli_report(cli *cli)
{
    if (cli->json) {
        control_error_reply reply = problem_of_error(&cli->error, oa_error_status(cli->error.kind), cli->arena);
        cli_note("%s\n", control_error_reply_encode(&reply, cli->arena).ptr);
        return CLI_FAILED;
    }
    cli_note("conifer: %s\n", cli->error.message);
    /* The sentence quotes the first violation, with its path unless its message says where it is. */
    oa_violation_list all = cli->error.violations;
    for (size_t i = 1; i < all.count; i++) {
        if (oa_str_is(all.items[0].message, cli->error.message))
            cli_note("conifer: %.*s\n", OA_STR_ARG(all.items[i].message));
        else
            cli_note("conifer: %.*s %.*s\n", OA_STR_ARG(all.items[i].path), OA_STR_ARG(all.items[i].message));
    }
    return CLI_FAILED;
}
