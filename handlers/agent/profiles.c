/* /agent/v1/agents: the AgentSpec store. */
#include "engine/agent/agents.h"
#include "handlers/handlers.h"
#include "host_server.h"

int host_list_profiles(host_list_profiles_call *call)
{
    host_agent_spec_list specs;
    if (!agents_list(host_of(call)->agents, call->arena, &specs, &call->error))
        return reply_error(call);
    return host_list_profiles_ok(call, &specs);
}

int host_create_profile(host_create_profile_call *call)
{
    if (!agents_create(host_of(call)->agents, &call->body, call->arena, &call->error))
        return reply_error(call);
    return host_create_profile_created(call, &call->body);
}

int host_get_profile(host_get_profile_call *call)
{
    host_agent_spec spec;
    if (!agents_find(host_of(call)->agents, call->name, call->arena, &spec, &call->error))
        return reply_error(call);
    return host_get_profile_ok(call, &spec);
}

int host_update_profile(host_update_profile_call *call)
{
    if (!agents_put(host_of(call)->agents, call->name, &call->body, call->arena, &call->error))
        return reply_error(call);
    return host_update_profile_ok(call, &call->body);
}

int host_delete_profile(host_delete_profile_call *call)
{
    if (!agents_delete(host_of(call)->agents, call->name, &call->error))
        return reply_error(call);
    return host_delete_profile_no_content(call);
}
