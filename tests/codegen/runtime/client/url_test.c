#include "oa/http.h"
#include "tests/support/test.h"

static const struct {
    const char *text, *host;
    int port;
    bool loopback;
} urls[] = {
    {"HTTPS://Example.COM/a?b", "example.com", 443, false},
    {"http://localhost@example.com:81", "example.com", 81, false},
    {"http://example.com#@localhost", "example.com", 80, false},
    {"http://127.0.0.1.example.com", "127.0.0.1.example.com", 80, false},
    {"http://127.1:8080", "127.0.0.1", 8080, true},
    {"http://[::1]:9/", "::1", 9, true},
    {"http://app.localhost", "app.localhost", 80, true},
};

START_TEST(a_url_names_the_host_that_would_be_called)
{
    oa_url url;
    oa_error error;
    assert_ok(oa_url_parse(urls[_i].text, test_arena(), &url, &error), error);
    assert_str(url.host, urls[_i].host);
    ck_assert_int_eq(url.port, urls[_i].port);
    ck_assert_int_eq(oa_url_is_loopback(&url), urls[_i].loopback);
}

static const char *const bad_urls[] = {"", "example.com", "ftp://example.com", "http://", "http://a b", "http://a:x"};

START_TEST(only_a_whole_http_url_parses)
{
    oa_url url;
    oa_error error;
    ck_assert(!oa_url_parse(bad_urls[_i], test_arena(), &url, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_INVALID);
}

START_TEST(escaped_text_has_no_meaning_in_a_url)
{
    oa_buf out = {.arena = test_arena()};
    oa_url_escape(&out, OA_STR("a/b c?\0é~"));
    oa_url_escape_path(&out, OA_STR("/d#/e"));
    assert_str(oa_buf_str(&out), "a%2Fb%20c%3F%00%C3%A9~/d%23/e");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("url");
    TCase *tests = test_case(suite, "url");
    tcase_add_loop_test(tests, a_url_names_the_host_that_would_be_called, 0, OA_COUNT(urls));
    tcase_add_loop_test(tests, only_a_whole_http_url_parses, 0, OA_COUNT(bad_urls));
    tcase_add_test(tests, escaped_text_has_no_meaning_in_a_url);
    return suite;
}
