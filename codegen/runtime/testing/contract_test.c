/* Runs a generated contract test through the same router, binding and codec as a server, without a socket. */
#include "oa/contract_test.h"

#include "../server/input.h"

#include <check.h>
#include <stdlib.h>

/* Only there to end a hang. */
#define TIMEOUT_SECONDS 120

/* Check hands a test nothing but its index, so the rest waits here. */
static struct {
    const oa_contract_tests *tests;
    oa_arena arena;
    oa_router router;
} run;

static void set_up(void)
{
    run.router = (oa_router){.arena = &run.arena};
}

static void tear_down(void)
{
    oa_arena_free(&run.arena);
}

static void expect_violations(const char *name, bool valid, const oa_error *error, const char *const *expected)
{
    if (!expected) {
        ck_assert_msg(valid, "%s: %s", name, error->message);
        return;
    }
    ck_assert_msg(!valid, "%s: it is accepted, but should fail", name);

    oa_str_list wanted = {0};
    oa_str_list found = {0};
    for (; *expected; expected++)
        OA_APPEND(&run.arena, &wanted, oa_cstr(*expected));
    for (size_t i = 0; i < error->violations.count; i++) {
        oa_violation violation = error->violations.items[i];
        ck_assert_msg(oa_str_list_contains(wanted, violation.path), "%s: unexpected violation: \"%.300s\" %.500s", name,
                      violation.path.ptr, violation.message.ptr);
        OA_APPEND(&run.arena, &found, violation.path);
    }
    for (size_t i = 0; i < wanted.count; i++)
        ck_assert_msg(oa_str_list_contains(found, wanted.items[i]), "%s: no violation at \"%s\"", name,
                      wanted.items[i].ptr);
}

static const oa_json *parse(const char *name, oa_str text)
{
    oa_error error = {0};
    const oa_json *value = oa_json_parse(text, &run.arena, &error);
    ck_assert_msg(value, "%s: %s", name, error.message);
    return value;
}

static void check_value(const char *name, oa_ref ref, oa_str text, const char *const *violations)
{
    const oa_json *value = parse(name, text);
    void *slot = oa_arena_array(&run.arena, 1, oa_ref_size(ref));
    oa_decoder decoder = {.arena = &run.arena};
    oa_error error = {0};
    oa_decoder_bind(&decoder, ref, value, slot);
    expect_violations(name, oa_decoder_finish(&decoder, &error), &error, violations);
    if (violations)
        return;

    oa_buf encoded = {.arena = &run.arena};
    oa_encode_ref(ref, slot, &encoded);
    ck_assert_msg(oa_json_equal(parse(name, oa_buf_str(&encoded)), value), "%s: it comes back as %.2000s", name,
                  encoded.data);
}

static oa_match expect_route(const oa_operation *operation, oa_str path)
{
    const oa_api *api = run.tests->api;
    oa_error error = {0};
    bool added = true;
    for (size_t i = 0; added && i < api->operation_count; i++)
        added = oa_router_add(&run.router, NULL, api->operations[i], NULL, &error);
    ck_assert_msg(added, "%s", error.message);

    oa_match match = oa_router_match(&run.router, operation->method, path, &run.arena);
    ck_assert_msg(match.operation == operation, "%s %.*s reaches %s, not %s", operation->method, OA_STR_ARG(path),
                  match.operation ? match.operation->id : "nothing", operation->id);
    return match;
}

static void check_request(const oa_exchange_case *exchange)
{
    oa_str query = oa_cstr(exchange->target);
    oa_str path = {0};
    oa_str_split(&query, '?', &path);
    oa_input input = {
        .arena = &run.arena,
        .path_values = expect_route(exchange->operation, path).values,
        .query = oa_query_parse(query, &run.arena),
        .body = oa_cstr(exchange->body),
    };
    for (const char *const *header = exchange->headers; header && *header; header += 2)
        OA_APPEND(&run.arena, &input.headers, (oa_pair){oa_cstr(header[0]), oa_cstr(header[1])});

    oa_error error = {0};
    bool valid = oa_input_bind(&input, exchange->operation, true, &error) != NULL;
    expect_violations(exchange->name, valid, &error, exchange->violations);
}

static void check_reply(const oa_exchange_case *exchange)
{
    const char *name = exchange->name;
    const oa_response *response = oa_operation_response(exchange->operation, exchange->status);
    /* Any operation may refuse a request that does not bind, whether or not the contract says so. */
    ck_assert_msg(response || exchange->violations || exchange->status == 0, "%s: %s does not document the status %d",
                  name, exchange->operation->id, exchange->status);
    if (!response || !exchange->reply)
        return;

    oa_str reply = oa_cstr(exchange->reply);
    if (response->content.media == OA_MEDIA_JSON)
        check_value(name, response->content.ref, reply, NULL);
    for (oa_str line; response->content.media == OA_MEDIA_NDJSON && oa_str_split(&reply, '\n', &line);)
        if (oa_str_trim(line).len > 0)
            check_value(name, response->content.ref, line, NULL);
}

START_TEST(value_holds)
{
    const oa_value_case *value = &run.tests->values[_i];
    check_value(value->name, value->ref, oa_cstr(value->json), value->violations);
}
END_TEST

START_TEST(exchange_holds)
{
    check_request(&run.tests->exchanges[_i]);
    check_reply(&run.tests->exchanges[_i]);
}
END_TEST

START_TEST(route_holds)
{
    expect_route(run.tests->routes[_i].operation, oa_cstr(run.tests->routes[_i].path));
}
END_TEST

static void add_cases(Suite *suite, const char *name, const TTest *test, size_t count)
{
    TCase *cases = tcase_create(name);
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_set_timeout(cases, TIMEOUT_SECONDS);
    tcase_add_loop_test(cases, test, 0, (int)count);
    suite_add_tcase(suite, cases);
}

int oa_contract_tests_run(const oa_contract_tests *tests)
{
    run.tests = tests;
    Suite *suite = suite_create(tests->api->title);
    add_cases(suite, "values", value_holds, tests->value_count);
    add_cases(suite, "exchanges", exchange_holds, tests->exchange_count);
    add_cases(suite, "routes", route_holds, tests->route_count);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
