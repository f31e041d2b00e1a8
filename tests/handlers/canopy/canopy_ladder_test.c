/* The registry, and what stands between a request and a leg. */
#include "tests/handlers/canopy/rig.h"

#define PLAN "/canopy/v1/plan"
#define RUN "/canopy/v1/run"
#define WORKER JSON("instance": "worker", "budget_usd": 0.29)

/* The two routes must agree. */
static void assert_refusal(grove app, const char *members, const char *code, const char *words)
{
    test_reply plan = test_post(app.host, PLAN, test_format("{%s}", members));
    assert_status(plan, 200);
    ck_assert_str_eq(test_text_at(plan.json, "/error/code"), code);
    assert_contains(test_text_at(plan.json, "/error/message"), words);
    assert_json(test_at(plan.json, "/data"), "null");
    assert_json(test_at(plan.json, "/meta"), JSON({"refusal": true}));
    test_reply run = test_post(app.host, RUN, test_format("{\"goal\": \"Work\", \"cwd\": \".\", %s}", members));
    assert_status(run, 200);
    assert_json(run.json, plan.body);
}

/* A write to a database shows in its log. The proxy copies old ones into proxy.db in its own time. */
static const char *home_contents(void)
{
    return test_succeeds(test_run("find", test_home_path(""), "-type", "f", "!", "-name", "*-shm", "!", "-name",
                                  "archive*", "!", "-name", "proxy.db", "-exec", "cksum", "{}", "+"));
}

/* clang-format off */
/* Every later rung is broken as well, and each step mends one. */
START_TEST(the_refusals_come_in_order)
{
    grove app = grove_start();
    const char *agent = grove_script("exec sleep 1000"), *absent = test_path("absent");
    grove_add(app, "codex", "--program", agent);
    const char *running = grove_run(app, "Take the one place", "");
    test_proxy_stop(app.proxy);
    grove_add(app, "codex", "--program", absent, "--credential", "key:vendor", "--no-enabled");

    assert_refusal(app, JSON("instance": "wroker"), "budget_missing", "budget_usd");
    assert_refusal(app, JSON("instance": "wroker", "budget_nanousd": 5), "instance_unknown", "did you mean worker?");
    assert_refusal(app, WORKER, "not_routable", "disabled");
    grove_add(app, "codex", "--program", absent, "--credential", "key:vendor");
    assert_refusal(app, WORKER, "credential_missing", "key:vendor");
    test_write_file(test_home_path("keys/vendor"), "the-real-key\n");
    assert_refusal(app, WORKER, "capability_missing", "absent is not a program");
    grove_add(app, "codex", "--program", agent, "--credential", "key:vendor");
    assert_refusal(app, WORKER, "at_capacity", "capacity of 1");
    test_succeeds(conifer("canopy", "kill", running));
    assert_refusal(app, WORKER, "proxy_unreachable", "conifer proxy");
    ck_assert(oa_json_is_true(test_at(grove_task(app, running), "/provisional")));
    app.proxy = test_proxy_start(NULL);
    ck_assert_ptr_null(test_at(grove_task(app, running), "/provisional"));
    assert_refusal(app, test_format("%s, \"port\": %d", WORKER, app.host->port), "proxy_unreachable", "listens on port");

    assert_json(test_post(app.host, PLAN, "{" WORKER "}").json, test_format(
        "{\"data\": {\"admitted\": true, \"instance\": \"worker\", \"harness\": \"codex\", \"port\": %d,"
        " \"budget_nanousd\": 290000000}, \"meta\": {\"refusal\": false}, \"error\": null}", (int)app.proxy.link.address.port));
    ck_assert_ptr_null(test_at(test_get(app.host, "/canopy/v1/tasks").json, "/data/1"));
    grove_stop(app);
}
END_TEST

START_TEST(the_host_as_upstream_needs_a_model_and_a_dialect_that_it_speaks)
{
    grove app = grove_start();
    test_succeeds(conifer("canopy", "add", "worker", "--harness", "claude-code", "--price", "0,0"));
    assert_refusal(app, WORKER, "not_routable", "has no model");
    app.host->flags = PROCESS_ARGV("--auth-token", "a-test-token", "--upstream", scripted_model_url(app.model));
    test_host_restart(app.host);
    assert_refusal(app, WORKER, "capability_missing", "Anthropic's API");
    grove_add(app, "conifer", "--rack", "app");
    assert_refusal(app, WORKER, "credential_missing", "conifer recorder arm rack_app");
    grove_stop(app);
}
END_TEST

START_TEST(a_plan_writes_nothing)
{
    grove app = grove_start();
    grove_add(app, "conifer", NULL);
    const char *before = home_contents();
    assert_contains(test_succeeds(conifer("canopy", "plan", "worker", "--budget", "$2.50")), "with $2.50");
    assert_contains(conifer("canopy", "plan", "worker").err, "refused (budget_missing)");
    test_reply reply = test_post(app.host, PLAN, JSON({"instance": "worker", "budget_usd": 3, "budget_nanousd": 7}));
    ck_assert_int_eq(test_int_at(reply.json, "/data/budget_nanousd"), 7);
    ck_assert_str_eq(home_contents(), before);
    grove_stop(app);
}
END_TEST

START_TEST(bad_requests_are_errors_without_data)
{
    const struct { const char *members, *words; } cases[] = {
        {JSON("cwd": "."), "goal"},
        {JSON("cwd": ".", "goal": " "), "the goal is empty"},
        {JSON("cwd": ".", "goal": "a\u0000b"), "no NUL"},
        {test_format("\"cwd\": \".\", \"goal\": \"%*s\"", 100001, "x"), "at most 100000 bytes"},
        {JSON("cwd": "nowhere", "goal": "Work"), "No such file"},
        {JSON("cwd": "/", "goal": "Work"), "the system's"},
        {test_format("\"cwd\": \"%s\", \"goal\": \"Work\"", test_home_path("keys")), "the Host's home"},
        {JSON("cwd": ".", "goal": "Work", "budget_usd": -0.5), "negative"},
        {JSON("cwd": ".", "goal": "Work", "budget_nanousd": -1), "negative"},
        {JSON("cwd": ".", "goal": "Work", "budget_usd": 1e30), "nine billion"},
        {JSON("cwd": ".", "goal": "Work", "max_turns": 0), "max_turns"},
        {JSON("cwd": ".", "goal": "Work", "wall_clock_secs": 0), "wall_clock_secs"},
        {JSON("cwd": ".", "goal": "Work", "port": 70000), "port"},
    };
    grove app = grove_start();
    for (size_t i = 0; i < OA_COUNT(cases); i++) {
        test_reply reply = test_post(app.host, RUN, test_format("{\"instance\": \"worker\", %s}", cases[i].members));
        assert_refused(reply, 400, cases[i].words);
        ck_assert_ptr_null(test_at(reply.json, "/data"));
    }
    assert_status(test_post(app.host, PLAN, "{"), 400);
    assert_refused(test_get(app.host, "/canopy/v1/tasks/c9/events"), 404, "no canopy task `c9`");
    assert_status(test_get(app.host, "/canopy/v1/tasks/c9/events?after=x"), 400);
    assert_status(test_post(app.host, "/control/v1/canopy/tasks/c9/kill", NULL, .as_operator = true), 404);
    assert_status(test_post(app.host, "/control/v1/canopy/tasks/c9/kill", NULL), 401);
    const char *const reads[] = {"/canopy/v1/instances", "/canopy/v1/tasks", "/canopy/v1/tasks/c1/events", "/host/v1/harnesses"};
    for (size_t i = 0; i < OA_COUNT(reads); i++)
        assert_status(test_get(app.host, reads[i], .token = ""), 401);
    assert_status(test_post(app.host, PLAN, "{}", .token = ""), 401);
    assert_status(test_post(app.host, RUN, "{}", .token = ""), 401);
    grove_stop(app);
}
END_TEST

START_TEST(the_registry_is_a_file_that_the_verbs_and_the_route_read_alike)
{
    grove app = grove_start();
    grove_add(app, "codex", "--credential", "env:VENDOR_KEY", "--capacity", "3");
    assert_contains(conifer("canopy", "add", "worker", "--harness", "codex", "--price", "1,2").err, "--replace");
    assert_contains(conifer("canopy", "add", "a b", "--harness", "codex", "--price", "1,2").err, "/name");
    assert_contains(conifer("canopy", "add", "other", "--harness", "codex").err, "--price");
    test_reply listed = test_get(app.host, "/canopy/v1/instances");
    assert_json(test_at(listed.json, "/data"), test_format(
        "{\"version\": 1, \"instances\": [{\"name\": \"worker\", \"harness\": \"codex\", \"upstream\": \"%s\","
        " \"credential\": \"env:VENDOR_KEY\", " PRICES ", \"capacity\": 3}]}", scripted_model_url(app.model)));
    assert_json(listed.json, test_succeeds(conifer("canopy", "instances", "--json")));
    assert_contains(test_succeeds(conifer("canopy", "instances")), "$1.00, $2.00");
    test_succeeds(conifer("canopy", "remove", "worker"));
    assert_contains(conifer("canopy", "remove", "worker").err, "there is no instance `worker`");

    test_write_file(test_home_path("canopy.json"), "\xEF\xBB\xBF{\"version\": 1,\r\n\"instances\": []}\r\n");
    assert_status(test_get(app.host, "/canopy/v1/instances"), 200);
    test_write_file(test_home_path("canopy.json"), "{\"version\": 1,");
    assert_refused(test_get(app.host, "/canopy/v1/instances"), 500, "canopy.json");
    assert_refused(test_post(app.host, PLAN, "{" WORKER "}"), 500, "canopy.json");
    assert_refused(test_post(app.host, RUN, "{\"goal\": \"Work\", \"cwd\": \".\", " WORKER "}"), 500, "canopy.json");
    ck_assert_int_eq(conifer("canopy", "add", "worker", "--harness", "codex", "--price", "1,2").status, 1);
    ck_assert_str_eq(test_read_file(test_home_path("canopy.json")), "{\"version\": 1,");
    grove_stop(app);
}
END_TEST

START_TEST(the_three_harnesses_are_listed)
{
    test_host *host = test_host_start(NULL);
    const oa_json *rows = test_at(test_get(host, "/host/v1/harnesses").json, "/harnesses");
    assert_json(test_at(rows, "/0"), JSON({"id": "conifer", "name": "Conifer", "program": "conifer",
                                           "dialect": "openai-chat", "installed": true}));
    ck_assert_str_eq(test_text_at(rows, "/1/id"), "codex");
    ck_assert_str_eq(test_text_at(rows, "/2/id"), "claude-code");
    assert_refused(test_get(host, "/canopy/v1/tasks"), 401, "conifer token");
    test_host_stop(host);
}
END_TEST
/* clang-format on */

Suite *test_suite(void)
{
    grove_require_sandbox();
    Suite *suite = suite_create("canopy ladder");
    TCase *tests = test_case(suite, "canopy ladder");
    tcase_add_test(tests, the_refusals_come_in_order);
    tcase_add_test(tests, the_host_as_upstream_needs_a_model_and_a_dialect_that_it_speaks);
    tcase_add_test(tests, a_plan_writes_nothing);
    tcase_add_test(tests, bad_requests_are_errors_without_data);
    tcase_add_test(tests, the_registry_is_a_file_that_the_verbs_and_the_route_read_alike);
    tcase_add_test(tests, the_three_harnesses_are_listed);
    return suite;
}
