/* Which tools there are, and which of them a set of grants opens. */
#include "engine/base/sandbox.h"
#include "engine/mcp/mcp.h"
#include "engine/tools/call.h"

static bool is_granted(const tool *known, const tools_grants *grants)
{
    if (known->server)
        return grants_allow(grants, TOOLS_GRANT_KIND_MCP, oa_cstr(known->server));
    return grants_scopes(grants, known->kind).count > 0;
}

static bool works(const toolbox *self, const tool *known, oa_error *error)
{
    return known->kind != TOOLS_GRANT_KIND_EXEC || sandbox_works(self->parts.sandbox, error);
}

tool_list toolbox_offer(toolbox *self, const tools_grants *grants, oa_arena *arena)
{
    tool_list offered = {0};
    oa_error fault;
    for (const tool *const *builtin = tool_builtins; *builtin; builtin++)
        if (is_granted(*builtin, grants) && works(self, *builtin, &fault))
            OA_APPEND(arena, &offered, *builtin);

    tool_call listing = call_begin(self, &(tool_caller){.grants = grants}, arena);
    oa_str_list servers = mcp_names(self->parts.mcp);
    for (size_t i = 0; i < servers.count; i++) {
        tool_list remote = {0};
        if (grants_allow(grants, TOOLS_GRANT_KIND_MCP, servers.items[i]))
            remote_tools(&listing, servers.items[i], &remote);
        for (size_t j = 0; j < remote.count; j++)
            OA_APPEND(arena, &offered, remote.items[j]);
    }
    return offered;
}

/* The scope that an unlock hint names. No grant covers every host, so it names one that is reserved for examples. */
static oa_str unlocking_scope(const tool *known)
{
    if (known->server)
        return oa_cstr(known->server);
    if (known->kind == TOOLS_GRANT_KIND_OBSERVE)
        return OA_STR(TOOL_OBSERVED_SURFACE);
    if (known->kind == TOOLS_GRANT_KIND_ARCHIVE)
        return OA_STR(TOOL_ARCHIVE_SCOPE);
    if (grants_kind_is_path(known->kind))
        return OA_STR(".");
    return known->kind == TOOLS_GRANT_KIND_NETWORK ? OA_STR("example.com") : OA_STR("*");
}

static void lock(const toolbox *self, const tool *known, oa_arena *arena, host_tool_catalog_entry *entry)
{
    tools_grants wider = {0};
    grants_merge(&wider, self->parts.grants, arena);
    grants_add(&wider, known->kind, unlocking_scope(known), arena);
    entry->state = HOST_TOOL_CATALOG_ENTRY_STATE_LOCKED;
    entry->unlock_hint = permit_serve_command(self, &wider, self->parts.workspace->root, arena);
    OA_APPEND(arena, &entry->missing, oa_str_format(arena, "grant:%s", tools_grant_kind_name(known->kind).ptr));
}

static host_tool_catalog_entry describe(const toolbox *self, const tool *known, oa_arena *arena)
{
    host_tool_catalog_entry entry = {.name = oa_cstr(known->name), .state = HOST_TOOL_CATALOG_ENTRY_STATE_AVAILABLE};
    tools_catalog_details details = {.description = oa_cstr(known->description), .grant = known->kind};
    oa_json_map_extend(&entry.extra, tools_catalog_details_to_json(&details, arena), arena);
    oa_error fault;
    if (!works(self, known, &fault)) {
        entry.state = HOST_TOOL_CATALOG_ENTRY_STATE_DISABLED;
        entry.reason = oa_str_copy(arena, oa_cstr(fault.message));
    } else if (!is_granted(known, self->parts.grants)) {
        lock(self, known, arena, &entry);
    }
    return entry;
}

/* A server that does not start has no tools to list, so one entry stands for them all. */
static void describe_server(toolbox *self, oa_str server, oa_arena *arena, host_tool_catalog_entry_list *catalog)
{
    tool_call listing = call_begin(self, &(tool_caller){.grants = self->parts.grants}, arena);
    tool_list remote;
    if (!remote_tools(&listing, server, &remote))
        *OA_PUSH(arena, catalog) = (host_tool_catalog_entry){
            .name = oa_str_format(arena, "%s__*", server.ptr),
            .state = HOST_TOOL_CATALOG_ENTRY_STATE_DISABLED,
            .reason = oa_str_copy(arena, oa_cstr(listing.error.message)),
        };
    for (size_t i = 0; i < remote.count; i++)
        OA_APPEND(arena, catalog, describe(self, remote.items[i], arena));
}

host_tool_catalog_entry_list toolbox_catalog_of(toolbox *self, oa_str_list servers, oa_arena *arena)
{
    host_tool_catalog_entry_list catalog = {0};
    for (const tool *const *builtin = tool_builtins; *builtin; builtin++)
        OA_APPEND(arena, &catalog, describe(self, *builtin, arena));
    oa_str_list configured = mcp_names(self->parts.mcp);
    for (size_t i = 0; i < configured.count; i++)
        if (oa_str_list_contains(servers, configured.items[i]))
            describe_server(self, configured.items[i], arena, &catalog);
    return catalog;
}

host_tool_catalog_entry_list toolbox_catalog(toolbox *self, oa_arena *arena)
{
    return toolbox_catalog_of(self, mcp_names(self->parts.mcp), arena);
}
