/* From options to a running server, and back. */
#include "internal.h"

#include <arpa/inet.h>

static oa_server_options with_defaults(oa_server_options options)
{
    options.listeners = NULL;
    options.mounts = NULL;
    if (!options.refuse)
        options.refuse = oa_refuse_plainly;
    if (options.max_body == 0)
        options.max_body = OA_DEFAULT_MAX_BODY;
    if (options.max_connections == 0)
        options.max_connections = OA_DEFAULT_MAX_CONNECTIONS;
    if (options.max_streams == 0)
        options.max_streams = (options.max_connections + 1) / 2;
    if (options.timeout_ms <= 0)
        options.timeout_ms = OA_DEFAULT_TIMEOUT_MS;
    return options;
}

/* Debian's civetweb is built without IPv6. */
static bool read_address(const oa_listener *listener, struct sockaddr_in *address, oa_error *error)
{
    const char *text =
        listener->address && strcmp(listener->address, "localhost") != 0 ? listener->address : "127.0.0.1";
    *address = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons((uint16_t)listener->port)};
    if (listener->port < 0 || listener->port > UINT16_MAX)
        return oa_fail(error, OA_ERROR_INVALID, "the port must be from 0 to 65535, not %d", listener->port);
    if (inet_pton(AF_INET, text, &address->sin_addr) != 1)
        return oa_fail(error, OA_ERROR_INVALID, "cannot listen on \"%s\": it is not an IPv4 address", text);
    return true;
}

static bool add_listeners(oa_server *server, const oa_server_options *options, oa_error *error)
{
    if (options->listener_count == 0 || options->listener_count > OA_MAX_LISTENERS)
        return oa_fail(error, OA_ERROR_INVALID, "a server needs from 1 to %d listeners", OA_MAX_LISTENERS);
    for (size_t i = 0; i < options->listener_count; i++) {
        server->routers[i].arena = &server->arena;
        if (!read_address(&options->listeners[i], &server->addresses[i], error))
            return false;
    }
    return true;
}

static bool documents_stream(const oa_operation *operation)
{
    for (size_t i = 0; i < operation->response_count; i++)
        if (operation->responses[i].content.media == OA_MEDIA_NDJSON)
            return true;
    return false;
}

static const oa_mounted_route *prepare_route(oa_server *server, const oa_mount *mount, const oa_route *route)
{
    oa_mounted_route mounted = {
        .route = route,
        .api = mount->table->api,
        .context = mount->context ? mount->context : server->options.context,
        .streams = documents_stream(route->operation),
    };
    if (mount->configure)
        mount->configure(mounted.context, route->operation, &mounted.hooks);
    if (mounted.hooks.max_body == 0)
        mounted.hooks.max_body = server->options.max_body;
    if (!mounted.hooks.refuse)
        mounted.hooks.refuse = server->options.refuse;
    return oa_arena_copy(&server->arena, &mounted, sizeof mounted);
}

static bool add_mount(oa_server *server, const oa_mount *mount, oa_error *error)
{
    for (size_t i = 0; i < mount->table->route_count; i++) {
        const oa_route *route = &mount->table->routes[i];
        const oa_mounted_route *mounted = prepare_route(server, mount, route);
        for (size_t listener = 0; listener < server->options.listener_count; listener++)
            if ((mount->listeners == 0 || (mount->listeners >> listener & 1)) &&
                !oa_router_add(&server->routers[listener], mount->prefix, route->operation, mounted, error))
                return false;
    }
    return true;
}

static bool set_up(oa_server *server, const oa_server_options *options, oa_error *error)
{
    if (!add_listeners(server, options, error))
        return false;
    for (size_t i = 0; i < options->mount_count; i++)
        if (!add_mount(server, &options->mounts[i], error))
            return false;

    oa_connections *connections = &server->connections;
    if (!oa_connections_start(connections, server->options.max_connections, server->options.timeout_ms, &server->arena,
                              error))
        return false;
    if (oa_civet_start(server, error))
        return true;
    oa_connections_stop(connections);
    oa_connections_destroy(connections);
    return false;
}

/* The server lies in its own arena. */
static void release(oa_server *server)
{
    oa_arena arena = server->arena;
    oa_arena_free(&arena);
}

oa_server *oa_server_start(const oa_server_options *options, oa_error *error)
{
    oa_arena arena = {0};
    oa_server *server = OA_NEW(&arena, oa_server);
    server->arena = arena;
    server->options = with_defaults(*options);
    if (set_up(server, options, error))
        return server;
    release(server);
    return NULL;
}

int oa_server_port(const oa_server *server, size_t listener)
{
    return listener < server->options.listener_count ? ntohs(server->addresses[listener].sin_port) : 0;
}

void oa_server_stop(oa_server *server)
{
    if (!server)
        return;
    oa_connections_stop(&server->connections);
    oa_civet_stop(server);
    oa_connections_destroy(&server->connections);
    release(server);
}
