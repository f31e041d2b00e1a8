/* Running conifer-codegen. */
#ifndef TESTS_CODEGEN_CODEGEN_H
#define TESTS_CODEGEN_CODEGEN_H

#include "tests/support/test.h"

#define run_codegen(...) test_run((BUILD_DIR "/conifer-codegen"), __VA_ARGS__)

/* Gives all that a program printed, if it ended with this status. */
static inline const char *expect_status(int status, test_output output)
{
    ck_assert_msg(output.status == status, "exit %d, not %d: %.1200s%.1200s", output.status, status, output.out,
                  output.err);
    return test_format("%s%s", output.out, output.err);
}

/* Replaces the first `old` in a file, which must have one. */
static inline void edit_file(const char *path, const char *old, const char *replacement)
{
    const char *text = test_read_file(path);
    const char *found = strstr(text, old);
    ck_assert_msg(found, "%s has no \"%s\"", path, old);
    test_write_file(path, test_format("%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old)));
}

#endif
