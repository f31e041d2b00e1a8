/* MCP servers as the toolbox shows them, against scripted_server.c. */
#include "tests/engine/tools/workshop.h"

#include <stdlib.h>

#define PATIENT 60

static oa_error error;

static void configure(const char *manner, int timeout_secs)
{
    shop.mcp = test_format(JSON({"s": {"command": "%s", "args": ["%s"], "env": {"OWN": "mine"},
                                       "read_only": ["echo", "do.it"], "timeout_secs": %d}}),
        BUILD_DIR "/tests/scripted_mcp_server", manner, timeout_secs);
}

static void start(const char *manner)
{
    configure(manner, PATIENT);
    workshop_open("mcp:s");
}

static int times_received(const char *part)
{
    int count = 0;
    for (const char *rest = test_read_file("root/received"); (rest = strstr(rest, part)); rest++)
        count++;
    return count;
}

static const char *const manners[] = {"stateless", "late", "handshake", "deaf", "brittle"};

START_TEST(every_page_of_tools_is_offered_in_either_revision)
{
    start(manners[_i]);
    workshop_narrow(JSON({"mcp": ["s"]}));
    tool_list offered = toolbox_offer(shop.toolbox, shop.caller.grants, test_arena());
    const char *names[] = {"s__echo", "s__write", "s__do_it"};
    ck_assert_uint_eq(offered.count, OA_COUNT(names));
    for (size_t i = 0; i < OA_COUNT(names); i++)
        ck_assert_str_eq(offered.items[i]->name, names[i]);
    ck_assert_str_eq(offered.items[0]->description, "Does it.");
    assert_json(offered.items[0]->parameters, JSON({"type": "object"}));
    assert_done(use("s__do_it", "{}"), "do.it");
}
END_TEST

START_TEST(a_server_without_a_grant_is_locked)
{
    configure("handshake", PATIENT);
    workshop_open("mcp:other");
    assert_denied(use("s__echo", "{}"), "--grant mcp:other --grant mcp:s");
    ck_assert_uint_eq(toolbox_offer(shop.toolbox, &shop.grants, test_arena()).count, 6);
    ck_assert_msg(!test_file_exists("root/received"), "only the catalog starts it");
    ck_assert_int_eq(catalogued("s__echo")->state, HOST_TOOL_CATALOG_ENTRY_STATE_LOCKED);
    assert_contains(catalogued("s__echo")->unlock_hint.ptr, "--grant mcp:s");
    assert_failed(use("other__echo", "{}"), "there is no tool other__echo");
}
END_TEST

START_TEST(a_call_is_sent_only_once_it_is_approved)
{
    start("handshake");
    assert_failed(use("s__writ", "{}"), "did you mean s__write?");
    assert_failed(use("s__write", "[]"), "bad arguments");
    oa_str id = stage("s__write", JSON({"n": 1}));
    assert_str(queued().items[0].summary, "call s__write {\"n\":1}");

    tools_outcome outcome;
    workshop_open(NULL);
    ck_assert(!pending_approve(shop.parts.pending, id, PENDING_BY_PERSON, test_arena(), &outcome, &error));
    assert_contains(error.message, "--grant mcp:s");
    ck_assert_int_eq(times_received("tools/call"), 0);

    workshop_open("mcp:*");
    outcome = approve(id);
    ck_assert(outcome.ok.value);
    assert_str(outcome.output, "write");
    ck_assert_int_eq(times_received("\"arguments\":{\"n\":1}"), 1);
}
END_TEST

static const char *const mishaps[][2] = {
    {"die", "it ended with status 7: out of luck"},
    {"hang", "it did not answer within 5 s"},
    {"shut", "it ended with status 143"},
    {"garble", "it sent a broken message"},
    {"refuse", "it answered: No."},
};

START_TEST(a_server_that_hangs_or_dies_fails_one_call)
{
    configure("handshake", strcmp(mishaps[_i][0], "hang") == 0 ? 5 : PATIENT);
    workshop_open("mcp:s");
    assert_failed(use("s__echo", test_format("{\"do\": \"%s\"}", mishaps[_i][0])), mishaps[_i][1]);
    assert_done(use("s__echo", "{}"), "echo");
    ck_assert_int_eq(times_received("tools/call"), 2);
}
END_TEST

START_TEST(a_cancelled_call_is_withdrawn_and_the_server_stays)
{
    start("handshake");
    shop.caller.cancelled = once_file_exists;
    shop.caller.context = "root/ignored";
    assert_failed(use("s__echo", JSON({"do": "ignore"})), "cancelled");
    shop.caller.cancelled = NULL;
    assert_done(use("s__echo", "{}"), "echo");
    ck_assert_int_eq(times_received("notifications/cancelled"), 1);
    ck_assert_int_eq(times_received("\"initialize\""), 1);
}
END_TEST

START_TEST(noise_is_passed_over_and_requests_are_answered)
{
    start("handshake");
    assert_done(use("s__echo", JSON({"do": "chatter"})), "echo");
    assert_done(use("s__echo", test_format("{\"padding\": \"%1000000s\"}", "")), "echo");
    ck_assert_int_eq(times_received("\"id\":\"a\",\"result\":{}"), 1);
    ck_assert_int_eq(times_received("\"id\":\"b\",\"error\":{\"code\":-32601"), 1);
}
END_TEST

START_TEST(each_kind_of_result_becomes_text)
{
    start("stateless");
    assert_done(use("s__echo", JSON({"result": {"content": [{"type": "text", "text": "a"}, {"type": "image", "data": "AA=="},
        {"type": "resource", "resource": {"text": "b"}}, {"type": "resource_link", "uri": "file:///c"}]}})),
                                                "a\n[image left out]\nb\nfile:///c");
    assert_done(use("s__echo", JSON({"result": {"content": [], "structuredContent": {"n": 1}}})), "{\"n\":1}");
    assert_failed(use("s__echo", JSON({"result": {"content": [{"type": "text", "text": "bad"}], "isError": true}})),
                      "bad");
    assert_failed(use("s__echo", JSON({"result": {"resultType": "input_required"}})), "further input");
    assert_failed(use("s__echo", JSON({"result": {"content": 3}})), "its reply is not MCP");
}
END_TEST

START_TEST(a_changed_list_of_tools_is_read_again)
{
    start("handshake");
    ck_assert(!catalogued("s__grown"));
    use("s__echo", JSON({"do": "grow"}));
    ck_assert(catalogued("s__grown") && !catalogued("s__do_it"));
}
END_TEST

START_TEST(a_server_gets_its_own_environment_and_not_the_hosts)
{
    setenv("CONIFER_TOKEN", "secret", 1);
    start("handshake");
    assert_done(use("s__echo", JSON({"env": "OWN"})), "mine");
    assert_done(use("s__echo", JSON({"env": "HOME"})), test_format("%s", getenv("HOME")));
    assert_done(use("s__echo", JSON({"env": "CONIFER_TOKEN"})), "");
}
END_TEST

START_TEST(a_server_that_does_not_start_is_disabled_with_the_cause)
{
    start("future");
    assert_contains(catalogued("s__*")->reason.ptr, "does not speak MCP 2026-07-28");
    ck_assert_int_eq(catalogued("s__*")->state, HOST_TOOL_CATALOG_ENTRY_STATE_DISABLED);
    ck_assert_uint_eq(toolbox_offer(shop.toolbox, &shop.grants, test_arena()).count, 6);
    ck_assert_int_eq(times_received("server/discover"), 1);

    shop.mcp = JSON({"s": {"command": "no-such-program"}});
    workshop_open("mcp:s");
    assert_failed(use("s__echo", "{}"), "cannot start the MCP server s: ");
    assert_contains(catalogued("s__*")->reason.ptr, "no-such-program");
}
END_TEST

static void *call_many_times(void *name)
{
    oa_arena arena = {0};
    const char *own_name = strcmp(name, "s__echo") == 0 ? "echo" : "do.it";
    bool right = true;
    for (int i = 0; i < 50; i++)
        right &= oa_str_is(toolbox_call(shop.toolbox, &shop.caller, oa_cstr(name), NULL, &arena).text, own_name);
    oa_arena_free(&arena);
    return right ? name : NULL;
}

START_TEST(callers_share_one_server_and_get_their_own_answers)
{
    start("handshake");
    pthread_t threads[4];
    for (size_t i = 0; i < OA_COUNT(threads); i++)
        pthread_create(&threads[i], NULL, call_many_times, i % 2 ? "s__echo" : "s__do_it");
    for (size_t i = 0; i < OA_COUNT(threads); i++) {
        void *right;
        pthread_join(threads[i], &right);
        ck_assert_ptr_nonnull(right);
    }
    ck_assert_int_eq(times_received("\"initialize\""), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("mcp");
    TCase *tests = workshop_case(suite, "mcp");
    tcase_add_loop_test(tests, every_page_of_tools_is_offered_in_either_revision, 0, OA_COUNT(manners));
    tcase_add_test(tests, a_server_without_a_grant_is_locked);
    tcase_add_test(tests, a_call_is_sent_only_once_it_is_approved);
    tcase_add_loop_test(tests, a_server_that_hangs_or_dies_fails_one_call, 0, OA_COUNT(mishaps));
    tcase_add_test(tests, a_cancelled_call_is_withdrawn_and_the_server_stays);
    tcase_add_test(tests, noise_is_passed_over_and_requests_are_answered);
    tcase_add_test(tests, each_kind_of_result_becomes_text);
    tcase_add_test(tests, a_changed_list_of_tools_is_read_again);
    tcase_add_test(tests, a_server_gets_its_own_environment_and_not_the_hosts);
    tcase_add_test(tests, a_server_that_does_not_start_is_disabled_with_the_cause);
    tcase_add_test(tests, callers_share_one_server_and_get_their_own_answers);
    return suite;
}
