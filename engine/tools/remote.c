/* The tools of MCP servers, under the names SERVER__TOOL. */
#include "engine/mcp/mcp.h"
#include "engine/tools/call.h"

#include <ctype.h>

/* Model servers refuse a function's name that is longer, or holds more than letters, digits, '_' and '-'. */
#define NAME_LIMIT 64

typedef struct remote_tool {
    tool tool; /* first, so that either pointer is the other */
    mcp_server *server;
    oa_str own_name;
} remote_tool;

static mcp_caller caller_of(tool_call *call)
{
    return (mcp_caller){.cancelled = call_is_cancelled, .context = call};
}

static bool call_server(tool_call *call)
{
    const remote_tool *self = (const remote_tool *)call->tool;
    mcp_answer answer;
    if (!mcp_call(self->server, self->own_name, call->json, caller_of(call), call->arena, &answer, &call->error))
        return false;
    call->result.in_doubt = answer.in_doubt;
    if (answer.ok)
        return call_answer(call, oa_str_format(call->arena, "%zu bytes from %s", answer.text.len, self->tool.name),
                           answer.text);
    return call_answer_failure(call, oa_str_format(call->arena, "%s failed: %s", self->tool.name, answer.text.ptr),
                               answer.text);
}

/* A server's own hint that a tool only reads counts for nothing: the config has to say so. */
static bool call_or_stage(tool_call *call)
{
    const remote_tool *self = (const remote_tool *)call->tool;
    if (mcp_is_read_only(self->server, self->own_name))
        return call_server(call);
    oa_str args = oa_json_text(call->json, call->arena);
    return call_stage_action(call, oa_str_format(call->arena, "call %s %s", self->tool.name, args.ptr));
}

static const char *name_for_models(oa_str server, oa_str own_name, oa_arena *arena)
{
    oa_buf name = {.arena = arena};
    oa_buf_printf(&name, "%.*s__", OA_STR_ARG(server));
    for (size_t i = 0; i < own_name.len && name.len < NAME_LIMIT; i++)
        oa_buf_putc(&name, isalnum((unsigned char)own_name.ptr[i]) || own_name.ptr[i] == '-' ? own_name.ptr[i] : '_');
    return oa_buf_str(&name).ptr;
}

static const tool *find_named(tool_list tools, oa_str name)
{
    for (size_t i = 0; i < tools.count; i++)
        if (oa_str_is(name, tools.items[i]->name))
            return tools.items[i];
    return NULL;
}

bool remote_tools(tool_call *call, oa_str server_name, tool_list *tools)
{
    mcp_server *server = mcp_find(call->box->parts.mcp, server_name);
    mcp_tool_list listed;
    *tools = (tool_list){0};
    if (!mcp_tools(server, caller_of(call), call->arena, &listed, &call->error))
        return false;
    for (size_t i = 0; i < listed.count; i++) {
        remote_tool *remote = OA_NEW(call->arena, remote_tool);
        *remote = (remote_tool){.server = server, .own_name = listed.items[i].name};
        remote->tool = (tool){
            .name = name_for_models(server_name, remote->own_name, call->arena),
            .description = listed.items[i].description.ptr ? listed.items[i].description.ptr : "",
            .parameters = listed.items[i].input_schema,
            .kind = TOOLS_GRANT_KIND_MCP,
            .server = oa_str_copy(call->arena, server_name).ptr,
            .run = call_or_stage,
            .perform = call_server,
        };
        if (!find_named(*tools, oa_cstr(remote->tool.name)))
            OA_APPEND(call->arena, tools, &remote->tool);
    }
    return true;
}

bool remote_find(tool_call *call, oa_str name)
{
    oa_str server_name = tool_server_of(name);
    if (!mcp_find(call->box->parts.mcp, server_name))
        return true;
    tool_list tools;
    oa_str action = oa_str_format(call->arena, "call %.*s", OA_STR_ARG(name));
    if (!permit_scope(call, TOOLS_GRANT_KIND_MCP, server_name, action) || !remote_tools(call, server_name, &tools))
        return false;
    call->tool = find_named(tools, name);
    return true;
}
