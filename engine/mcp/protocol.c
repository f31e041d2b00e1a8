#include "engine/mcp/protocol.h"

#define STATELESS_REVISION "2026-07-28"
#define HANDSHAKE_REVISION "2025-11-25"
#define UNSUPPORTED_REVISION (-32022)
#define PROBE_TIMEOUT_MS 3000
#define MAX_PAGES 100

static const oa_json no_capabilities = {.kind = OA_JSON_OBJECT};

static bool ask(const mcp_turn *turn, const char *method, mcp_params params, mcp_message *reply, oa_error *error)
{
    mcp_meta meta = {OA_STR_INIT(STATELESS_REVISION), &no_capabilities};
    params.meta = turn->link->stateless ? &meta : NULL;
    return link_request(turn->link, method, &params, turn->timeout_ms, turn->caller, turn->arena, reply, error);
}

static bool read_result(const mcp_turn *turn, const mcp_message *reply, const oa_type *type, void *result,
                        oa_error *error)
{
    if (reply->error)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "it answered: %.*s", OA_STR_ARG(reply->error->message));
    if (!reply->result)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "its reply holds no result");
    return oa_decode(type, reply->result, turn->arena, result, error) ||
           oa_fail(error, OA_ERROR_UNAVAILABLE, "its reply is not MCP: %s", error->message);
}

static bool shake_hands(const mcp_turn *turn, oa_error *error)
{
    mcp_client client = {.name = OA_STR("conifer"), .version = OA_STR(CONIFER_VERSION)};
    mcp_params hello = {
        .protocol_version = OA_STR(HANDSHAKE_REVISION),
        .capabilities = &no_capabilities,
        .client_info = &client,
    };
    mcp_message reply;
    mcp_handshake agreed; /* It may name an older revision, but tools are the same in all of them. */
    turn->link->stateless = false;
    if (!ask(turn, "initialize", hello, &reply, error) ||
        !read_result(turn, &reply, &mcp_handshake_descriptor, &agreed, error))
        return false;
    link_notify(turn->link, "notifications/initialized", NULL);
    return true;
}

/* Whether the server speaks the stateless revision. OA_ERROR_CONFLICT means that it speaks only later ones. */
static bool discover(const mcp_turn *turn, oa_error *error)
{
    mcp_turn probe = *turn;
    probe.timeout_ms = turn->timeout_ms < PROBE_TIMEOUT_MS ? turn->timeout_ms : PROBE_TIMEOUT_MS;
    mcp_message reply;
    mcp_discovery found;
    turn->link->stateless = true;
    if (!ask(&probe, "server/discover", (mcp_params){0}, &reply, error))
        return false;
    if (reply.error && reply.error->code == UNSUPPORTED_REVISION)
        return oa_fail(error, OA_ERROR_CONFLICT, "it does not speak MCP " STATELESS_REVISION);
    return read_result(turn, &reply, &mcp_discovery_descriptor, &found, error) &&
           (oa_str_list_contains(found.supported_versions, OA_STR(STATELESS_REVISION)) ||
            oa_fail(error, OA_ERROR_UNAVAILABLE, "it does not list MCP " STATELESS_REVISION));
}

bool protocol_connect(const mcp_turn *turn, oa_error *error)
{
    if (!link_start(turn->link, error))
        return false;
    if (discover(turn, error))
        return true;
    if (error->kind == OA_ERROR_CANCELLED || error->kind == OA_ERROR_CONFLICT)
        return false;
    bool was_silent = error->kind == OA_ERROR_BUSY;
    /* Some older servers die of a method that they do not know. */
    if (!turn->link->child && !link_start(turn->link, error))
        return false;
    if (shake_hands(turn, error))
        return true;
    /* A stateless server that was slow to start has missed the probe, and now refuses the handshake. */
    oa_error again;
    return was_silent && error->kind == OA_ERROR_UNAVAILABLE && turn->link->child && discover(turn, &again);
}

bool protocol_list_tools(const mcp_turn *turn, mcp_tool_list *tools, oa_error *error)
{
    *tools = (mcp_tool_list){0};
    turn->link->tools_changed = false;
    mcp_tool_page page = {0};
    for (int pages = 0; pages < MAX_PAGES; pages++) {
        mcp_message reply;
        if (!ask(turn, "tools/list", (mcp_params){.cursor = page.next_cursor}, &reply, error) ||
            !read_result(turn, &reply, &mcp_tool_page_descriptor, &page, error))
            return false;
        for (size_t i = 0; i < page.tools.count; i++)
            OA_APPEND(turn->arena, tools, page.tools.items[i]);
        if (page.next_cursor.len == 0)
            return true;
    }
    return oa_fail(error, OA_ERROR_UNAVAILABLE, "its list of tools goes on past %d pages", MAX_PAGES);
}

static oa_str text_of(const mcp_content *block, oa_arena *arena)
{
    if (block->text.ptr)
        return block->text;
    if (block->resource && block->resource->text.ptr)
        return block->resource->text;
    return block->uri.ptr ? block->uri : oa_str_format(arena, "[%.*s left out]", OA_STR_ARG(block->type));
}

static mcp_answer answer_of(const mcp_call_result *result, oa_arena *arena)
{
    if (result->result_type.ptr && !oa_str_is(result->result_type, "complete"))
        return (mcp_answer){.text = OA_STR("The tool asks for further input, which the Host cannot give.")};
    oa_buf text = {.arena = arena};
    for (size_t i = 0; i < result->content.count; i++) {
        if (i > 0)
            oa_buf_putc(&text, '\n');
        oa_buf_add(&text, text_of(&result->content.items[i], arena));
    }
    if (result->content.count == 0 && result->structured_content)
        oa_json_write(&text, result->structured_content);
    return (mcp_answer){.ok = !result->is_error.value, .text = oa_buf_str(&text)};
}

/* A server that cannot even be told so is stopped. */
static void abandon_request(mcp_link *link)
{
    link_notify(link, "notifications/cancelled", &(mcp_params){.request_id = oa_some_int(link->last_id)});
    if (!link_flush(link))
        link_stop(link);
}

bool protocol_call(const mcp_turn *turn, oa_str tool_name, const oa_json *args, mcp_answer *answer, oa_error *error)
{
    mcp_message reply;
    mcp_call_result result;
    oa_error fault;
    bool replied = ask(turn, "tools/call", (mcp_params){.name = tool_name, .arguments = args}, &reply, &fault);
    if (replied && read_result(turn, &reply, &mcp_call_result_descriptor, &result, &fault)) {
        *answer = answer_of(&result, turn->arena);
        return true;
    }
    if (fault.kind == OA_ERROR_CANCELLED) {
        abandon_request(turn->link);
        *error = fault;
        return false;
    }
    if (!replied)
        link_stop(turn->link);
    *answer = (mcp_answer){
        .in_doubt = !replied,
        .text = oa_str_format(turn->arena, "The MCP server %s failed: %s%s", turn->link->name, fault.message,
                              replied ? "" : "\nThe call may have had its effect all the same."),
    };
    return true;
}
