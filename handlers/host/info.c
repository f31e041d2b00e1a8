/* What the Host says of itself. Its planes and verbs are read off the route table, so they are true of this build. */
#include "control_server.h"
#include "engine/base/sandbox.h"
#include "engine/model/model.h"
#include "handlers/gates/access.h"
#include "handlers/handlers.h"
#include "handlers/inference/offer.h"
#include "handlers/listeners.h"
#include "host_server.h"

#define PROTOCOL 1

static const struct {
    const char *verb;
    const char *operation_id;
} session_verbs[] = {
    {.verb = "cancel", .operation_id = "cancelSession"},
    {.verb = "pause", .operation_id = "pauseRun"},
    {.verb = "resume", .operation_id = "resumeRun"},
    {.verb = "revoke", .operation_id = "revokeSession"},
};

static bool is_mounted(const char *operation_id)
{
    for (size_t i = 0; i < host_routes.route_count; i++) {
        if (strcmp(host_routes.routes[i].operation->id, operation_id) == 0)
            return true;
    }
    return false;
}

/* Those that the exchange's listener serves: "agent" for /agent/v1, and so on. */
static oa_str_list planes_of(oa_exchange *exchange)
{
    oa_str_list planes = {0};
    for (size_t i = 0; i < host_routes.route_count; i++) {
        const char *path = host_routes.routes[i].operation->path;
        oa_str plane = {path + 1, strcspn(path + 1, "/")};
        bool is_hidden =
            exchange_is_on_lan(exchange) && (access_of_path(oa_cstr(path), LISTENER_MAIN) & ACCESS_LOOPBACK);
        if (!is_hidden && !oa_str_list_contains(planes, plane))
            OA_APPEND(oa_exchange_arena(exchange), &planes, plane);
    }
    return planes;
}

int control_health(control_health_call *call)
{
    control_liveness liveness = {.planes = planes_of(call->exchange)};
    for (size_t i = 0; i < liveness.planes.count; i++)
        liveness.planes.items[i] = oa_str_format(call->arena, "/%.*s/v1", OA_STR_ARG(liveness.planes.items[i]));
    return control_health_ok(call, &liveness);
}

int host_host_health(host_host_health_call *call)
{
    host_host_health_reply health = {.model = model_id(host_of(call)->model, call->arena)};
    return host_host_health_ok(call, &health);
}

int host_host_info(host_host_info_call *call)
{
    engine *host = host_of(call);
    bool has_model = model_is_configured(host->model);
    bool has_sandbox = sandbox_works(host->sandbox, &call->error);
    host_substrate_info info = {
        .protocol = PROTOCOL,
        .kind = HOST_SUBSTRATE_INFO_KIND_REMOTE,
        .endpoint = oa_str_format(call->arena, "http://%s", oa_exchange_header(call->exchange, "Host").ptr),
        .chosen_because = OA_STR("a Host answered at this address"),
        .capabilities = planes_of(call->exchange),
        .model = has_model ? model_id(host->model, call->arena) : (oa_str){0},
        .enforcement = has_sandbox ? HOST_SUBSTRATE_INFO_ENFORCEMENT_KERNEL : HOST_SUBSTRATE_INFO_ENFORCEMENT_APP_LEVEL,
        .planner = has_model ? HOST_SUBSTRATE_INFO_PLANNER_REAL : HOST_SUBSTRATE_INFO_PLANNER_STUB,
        .completions_served = oa_some_int(host->served->totals[SERVED_COMPLETION]),
        .contract_version = oa_cstr(host_routes.api->version),
    };
    return host_host_info_ok(call, &info);
}

int host_host_served(host_host_served_call *call)
{
    engine *host = host_of(call);
    bool on_lan = host->config->serve->bind == CONTROL_SERVE_SETTINGS_BIND_LAN;
    host_host_served_reply descriptor = {
        .endpoint_id = host->endpoint_id,
        .sessions_plane = is_mounted("hostSessions"),
        .bind = on_lan ? HOST_HOST_SERVED_REPLY_BIND_LAN : HOST_HOST_SERVED_REPLY_BIND_LOOPBACK,
        .control_port = listeners_of(call->exchange)->ports[LISTENER_CONTROL],
        .operator_credential = host->operator_credential.len > 0,
    };
    for (size_t i = 0; i < OA_COUNT(session_verbs); i++) {
        if (is_mounted(session_verbs[i].operation_id))
            OA_APPEND(call->arena, &descriptor.verbs, oa_cstr(session_verbs[i].verb));
    }
    offer models = offer_of(host, call->arena);
    for (size_t i = 0; i < models.count; i++)
        OA_APPEND(call->arena, &descriptor.offering.models,
                  {.id = models.items[i].id, .kind = oa_cstr(models.items[i].embeds_only ? "embedding" : "chat")});
    return host_host_served_ok(call, &descriptor);
}
