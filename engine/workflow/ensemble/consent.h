/* Adding up what a run may do, step by step. For lint.c. */
#ifndef ENGINE_WORKFLOW_ENSEMBLE_CONSENT_H
#define ENGINE_WORKFLOW_ENSEMBLE_CONSENT_H

#include "engine/tools/tools.h"
#include "engine/workflow/ensemble/ensemble.h"

/* Start one with its first three members. Its lists hold repeats until the end. */
typedef struct consent {
    oa_arena *arena;
    const ensemble *flow;
    const tools_grants *host_grants;

    oa_str_list agents;
    oa_str_list tools;
    oa_str_list scopes[GRANTS_LAST_KIND + 1];
    bool takes_the_hosts[GRANTS_LAST_KIND + 1];
    agent_approvals approvals; /* the most permissive so far */
} consent;

/* `spec` is NULL for the bare default agent, and `grants` is NULL if it names none and so has the Host's. */
void consent_add_agent(consent *self, const host_agent_spec *spec, const tools_grants *grants);

/* Gives the grants that the call is already known to need. `builtin` is NULL for an MCP tool. */
tools_grants consent_add_call(consent *self, const ensemble_call *call, const tool *builtin);

ensemble_consent consent_finish(consent *self);

#endif
