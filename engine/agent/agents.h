/*
 * The AgentSpec store: one file, agents/NAME.toml, for each agent.
 *
 * Files are read on every call, so an edit by hand counts at once. Any thread may call. Specs come out normalized, in
 * the caller's arena.
 */
#ifndef ENGINE_AGENT_AGENTS_H
#define ENGINE_AGENT_AGENTS_H

#include "engine/agent/spec.h"

typedef struct agents agents;

agents *agents_open(const char *home, oa_error *error);
void agents_close(agents *store);

/* By name. A file that cannot be read is listed as its name and an `error` member. */
bool agents_list(agents *store, oa_arena *arena, host_agent_spec_list *specs, oa_error *error);

/* OA_ERROR_NOT_FOUND, or OA_ERROR_CONFLICT with the line at fault when the file is broken. */
bool agents_find(agents *store, oa_str name, oa_arena *arena, host_agent_spec *spec, oa_error *error);

/* As agents_find(), but an absent name means the default agent, which is a bare one unless it is stored. */
bool agents_resolve(agents *store, oa_str name, oa_arena *arena, host_agent_spec *spec, oa_error *error);

/* Both normalize `spec`. Creating fails with OA_ERROR_CONFLICT when the name is taken; `name` must be its. */
bool agents_create(agents *store, host_agent_spec *spec, oa_arena *arena, oa_error *error);
bool agents_put(agents *store, oa_str name, host_agent_spec *spec, oa_arena *arena, oa_error *error);

bool agents_delete(agents *store, oa_str name, oa_error *error);

#endif
