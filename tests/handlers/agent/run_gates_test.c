/* The four gates and the perpetual entry gate, with resumeRun, runNow, the sweep and events. */
#include "tests/handlers/agent/scene.h"
#include "tests/support/clock.h"

#include <stdio.h>

#define FORM                                                                                                    \
    "kind = 'input', inputs = { n = { type = 'integer', default = 1 }, way = { type = 'string', enum = ['up', " \
    "'down'], default = 'up' } }"

static test_reply park(const char *flow, const char *waiting_on)
{
    test_clock_stop();
    scene_start("--enable-all");
    put_flow("f", flow);
    test_reply reply = run_flow("f", JSON({"input": "x"}));
    ck_assert_str_eq(test_text_at(last_line(reply), "/outcome"), "suspended");
    ck_assert_str_eq(test_text_at(await_run("r1", "suspended"), "/waiting_on"), waiting_on);
    return reply;
}

static const char *opened_by(const char *path, const char *body)
{
    test_reply reply = as_operator(path, body);
    assert_status(reply, 200);
    return each_item(test_at(reply.json, "/opened"), "/run");
}

static const char *sweep(void)
{
    return opened_by("workflows/sweep", NULL);
}

START_TEST(an_input_gate_takes_typed_inputs)
{
    test_reply reply = park("id = 'g', gate = { " FORM " }\n"
                            "id = 'end', needs = ['g'], text = '{{steps.g.n}} {{steps.g.way}}'\n",
                            "input");
    ck_assert_str_eq(each_line(reply, "/suspend_kind"), "interior_gate");
    const oa_json *parked = get_run("r1");
    assert_json(test_at(parked, "/input_schema/properties/way/enum"), JSON(["up", "down"]));
    const char *absent[] = {"/wrapper_cycle", "/step_records", "/started_ts", "/progress"};
    for (size_t i = 0; i < OA_COUNT(absent); i++)
        ck_assert_ptr_null(test_at(parked, absent[i]));

    test_reply refused = steer("r1", "resume", JSON({"inputs": {"n": "two", "way": "left"}}));
    assert_status(refused, 400);
    ck_assert_str_eq(each_item(test_at(refused.json, "/error/violations"), "/path"), "/inputs/n /inputs/way");
    assert_refused(steer("r1", "resume", NULL), 409, "suspended: it waits at an input gate");
    assert_refused(steer("r1", "run-now", NULL), 409, "only an armed entry gate");
    assert_refused(steer("r1", "pause", NULL), 409, "suspended");
    ck_assert_str_eq(sweep(), "");
    ck_assert(oa_json_equal(get_run("r1"), parked));

    assert_status(steer("r1", "resume", JSON({"inputs": {"n": 2}})), 200);
    ck_assert_str_eq(result_of("r1"), "2 up");
    assert_refused(steer("r1", "resume", "{}"), 409, "completed");
}
END_TEST

START_TEST(an_empty_form_keeps_the_defaults_and_a_required_input_has_none)
{
    park("id = 'g', gate = { " FORM " }\n"
         "id = 'h', needs = ['g'], gate = { kind = 'input', inputs = { s = { type = 'string' } } }\n"
         "id = 'end', needs = ['h'], text = '{{steps.g.n}}{{steps.h.s}}'\n",
         "input");
    assert_status(steer("r1", "resume", "{}"), 200);
    ck_assert_str_eq(each_item(test_at(await_run("r1", "suspended"), "/gates"), "/step"), "h");
    assert_status(steer("r1", "resume", "{}"), 400);
    assert_status(steer("r1", "resume", JSON({"inputs": {"s": "!"}})), 200);
    ck_assert_str_eq(result_of("r1"), "1!");
}
END_TEST

START_TEST(a_parked_run_outlives_its_host_and_its_ensemble)
{
    park("id = 'a', text = 'old {{input}}'\n"
         "id = 'g', needs = ['a'], gate = { " FORM " }\n"
         "id = 'end', needs = ['g'], text = '{{steps.a}} ending'\n",
         "input");
    put_flow("f", "id = 'other', text = 'new'\n");
    assert_status(run_flow("f", NULL), 200);
    test_host_kill(host);
    test_host_restart(host);
    ck_assert_int_eq(remove(test_home_path("ensembles/f.toml")), 0);
    assert_status(steer("r1", "resume", "{}"), 200);
    ck_assert_str_eq(result_of("r1"), "old x ending");
    ck_assert_str_eq(each_item(test_at(get_run("r1"), "/step_records"), "/id"), "a g end");
}
END_TEST

START_TEST(a_time_gate_opens_at_a_sweep_once_it_is_due)
{
    park("id = 'g', gate = { kind = 'time', after = '2h' }\n"
         "id = 'end', needs = ['g'], text = 'late'\n",
         "time");
    assert_refused(steer("r1", "resume", "{}"), 409, "time gate");
    assert_status(steer("r1", "run-now", NULL), 409);
    test_clock_advance(2 * MS_PER_HOUR - 1);
    ck_assert_str_eq(sweep(), "");
    test_clock_advance(1);
    test_host_restart(host);
    await_run("r1", "suspended");
    ck_assert_str_eq(sweep(), "r1");
    ck_assert_str_eq(result_of("r1"), "late");
    ck_assert_str_eq(sweep(), "");
}
END_TEST

START_TEST(a_gate_that_is_open_when_reached_parks_nothing)
{
    scene_start("--enable-all");
    test_write_file(in_root("status"), "all green");
    put_flow("f", "id = 't', gate = { kind = 'time', at = '2001-01-01T00:00:00Z' }\n"
                  "id = 'g', needs = ['t'], gate = { kind = 'value', tool = 'read_file', args = { path = 'status' }, "
                  "matches = 'gre+n' }\n"
                  "id = 'end', needs = ['g'], text = '{{steps.g}}'\n");
    test_reply reply = run_flow("f", NULL);
    ck_assert_str_eq(each_event(reply, "step_end", "/step"), "t g end");
    ck_assert_str_eq(each_line(reply, "/output"), "all green");
}
END_TEST

START_TEST(a_value_gate_opens_at_a_sweep_once_it_matches)
{
    park("id = 'g', gate = { kind = 'value', tool = 'read_file', args = { path = '{{input}}' }, matches = 'green|x' }\n"
         "id = 'end', needs = ['g'], text = '{{steps.g}}'\n",
         "value");
    assert_refused(steer("r1", "resume", "{}"), 409, "value gate");
    ck_assert_str_eq(sweep(), "");
    test_write_file(in_root("x"), "red");
    ck_assert_str_eq(sweep(), "");
    test_write_file(in_root("x"), "green");
    ck_assert_str_eq(sweep(), "r1");
    ck_assert_str_eq(result_of("r1"), "green");
}
END_TEST

START_TEST(a_value_gate_that_is_denied_fails_at_once)
{
    scene_start("--enable-all");
    put_flow("f",
             "id = 'g', gate = { kind = 'value', tool = 'read_file', args = { path = '{{input}}' }, matches = '.' }\n");
    test_reply reply = run_flow("f", JSON({"input": "../x"}));
    ck_assert_str_eq(each_line(reply, "/type"), "run_start active_set step_start step_event step_end run_end");
    await_run("r1", "failed");
}
END_TEST

START_TEST(an_event_opens_every_gate_that_waits_for_it)
{
    park("id = 'g', gate = { kind = 'event', name = 'built-{{input}}' }\n"
         "id = 'end', needs = ['g'], text = '{{steps.g.sha}}'\n",
         "event");
    run_flow("f", JSON({"input": "y"}));
    run_flow("f", JSON({"input": "x"}));
    assert_refused(steer("r1", "resume", "{}"), 409, "event gate");
    assert_status(test_post(host, "/control/v1/workflows/events", JSON({"name": "built-x"}), .control = true), 401);
    ck_assert_str_eq(opened_by("workflows/events", JSON({"name": "built"})), "");
    ck_assert_str_eq(opened_by("workflows/events", JSON({"name": "built-x", "payload": "{\"sha\": \"abc\"}"})),
                               "r1 r3");
    test_wait_until(test_at(get_run("r3"), "/result"));
    ck_assert_str_eq(result_of("r1"), "abc");
    await_run("r2", "suspended");
}
END_TEST

START_TEST(an_event_is_kept_while_another_run_is_in_flight_and_across_a_crash)
{
    park("id = 'g', gate = { kind = 'event', name = 'go' }\n"
         "id = 'end', needs = ['g'], text = '{{steps.g}}'\n",
         "event");
    put_flow("slow", "id = 'a', task = 'x'\n");
    scripted_model_reply(llm, .text = "Slow", .held = true);
    test_stream *stream = open_flow("slow", NULL);
    scripted_model_request(llm, 0);
    ck_assert_str_eq(opened_by("workflows/events", JSON({"name": "go", "payload": "first"})), "r1");
    ck_assert_str_eq(opened_by("workflows/events", JSON({"name": "go", "payload": "second"})), "");
    await_run("r1", "suspended");
    test_host_kill(host);
    test_stream_hang_up(stream);
    test_host_restart(host);
    ck_assert_str_eq(result_of("r1"), "first");
}
END_TEST

START_TEST(other_branches_go_on_past_a_shut_gate_which_can_open_meanwhile)
{
    scene_start("--enable-all");
    put_flow("f", "id = 'g', gate = { kind = 'event', name = 'go' }\n"
                  "id = 'a', task = 'x'\n"
                  "id = 'end', needs = ['g', 'a'], text = '{{steps.a}} {{steps.g}}'\n");
    scripted_model_reply(llm, .text = "Slow", .held = true);
    test_stream *stream = open_flow("f", NULL);
    scripted_model_request(llm, 0);
    ck_assert_str_eq(opened_by("workflows/events", JSON({"name": "go", "payload": "early"})), "r1");
    scripted_model_release(llm);
    ck_assert_str_eq(each_event(test_stream_finish(stream), "step_end", "/step"), "a");
    ck_assert_str_eq(result_of("r1"), "Slow early");
}
END_TEST

START_TEST(a_loop_takes_back_a_gate_that_it_passes_again)
{
    park("[channels]\nn = { reduce = 'sum' }\n"
         "id = 'add', text = '1', writes = 'n'\n"
         "id = 'g', needs = ['add'], gate = { kind = 'event', name = 'e{{channels.n}}' }\n"
         "id = 'check', needs = ['add'], switch = { on = '{{channels.n}}', cases = { 3 = 'done' }, default = 'add' }\n"
         "id = 'done', needs = ['check'], text = 'd'\n",
         "event");
    ck_assert_str_eq(each_item(test_at(get_run("r1"), "/gates"), "/event"), "e3");
    ck_assert_str_eq(opened_by("workflows/events", JSON({"name": "e3"})), "r1");
    ck_assert_str_eq(result_of("r1"), "d");
}
END_TEST

static const oa_json *await_cycle(int cycles)
{
    const oa_json *run = await_run("r1", "suspended");
    ck_assert_str_eq(test_text_at(run, "/suspend_kind"), "entry_time_gate");
    ck_assert_int_eq(test_int_at(run, "/wrapper_cycle"), cycles);
    return run;
}

START_TEST(the_entry_gate_rearms_after_each_cycle)
{
    test_reply reply = park("[channels]\nn = { reduce = 'sum' }\n"
                            "id = 'g', gate = { kind = 'time', every = '1d' }\n"
                            "id = 'add', needs = ['g'], text = '1', writes = 'n'\n"
                            "id = 'end', needs = ['add'], text = '{{channels.n}}'\n",
                            "time");
    ck_assert_str_eq(each_line(reply, "/suspend_kind"), "entry_time_gate");
    await_cycle(0);
    assert_refused(steer("r1", "resume", "{}"), 409, "run-now");
    assert_status(steer("r1", "run-now", NULL), 200);
    await_cycle(1);
    test_clock_advance(10 * MS_PER_DAY);
    test_host_restart(host);
    ck_assert_str_eq(sweep(), "r1");
    ck_assert_str_eq(test_text_at(await_cycle(2), "/last_result"), "1");
    ck_assert_str_eq(sweep(), "");
}
END_TEST

START_TEST(a_gate_inside_a_cycle_is_interior)
{
    park("id = 'tick', gate = { kind = 'time', every = '1h' }\n"
         "id = 'g', needs = ['tick'], gate = { " FORM " }\n",
         "time");
    assert_status(steer("r1", "run-now", NULL), 200);
    const oa_json *run = await_run("r1", "suspended");
    ck_assert_str_eq(test_text_at(run, "/suspend_kind"), "interior_gate");
    ck_assert_ptr_null(test_at(run, "/wrapper_cycle"));
    assert_status(steer("r1", "run-now", NULL), 409);
    assert_status(steer("r1", "resume", "{}"), 200);
    await_cycle(1);
}
END_TEST

START_TEST(serve_sweep_opens_gates_by_itself)
{
    test_clock_stop();
    scene_start("--enable-all", "--sweep");
    put_flow("f", "id = 't', gate = { kind = 'time', after = '1h' }\n"
                  "id = 'g', needs = ['t'], gate = { kind = 'value', tool = 'read_file', args = { path = 'x' }, "
                  "matches = 'go' }\n"
                  "id = 'end', needs = ['g'], text = 'done'\n");
    run_flow("f", NULL);
    test_clock_advance(MS_PER_HOUR);
    test_wait_until(oa_json_equal(test_at(await_run("r1", "suspended"), "/waiting_on"), test_json("\"value\"")));
    test_write_file(in_root("x"), "go");
    test_clock_advance(30 * MS_PER_SECOND);
    test_wait_until(test_at(get_run("r1"), "/result"));
    ck_assert_str_eq(result_of("r1"), "done");
}
END_TEST

static const char RELEASE_NOTES[] =
    "[inputs]\n"
    "since = { type = 'string', default = '7d' }\n"
    "[policy]\n"
    "approvals = 'prompt'\n"
    "[channels]\n"
    "drafts = { reduce = 'append' }\n"
    "id = 'collect', tool = 'read_file', args = { path = 'merged-{{inputs.since}}.txt' }\n"
    "id = 'draft', needs = ['collect'], task = 'Write release notes for: {{steps.collect}}', writes = 'drafts', agent "
    "= { name = 'writer', persona = 'You write terse release notes.' }\n"
    "id = 'review', needs = ['draft'], gate = { kind = 'input', inputs = { verdict = { type = 'string', enum = "
    "['ship', 'redo'] } } }\n"
    "id = 'route', needs = ['review'], switch = { on = '{{steps.review.verdict}}', cases = { ship = 'save', redo = "
    "'draft' } }\n"
    "id = 'save', needs = ['route'], tool = 'write_file', args = { path = 'NOTES.md', content = '{{steps.draft}}' }\n";

START_TEST(release_notes_go_through_a_redo_and_a_restart)
{
    test_write_file(in_root("merged-7d.txt"), "Faster starts");
    scripted_model_say(llm, "First draft.");
    scripted_model_say(llm, "Second draft.");
    ck_assert_str_eq(each_line(park(RELEASE_NOTES, "input"), "/values"), "[[\"drafts\",\"First draft.\"]]");
    assert_status(steer("r1", "resume", JSON({"inputs": {"verdict": "redo"}})), 200);
    await_run("r1", "suspended");
    ck_assert_str_eq(scripted_model_last_message(llm, 1), "Write release notes for: Faster starts");

    test_host_kill(host);
    test_clock_advance(3 * MS_PER_DAY);
    test_host_restart(host);
    assert_status(steer("r1", "resume", JSON({"inputs": {"verdict": "ship"}})), 200);
    test_wait_until(test_at(get_run("r1"), "/progress/pending"));
    ck_assert(!test_file_exists(in_root("NOTES.md")));
    approve(test_text_at(queue(), "/0/id"));
    ck_assert_str_eq(each_item(test_at(await_run("r1", "completed"), "/step_records"), "/id"),
                     "collect draft review route draft review route save");
    ck_assert_str_eq(test_read_file(in_root("NOTES.md")), "Second draft.");
    ck_assert_uint_eq(scripted_model_request_count(llm), 2);
}
END_TEST

START_TEST(an_input_gate_shows_what_it_needs)
{
    test_write_file(in_root("long"), test_format("%20000s", ""));
    park("id = 'a', text = 'Draft'\n"
         "id = 'other', text = 'Not this'\n"
         "id = 'long', tool = 'read_file', args = { path = 'long' }\n"
         "id = 'g', needs = ['a', 'long'], gate = { kind = 'input' }\n",
         "input");
    test_host_restart(host);
    const oa_json *shows = test_at(get_run("r1"), "/gates/0/shows");
    ck_assert_str_eq(each_item(shows, "/step"), "a long");
    assert_json(test_at(shows, "/0"), JSON({"step": "a", "output": "Draft"}));
    assert_json(test_at(shows, "/1/truncated"), "true");
    ck_assert_uint_eq(strlen(test_text_at(shows, "/1/output")), 16384 - strlen("Draft"));
}
END_TEST

static void restart_in(const char *root)
{
    test_host_stop(host);
    scene_start("--enable-all", "--root", root);
}

START_TEST(a_run_goes_on_only_in_its_own_root)
{
    park("[policy]\napprovals = 'auto'\n"
         "id = 'e', gate = { kind = 'event', name = 'go' }\n"
         "id = 'save', needs = ['e'], tool = 'write_file', args = { path = 'out', content = '{{steps.e}}' }\n",
         "event");
    const char *others[] = {
        "id = 'g', gate = { kind = 'input' }\n",
        "id = 'g', gate = { kind = 'time', every = '1h' }\n",
        "id = 'g', gate = { kind = 'value', tool = 'read_file', args = { path = 'flag' }, matches = 'up' }\n",
        "id = 'a', tool = 'read_file', args = { path = 'flag' }\n",
    };
    for (size_t i = 0; i < OA_COUNT(others); i++) {
        put_flow("g", others[i]);
        run_flow("g", NULL);
    }
    test_write_file(test_path("elsewhere/flag"), "up");
    test_clock_advance(MS_PER_HOUR);
    restart_in(test_path("elsewhere"));
    const char *fix = test_format("--root %s", host->root);
    assert_refused(steer("r2", "resume", "{}"), 409, fix);
    assert_refused(steer("r3", "run-now", NULL), 409, fix);
    assert_refused(run_flow("g", JSON({"retried_from": "r5"})), 409, fix);
    ck_assert_str_eq(sweep(), "");
    ck_assert_str_eq(opened_by("workflows/events", JSON({"name": "go", "payload": "kept"})), "r1");
    ck_assert_str_eq(test_text_at(await_run("r1", "suspended"), "/needs_root"), host->root);

    restart_in(host->root);
    test_wait_until(test_at(get_run("r1"), "/outcome"));
    ck_assert_str_eq(test_read_file(in_root("out")), "kept");
    ck_assert(!test_file_exists(test_path("elsewhere/out")));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("run gates");
    TCase *tests = scene_case(suite, "run gates");
    tcase_add_test(tests, an_input_gate_takes_typed_inputs);
    tcase_add_test(tests, an_empty_form_keeps_the_defaults_and_a_required_input_has_none);
    tcase_add_test(tests, a_parked_run_outlives_its_host_and_its_ensemble);
    tcase_add_test(tests, a_time_gate_opens_at_a_sweep_once_it_is_due);
    tcase_add_test(tests, a_gate_that_is_open_when_reached_parks_nothing);
    tcase_add_test(tests, a_value_gate_opens_at_a_sweep_once_it_matches);
    tcase_add_test(tests, a_value_gate_that_is_denied_fails_at_once);
    tcase_add_test(tests, an_event_opens_every_gate_that_waits_for_it);
    tcase_add_test(tests, an_event_is_kept_while_another_run_is_in_flight_and_across_a_crash);
    tcase_add_test(tests, other_branches_go_on_past_a_shut_gate_which_can_open_meanwhile);
    tcase_add_test(tests, a_loop_takes_back_a_gate_that_it_passes_again);
    tcase_add_test(tests, the_entry_gate_rearms_after_each_cycle);
    tcase_add_test(tests, a_gate_inside_a_cycle_is_interior);
    tcase_add_test(tests, serve_sweep_opens_gates_by_itself);
    tcase_add_test(tests, release_notes_go_through_a_redo_and_a_restart);
    tcase_add_test(tests, an_input_gate_shows_what_it_needs);
    tcase_add_test(tests, a_run_goes_on_only_in_its_own_root);
    return suite;
}
