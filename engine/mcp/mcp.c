/* Keeps each server running, remembers its tools, and lets its callers take turns. */
#include "engine/base/clock.h"
#include "engine/base/log.h"
#include "engine/mcp/protocol.h"

#include <stdlib.h>

#define DEFAULT_TIMEOUT_SECS 60
#define TURN_POLL_MS 100

struct mcp_server {
    const control_mcp_server *settings;

    pthread_mutex_t turn; /* for these three; held through a whole call */
    mcp_link link;
    oa_error fault; /* of its last start */
    int64_t retry_at;

    pthread_mutex_t lock; /* for these two, so that a slow call holds up no listing */
    oa_arena memory;
    oa_str listing; /* an mcp_tool_page; absent until it has started, and after it has failed to */
};

struct mcp {
    oa_arena arena;
    oa_str_list names;
    mcp_server *servers;
};

static const char *const *arguments_of(const control_mcp_server *settings, oa_arena *arena)
{
    const char **argv = OA_NEW_ARRAY(arena, const char *, settings->args.count + 2);
    argv[0] = settings->command.ptr;
    for (size_t i = 0; i < settings->args.count; i++)
        argv[i + 1] = settings->args.items[i].ptr;
    return argv;
}

/* The Host's environment may hold its token and other keys, so a server gets only what any program needs. */
static const char *const *environment_of(const control_mcp_server *settings, oa_arena *arena)
{
    static const char *const inherited[] = {"HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TMPDIR", "USER"};
    control_str_map own = settings->env ? settings->env->extra : (control_str_map){0};
    const char **env = OA_NEW_ARRAY(arena, const char *, own.count + OA_COUNT(inherited) + 1), **next = env;
    oa_str_list named = {0};
    for (size_t i = 0; i < own.count; i++) {
        *next++ = oa_str_format(arena, "%.*s=%s", OA_STR_ARG(own.items[i].key), own.items[i].value.ptr).ptr;
        OA_APPEND(arena, &named, own.items[i].key);
    }
    for (size_t i = 0; i < OA_COUNT(inherited); i++) {
        const char *value = getenv(inherited[i]);
        if (value && !oa_str_list_contains(named, oa_cstr(inherited[i])))
            *next++ = oa_str_format(arena, "%s=%s", inherited[i], value).ptr;
    }
    return env;
}

mcp *mcp_open(const control_mcp_servers *settings, const char *root)
{
    control_mcp_server_map configured = settings ? settings->extra : (control_mcp_server_map){0};
    oa_arena arena = {0};
    mcp *self = OA_NEW(&arena, mcp);
    self->servers = OA_NEW_ARRAY(&arena, mcp_server, configured.count);
    for (size_t i = 0; i < configured.count; i++) {
        const control_mcp_server *own = &configured.items[i].value;
        OA_APPEND(&arena, &self->names, oa_str_copy(&arena, configured.items[i].key));
        self->servers[i] = (mcp_server){
            .settings = own,
            .turn = PTHREAD_MUTEX_INITIALIZER,
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .link.name = self->names.items[i].ptr,
            .link.command = {.argv = arguments_of(own, &arena), .env = environment_of(own, &arena), .cwd = root},
        };
    }
    self->arena = arena;
    return self;
}

void mcp_close(mcp *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->names.count; i++) {
        link_stop(&self->servers[i].link);
        oa_arena_free(&self->servers[i].memory);
    }
    oa_arena arena = self->arena;
    oa_arena_free(&arena);
}

oa_str_list mcp_names(const mcp *self)
{
    return self ? self->names : (oa_str_list){0};
}

mcp_server *mcp_find(mcp *self, oa_str name)
{
    for (size_t i = 0; self && i < self->names.count; i++)
        if (oa_str_equal(self->names.items[i], name))
            return &self->servers[i];
    return NULL;
}

bool mcp_is_read_only(const mcp_server *server, oa_str tool_name)
{
    oa_str_list marked = server->settings->read_only;
    return oa_str_list_contains(marked, tool_name) || oa_str_list_contains(marked, OA_STR("*"));
}

/* Ends with pthread_mutex_unlock(&server->turn). */
static bool begin_turn(mcp_server *server, mcp_caller caller, oa_arena *arena, mcp_turn *turn, oa_error *error)
{
    oa_opt_int timeout = server->settings->timeout_secs;
    *turn =
        (mcp_turn){&server->link, (timeout.set ? timeout.value : DEFAULT_TIMEOUT_SECS) * MS_PER_SECOND, caller, arena};
    while (!caller.cancelled(caller.context)) {
        struct timespec until = clock_steady_after(TURN_POLL_MS);
        if (pthread_mutex_clocklock(&server->turn, CLOCK_MONOTONIC, &until) == 0)
            return true;
    }
    return oa_fail(error, OA_ERROR_CANCELLED, "the call was cancelled");
}

/* NULL forgets them. */
static void remember(mcp_server *server, const mcp_tool_list *tools)
{
    pthread_mutex_lock(&server->lock);
    oa_arena_reset(&server->memory);
    server->listing = tools ? mcp_tool_page_encode(&(mcp_tool_page){.tools = *tools}, &server->memory) : (oa_str){0};
    pthread_mutex_unlock(&server->lock);
}

static bool recall(mcp_server *server, oa_arena *arena, mcp_tool_list *tools)
{
    mcp_tool_page page = {0};
    oa_error impossible;
    pthread_mutex_lock(&server->lock);
    bool known = server->listing.ptr && mcp_tool_page_decode(server->listing, arena, &page, &impossible);
    pthread_mutex_unlock(&server->lock);
    *tools = page.tools;
    return known;
}

static bool relist(mcp_server *server, const mcp_turn *turn, oa_error *error)
{
    mcp_tool_list tools;
    if (!protocol_list_tools(turn, &tools, error))
        return false;
    remember(server, &tools);
    return true;
}

static bool ensure_running(mcp_server *server, const mcp_turn *turn, oa_error *error)
{
    if (link_is_alive(&server->link) || (protocol_connect(turn, error) && relist(server, turn, error)))
        return true;
    link_stop(&server->link);
    if (error->kind == OA_ERROR_CANCELLED)
        return false;
    oa_error_set(error, OA_ERROR_UNAVAILABLE, "cannot start the MCP server %s: %s", server->link.name, error->message);
    log_warning("%s", error->message);
    remember(server, NULL);
    server->fault = *error;
    server->retry_at = clock_steady() + MS_PER_MINUTE;
    return false;
}

bool mcp_tools(mcp_server *server, mcp_caller caller, oa_arena *arena, mcp_tool_list *tools, oa_error *error)
{
    mcp_turn turn;
    if (recall(server, arena, tools))
        return true;
    if (!begin_turn(server, caller, arena, &turn, error))
        return false;
    bool rests = !server->link.child && clock_steady() < server->retry_at;
    if (rests)
        *error = server->fault;
    bool ok = !rests && ensure_running(server, &turn, error) && recall(server, arena, tools);
    pthread_mutex_unlock(&server->turn);
    return ok;
}

bool mcp_call(mcp_server *server, oa_str tool_name, const oa_json *args, mcp_caller caller, oa_arena *arena,
              mcp_answer *answer, oa_error *error)
{
    mcp_turn turn;
    if (!begin_turn(server, caller, arena, &turn, error))
        return false;
    bool ok = ensure_running(server, &turn, error) && protocol_call(&turn, tool_name, args, answer, error);
    oa_error unlisted;
    if (ok && server->link.child && server->link.tools_changed && !relist(server, &turn, &unlisted))
        log_warning("mcp %s: its new list of tools cannot be read: %s", server->link.name, unlisted.message);
    pthread_mutex_unlock(&server->turn);
    return ok;
}
