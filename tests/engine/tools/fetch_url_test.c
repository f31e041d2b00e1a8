#include "tests/engine/tools/workshop.h"
#include "tests/support/mock_server.h"

typedef struct site {
    mock_server *server;
    const char *url;
    const char *grant;
    _Atomic int visits;
} site;

static site near, far;

static bool serve(void *context, const mock_request *request)
{
    ((site *)context)->visits++;
    const char *target = request->target;
    if (strncmp(target, "/to/", 4) == 0)
        return mock_reply(request, 302, oa_str_format(request->arena, "Location: %s\r\n", target + 4).ptr, OA_STR(""));
    if (strcmp(target, "/image") == 0)
        return mock_reply(request, 200, "", OA_STR("PNG\0\0"));
    if (strcmp(target, "/page") == 0)
        return mock_reply(request, 200, "", OA_STR("ééééééééé"));
    return strcmp(target, "/silent") == 0 || mock_reply(request, 404, "", OA_STR("gone \xFF"));
}

static void start(site *self)
{
    self->server = mock_server_start(serve, self);
    self->url = mock_server_url(self->server);
    self->grant = test_format("network:%s", self->url + strlen("http://"));
}

static void set_up(void)
{
    start(&near);
    start(&far);
    workshop_open(near.grant);
}

static void tear_down(void)
{
    mock_server_stop(near.server);
    mock_server_stop(far.server);
}

static tool_result fetch(const char *origin, const char *path)
{
    return use("fetch_url", test_format("{\"url\": \"%s%s\"}", origin, path));
}

START_TEST(only_a_granted_host_is_asked)
{
    assert_done(fetch(near.url, "/page"), "ééééééééé");
    assert_denied(fetch(far.url, "/page"), test_format("--grant %s --grant %s", near.grant, far.grant));
    assert_failed(fetch(test_format("%s@%s", near.url, far.url + strlen("http://")), "/page"), "user name");
    assert_failed(fetch("file://", test_path("root")), "http");
    ck_assert_int_eq(far.visits, 0);
}
END_TEST

START_TEST(every_redirect_is_checked)
{
    assert_done(fetch(near.url, "/to//page"), "ééééééééé");
    const char *two_hops = test_format("/to//to/%s/page", far.url);
    tool_result denied = fetch(near.url, two_hops);
    assert_denied(denied, far.grant);
    assert_str(denied.summary, test_format("fetch %s/page", far.url));
    ck_assert_int_eq(far.visits, 0);
    workshop_open("network:127.0.0.1");
    assert_done(fetch(near.url, two_hops), "ééééééééé");
}
END_TEST

START_TEST(a_reply_is_text_within_the_limit)
{
    assert_failed(fetch(near.url, "/missing"), "gone \uFFFD\n[status 404]");
    assert_failed(fetch(near.url, "/image"), "is not text");
    shop.caller.output_limit = 5;
    assert_done(fetch(near.url, "/page"), "éé\n[cut at 5 bytes]");
}
END_TEST

static bool once_visited(void *context)
{
    return ((site *)context)->visits > 0;
}

START_TEST(a_silent_server_does_not_outlast_a_cancel)
{
    shop.caller.cancelled = once_visited;
    shop.caller.context = &near;
    assert_failed(fetch(near.url, "/silent"), "cancelled");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("fetch_url");
    TCase *tests = workshop_case(suite, "fetch_url");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, only_a_granted_host_is_asked);
    tcase_add_test(tests, every_redirect_is_checked);
    tcase_add_test(tests, a_reply_is_text_within_the_limit);
    tcase_add_test(tests, a_silent_server_does_not_outlast_a_cancel);
    return suite;
}
