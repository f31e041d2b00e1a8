/* Running the command as a person or a script would. */
#ifndef TESTS_TOOLS_CONIFER_TYPING_H
#define TESTS_TOOLS_CONIFER_TYPING_H

#include "tests/handlers/agent/scene.h"

#define conifer(...) test_run(CONIFER_PROGRAM, __VA_ARGS__)

/* With `input` piped to it. */
#define conifer_fed(input, ...) test_run("sh", "-c", "printf %s \"$0\" | \"$@\"", (input), CONIFER_PROGRAM, __VA_ARGS__)

/* Expect the exit status 0 or 1, and give standard output or standard error. */
const char *output_of(test_output output);
const char *failure_of(test_output output);

/* The command on a terminal of its own. */
typedef struct terminal {
    pid_t pid;
    int fd;
    oa_buf screen; /* all that it has shown */
    size_t seen;
} terminal;

#define terminal_start(...) terminal_start_argv((const char *const[]){CONIFER_PROGRAM, __VA_ARGS__, NULL})
terminal terminal_start_argv(const char *const *argv);

/* Reads on until `text` is shown. */
void terminal_await(terminal *self, const char *text);
void terminal_type(terminal *self, const char *keys);

/* Reads to the end, and gives the exit status, or 128 plus the signal. */
int terminal_finish(terminal *self);

#endif
