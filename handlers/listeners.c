#include "handlers/listeners.h"

#include "annotations_server.h"
#include "browse_server.h"
#include "canopy_server.h"
#include "console_server.h"
#include "control_server.h"
#include "engine/config/config.h"
#include "handlers/agent/external_sessions.h"
#include "handlers/agent/workflows.h"
#include "handlers/archive/refusal.h"
#include "handlers/archive/units.h"
#include "handlers/canopy/tasks.h"
#include "handlers/console/pages.h"
#include "handlers/gates/access.h"
#include "handlers/gates/gates.h"
#include "handlers/inference/refusal.h"
#include "handlers/inference/sessions.h"
#include "handlers/observe/queries.h"
#include "handlers/recorder/envelope.h"
#include "handlers/request_log.h"
#include "host_server.h"
#include "intake_server.h"
#include "llamacpp_server.h"
#include "observe_server.h"
#include "ollama_server.h"
#include "openai_server.h"
#include "responses_server.h"
#include "search_server.h"
#include "units_server.h"

#define LOOPBACK "127.0.0.1"

static void configure_host_route(void *context, const oa_operation *operation, oa_hooks *hooks)
{
    (void)context;
    canopy_configure(operation, hooks);
    external_sessions_configure(operation, hooks);
    queries_configure(operation, hooks);
    workflows_configure(operation, hooks);
    recorder_configure(operation, hooks);
}

static int refuse(oa_exchange *exchange, int status, const oa_error *error)
{
    bool is_archive = access_of_request(oa_exchange_request(exchange)) & ACCESS_ARCHIVE;
    return is_archive ? archive_refuse(exchange, status, error) : inference_refuse(exchange, status, error);
}

static const oa_mount mounts[] = {
    {.table = &host_routes, .configure = configure_host_route},
    {.table = &control_routes},
    {.table = &console_routes, .listeners = 1 << LISTENER_CONTROL},
    {.table = &canopy_routes},
    {.table = &observe_routes},
    {.table = &openai_routes, .listeners = 1 << LISTENER_MAIN, .configure = inference_configure},
    {.table = &responses_routes, .listeners = 1 << LISTENER_MAIN, .configure = inference_configure},
    {.table = &ollama_routes, .listeners = 1 << LISTENER_MAIN, .configure = inference_configure},
    {.table = &llamacpp_routes, .listeners = 1 << LISTENER_MAIN, .configure = inference_configure},
    {.table = &intake_routes, .listeners = 1 << LISTENER_CONTROL},
    {.table = &search_routes, .listeners = 1 << LISTENER_CONTROL, .configure = units_configure},
    {.table = &units_routes, .listeners = 1 << LISTENER_CONTROL},
    {.table = &annotations_routes, .listeners = 1 << LISTENER_CONTROL},
    {.table = &browse_routes, .listeners = 1 << LISTENER_CONTROL},
};

const oa_mount *listeners_mounts(size_t *count)
{
    *count = OA_COUNT(mounts);
    return mounts;
}

bool listeners_check(const control_serve_settings *serve, oa_error *error)
{
    if (serve->bind == CONTROL_SERVE_SETTINGS_BIND_LAN && !serve->auth_token.ptr)
        return oa_fail(error, OA_ERROR_INVALID,
                       "a Host on the LAN needs a token: run `conifer token`, set " CONFIG_TOKEN_VARIABLE
                       " or pass --auth-token");
    if (serve->port.value != 0 && serve->port.value == serve->control_port.value)
        return oa_fail(error, OA_ERROR_INVALID, "--port and --control-port must differ, but both are %d",
                       (int)serve->port.value);
    return true;
}

bool listeners_start(listeners *self, engine *host, oa_error *error)
{
    const control_serve_settings *serve = host->config->serve;
    if (!listeners_check(serve, error))
        return false;
    const oa_listener addresses[LISTENER_COUNT] = {
        [LISTENER_MAIN] = {.address = serve->host.ptr, .port = (int)serve->port.value},
        [LISTENER_CONTROL] = {.address = LOOPBACK, .port = (int)serve->control_port.value},
    };
    const oa_server_options options = {
        .listeners = addresses,
        .listener_count = LISTENER_COUNT,
        .mounts = mounts,
        .mount_count = OA_COUNT(mounts),
        .context = self,
        .gate = gates_admit,
        .fallback = console_serve,
        .refuse = refuse,
        .log = serve->quiet.value ? NULL : request_log,
    };
    *self = (listeners){.engine = host, .ports = {addresses[LISTENER_MAIN].port, addresses[LISTENER_CONTROL].port}};
    self->server = oa_server_start(&options, error);
    if (!self->server && error->kind == OA_ERROR_CONFLICT)
        return oa_fail(error, OA_ERROR_CONFLICT, "%s; --port and --control-port choose others", error->message);
    for (size_t i = 0; self->server && i < LISTENER_COUNT; i++)
        self->ports[i] = oa_server_port(self->server, i);
    return self->server != NULL;
}

void listeners_stop(listeners *self)
{
    oa_server_stop(self->server);
    self->server = NULL;
}

oa_str listeners_url(const listeners *self, size_t listener, oa_arena *arena)
{
    oa_str host = self->engine->config->serve->host;
    bool has_own_address = listener == LISTENER_MAIN && !oa_str_is(host, "0.0.0.0");
    return oa_str_format(arena, "http://%s:%d", has_own_address ? host.ptr : LOOPBACK, self->ports[listener]);
}

const listeners *listeners_of(const oa_exchange *exchange)
{
    return oa_exchange_context(exchange);
}

bool exchange_is_on_lan(const oa_exchange *exchange)
{
    return oa_exchange_request(exchange)->listener == LISTENER_MAIN &&
           listeners_of(exchange)->engine->config->serve->bind == CONTROL_SERVE_SETTINGS_BIND_LAN;
}
