/*
 * The MCP servers of config.toml. Each is started when it is first needed, and again after it has died or hung.
 *
 * Any thread may call these. A server takes one call at a time, and the others wait their turn.
 */
#ifndef ENGINE_MCP_MCP_H
#define ENGINE_MCP_MCP_H

#include "control_types.h"
#include "mcp_types.h"

typedef struct mcp mcp;
typedef struct mcp_server mcp_server;

/* `settings` may be NULL. It and `root`, the folder that servers start in, outlive the result. */
OA_NEVER_NULL mcp *mcp_open(const control_mcp_servers *settings, const char *root);

/* Stops the servers. Takes NULL. */
void mcp_close(mcp *self);

/* Both take NULL, which has no servers. */
oa_str_list mcp_names(const mcp *self);
mcp_server *mcp_find(mcp *self, oa_str name);

bool mcp_is_read_only(const mcp_server *server, oa_str tool_name);

/* `cancelled` is asked at least every 100 ms. */
typedef struct mcp_caller {
    bool (*cancelled)(void *context);
    void *context;
} mcp_caller;

/* The tools that the server last listed. One that failed to start is not tried again here for a minute. */
bool mcp_tools(mcp_server *server, mcp_caller caller, oa_arena *arena, mcp_tool_list *tools, oa_error *error);

typedef struct mcp_answer {
    bool ok;
    bool in_doubt; /* the server died or hung over the call, so nobody knows whether it had its effect */
    oa_str text;
} mcp_answer;

/* After OA_ERROR_CANCELLED the call may have had its effect. After any other failure it was never sent. */
bool mcp_call(mcp_server *server, oa_str tool_name, const oa_json *args, mcp_caller caller, oa_arena *arena,
              mcp_answer *answer, oa_error *error);

#endif
