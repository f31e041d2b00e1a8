/* The archive as a whole. */
#include "engine/archive/read/health.h"

#include "browse_server.h"
#include "engine/archive/read/usage.h"
#include "engine/base/timestamp.h"
#include "handlers/handlers.h"
#include "oa/server.h"

#include <unistd.h>

static double uptime_of(const engine *host)
{
    return (double)(clock_now(host->clock) - host->started_at) / MS_PER_SECOND;
}

int browse_get_liveness(browse_get_liveness_call *call)
{
    const engine *host = host_of(call);
    browse_liveness liveness = {
        .pid = getpid(), .started_at = timestamp_format(host->started_at, call->arena), .uptime_s = uptime_of(host)};
    return browse_get_liveness_ok(call, &liveness);
}

int browse_get_readiness(browse_get_readiness_call *call)
{
    browse_readiness readiness = health_readiness(host_of(call)->archive, call->arena);
    if (readiness.status != BROWSE_READINESS_STATUS_READY)
        return browse_get_readiness_unavailable(call, &readiness);
    return browse_get_readiness_ok(call, &readiness);
}

int browse_get_metrics(browse_get_metrics_call *call)
{
    oa_reply_header(call->exchange, "Content-Type", OA_STR("text/plain; version=0.0.4; charset=utf-8"));
    return browse_get_metrics_ok(call, health_metrics(host_of(call)->archive, uptime_of(host_of(call)), call->arena));
}

int browse_get_health(browse_get_health_call *call)
{
    browse_health health = health_of_files(host_of(call)->archive, call->arena);
    health.archive_root = oa_cstr(host_of(call)->home);
    health.daemon_version = OA_STR(CONIFER_VERSION);
    return browse_get_health_ok(call, &health);
}

int browse_check_health(browse_check_health_call *call)
{
    browse_verdict verdict = health_verdict(host_of(call)->archive, call->arena);
    return verdict.ok ? browse_check_health_ok(call, &verdict) : browse_check_health_unavailable(call, &verdict);
}

int browse_get_overview(browse_get_overview_call *call)
{
    browse_overview overview;
    if (!health_overview(host_of(call)->archive, call->arena, &overview, &call->error))
        return reply_error(call);
    return browse_get_overview_ok(call, &overview);
}

int browse_get_usage(browse_get_usage_call *call)
{
    const engine *host = host_of(call);
    browse_prices prices;
    if (!prices_load(host->home, call->arena, &prices, &call->error))
        return reply_error(call);
    sql *db = archive_read(host->archive);
    oa_str origin = call->origin.len > 0 ? call->origin : (oa_str){0};
    browse_usage_report report =
        usage_report(db, origin, call->detail == BROWSE_GET_USAGE_DETAIL_FULL, &prices, call->arena);
    return archive_end(host->archive, db, &call->error) ? browse_get_usage_ok(call, &report) : reply_error(call);
}
