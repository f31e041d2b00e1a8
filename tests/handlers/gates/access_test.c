/* The gates against every operation of the Host's contract, mounted or not: here each one answers 204. */
#include "engine/base/home.h"
#include "engine/config/config.h"
#include "engine/peers/peers.h"
#include "handlers/gates/access.h"
#include "handlers/gates/gates.h"
#include "handlers/listeners.h"
#include "host_operations.h"
#include "oa/http.h"
#include "tests/support/test.h"

#define ADMITTED 204
#define TOKEN "open-sesame"

static control_config config;
static listeners host;

static int gate_then_admit(oa_exchange *exchange)
{
    int status = gates_admit(exchange);
    return status ? status : oa_reply_bytes(exchange, ADMITTED, NULL, (oa_str){0});
}

static const oa_route_table *every_operation(void)
{
    static oa_route_table table;
    oa_route *routes = OA_NEW_ARRAY(test_arena(), oa_route, host_api.operation_count);
    for (size_t i = 0; i < host_api.operation_count; i++)
        routes[i].operation = host_api.operations[i];
    table = (oa_route_table){.api = &host_api, .routes = routes, .route_count = host_api.operation_count};
    return &table;
}

static void start(control_serve_settings flags)
{
    oa_error error;
    const char *home = home_open(test_arena(), &error);
    assert_ok(home && config_load(home, &flags, test_arena(), &config, &error), error);
    assert_ok(host.engine = engine_open(home, &config, OA_STR(""), &error), error);
    const oa_server_options options = {
        .listeners = &(oa_listener){0},
        .listener_count = 1,
        .mounts = &(oa_mount){.table = every_operation()},
        .mount_count = 1,
        .context = &host,
        .gate = gate_then_admit,
    };
    assert_ok(host.server = oa_server_start(&options, &error), error);
}

static void stop(void)
{
    listeners_stop(&host);
    engine_close(host.engine);
}

static int status_of(const oa_operation *operation, const char *bearer, bool as_operator)
{
    oa_buf url = {.arena = test_arena()};
    oa_buf_printf(&url, "http://127.0.0.1:%d", oa_server_port(host.server, LISTENER_MAIN));
    for (const char *at = operation->path; *at; at++)
        oa_buf_putc(&url, strchr("{}", *at) ? '_' : *at);

    oa_http_request request = {.method = operation->method, .url = oa_buf_str(&url).ptr};
    if (bearer)
        oa_http_header_add(test_arena(), &request.headers, "Authorization", oa_cstr(test_format("Bearer %s", bearer)));
    if (as_operator)
        oa_http_header_add(test_arena(), &request.headers, "x-conifer-operator", host.engine->operator_credential);
    oa_http_reply reply;
    oa_error error;
    assert_ok(oa_http_send(NULL, &request, test_arena(), &reply, &error), error);
    return reply.status;
}

/* The ids of the operations that answer `status`, in the contract's order. */
static const char *answering(int status, const char *bearer, bool as_operator)
{
    oa_buf ids = {.arena = test_arena()};
    for (size_t i = 0; i < host_api.operation_count; i++) {
        if (status_of(host_api.operations[i], bearer, as_operator) == status)
            oa_buf_printf(&ids, "%s%s", ids.len ? " " : "", host_api.operations[i]->id);
    }
    return oa_buf_str(&ids).ptr;
}

static bool is_under(const oa_operation *operation, const char *prefix)
{
    return oa_str_starts_with(oa_cstr(operation->path), prefix);
}

START_TEST(a_token_gates_all_but_health_and_peers_need_the_operator_too)
{
    start((control_serve_settings){.auth_token = OA_STR(TOKEN)});
    ck_assert_str_eq(answering(ADMITTED, NULL, true), "hostHealth");
    ck_assert_str_eq(answering(401, TOKEN, false), "hostPeersList hostPeerMint hostPeerRevoke");
    for (size_t i = 0; i < host_api.operation_count; i++)
        ck_assert_int_eq(status_of(host_api.operations[i], TOKEN, true), ADMITTED);
    stop();
}
END_TEST

START_TEST(a_peers_token_opens_five_operations_and_a_revoked_one_none)
{
    start((control_serve_settings){.auth_token = OA_STR(TOKEN)});
    oa_str token;
    control_act act;
    oa_error error;
    assert_ok(peers_mint(host.engine->journal, OA_STR("laptop"), 0, test_arena(), &token, &error), error);
    ck_assert_str_eq(answering(ADMITTED, token.ptr, true),
                     "hostInfo hostHealth hostTelemetry hostSessions hostServed hostHarnesses");
    assert_ok(peers_revoke(host.engine->journal, OA_STR("laptop"), &act, &error), error);
    ck_assert_str_eq(answering(ADMITTED, token.ptr, true), "hostHealth");
    stop();
}
END_TEST

START_TEST(a_closed_plane_answers_403_where_its_contract_lists_it_else_401)
{
    start((control_serve_settings){0});
    for (size_t i = 0; i < host_api.operation_count; i++) {
        const oa_operation *operation = host_api.operations[i];
        int expected = ADMITTED;
        if (is_under(operation, "/observe") || is_under(operation, "/canopy"))
            expected = strcmp(operation->path, "/observe/v1/surfaces") == 0 ? 403 : 401;
        if (is_under(operation, "/recorder"))
            expected = 403;
        ck_assert_msg(status_of(operation, "any", true) == expected, "%s is not %d", operation->id, expected);
    }
    stop();
}
END_TEST

START_TEST(the_lan_gets_all_but_lab_peers_and_canopy)
{
    start((control_serve_settings){.auth_token = OA_STR(TOKEN), .bind = CONTROL_SERVE_SETTINGS_BIND_LAN});
    for (size_t i = 0; i < host_api.operation_count; i++) {
        const oa_operation *operation = host_api.operations[i];
        bool local = is_under(operation, "/lab") || is_under(operation, "/canopy") || strstr(operation->path, "/peers");
        ck_assert_msg(status_of(operation, TOKEN, true) == (local ? 404 : ADMITTED), "%s", operation->id);
    }
    stop();
}
END_TEST

START_TEST(peers_reach_inference_on_the_main_listener_and_never_the_archive)
{
    ck_assert_uint_eq(access_of_path(OA_STR("/v1/chat/completions"), LISTENER_MAIN), ACCESS_PEERS);
    ck_assert_uint_eq(access_of_path(OA_STR("/api/chat"), LISTENER_MAIN), ACCESS_PEERS);
    ck_assert_uint_eq(access_of_path(OA_STR("/infill"), LISTENER_MAIN), ACCESS_PEERS);
    ck_assert_uint_eq(access_of_path(OA_STR("/api/sessions"), LISTENER_CONTROL), ACCESS_ARCHIVE);
    ck_assert_uint_eq(access_of_path(OA_STR("/v1beta"), LISTENER_MAIN), 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("access");
    TCase *tests = test_case(suite, "access");
    tcase_add_test(tests, a_token_gates_all_but_health_and_peers_need_the_operator_too);
    tcase_add_test(tests, a_peers_token_opens_five_operations_and_a_revoked_one_none);
    tcase_add_test(tests, a_closed_plane_answers_403_where_its_contract_lists_it_else_401);
    tcase_add_test(tests, the_lan_gets_all_but_lab_peers_and_canopy);
    tcase_add_test(tests, peers_reach_inference_on_the_main_listener_and_never_the_archive);
    return suite;
}
