#include "handlers/gates/access.h"

#include "handlers/listeners.h"

typedef struct access_rule {
    const char *path; /* with a closing slash after a name, for that path and all beneath it */
    unsigned traits;
    bool main_only; /* on the control listener, the same paths are not inference */
    bool control_only;
} access_rule;

static const access_rule rules[] = {
    {.path = "/health", .traits = ACCESS_PUBLIC},
    {.path = "/host/v1/health", .traits = ACCESS_PUBLIC},

    {.path = "/host/v1/info", .traits = ACCESS_PEERS},
    {.path = "/host/v1/telemetry", .traits = ACCESS_PEERS},
    {.path = "/host/v1/sessions", .traits = ACCESS_PEERS},
    {.path = "/host/v1/served", .traits = ACCESS_PEERS},
    {.path = "/host/v1/harnesses", .traits = ACCESS_PEERS},
    {.path = "/v1/", .traits = ACCESS_PEERS, .main_only = true},
    {.path = "/api/", .traits = ACCESS_PEERS, .main_only = true},
    {.path = "/infill", .traits = ACCESS_PEERS, .main_only = true},
    {.path = "/completion", .traits = ACCESS_PEERS, .main_only = true},
    {.path = "/", .traits = ACCESS_PEERS, .main_only = true},

    {.path = "/", .traits = ACCESS_PUBLIC, .control_only = true},
    {.path = "/app/", .traits = ACCESS_PUBLIC, .control_only = true},
    {.path = "/s/", .traits = ACCESS_PUBLIC, .control_only = true},

    {.path = "/healthz/", .traits = ACCESS_ARCHIVE | ACCESS_PUBLIC, .control_only = true},
    {.path = "/metrics", .traits = ACCESS_ARCHIVE | ACCESS_PUBLIC, .control_only = true},
    {.path = "/api/ingest", .traits = ACCESS_ARCHIVE | ACCESS_NO_PASS, .control_only = true},
    {.path = "/api/maintenance/", .traits = ACCESS_ARCHIVE | ACCESS_NO_PASS, .control_only = true},
    {.path = "/api/", .traits = ACCESS_ARCHIVE, .control_only = true},

    {.path = "/host/v1/peers/", .traits = ACCESS_LOOPBACK | ACCESS_OPERATOR},
    {.path = "/control/v1/", .traits = ACCESS_LOOPBACK | ACCESS_OPERATOR},
    {.path = "/lab/v1/", .traits = ACCESS_LOOPBACK},
    {.path = "/canopy/v1/", .traits = ACCESS_LOOPBACK | ACCESS_FAILS_CLOSED},
    {.path = "/observe/v1/", .traits = ACCESS_FAILS_CLOSED},
    {.path = "/recorder/v1/", .traits = ACCESS_FAILS_CLOSED},
};

static bool covers(const access_rule *rule, oa_str path)
{
    oa_str own = oa_cstr(rule->path);
    if (own.len == 1 || !oa_str_ends_with(own, "/"))
        return oa_str_equal(path, own);
    return oa_str_starts_with(path, rule->path) || oa_str_equal(path, oa_str_slice(own, 0, own.len - 1));
}

unsigned access_of_path(oa_str path, size_t listener)
{
    for (size_t i = 0; i < OA_COUNT(rules); i++) {
        bool is_elsewhere = listener == LISTENER_MAIN ? rules[i].control_only : rules[i].main_only;
        if (!is_elsewhere && covers(&rules[i], path))
            return rules[i].traits;
    }
    return 0;
}

/* The operation's own path decides, so that no other spelling of it gets other rules. */
unsigned access_of_request(const oa_request *request)
{
    return access_of_path(request->operation ? oa_cstr(request->operation->path) : request->path, request->listener);
}
