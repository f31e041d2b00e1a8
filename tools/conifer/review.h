/* Showing staged changes, and settling them. Failures are left in `cli->error`. */
#ifndef TOOLS_CONIFER_REVIEW_H
#define TOOLS_CONIFER_REVIEW_H

#include "host_client.h"
#include "tools/conifer/display.h"

/* Its summary, and then its diff or its whole arguments. */
void review_show(cli *cli, FILE *stream, const host_pending_change *change);

/* Each says what came of it, on `stream`. An approved command that fails is a failure. `note` may be absent. */
bool review_approve(cli *cli, const oa_client *client, oa_str id, FILE *stream);
bool review_discard(cli *cli, const oa_client *client, oa_str id, oa_str note, FILE *stream);

typedef enum review_mode {
    REVIEW_ASK,     /* on standard error, with the answers from standard input */
    REVIEW_APPROVE, /* all but those in doubt, up to the first failure */
    REVIEW_LEAVE,
} review_mode;

/* What the flags --yes and --no-review, and --json, come to. */
review_mode review_mode_of(const cli *cli, oa_opt_bool yes, oa_opt_bool review);

/* clang-format off */
#define REVIEW_FLAGS(yes, review) \
    {.name = "yes", .boolean = (yes), .help = "Approve the staged changes without asking"}, \
    {.name = "review", .boolean = (review), .help = "Ask about each staged change; --no-review leaves them staged"}
/* clang-format on */

/* Goes through those of `ids` that are still staged, or through the whole queue if `ids` is NULL. */
bool review_changes(cli *cli, const oa_client *client, const oa_str_list *ids, review_mode mode);

#endif
