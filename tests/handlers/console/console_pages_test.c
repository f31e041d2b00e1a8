/* The console's files, and signing in. */
#include "engine/base/clock.h"
#include "tests/support/host.h"

#include <stdlib.h>
#include <sys/stat.h>

#define TOKEN "a-test-token"

static test_reply get_page(const test_host *host, const char *path)
{
    return test_get(host, path, .control = true, .token = "", .is_page = true);
}

static const char *ticket_in(const char *link)
{
    const char *fragment = strstr(link, "#ticket=");
    ck_assert_msg(fragment, "no ticket in %s", link);
    return test_format("%.*s", (int)strcspn(fragment + strlen("#ticket="), "\"\n"), fragment + strlen("#ticket="));
}

static const char *new_ticket(void)
{
    return ticket_in(test_run(CONIFER_PROGRAM, "open", "--json").out);
}

static test_reply sign_in(const test_host *host, const char *ticket)
{
    return test_post(host, "/app/sign-in", test_format("{\"ticket\": \"%s\"}", ticket), .control = true, .token = "");
}

START_TEST(every_view_gets_the_shell_under_a_strict_policy)
{
    static const char *const paths[] = {"/",      "/app",      "/app/search?q=a",    "/app/sessions/a:b",
                                        "/s/a:b", "/app/cost", "/app/observability", "/app/board/r1"};
    test_host *host = test_host_start("--auth-token", TOKEN);
    for (size_t i = 0; i < OA_COUNT(paths); i++) {
        test_reply page = get_page(host, paths[i]);
        assert_status(page, 200);
        assert_contains(page.body, "<title>Conifer</title>");
        const char *policy = test_header(page, "Content-Security-Policy");
        assert_contains(policy, "default-src 'none'");
        assert_contains(policy, "require-trusted-types-for 'script'");
        ck_assert_ptr_null(strstr(policy, "unsafe"));
    }
    assert_status(test_post(host, "/app/board", "{}", .control = true), 405);
    assert_status(test_get(host, "/app/board"), 404);
    assert_status(test_get(host, "/app/board", .control = true, .headers = TEST_HEADERS("Host", "evil.example")), 403);
    assert_status(get_page(host, "/apple"), 401);
    test_host_stop(host);
}
END_TEST

START_TEST(assets_are_named_by_a_hash_and_never_change)
{
    test_host *host = test_host_start("--auth-token", TOKEN);
    const char *folder = strstr(get_page(host, "/").body, "/app/assets/");
    ck_assert_ptr_nonnull(folder);
    int length = (int)(strchr(folder + strlen("/app/assets/"), '/') - folder);
    test_reply client = get_page(host, test_format("%.*s/clients/host.js", length, folder));
    assert_contains(client.body, "class HostClient");
    assert_contains(test_header(client, "Content-Type"), "text/javascript");
    assert_contains(test_header(client, "Cache-Control"), "immutable");
    assert_status(get_page(host, "/app/assets/000000000000/clients/host.js"), 404);
    test_host_stop(host);
}
END_TEST

START_TEST(a_ticket_gives_the_credentials_once)
{
    test_host *host = test_host_start("--auth-token", TOKEN);
    assert_refused(sign_in(host, ""), 401, "conifer open");
    const char *earlier = new_ticket();
    const char *ticket = new_ticket();
    assert_status(sign_in(host, earlier), 401);
    test_reply reply = sign_in(host, ticket);
    ck_assert_str_eq(test_text_at(reply.json, "/token"), TOKEN);
    ck_assert_str_eq(test_text_at(reply.json, "/operator"), test_host_operator(host));
    assert_status(sign_in(host, ticket), 401);
    test_host_stop(host);
    ck_assert_ptr_null(strstr(test_host_log(host), ticket));
}
END_TEST

START_TEST(a_ticket_expires)
{
    const char *clock = test_path("clock");
    test_write_file(clock, "2030-01-01T00:00:00Z");
    setenv(CLOCK_FILE_VARIABLE, clock, 1);
    test_host *host = test_host_start(NULL);
    const char *ticket = new_ticket();
    test_write_file(clock, "2030-01-01T00:01:59Z");
    assert_status(sign_in(host, ticket), 200);
    ticket = new_ticket();
    test_write_file(clock, "2030-01-01T00:03:59Z");
    assert_refused(sign_in(host, ticket), 401, "expired");
    test_host_stop(host);
}
END_TEST

START_TEST(open_gives_the_browser_a_link_without_the_token)
{
    assert_contains(test_run(CONIFER_PROGRAM, "open").err, "conifer serve");
    test_host *host = test_host_start("--auth-token", TOKEN);
    const char *browser = test_path("browser");
    test_write_file(browser, "#!/bin/sh\necho \"visited $1\"\n");
    ck_assert_int_eq(chmod(browser, 0700), 0);
    setenv("BROWSER", browser, 1);
    test_output opened = test_run(CONIFER_PROGRAM, "open", "lab");
    assert_contains(opened.out, test_format("visited http://127.0.0.1:%d/app/lab#ticket=", host->control_port));
    ck_assert_ptr_null(strstr(opened.out, TOKEN));
    assert_status(sign_in(host, ticket_in(opened.out)), 200);

    setenv("BROWSER", test_path("no-browser"), 1);
    test_output printed = test_run(CONIFER_PROGRAM, "open");
    assert_contains(printed.err, "cannot start");
    assert_status(sign_in(host, ticket_in(printed.out)), 200);
    assert_contains(test_run(CONIFER_PROGRAM, "open", "bored").err, "there are board, tasks");
    test_host_stop(host);
}
END_TEST

START_TEST(only_the_operator_hands_the_proxy_a_racks_token)
{
    static const char rack[] = "/control/v1/proxy/racks/rack_app", body[] = JSON({"write_token": "abc"});
    test_host *host = test_host_start("--auth-token", TOKEN);
    assert_status(test_put(host, rack, body, .control = true), 401);
    assert_status(test_put(host, "/control/v1/proxy/racks/..%2Foperator", body, .control = true, .as_operator = true),
                  400);
    assert_status(test_put(host, rack, body, .control = true, .as_operator = true), 204);
    assert_status(test_delete(host, rack, .control = true), 401);
    assert_contains(test_read_file(test_home_path("keys/write-rack_app")), "abc");
    assert_status(test_delete(host, rack, .control = true, .as_operator = true), 204);
    ck_assert(!test_file_exists(test_home_path("keys/write-rack_app")));
    test_host_stop(host);
}
END_TEST

START_TEST(the_log_leaves_out_the_consoles_polling)
{
    test_host *host = test_host_start(NULL);
    const char *const *console = TEST_HEADERS("x-conifer-client", "console");
    assert_status(test_get(host, "/agent/v1/sessions", .control = true, .headers = console), 200);
    assert_status(test_get(host, "/agent/v1/runs/r9", .control = true, .headers = console), 404);
    assert_status(test_get(host, "/agent/v1/agents", .headers = console), 200);
    test_host_stop(host);
    ck_assert_ptr_null(strstr(test_host_log(host), "/agent/v1/sessions"));
    assert_contains(test_host_log(host), "/agent/v1/runs/r9 404");
    assert_contains(test_host_log(host), "/agent/v1/agents 200");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("console pages");
    TCase *tests = test_case(suite, "pages");
    tcase_add_test(tests, every_view_gets_the_shell_under_a_strict_policy);
    tcase_add_test(tests, assets_are_named_by_a_hash_and_never_change);
    tcase_add_test(tests, a_ticket_gives_the_credentials_once);
    tcase_add_test(tests, a_ticket_expires);
    tcase_add_test(tests, open_gives_the_browser_a_link_without_the_token);
    tcase_add_test(tests, only_the_operator_hands_the_proxy_a_racks_token);
    tcase_add_test(tests, the_log_leaves_out_the_consoles_polling);
    return suite;
}
