/* What an AgentSpec means: its one canonical form, and the settings that are read out of it. */
#ifndef ENGINE_AGENT_SPEC_H
#define ENGINE_AGENT_SPEC_H

#include "host_types.h"

/* The agent of a task or step that names none. */
#define AGENT_DEFAULT_NAME "default"

/* How staged changes are settled after a turn, from the most permissive to the least. */
typedef enum agent_approvals {
    AGENT_APPROVALS_UNSTATED, /* acts as prompt */
    AGENT_APPROVALS_AUTO,
    AGENT_APPROVALS_PROMPT,
    AGENT_APPROVALS_DENY,
} agent_approvals;

/* What an agent asks of placement. Each part may be absent. */
typedef struct agent_placement {
    oa_str model;
    oa_str hint_kind; /* "id" or "kind" */
    oa_str hint_value;
} agent_placement;

/*
 * Checks what the schema leaves open (name, grants, model request), folds `system` into `persona`, and turns
 * `approvals` into the bare policy. The error lists every violation.
 */
bool agent_spec_normalize(host_agent_spec *spec, oa_arena *arena, oa_error *error);

/* Adds the violations of one part of a value, or else its sentence, under that part's JSON pointer. */
void agent_violations_add(oa_violation_list *all, const char *pointer, const oa_error *error, oa_arena *arena);

/* Fails with one violation. */
bool agent_fail_at(const char *pointer, const char *message, oa_arena *arena, oa_error *error);

/* These take a normalized spec. */
agent_approvals agent_spec_approvals(const host_agent_spec *spec);
agent_placement agent_spec_placement(const host_agent_spec *spec, oa_arena *arena);

/* The stricter of the policies that are stated, or prompt if neither is. */
agent_approvals agent_approvals_combine(agent_approvals a, agent_approvals b);

agent_approvals agent_approvals_named(oa_str name);
const char *agent_approvals_name(agent_approvals approvals);

#endif
