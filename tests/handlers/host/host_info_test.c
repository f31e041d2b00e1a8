/* hostInfo, hostHealth, hostTelemetry, hostServed and /health. */
#include "tests/support/host.h"
#include "tests/support/scripted_model.h"

#include <stdlib.h>

static const oa_json *get(const test_host *host, const char *name)
{
    test_reply reply = test_get(host, test_format("/host/v1/%s", name));
    assert_status(reply, 200);
    return reply.json;
}

static const char *text_of(const oa_json *value, const char *pointer)
{
    return oa_json_text(test_at(value, pointer), test_arena()).ptr;
}

START_TEST(health_needs_no_token_and_discloses_only_the_model_and_the_planes)
{
    test_host *host = test_host_start("--auth-token", "open-sesame");
    assert_json(test_get(host, "/host/v1/health", .token = "").json, JSON({"model": "none"}));
    const oa_json *health = test_get(host, "/health", .token = "stale", .control = true).json;
    ck_assert_str_eq(test_text_at(health, "/status"), "ok");
    assert_contains(text_of(health, "/planes"), "\"/host/v1\"");
    assert_status(test_send(host, (test_request){.method = "HEAD", .path = "/health", .token = ""}), 200);
    test_host_stop(host);
}
END_TEST

START_TEST(a_host_without_a_model_says_so)
{
    test_host *host = test_host_start(NULL);
    const oa_json *info = get(host, "info");
    ck_assert_int_eq(test_int_at(info, "/protocol"), 1);
    ck_assert_str_eq(test_text_at(info, "/contract_version"), "1.4.0");
    ck_assert_str_eq(test_text_at(info, "/endpoint"), test_format("http://127.0.0.1:%d", host->port));
    assert_contains(text_of(info, "/capabilities"), "\"host\"");
    assert_json(test_at(info, "/model"), "null");
    ck_assert_str_eq(test_text_at(info, "/planner"), "stub");
    ck_assert_int_eq(test_int_at(info, "/completions_served"), 0);
    assert_json(test_at(get(host, "served"), "/offering"), JSON({"models": []}));
    assert_json(get(host, "telemetry"),
                JSON({
        "model": "none", "served": {"completions": 0, "tasks": 0, "workflow_runs": 0},
        "tokens": {"prompt": 0, "completion": 0, "total": 0, "measured_completions": 0, "coverage": "chat_completions"}
    }));
    test_host_stop(host);
}
END_TEST

START_TEST(every_route_names_the_same_model)
{
    scripted_model *model = scripted_model_start();
    test_host *host = test_host_start("--upstream", scripted_model_url(model), "--upstream-model", "org/pine");
    ck_assert_str_eq(test_text_at(get(host, "info"), "/planner"), "real");
    ck_assert_str_eq(test_text_at(get(host, "info"), "/model"), "org/pine");
    ck_assert_str_eq(test_text_at(get(host, "health"), "/model"), "org/pine");
    ck_assert_str_eq(test_text_at(get(host, "telemetry"), "/model"), "org/pine");
    assert_json(test_at(get(host, "served"), "/offering/models"), JSON([{"id": "org/pine", "kind": "chat"}]));
    test_host_stop(host);
    scripted_model_stop(model);
}
END_TEST

START_TEST(enforcement_is_kernel_only_where_the_sandbox_works)
{
    bool works = test_run("sh", "-c", "bwrap --unshare-all --cap-drop ALL --ro-bind / / --proc /proc true").status == 0;
    test_host *host = test_host_start(NULL);
    ck_assert_str_eq(test_text_at(get(host, "info"), "/enforcement"), works ? "kernel" : "app_level");
    setenv("PATH", test_path("empty"), 1);
    test_host_restart(host);
    ck_assert_str_eq(test_text_at(get(host, "info"), "/enforcement"), "app_level");
    test_host_stop(host);
}
END_TEST

START_TEST(the_descriptor_tells_the_bind_and_the_control_port_but_no_credential)
{
    test_host *host = test_host_start("--auth-token", "open-sesame", "--bind", _i ? "lan" : "loopback");
    const oa_json *served = get(host, "served");
    ck_assert_str_eq(test_text_at(served, "/bind"), _i ? "lan" : "loopback");
    ck_assert_int_eq(test_int_at(served, "/control_port"), host->control_port);
    assert_json(test_at(served, "/operator_credential"), "true");
    ck_assert_ptr_null(strstr(text_of(served, ""), test_host_operator(host)));
    assert_json(test_get(host, "/host/v1/served", .control = true).json, text_of(served, ""));
    test_host_stop(host);
}
END_TEST

START_TEST(the_endpoint_id_belongs_to_the_home)
{
    test_host *host = test_host_start(NULL);
    const char *id = test_text_at(get(host, "served"), "/endpoint_id");
    test_host_restart(host);
    ck_assert_str_eq(test_text_at(get(host, "served"), "/endpoint_id"), id);
    setenv("CONIFER_HOME", test_path("another"), 1);
    test_host_restart(host);
    ck_assert_str_ne(test_text_at(get(host, "served"), "/endpoint_id"), id);
    test_host_stop(host);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("host_info");
    TCase *tests = test_case(suite, "host_info");
    tcase_add_test(tests, health_needs_no_token_and_discloses_only_the_model_and_the_planes);
    tcase_add_test(tests, a_host_without_a_model_says_so);
    tcase_add_test(tests, every_route_names_the_same_model);
    tcase_add_test(tests, enforcement_is_kernel_only_where_the_sandbox_works);
    tcase_add_loop_test(tests, the_descriptor_tells_the_bind_and_the_control_port_but_no_credential, 0, 2);
    tcase_add_test(tests, the_endpoint_id_belongs_to_the_home);
    return suite;
}
