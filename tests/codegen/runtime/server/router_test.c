#include "oa/router.h"
#include "tests/support/test.h"

/* Each is named for its method and path. The worst come first, since the order must not count. */
static const char *const routes[] = {
    "GET /{kind}/me",
    "GET /flows/{name}",
    "PUT /flows/{name}",
    "POST /flows/{id}:run",
    "GET /flows/runs",
    "GET /flows/{name}/steps",
    "GET /flows/runs/{id}/log",
    "GET /files/{name}",
    "GET /files/{name}.{type}",
    "GET /files/{name}.json",
    "GET /files/v{n}.json",
    "POST /{kind}/all",
    "GET /",
    "GET /probe",
    "HEAD /probe",
    "GET /caf%C3%A9",
};

static bool add(oa_router *router, const char *prefix, const char *route, oa_error *error)
{
    oa_operation *operation = OA_NEW(test_arena(), oa_operation);
    const char *space = strchr(route, ' ');
    *operation =
        (oa_operation){.id = route, .method = test_format("%.*s", (int)(space - route), route), .path = space + 1};
    return oa_router_add(router, prefix, operation, route, error);
}

static const char *describe(oa_match match)
{
    if (!match.operation)
        return test_format("%d %.*s", match.status, OA_STR_ARG(match.allow));
    const char *text = match.data;
    for (size_t i = 0; i < match.values.count; i++)
        text = test_format("%s %.*s=%s", text, OA_STR_ARG(match.values.items[i].name), match.values.items[i].value.ptr);
    return text;
}

static const struct {
    const char *method, *path, *expected;
} cases[] = {
    {"GET", "/", "GET /"},
    {"GET", "/flows/a", "GET /flows/{name} name=a"},
    {"GET", "/flows/runs", "GET /flows/runs"},
    {"GET", "/flows/%72uns", "GET /flows/runs"},
    {"GET", "/flows/me", "GET /flows/{name} name=me"},
    {"GET", "/users/me", "GET /{kind}/me kind=users"},
    {"GET", "/flows/runs/steps", "GET /flows/{name}/steps name=runs"},
    {"GET", "/flows/runs/7/log", "GET /flows/runs/{id}/log id=7"},
    {"GET", "/flows/a%2Fsteps", "GET /flows/{name} name=a/steps"},
    {"GET", "/flows/a+b%20c%2541", "GET /flows/{name} name=a+b c%41"},
    {"GET", "/caf%c3%a9", "GET /caf%C3%A9"},
    {"POST", "/flows/a:b:run", "POST /flows/{id}:run id=a:b"},
    {"GET", "/flows/a:run", "GET /flows/{name} name=a:run"},
    {"POST", "/flows/all", "POST /{kind}/all kind=flows"},
    {"GET", "/files/a.json", "GET /files/{name}.json name=a"},
    {"GET", "/files/v2.json", "GET /files/v{n}.json n=2"},
    {"GET", "/files/v.json", "GET /files/{name}.json name=v"},
    {"GET", "/files/a.tar.gz", "GET /files/{name}.{type} name=a.tar type=gz"},
    {"GET", "/files/.json", "GET /files/{name} name=.json"},
    {"GET", "/files/a.", "GET /files/{name} name=a."},
    {"HEAD", "/flows/a", "GET /flows/{name} name=a"},
    {"HEAD", "/probe", "HEAD /probe"},
    {"DELETE", "/flows/a", "405 GET, HEAD, PUT"},
    {"DELETE", "/flows/a:run", "405 POST, GET, HEAD, PUT"},
    {"DELETE", "/probe", "405 GET, HEAD"},
    {"PUT", "/flows/runs", "405 GET, HEAD"},
    {"GET", "/flows", "404 "},
    {"GET", "/flows/", "404 "},
    {"GET", "/flows/a/", "404 "},
    {"GET", "/Flows/a", "404 "},
    {"GET", "//probe", "404 "},
    {"GET", "/x/../probe", "404 "},
    {"GET", "/probe%00", "404 "},
    {"GET", "probe", "404 "},
    {"GET", "", "404 "},
    {"GET", "/flows/100%", "400 "},
    {"GET", "/flows/%4g", "400 "},
};

START_TEST(finds_the_best_route)
{
    oa_router router = {.arena = test_arena()};
    oa_error error = {0};
    for (size_t i = 0; i < OA_COUNT(routes); i++)
        assert_ok(add(&router, NULL, routes[i], &error), error);
    oa_match match = oa_router_match(&router, cases[_i].method, oa_cstr(cases[_i].path), test_arena());
    ck_assert_str_eq(describe(match), cases[_i].expected);
}
END_TEST

START_TEST(puts_a_prefix_first)
{
    oa_router router = {.arena = test_arena()};
    oa_error error = {0};
    ck_assert_int_eq(oa_router_match(&router, "GET", OA_STR("/"), test_arena()).status, 404);
    assert_ok(add(&router, "/v2", "GET /a", &error), error);
    ck_assert_int_eq(oa_router_match(&router, "GET", OA_STR("/v2/a"), test_arena()).status, 200);
    ck_assert_int_eq(oa_router_match(&router, "GET", OA_STR("/a"), test_arena()).status, 404);
}
END_TEST

START_TEST(refuses_clashes_and_broken_templates)
{
    oa_router router = {.arena = test_arena()};
    oa_error error = {0};
    assert_ok(add(&router, NULL, "GET /a/{x}", &error), error);
    assert_ok(add(&router, NULL, "PUT /a/{y}", &error), error);
    ck_assert_str_eq(describe(oa_router_match(&router, "PUT", OA_STR("/a/1"), test_arena())), "PUT /a/{y} y=1");

    ck_assert(!add(&router, NULL, "GET /a/{z}", &error));
    assert_contains(error.message, "GET /a/{x} and GET /a/{z} both take");
    const char *broken[] = {"GET /a/{x", "GET /a/{}", "GET a", "GET /{a/b}"};
    for (size_t i = 0; i < OA_COUNT(broken); i++) {
        ck_assert(!add(&router, NULL, broken[i], &error));
        assert_contains(error.message, "malformed path");
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("router");
    TCase *tests = test_case(suite, "router");
    tcase_add_loop_test(tests, finds_the_best_route, 0, OA_COUNT(cases));
    tcase_add_test(tests, puts_a_prefix_first);
    tcase_add_test(tests, refuses_clashes_and_broken_templates);
    return suite;
}
