/* The parts of `conifer flow`. Failures are left in `cli->error`. */
#ifndef TOOLS_CONIFER_FLOW_H
#define TOOLS_CONIFER_FLOW_H

#include "runs_types.h"
#include "tools/conifer/remote.h"
#include "tools/conifer/review.h"

/* flow_store.c */
extern const cli_verb flow_list_verb, flow_lint_verb, flow_add_verb, flow_fork_verb, flow_remove_verb;

/* flow_run.c */
extern const cli_verb flow_run_verb, flow_resume_verb;

/* flow_show.c */
extern const cli_verb flow_show_verb;

typedef struct flow_state {
    host_get_run_result reply;
    runs_detail detail;
} flow_state;

bool flow_fetch(cli *cli, const oa_client *client, oa_str id, flow_state *state);

/* Says where the run stands and what would move it on, on `stream`; its result goes to standard output. */
void flow_describe(cli *cli, const flow_state *state, FILE *stream);

/* One line for a step that has ended. */
void flow_show_step(FILE *stream, oa_str id, bool ok, int64_t ms);

/*
 * flow_inputs.c: the operands after the first, each KEY=VALUE, as an object; NULL if there are none. A value is text
 * unless `schema`, which may be NULL, gives its key another type. False after cli_misuse().
 */
bool flow_read_inputs(cli *cli, const oa_json *schema, const oa_json **inputs);

#endif
