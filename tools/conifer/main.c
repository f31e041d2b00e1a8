#include "tools/conifer/verbs.h"

#include <stdio.h>

/* In the order that the help lists them, one to a line. */
/* clang-format off */
static const cli_verb *const verbs[] = {
    &serve_verb,
    &open_verb,
    &run_verb,
    &pending_verb,
    &approve_verb,
    &discard_verb,
    &undo_verb,
    &agents_verb,
    &flow_verb,
    &sessions_verb,
    &archive_verb,
    &observe_verb,
    &peers_verb,
    &pull_verb,
    &lab_verb,
    &recorder_verb,
    &canopy_verb,
    &leg_verb,
    &record_verb,
    &proxy_verb,
    &journal_verb,
    &token_verb,
    &routes_verb,
    &doctor_verb,
    &backup_verb,
    &version_verb,
    &complete_verb,
    &manual_verb,
    NULL,
};
/* clang-format on */

const cli_verb conifer_program = {
    .name = "conifer",
    .summary = "Conifer is a local host for agents and their workflows",
    .verbs = verbs,
};

int main(int argc, char **argv)
{
    oa_arena arena = {0};
    cli cli = {
        .arena = &arena, .verb = &conifer_program, .command = conifer_program.name, .arguments = argv + (argc > 0)};
    int status = cli_run(&cli);
    if (status == CLI_OK && ferror(stdout)) {
        cli_note("conifer: cannot write to standard output\n");
        status = CLI_FAILED;
    }
    oa_arena_free(&arena);
    return status;
}
