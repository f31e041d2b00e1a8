#include "tests/support/clock.h"
#include "tests/tools/conifer/typing.h"

#define flow(...) conifer("flow", __VA_ARGS__)

#define GREETING "[ensemble]\nname = 'greet'\n[[step]]\nid = 'hello'\ntext = 'Hello.'\n"

static const char *const reviewed =
    "id = 'draft', text = 'v{{inputs.major}} {{inputs.title}}'\n"
    "id = 'review', needs = ['draft'], gate = { kind = 'input', inputs = { verdict = { type = 'string', enum = "
    "['ship', 'redo'] }, loud = { type = 'boolean', default = false } } }\n"
    "id = 'route', needs = ['review'], switch = { on = '{{steps.review.verdict}}', cases = { ship = 'save', redo = "
    "'draft' } }\n"
    "id = 'save', needs = ['route'], tool = 'write_file', args = { path = 'NOTES', content = '{{steps.draft}} "
    "{{steps.review.loud}}' }\n"
    "[inputs]\nmajor = { type = 'integer' }\ntitle = { type = 'string' }\n";

static void start_with(const char *lines)
{
    test_clock_stop();
    scene_start("--enable", "f");
    put_flow("f", lines);
}

START_TEST(a_built_in_is_listed_forked_linted_and_removed)
{
    scene_start(NULL);
    assert_contains(output_of(flow("list")), "\nrelease-notes  built-in  ");
    assert_contains(output_of(flow("fork", "release-notes", "--as", "notes")), "/ensembles/notes.toml\n");
    assert_contains(output_of(flow("list")), "\nnotes          stored    ");
    const oa_json *catalog = test_json(output_of(flow("list", "--json")));
    ck_assert_str_eq(test_text_at(catalog, "/workflows/0/origin"), "builtin:release-notes@1");
    assert_contains(each_item(test_at(catalog, "/builtins"), "/name"), "release-notes");
    assert_contains(output_of(flow("lint", "notes")), "approvals  prompt\n");
    assert_contains(failure_of(flow("run", "notes")), "notes is not enabled: start the Host with --enable notes");
    output_of(flow("remove", "notes"));
    assert_contains(failure_of(flow("run", "notes")), "see `conifer flow list`");
}

START_TEST(a_file_is_linted_as_a_compiler_would_and_stored_only_if_sound)
{
    scene_start(NULL);
    test_write_file("greet.toml", GREETING "neds = ['x']\n");
    const test_output refusals[] = {flow("lint", "greet.toml"), flow("add", "greet.toml"),
                                    flow("add", "greet.toml", "--replace", "greet")};
    for (size_t i = 0; i < OA_COUNT(refusals); i++) {
        failure_of(refusals[i]);
        assert_contains(refusals[i].out, "greet.toml:6:1: error: ");
        assert_contains(refusals[i].out, "[unknown_key]\n");
    }
    assert_json(test_at(test_json(flow("lint", "./greet.toml", "--json").out), "/ok"), "false");

    test_write_file("greet.toml", GREETING);
    output_of(flow("add", "greet.toml"));
    assert_contains(failure_of(flow("add", "greet.toml")), "greet");
    test_write_file("greet.toml", "# Again.\r\n" GREETING);
    output_of(flow("add", "greet.toml", "--replace", "greet"));
    ck_assert_str_eq(test_read_file(test_home_path("ensembles/greet.toml")), "# Again.\r\n" GREETING);

    test_write_file("empty.toml", "");
    assert_contains(flow("lint", "empty.toml").out, "empty.toml:1:1: error: ");
    assert_contains(failure_of(flow("lint", "absent.toml")), "absent.toml");
}

START_TEST(a_run_parks_loops_survives_a_restart_and_asks_before_it_writes)
{
    start_with(reviewed);
    test_output parked = flow("run", "f", "major=2", "title=007");
    ck_assert_str_eq(output_of(parked), "");
    assert_contains(parked.err, "run r1 of f\ndraft: started\ndraft: done in ");
    assert_contains(parked.err,
                    "r1 (f): suspended\ndraft gave:\nv2 007\nreview waits for input: conifer flow resume r1 ");
    assert_contains(parked.err, " verdict=<ship|redo>");
    assert_contains(parked.err, " [loud=<boolean>]");

    assert_contains(failure_of(flow("resume", "r1", "verdict=maybe", "loud=very")), "conifer: /inputs/");
    assert_contains(flow("resume", "r1", "verdict=redo").err, "r1 (f): suspended\ndraft gave:\nv2 007\n");
    test_host_restart(host);
    test_output shipped = conifer_fed("y\n", "flow", "resume", "r1", "verdict=ship", "loud=true");
    output_of(shipped);
    assert_contains(shipped.err, "+v2 007 true\n");
    assert_contains(shipped.err, "r1 (f): completed\n");
    ck_assert_str_eq(test_read_file(in_root("NOTES")), "v2 007 true");
    assert_contains(output_of(flow("show", "r1")), "save: done in ");
    assert_contains(output_of(flow("show")), "\nr1   f         completed  ");
}

START_TEST(inputs_that_do_not_fit_start_nothing)
{
    start_with(reviewed);
    const char *told = failure_of(flow("run", "f", "major=two"));
    assert_contains(told, "/inputs/major must be an integer");
    assert_contains(told, "/inputs/title is required");
    assert_contains(flow("run", "f", "major").err, "written KEY=VALUE, not `major`");
    assert_contains(flow("run", "f", "major=1", "major=2").err, "major is given twice");
    assert_status(test_get(host, "/agent/v1/runs/r1"), 404);
}

START_TEST(the_result_alone_goes_to_standard_output)
{
    start_with("id = 'a', text = 'Hello, {{input}}'\n");
    ck_assert_str_eq(output_of(flow("run", "f", "--input", "\033you")), "Hello, \\u001byou\n");
    const char *events = output_of(flow("run", "f", "--input", "x", "--json"));
    assert_contains(events, "{\"type\":\"run_start\",\"run_id\":\"r2\"");
    assert_contains(events, "\n{\"type\":\"run_end\",\"ok\":true");
}

START_TEST(a_failed_run_exits_with_1_and_can_be_retried)
{
    start_with("id = 'w', tool = 'write_file', args = { path = 'a', content = 'x' }\n");
    assert_contains(failure_of(conifer_fed("d\n", "flow", "run", "f")), "To retry: conifer flow run f --retry r1\n");
    ck_assert(!test_file_exists(in_root("a")));
    output_of(flow("run", "f", "--retry", "r1", "--yes"));
    ck_assert_str_eq(test_read_file(in_root("a")), "x");
    ck_assert_str_eq(test_text_at(get_run("r2"), "/retried_from"), "r1");
}

START_TEST(a_change_left_for_later_can_be_approved_from_elsewhere)
{
    start_with("id = 'w', tool = 'write_file', args = { path = 'a', content = 'x' }\n");
    terminal shell = terminal_start("flow", "run", "f", "--no-review");
    terminal_await(&shell, "Still staged: p1.");
    assert_contains(output_of(flow("show", "r1")), "It waits for approval of p1\n");
    output_of(conifer("approve", "p1"));
    terminal_await(&shell, "r1 (f): completed");
    ck_assert_int_eq(terminal_finish(&shell), 0);
}

START_TEST(a_detached_run_is_paused_resumed_and_cancelled)
{
    start_with("id = 'a', task = 'x'\nid = 'b', needs = ['a'], task = 'y'\nid = 'c', needs = ['b'], text = 'z'\n");
    scripted_model_reply(llm, .text = "One", .held = true);
    scripted_model_reply(llm, .text = "Two", .held = true);
    ck_assert_str_eq(output_of(flow("run", "f", "--detach")), "r1\n");
    scripted_model_request(llm, 0);
    ck_assert_str_eq(output_of(flow("pause", "r1")), "r1 will pause after its current step.\n");
    scripted_model_release(llm);
    await_run("r1", "paused");

    terminal shell = terminal_start("flow", "resume", "r1");
    terminal_await(&shell, "b: started");
    ck_assert_str_eq(output_of(flow("cancel", "r1")), "r1 will stop after its current step.\n");
    scripted_model_release(llm);
    terminal_await(&shell, "r1 (f): cancelled");
    ck_assert_int_eq(terminal_finish(&shell), 1);
}

START_TEST(sweeps_and_events_open_gates)
{
    start_with("id = 't', gate = { kind = 'time', after = '1h' }\n"
               "id = 'e', needs = ['t'], gate = { kind = 'event', name = 'go on' }\n"
               "id = 'end', needs = ['e'], text = 'got {{steps.e}}'\n");
    assert_contains(flow("run", "f").err, "t waits for the first sweep after ");
    ck_assert_str_eq(output_of(flow("sweep")), "");
    assert_contains(flow("event", "go on").err, "No run waits for go");
    test_clock_advance(MS_PER_HOUR);
    ck_assert_str_eq(output_of(flow("sweep")), "Opened t in r1.\n");
    test_wait_until(strstr(flow("show", "r1").out, "e waits for an event: conifer flow event 'go on'\n"));
    assert_json(test_json(output_of(flow("event", "go on", "it", "--json"))),
                JSON({"opened": [{"run": "r1", "step": "e"}]}));
    test_wait_until(strstr(flow("show", "r1").out, "r1 (f): completed\ngot it\n"));
}

START_TEST(a_scheduled_run_is_started_early_and_cancelled)
{
    start_with("id = 't', gate = { kind = 'time', every = '1d' }\nid = 'a', needs = ['t'], text = 'tick'\n");
    assert_contains(flow("run", "f").err, ", or: conifer flow resume r1 --now\n");
    failure_of(flow("resume", "r1"));
    ck_assert_str_eq(output_of(flow("resume", "r1", "--now")), "tick\n");
    ck_assert_int_eq(test_int_at(test_json(output_of(flow("resume", "r1", "--now", "--json"))), "/wrapper_cycle"), 2);
    ck_assert_str_eq(output_of(flow("cancel", "r1")), "r1 is cancelled.\n");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("cli_flow");
    TCase *tests = scene_case(suite, "cli_flow");
    tcase_add_test(tests, a_built_in_is_listed_forked_linted_and_removed);
    tcase_add_test(tests, a_file_is_linted_as_a_compiler_would_and_stored_only_if_sound);
    tcase_add_test(tests, a_run_parks_loops_survives_a_restart_and_asks_before_it_writes);
    tcase_add_test(tests, inputs_that_do_not_fit_start_nothing);
    tcase_add_test(tests, the_result_alone_goes_to_standard_output);
    tcase_add_test(tests, a_failed_run_exits_with_1_and_can_be_retried);
    tcase_add_test(tests, a_change_left_for_later_can_be_approved_from_elsewhere);
    tcase_add_test(tests, a_detached_run_is_paused_resumed_and_cancelled);
    tcase_add_test(tests, sweeps_and_events_open_gates);
    tcase_add_test(tests, a_scheduled_run_is_started_early_and_cancelled);
    return suite;
}
