/* Everything that is wrong with an Ensemble on one Host, and what running it would allow. Any thread may call. */
#ifndef ENGINE_WORKFLOW_ENSEMBLE_LINT_H
#define ENGINE_WORKFLOW_ENSEMBLE_LINT_H

#include "engine/grants/grants.h"
#include "engine/workflow/ensemble/ensemble.h"

/* What the Host has for steps to use. */
typedef struct ensemble_setting {
    host_agent_spec_list agents; /* from agents_list() */
    const tools_grants *grants;  /* the Host's own */

    /* As toolbox_catalog_of(), for the MCP servers that the Ensemble names. */
    host_tool_catalog_entry_list (*list_tools)(void *context, oa_str_list servers, oa_arena *arena);
    void *context;
} ensemble_setting;

/*
 * The report is in the arena. `stored_as` is the name that the Ensemble must declare, or absent for any. `out` is
 * whole only when the report is `ok`.
 */
host_lint_report ensemble_lint(oa_str source, oa_str stored_as, const ensemble_setting *setting, oa_arena *arena,
                               ensemble *out);

#endif
