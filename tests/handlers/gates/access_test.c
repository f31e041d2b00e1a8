/* Every mounted route against every credential, on each listener. A request that passes the gates is answered 204. */
#include "engine/archive/passes.h"
#include "engine/base/home.h"
#include "engine/config/config.h"
#include "engine/peers/peers.h"
#include "handlers/archive/refusal.h"
#include "handlers/gates/gates.h"
#include "handlers/listeners.h"
#include "oa/http.h"
#include "tests/support/test.h"

#include <fnmatch.h>

#define IN 204
#define TOKEN "open-sesame"

typedef enum credential {
    NONE,
    WRONG,
    BEARER,
    OPERATOR,
    BOTH,
    PEER,
    REVOKED,
    COOKIE,
    CREDENTIAL_COUNT
} credential;

typedef enum place {
    MAIN = 1,
    LAN = 2,
    CONTROL = 4,
    ANYWHERE = 7
} place;

typedef struct rule {
    place places;
    const char *routes; /* patterns for "METHOD path", separated by | */
    int with_token[CREDENTIAL_COUNT];
    int without_token[CREDENTIAL_COUNT]; /* on a Host that has none, where BEARER is as any other string */
} rule;

#define INFERENCE "* /v1/*|* /api/*|* /infill|* /completion|* /"
#define FOR_PEERS "* /host/v1/info|* /host/v1/telemetry|* /host/v1/sessions|* /host/v1/served|* /host/v1/harnesses"
#define FOR_OPERATOR "* /host/v1/peers*|* /control/*"

/* The first rule that fits counts. The columns are in the order of `credential`. */
/* clang-format off */
static const rule rules[] = {
    {ANYWHERE, "* /health|* /host/v1/health",
     {IN,  IN,  IN,  IN,  IN,  IN,  IN,  IN},  {IN,  IN,  IN,  IN,  IN,  IN,  IN,  IN}},
    {CONTROL, "* /app/*|* /healthz/*|* /metrics|POST /api/web-auth/session",
     {IN,  IN,  IN,  IN,  IN,  IN,  IN,  IN},  {IN,  IN,  IN,  IN,  IN,  IN,  IN,  IN}},
    {CONTROL, "DELETE /api/web-auth/session",
     {401, 401, 401, 401, 401, 401, 401, IN},  {401, 401, 401, 401, 401, 401, 401, IN}},
    {CONTROL, "* /api/ingest|* /api/maintenance/*",
     {401, 401, IN,  401, IN,  403, 403, 403}, {IN,  IN,  IN,  IN,  IN,  403, 403, IN}},
    {CONTROL, "* /api/*",
     {401, 401, IN,  401, IN,  403, 403, IN},  {IN,  IN,  IN,  IN,  IN,  403, 403, IN}},
    {ANYWHERE, FOR_PEERS "|" INFERENCE,
     {401, 401, IN,  401, IN,  IN,  403, 401}, {IN,  IN,  IN,  IN,  IN,  IN,  403, IN}},
    {LAN, FOR_OPERATOR "|* /lab/*|* /canopy/*",
     {401, 401, 404, 401, 404, 403, 403, 401}, {0}},
    {ANYWHERE, FOR_OPERATOR,
     {401, 401, 401, 401, IN,  403, 403, 401}, {401, 401, 401, IN,  IN,  403, 403, 401}},
    {ANYWHERE, "* /recorder/*|* /observe/v1/surfaces",
     {401, 401, IN,  401, IN,  403, 403, 401}, {403, 403, 403, 403, 403, 403, 403, 403}},
    {ANYWHERE, "* /observe/*|* /canopy/*",
     {401, 401, IN,  401, IN,  403, 403, 401}, {401, 401, 401, 401, 401, 403, 403, 401}},
    {ANYWHERE, "* /agent/*|* /lab/*|* /host/*",
     {401, 401, IN,  401, IN,  403, 403, 401}, {IN,  IN,  IN,  IN,  IN,  403, 403, IN}},
};
/* clang-format on */

static const control_serve_settings hosts[] = {
    {.bind = CONTROL_SERVE_SETTINGS_BIND_LOOPBACK},
    {.auth_token = {TOKEN, sizeof TOKEN - 1}},
    {.auth_token = {TOKEN, sizeof TOKEN - 1}, .bind = CONTROL_SERVE_SETTINGS_BIND_LAN},
};

static control_config config;
static listeners host;

static int gate_then_admit(oa_exchange *exchange)
{
    int status = gates_admit(exchange);
    return status ? status : oa_reply_bytes(exchange, IN, NULL, (oa_str){0});
}

/* Both listeners are on loopback whatever the settings say, since the gates go by the settings. */
static void start(const control_serve_settings *flags)
{
    oa_error error;
    const char *home = home_open(test_arena(), &error);
    assert_ok(home && config_load(home, flags, test_arena(), &config, &error), error);
    assert_ok(host.engine = engine_open(home, &config, OA_STR(""), &error), error);
    const oa_listener addresses[LISTENER_COUNT] = {0};
    oa_server_options options = {
        .listeners = addresses, .listener_count = LISTENER_COUNT, .context = &host, .gate = gate_then_admit};
    options.mounts = listeners_mounts(&options.mount_count);
    assert_ok(host.server = oa_server_start(&options, &error), error);
}

static const char *peer_token(const char *name, bool is_revoked)
{
    oa_str token;
    control_act act;
    oa_error error;
    assert_ok(peers_mint(host.engine->journal, oa_cstr(name), 0, test_arena(), &token, &error), error);
    assert_ok(!is_revoked || peers_revoke(host.engine->journal, oa_cstr(name), &act, &error), error);
    return token.ptr;
}

static int status_of(const oa_operation *operation, size_t listener, credential kind, const char *bearer)
{
    oa_arena *arena = test_arena();
    oa_str origin = oa_str_format(arena, "http://127.0.0.1:%d", oa_server_port(host.server, listener));
    oa_buf url = {.arena = arena};
    oa_buf_printf(&url, "%s", origin.ptr);
    for (const char *at = operation->path; *at; at++)
        oa_buf_putc(&url, strchr("{}", *at) ? '_' : *at);

    oa_http_request request = {.method = operation->method, .url = oa_buf_str(&url).ptr};
    oa_http_header_add(arena, &request.headers, "Origin", origin);
    if (bearer)
        oa_http_header_add(arena, &request.headers, "Authorization", oa_str_format(arena, "Bearer %s", bearer));
    if (kind == OPERATOR || kind == BOTH)
        oa_http_header_add(arena, &request.headers, "x-conifer-operator", host.engine->operator_credential);
    if (kind == COOKIE) {
        int64_t expires_at;
        oa_str secret = passes_issue(host.engine->passes, origin, arena, &expires_at);
        oa_http_header_add(arena, &request.headers, "Cookie",
                           oa_str_format(arena, WEB_CREDENTIAL_COOKIE "=%s", secret.ptr));
    }
    oa_http_reply reply;
    oa_error error;
    assert_ok(oa_http_send(NULL, &request, arena, &reply, &error), error);
    return reply.status;
}

static const rule *rule_for(const char *route, place where)
{
    for (size_t i = 0; i < OA_COUNT(rules); i++)
        for (oa_str rest = oa_cstr(rules[i].routes), pattern; oa_str_split(&rest, '|', &pattern);)
            if ((rules[i].places & where) && fnmatch(test_format("%.*s", OA_STR_ARG(pattern)), route, 0) == 0)
                return &rules[i];
    return NULL;
}

static void try_route(const oa_operation *operation, size_t listener, const char *const *bearers)
{
    place main = config.serve->bind == CONTROL_SERVE_SETTINGS_BIND_LAN ? LAN : MAIN;
    const char *route = test_format("%s %s", operation->method, operation->path);
    const rule *found = rule_for(route, listener == LISTENER_MAIN ? main : CONTROL);
    ck_assert_msg(found, "no rule says who may %s", route);
    for (credential kind = NONE; kind < CREDENTIAL_COUNT; kind++) {
        int expected = config.serve->auth_token.ptr ? found->with_token[kind] : found->without_token[kind];
        int status = status_of(operation, listener, kind, bearers[kind]);
        ck_assert_msg(status == expected, "%s on listener %zu with credential %d is %d, not %d", route, listener,
                      (int)kind, status, expected);
    }
}

START_TEST(each_route_admits_only_its_credentials)
{
    start(&hosts[_i]);
    const char *const bearers[CREDENTIAL_COUNT] = {[WRONG] = TOKEN "!",
                                                   [BEARER] = TOKEN,
                                                   [BOTH] = TOKEN,
                                                   [PEER] = peer_token("laptop", false),
                                                   [REVOKED] = peer_token("lost", true)};
    size_t mount_count, tried = 0;
    const oa_mount *mounts = listeners_mounts(&mount_count);
    for (const oa_mount *mount = mounts; mount < mounts + mount_count; mount++) {
        ck_assert_uint_eq(mount->table->route_count, mount->table->api->operation_count);
        for (size_t listener = 0; listener < LISTENER_COUNT; listener++) {
            if (mount->listeners && !(mount->listeners & 1U << listener))
                continue;
            for (size_t i = 0; i < mount->table->route_count; i++, tried++)
                try_route(mount->table->routes[i].operation, listener, bearers);
        }
    }
    ck_assert_uint_gt(tried, 150);
    listeners_stop(&host);
    engine_close(host.engine);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("access");
    tcase_add_loop_test(test_case(suite, "access"), each_route_admits_only_its_credentials, 0, OA_COUNT(hosts));
    return suite;
}
