/* The consent summary. It errs on the wide side: a scope that a template fills in may be any that the Host has. */
#include "engine/workflow/ensemble/consent.h"

#include <stdlib.h>

static void add_policy(consent *self, agent_approvals own)
{
    agent_approvals policy = agent_approvals_combine(self->flow->approvals, own);
    if (self->approvals == AGENT_APPROVALS_UNSTATED || policy < self->approvals)
        self->approvals = policy;
}

static void add_scopes(consent *self, const tools_grants *grants, tools_grant_kind kind)
{
    oa_str_list scopes = grants_scopes(grants, kind);
    for (size_t i = 0; i < scopes.count; i++)
        OA_APPEND(self->arena, &self->scopes[kind], scopes.items[i]);
}

void consent_add_agent(consent *self, const host_agent_spec *spec, const tools_grants *grants)
{
    OA_APPEND(self->arena, &self->agents, spec ? spec->name : OA_STR(AGENT_DEFAULT_NAME));
    add_policy(self, spec ? agent_spec_approvals(spec) : AGENT_APPROVALS_UNSTATED);
    for (tools_grant_kind kind = GRANTS_FIRST_KIND; kind <= GRANTS_LAST_KIND; kind++) {
        if (grants)
            add_scopes(self, grants, kind);
        else
            self->takes_the_hosts[kind] = true;
    }
}

/* The one scope that a call names; absent if it names none. A fetch names none, as it may be redirected. */
static oa_str scope_of(const ensemble_call *call, tools_grant_kind kind)
{
    oa_json_array argv = oa_json_items(oa_json_get(call->args, "argv"));
    if (kind == TOOLS_GRANT_KIND_READ || kind == TOOLS_GRANT_KIND_WRITE)
        return oa_json_string(oa_json_get(call->args, "path"));
    if (kind == TOOLS_GRANT_KIND_EXEC && argv.count > 0)
        return oa_json_string(&argv.items[0]);
    if (kind == TOOLS_GRANT_KIND_OBSERVE)
        return OA_STR(TOOL_OBSERVED_SURFACE);
    if (kind == TOOLS_GRANT_KIND_ARCHIVE)
        return OA_STR(TOOL_ARCHIVE_SCOPE);
    return kind == TOOLS_GRANT_KIND_MCP ? tool_server_of(call->tool) : (oa_str){0};
}

/* The scope as a grant, in its canonical spelling. False if it is a template, or is no valid scope. */
static bool grant_for(tools_grant_kind kind, oa_str scope, oa_arena *arena, tools_grants *grants)
{
    if (!scope.ptr || memmem(scope.ptr, scope.len, "{{", 2))
        return false;
    tools_grants as_written = {0};
    grants_add(&as_written, kind, scope, arena);
    oa_error ignored;
    return grants_parse(tools_grants_to_json(&as_written, arena), arena, grants, &ignored);
}

tools_grants consent_add_call(consent *self, const ensemble_call *call, const tool *builtin)
{
    OA_APPEND(self->arena, &self->tools, call->tool);
    add_policy(self, AGENT_APPROVALS_UNSTATED);
    tools_grant_kind kind = builtin ? builtin->kind : TOOLS_GRANT_KIND_MCP;
    if (kind == TOOLS_GRANT_KIND_EXEC) {
        const oa_json *writes = oa_json_get(call->args, "writes");
        self->takes_the_hosts[TOOLS_GRANT_KIND_READ] = true;
        self->takes_the_hosts[TOOLS_GRANT_KIND_WRITE] |= oa_json_is_true(writes) || oa_json_is(writes, OA_JSON_STRING);
    }
    tools_grants needed;
    if (!grant_for(kind, scope_of(call, kind), self->arena, &needed)) {
        self->takes_the_hosts[kind] = true;
        return (tools_grants){0};
    }
    add_scopes(self, &needed, kind);
    return needed;
}

static int compare_strings(const void *a, const void *b)
{
    return oa_str_compare(*(const oa_str *)a, *(const oa_str *)b);
}

static oa_str_list distinct(oa_str_list list)
{
    if (list.count < 2)
        return list;
    qsort(list.items, list.count, sizeof *list.items, compare_strings);
    size_t kept = 1;
    for (size_t i = 1; i < list.count; i++)
        if (!oa_str_equal(list.items[kept - 1], list.items[i]))
            list.items[kept++] = list.items[i];
    list.count = kept;
    return list;
}

static oa_str_list finish_scopes(consent *self, tools_grant_kind kind)
{
    if (self->takes_the_hosts[kind])
        add_scopes(self, self->host_grants, kind);
    return distinct(self->scopes[kind]);
}

ensemble_consent consent_finish(consent *self)
{
    if (self->approvals == AGENT_APPROVALS_UNSTATED)
        add_policy(self, AGENT_APPROVALS_UNSTATED);
    return (ensemble_consent){
        .steps = (int64_t)self->flow->steps.count,
        .agents = distinct(self->agents),
        .tools = distinct(self->tools),
        .reads = finish_scopes(self, TOOLS_GRANT_KIND_READ),
        .writes = finish_scopes(self, TOOLS_GRANT_KIND_WRITE),
        .network = finish_scopes(self, TOOLS_GRANT_KIND_NETWORK),
        .exec = finish_scopes(self, TOOLS_GRANT_KIND_EXEC),
        .mcp = finish_scopes(self, TOOLS_GRANT_KIND_MCP),
        .observe = finish_scopes(self, TOOLS_GRANT_KIND_OBSERVE),
        .archive = finish_scopes(self, TOOLS_GRANT_KIND_ARCHIVE),
        .approvals = oa_cstr(agent_approvals_name(self->approvals)),
    };
}
