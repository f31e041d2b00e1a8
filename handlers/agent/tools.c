#include "engine/tools/tools.h"
#include "handlers/handlers.h"
#include "host_server.h"

int host_tool_catalog(host_tool_catalog_call *call)
{
    host_tool_catalog_entry_list catalog = toolbox_catalog(host_of(call)->toolbox, call->arena);
    return host_tool_catalog_ok(call, &catalog);
}
