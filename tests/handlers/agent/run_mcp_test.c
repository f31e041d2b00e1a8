/* Workflows that call an MCP server, and what they do when it hangs, dies or is not there. */
#include "tests/handlers/agent/scene.h"
#include "tests/support/clock.h"

#include <stdlib.h>

#define AUTO "[policy]\napprovals = 'auto'\nretries = 2\n"

static void start_with_server(const char *command, const char *more_settings)
{
    test_write_file(test_format("%s/config.toml", getenv("CONIFER_HOME")),
                    test_format("[mcp.s]\ncommand = '%s'\nread_only = ['echo']\n%s", command, more_settings));
    scene_start("--enable-all", "--grant", "mcp:s", "--sweep");
}

static void start(const char *more_settings)
{
    start_with_server(BUILD_DIR "/tests/scripted_mcp_server", more_settings);
}

static int calls_received(void)
{
    int count = 0;
    for (const char *rest = test_read_file(in_root("received")); (rest = strstr(rest, "tools/call")); rest++)
        count++;
    return count;
}

static const char *const mishaps[] = {"die", "hang", "garble"};

START_TEST(a_call_that_never_finished_is_not_repeated_unasked)
{
    start(strcmp(mishaps[_i], "hang") == 0 ? "timeout_secs = 5\n" : "");
    put_flow("f", test_format(AUTO "id = 'a', tool = 's__write', args = { do = '%s' }\n", mishaps[_i]));
    ck_assert_str_eq(each_line(run_flow("f", NULL), "/outcome"), "failed");
    assert_contains(test_text_at(get_run("r1"), "/error"), "may have had its effect");
    assert_json(queue(), "[]");

    /* Neither a restart nor a discard ends the doubt. */
    test_host_restart(host);
    for (int i = 0; i < 2; i++) {
        test_stream *stream = open_flow("f", NULL);
        const char *change = awaited_change(stream);
        assert_json(test_at(queue(), "/0/in_doubt"), "true");
        discard(change);
        test_stream_finish(stream);
    }
    ck_assert_int_eq(calls_received(), 1);
}
END_TEST

START_TEST(a_call_that_was_refused_leaves_no_doubt)
{
    start("");
    put_flow("f", AUTO "id = 'a', tool = 's__write', args = { do = 'refuse' }\n");
    run_flow("f", NULL);
    ck_assert_str_eq(each_line(run_flow("f", NULL), "/outcome"), "failed");
    ck_assert_int_eq(calls_received(), 2);
}
END_TEST

START_TEST(a_persons_approval_ends_the_doubt)
{
    start("");
    put_flow("f", AUTO "id = 'a', tool = 's__write', args = { do = 'die once' }\n");
    ck_assert_str_eq(each_line(run_flow("f", NULL), "/outcome"), "failed");
    test_stream *stream = open_flow("f", NULL);
    approve(awaited_change(stream));
    ck_assert_str_eq(each_line(test_stream_finish(stream), "/outcome"), "completed");
    ck_assert_str_eq(each_line(run_flow("f", NULL), "/outcome"), "completed");
}
END_TEST

START_TEST(an_approved_call_gives_all_of_its_output)
{
    start("");
    put_flow("f",
             AUTO "id = 'a', tool = 's__write', args = { result.content = [{ type = 'text', text = '{{input}}' }] }\n");
    const char *text = test_format("%100000s", "end");
    run_flow("f", test_format("{\"input\": \"%s\"}", text));
    ck_assert(strcmp(result_of("r1"), text) == 0);
}
END_TEST

START_TEST(a_value_gate_that_would_change_something_fails_at_once)
{
    start("");
    put_flow("f", "id = 'g', gate = { kind = 'value', tool = 's__write', matches = 'x' }\n");
    ck_assert_str_eq(each_line(run_flow("f", NULL), "/outcome"), "failed");
    assert_contains(test_text_at(get_run("r1"), "/error"), "read_only");
    ck_assert_int_eq(calls_received(), 0);
}
END_TEST

START_TEST(a_value_gate_that_hangs_holds_up_no_schedule)
{
    test_clock_stop();
    start("timeout_secs = 3600\n");
    put_flow("stuck", "id = 'g', gate = { kind = 'value', tool = 's__echo', args.do = 'hang later', matches = 'x' }\n");
    put_flow("timed", "id = 't', gate = { kind = 'time', after = '1h' }\n");
    run_flow("stuck", NULL);
    run_flow("timed", NULL);
    test_clock_advance(30 * MS_PER_SECOND);
    test_wait_until(calls_received() == 2);
    test_clock_advance(MS_PER_HOUR);
    test_wait_until(test_at(get_run("r2"), "/outcome"));
}
END_TEST

static const oa_json *lint(const char *flow)
{
    put_flow("f", flow);
    test_reply reply = test_post(host, "/agent/v1/workflows/f/lint", NULL);
    assert_json(test_at(reply.json, "/ok"), "true");
    return reply.json;
}

START_TEST(lint_starts_only_the_servers_that_are_named)
{
    start("");
    lint("id = 'a', tool = 'list_dir'\n");
    ck_assert(!test_file_exists(in_root("received")));
    lint("id = 'g', gate = { kind = 'value', tool = 's__echo', matches = 'x' }\n");
    ck_assert(test_file_exists(in_root("received")));
}
END_TEST

START_TEST(a_server_that_is_down_is_only_a_warning)
{
    start_with_server("no-such-program", "");
    const oa_json *report = lint("id = 'a', tool = 's__write'\n");
    ck_assert_str_eq(each_item(test_at(report, "/findings"), "/code"), "tool_disabled");
    assert_contains(test_text_at(report, "/findings/0/message"), "no-such-program");
    assert_json(test_at(report, "/consent/mcp"), JSON(["s"]));
}
END_TEST

START_TEST(a_talkative_server_does_not_fill_the_log)
{
    start("");
    put_flow("f", "id = 'a', tool = 's__echo', args.do = 'ramble'\n");
    run_flow("f", NULL);
    ck_assert_str_eq(result_of("r1"), "echo");
    assert_contains(test_host_log(host), "mcp s: line 100\n");
    assert_contains(test_host_log(host), "is left out");
    ck_assert_ptr_null(strstr(test_host_log(host), "line 101"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("run mcp");
    TCase *tests = scene_case(suite, "run mcp");
    tcase_add_loop_test(tests, a_call_that_never_finished_is_not_repeated_unasked, 0, OA_COUNT(mishaps));
    tcase_add_test(tests, a_call_that_was_refused_leaves_no_doubt);
    tcase_add_test(tests, a_persons_approval_ends_the_doubt);
    tcase_add_test(tests, an_approved_call_gives_all_of_its_output);
    tcase_add_test(tests, a_value_gate_that_would_change_something_fails_at_once);
    tcase_add_test(tests, a_value_gate_that_hangs_holds_up_no_schedule);
    tcase_add_test(tests, lint_starts_only_the_servers_that_are_named);
    tcase_add_test(tests, a_server_that_is_down_is_only_a_warning);
    tcase_add_test(tests, a_talkative_server_does_not_fill_the_log);
    return suite;
}
