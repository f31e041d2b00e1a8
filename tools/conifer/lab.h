/* The verbs of `conifer lab`. */
#ifndef TOOLS_CONIFER_LAB_H
#define TOOLS_CONIFER_LAB_H

#include "host_client.h"
#include "lab_types.h"
#include "tools/conifer/display.h"
#include "tools/conifer/remote.h"

extern const cli_verb lab_graph_verb;
extern const cli_verb lab_ops_verb;
extern const cli_verb lab_stub_verb;
extern const cli_verb lab_kernels_verb;
extern const cli_verb lab_configs_verb;
extern const cli_verb lab_save_verb;
extern const cli_verb lab_validate_verb;

/* Reads a reply's body as the shape that this Host gives it. */
static inline void lab_read_reply(cli *cli, const oa_http_reply *reply, const oa_type *type, void *out)
{
    remote_read(cli, oa_json_parse(reply->body, cli->arena, &cli->error), type, out);
}

static inline void lab_show_outcome(bool passed, oa_str subject, oa_str message)
{
    display_line(stdout, passed ? DISPLAY_PLAIN : DISPLAY_RED, "%s  %.*s%s%.*s", passed ? "ok  " : "FAIL",
                 OA_STR_ARG(subject), subject.len > 0 ? ": " : "", OA_STR_ARG(message));
}

#endif
