/* A toolbox and its queue without a Host, on the folders test_path("root") and test_path("state"). */
#ifndef TESTS_ENGINE_TOOLS_WORKSHOP_H
#define TESTS_ENGINE_TOOLS_WORKSHOP_H

#include "engine/journal/journal.h"
#include "engine/pending/pending.h"
#include "engine/tools/tools.h"
#include "tests/support/test.h"

/* Shaped like a private key, and put together here so that no source file is. */
#define FAKE_KEY                                                 \
    "-----BEGIN PRIVATE "                                        \
    "KEY-----\n" FAKE_KEY_LINE FAKE_KEY_LINE "-----END PRIVATE " \
    "KEY-----\n"
#define FAKE_KEY_LINE "secretsecretsecretsecretsecretsecretsecretsecretsecretsecretsecr\n"

typedef struct workshop {
    const char *root; /* these three may be set before it opens */
    const char *home;
    const char *mcp; /* the [mcp] table, as JSON */
    wall_clock clock;
    journal *journal;
    tools_grants grants;
    toolbox_parts parts;
    toolbox *toolbox;
    tool_caller caller; /* of use(): the session t1, with the Host's grants */
} workshop;

extern workshop shop;

/* Takes the values of --grant, or NULL. Opening it again is a restart. */
#define workshop_open(...) workshop_open_with((const char *const[]){__VA_ARGS__, NULL})
void workshop_open_with(const char *const *flags);
void workshop_close(void);

/* A case that closes the workshop after each test. */
TCase *workshop_case(Suite *suite, const char *name);

/* Narrows the caller to the grants in this JSON. */
void workshop_narrow(const char *grants);

tool_result use(const char *name, const char *args);
tool_result use_path(const char *name, const char *path);

/* Calls a tool, which must stage a change, and gives its id. */
oa_str stage(const char *name, const char *args);

/* These must succeed. */
tools_outcome approve(oa_str id);
host_pending_change_list queued(void);

/* NULL if the catalog has no such tool. */
const host_tool_catalog_entry *catalogued(const char *name);

/* A `cancelled` callback, which says so once the file that its context names exists. */
bool once_file_exists(void *path);

/* Each evaluates `result` once. */
#define assert_done(result, text) workshop_assert((result), TOOL_DONE, (text), __FILE__, __LINE__)
#define assert_failed(result, part) workshop_assert((result), TOOL_FAILED, (part), __FILE__, __LINE__)
#define assert_denied(result, fix_part) workshop_assert((result), TOOL_DENIED, (fix_part), __FILE__, __LINE__)
void workshop_assert(tool_result result, tool_status status, const char *expected, const char *file, int line);

#define assert_file(path, content) ck_assert_str_eq(test_read_file(path), (content))

#endif
