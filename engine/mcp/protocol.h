/* The methods of MCP, in whichever revision a server speaks. */
#ifndef ENGINE_MCP_PROTOCOL_H
#define ENGINE_MCP_PROTOCOL_H

#include "engine/mcp/link.h"

/* One caller's turn with a server. */
typedef struct mcp_turn {
    mcp_link *link;
    int64_t timeout_ms; /* for each request */
    mcp_caller caller;
    oa_arena *arena;
} mcp_turn;

/* Starts the server, and agrees on a revision. */
bool protocol_connect(const mcp_turn *turn, oa_error *error);

/* Every page. */
bool protocol_list_tools(const mcp_turn *turn, mcp_tool_list *tools, oa_error *error);

/* Fails only with OA_ERROR_CANCELLED. A server that hangs is stopped. */
bool protocol_call(const mcp_turn *turn, oa_str tool_name, const oa_json *args, mcp_answer *answer, oa_error *error);

#endif
