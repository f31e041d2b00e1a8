/* An archive in the test's scratch folder, and logs to import into it. */
#ifndef TESTS_ENGINE_ARCHIVE_IMPORT_IMPORTING_H
#define TESTS_ENGINE_ARCHIVE_IMPORT_IMPORTING_H

#include "engine/archive/import/import.h"
#include "tests/support/test.h"

/* A case whose tests each get an empty archive, and end by checking that its index and totals are sound. */
TCase *importing_case(Suite *suite, const char *name);
archive *importing_archive(void);

/* Imports a file or folder of the scratch folder. */
intake_report import_path(const char *name);

/* Writes a file there, and imports it. */
intake_report import_text(const char *name, const char *text);

/* The rows of a query, with "|" between columns and " " between rows. NULL is "-". */
const char *rows_of(const char *query);
#define assert_rows(query, expected) ck_assert_str_eq(rows_of(query), (expected))

/* Everything that was derived from the copies, for comparing two moments. */
const char *importing_dump(void);

/* How many blocks hold the word. */
int64_t hits_of(const char *word);

/* A prompt in Claude Code's format, with its line feed. */
const char *prompt_line(const char *session, int number, const char *text);

#endif
