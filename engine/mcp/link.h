/* JSON-RPC with one child process, a message to a line. For one thread at a time. */
#ifndef ENGINE_MCP_LINK_H
#define ENGINE_MCP_LINK_H

#include "engine/base/process.h"
#include "engine/mcp/mcp.h"

/* Start one as `{.name = ..., .command = ...}`. */
typedef struct mcp_link {
    const char *name;
    process_command command;

    process *child; /* NULL while it is not running */
    oa_arena buffers;
    oa_buf partial; /* of a line that it is writing */
    oa_buf outbox;
    size_t sent; /* of the outbox */
    int64_t last_id;
    char last_words[200]; /* on its standard error */
    int64_t lines_heard;  /* there, during this request */

    bool stateless;     /* it speaks a revision without a handshake */
    bool tools_changed; /* so it has said */
} mcp_link;

bool link_start(mcp_link *self, oa_error *error);
void link_stop(mcp_link *self);
bool link_is_alive(mcp_link *self);

/* Goes out ahead of the next request, or at link_flush(). */
void link_notify(mcp_link *self, const char *method, const mcp_params *params);

/* Sends what the child takes without a wait, and says whether that was all. */
bool link_flush(mcp_link *self);

/*
 * Waits for the reply, which holds a result or an error, and meanwhile answers the child's own requests. Fails with
 * OA_ERROR_BUSY after `timeout_ms`, and with OA_ERROR_UNAVAILABLE, having stopped it, if the child is beyond use.
 */
bool link_request(mcp_link *self, const char *method, const mcp_params *params, int64_t timeout_ms, mcp_caller caller,
                  oa_arena *arena, mcp_message *reply, oa_error *error);

#endif
