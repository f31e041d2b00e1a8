/* runWorkflow, getRun and listWorkflowRuns: super-steps, switches, loops, channels and who may start what. */
#include "tests/handlers/agent/scene.h"

#include <sys/stat.h>

static test_reply run_once(const char *flow, const char *body)
{
    scene_start("--enable-all");
    put_flow("f", flow);
    return run_flow("f", body);
}

START_TEST(a_chain_is_one_wave_a_step)
{
    test_reply reply = run_once("id = 'b', needs = ['a'], text = '{{steps.a}}!'\n"
                                "id = 'a', text = 'Hi {{input}}'\n",
                                JSON({"input": "{{input}}", "x": 1}));
    ck_assert_str_eq(each_line(reply, "/type"), "run_start active_set step_start step_end superstep_end "
                                                "active_set step_start step_end superstep_end run_end");
    assert_json(reply.lines.items[0],
                JSON({"type": "run_start", "run_id": "r1", "workflow": "f", "steps": ["a", "b"]}));
    ck_assert_str_eq(each_line(reply, "/superstep"), "1 1 2 2");
    ck_assert_str_eq(each_line(reply, "/output"), "Hi {{input}} Hi {{input}}!");
    ck_assert_str_eq(each_event(reply, "run_end", "/outcome"), "completed");
    ck_assert_ptr_null(test_at(last_line(reply), "/suspend_kind"));

    const oa_json *run = get_run("r1");
    ck_assert_str_eq(test_text_at(run, "/kind"), "workflow_run");
    ck_assert_str_eq(test_text_at(run, "/result"), "Hi {{input}}!");
    ck_assert_str_eq(each_item(test_at(run, "/step_records"), "/id"), "a b");
    ck_assert_int_eq(test_int_at(run, "/steps"), 2);
    ck_assert_ptr_null(test_at(run, "/inputs"));
    ck_assert_ptr_null(test_at(receipt_of("r1"), "/route"));
}
END_TEST

START_TEST(a_wave_sees_only_the_last_barrier_and_channels_reduce)
{
    test_reply reply = run_once("[channels]\n"
                                "all = { reduce = 'append' }\n"
                                "n = { reduce = 'sum' }\n"
                                "last = { reduce = 'replace' }\n"
                                "id = 'b', text = 'B{{channels.all}}', writes = 'all'\n"
                                "id = 'a', text = 'A{{channels.all}}', writes = 'all'\n"
                                "id = 'x', text = '2', writes = 'n'\n"
                                "id = 'y', text = ' 0.5 ', writes = 'n'\n"
                                "id = 'p', text = 'P', writes = 'last'\n"
                                "id = 'q', text = 'Q', writes = 'last'\n"
                                "id = 'end', needs = ['a', 'b', 'x', 'y', 'p', 'q'], text = '{{channels.all}} "
                                "{{channels.n}} {{channels.last}}'\n",
                                NULL);
    ck_assert_str_eq(each_event(reply, "active_set", "/steps"), "[\"b\",\"a\",\"x\",\"y\",\"p\",\"q\"] [\"end\"]");
    assert_json(test_find_line(reply, "/type", "channels_updated"),
                JSON({"type": "channels_updated", "channels": ["all", "n", "last"],
        "values": [["all", "B\nA"], ["n", "2.5"], ["last", "Q"]]}));
    ck_assert_str_eq(result_of("r1"), "B\nA 2.5 Q");
}
END_TEST

START_TEST(a_sum_refuses_words_and_what_could_overflow)
{
    run_once("[channels]\nn = { reduce = 'sum' }\n"
             "id = 'a', text = '{{input}}', writes = 'n'\n",
             JSON({"input": "many"}));
    assert_contains(test_text_at(await_run("r1", "failed"), "/error"), "\"many\" is not one");
    run_flow("f", JSON({"input": "1e308"}));
    assert_contains(test_text_at(await_run("r2", "failed"), "/error"), "up to 1e100");
}
END_TEST

START_TEST(a_switch_skips_the_other_arms_and_a_join_still_runs)
{
    test_reply reply =
        run_once("id = 'seed', text = 's'\n"
                 "id = 'pick', needs = ['seed'], switch = { on = '{{input}}', cases = { l = 'left', r = 'right' } }\n"
                 "id = 'left', needs = ['pick', 'seed'], text = 'L'\n"
                 "id = 'after', needs = ['left'], text = 'A'\n"
                 "id = 'right', needs = ['pick'], text = 'R'\n"
                 "id = 'join', needs = ['after', 'right'], text = '{{steps.after}}{{steps.right}}'\n",
                 JSON({"input": "r"}));
    ck_assert_str_eq(each_event(reply, "node_skipped", "/step"), "left after");
    ck_assert_str_eq(each_event(reply, "step_end", "/step"), "seed pick right join");
    ck_assert_str_eq(each_event(reply, "step_end", "/output"), "s R R");
    ck_assert_str_eq(each_event(run_flow("f", JSON({"input": "l"})), "node_skipped", "/step"), "right");
    ck_assert_str_eq(result_of("r2"), "A");
    assert_contains(each_line(run_flow("f", JSON({"input": "up"})), "/event/reason"), "no case for \"up\"");
}
END_TEST

START_TEST(an_arm_that_was_not_taken_runs_if_the_taken_one_leads_to_it)
{
    test_reply reply =
        run_once("id = 'pick', switch = { on = '{{input}}', cases = { long = 'extra' }, default = 'end' }\n"
                 "id = 'extra', needs = ['pick'], text = 'X'\n"
                 "id = 'end', needs = ['pick', 'extra'], text = '{{steps.extra}}.'\n",
                 JSON({"input": "long"}));
    ck_assert_str_eq(each_event(reply, "step_end", "/step"), "pick extra end");
    ck_assert_str_eq(each_event(run_flow("f", NULL), "step_end", "/step"), "pick end");
    ck_assert_str_eq(result_of("r2"), ".");
}
END_TEST

#define COUNT_TO(limit)                                                                 \
    "[channels]\nn = { reduce = 'sum' }\n"                                              \
    "id = 'add', text = '1', writes = 'n'\n"                                            \
    "id = 'side', needs = ['add'], text = 's'\n"                                        \
    "id = 'check', needs = ['add'], switch = { on = '{{channels.n}}', cases = { " limit \
    " = 'end' }, default = 'add' }\n"                                                   \
    "id = 'end', needs = ['check'], text = '{{channels.n}}'\n"

START_TEST(a_loop_repeats_all_that_follows_its_target)
{
    test_reply reply = run_once(COUNT_TO("3"), NULL);
    ck_assert_str_eq(each_event(reply, "step_end", "/step"), "add side check add side check add side check end");
    ck_assert_str_eq(each_event(reply, "node_skipped", "/step"), "");
    ck_assert_str_eq(result_of("r1"), "3");
}
END_TEST

START_TEST(loops_nest)
{
    test_reply reply = run_once(
        "[channels]\nn = { reduce = 'sum' }\n"
        "id = 'outer', text = 'o'\n"
        "id = 'inner', needs = ['outer'], text = '1', writes = 'n'\n"
        "id = 'i', needs = ['inner'], switch = { on = '{{channels.n}}', cases = { 2 = 'o', 4 = 'o' }, default = "
        "'inner' }\n"
        "id = 'o', needs = ['i'], switch = { on = '{{channels.n}}', cases = { 4 = 'end' }, default = 'outer' }\n"
        "id = 'end', needs = ['o'], text = 'e'\n",
        NULL);
    ck_assert_str_eq(each_event(reply, "step_end", "/step"), "outer inner i inner i o outer inner i inner i o end");
}
END_TEST

START_TEST(a_loop_has_a_bound)
{
    test_reply reply = run_once("[policy]\nmax_supersteps = 5\n" COUNT_TO("0"), NULL);
    ck_assert_str_eq(each_event(reply, "superstep_end", "/superstep"), "1 2 3 4 5");
    ck_assert_str_eq(test_text_at(last_line(reply), "/outcome"), "failed");
    assert_contains(test_text_at(get_run("r1"), "/error"), "bound of 5 super-steps");
    ck_assert_ptr_null(test_at(get_run("r1"), "/result"));
}
END_TEST

START_TEST(the_stream_caps_an_output_and_the_result_does_not)
{
    const char *text = test_format("%04095d\xC3\xA9 tail", 0);
    test_reply reply = run_once("id = 'a', text = '{{input}}'\n", test_format("{\"input\": \"%s\"}", text));
    ck_assert_uint_eq(strlen(each_line(reply, "/output")), 4095);
    ck_assert_str_eq(result_of("r1"), text);
}
END_TEST

START_TEST(inputs_are_checked_journaled_and_served_back)
{
    test_reply reply = run_once("[inputs]\n"
                                "n = { type = 'integer' }\n"
                                "who = { type = 'string', default = 'you' }\n"
                                "id = 'a', text = '{{inputs.n}} {{inputs.who}}'\n",
                                JSON({"inputs": {"n": "x", "who": 2}}));
    assert_status(reply, 400);
    ck_assert_str_eq(each_item(test_at(reply.json, "/error/violations"), "/path"), "/inputs/n /inputs/who");
    assert_status(run_flow("f", JSON({"inputs": {"n": 3}})), 200);
    ck_assert_str_eq(result_of("r1"), "3 you");
    assert_json(test_at(get_run("r1"), "/inputs"), JSON({"n": 3, "who": "you"}));
}
END_TEST

START_TEST(what_is_not_enabled_looks_like_what_does_not_exist)
{
    scene_start("--enable", "open", "--enable", "missing");
    put_flow("open", "id = 'a', text = 'x'\n");
    put_flow("closed", "[inputs]\nn = { type = 'integer' }\n"
                       "id = 'a', text = 'x'\n");
    put_flow("broken", "oops");
    assert_contains(test_host_log(host), "--enable missing: ");
    assert_status(run_flow("open", NULL), 200);
    test_reply unknown = run_flow("unknown", NULL);
    assert_refused(unknown, 404, "--enable");
    const char *names[] = {"closed", "broken", "missing", "..%2Fx"};
    for (size_t i = 0; i < OA_COUNT(names); i++) {
        test_reply reply = run_flow(names[i], JSON({"retried_from": "r9"}));
        assert_status(reply, 404);
        ck_assert_str_eq(reply.body, unknown.body);
    }
}
END_TEST

START_TEST(nothing_is_enabled_by_default)
{
    scene_start(NULL);
    put_flow("f", "id = 'a', text = 'x'\n");
    assert_status(run_flow("f", NULL), 404);
}
END_TEST

START_TEST(a_run_that_cannot_work_is_refused_before_it_starts)
{
    assert_refused(run_once("id = 'a', task = 'x', agent = 'ghost'\n", NULL), 400, "ghost");
    put_flow("f", "id = 'a', task = 'x', agent = { name = 'a', grants = { exec = ['make'] } }\n");
    assert_refused(run_flow("f", NULL), 400, "exec");
    put_flow("f", "oops");
    assert_status(run_flow("f", NULL), 409);
    assert_refused(test_get(host, "/agent/v1/runs/r1"), 404, "no run");
    assert_refused(test_get(host, "/agent/v1/runs/t1"), 404, "GET /agent/v1/tasks/t1");
}
END_TEST

START_TEST(one_run_at_a_time_and_a_hang_up_does_not_end_it)
{
    scene_start("--enable-all");
    put_flow("f", "id = 'a', task = 'x'\n"
                  "id = 'b', needs = ['a'], text = '{{steps.a}}'\n");
    scripted_model_reply(llm, .text = "Slow.", .held = true);
    test_stream *stream = open_flow("f", NULL);
    scripted_model_request(llm, 0);
    assert_refused(run_flow("f", NULL), 409, "already in flight (r1)");
    const oa_json *live = get_run("r1");
    assert_json(test_at(live, "/cancellable"), "true");
    assert_json(test_at(live, "/progress"), JSON({"superstep": 1, "steps_done": 0, "step": "a"}));
    ck_assert_str_eq(test_text_at(live, "/route/endpoint"), "host:local");
    ck_assert_ptr_null(test_at(live, "/step_records"));
    test_stream_hang_up(stream);
    scripted_model_release(llm);
    ck_assert_str_eq(result_of("r1"), "Slow.");
}
END_TEST

START_TEST(the_journal_lists_finished_runs_newest_first)
{
    run_once("id = 'a', text = 'x'\n", NULL);
    put_flow("g", "id = 'a', tool = 'read_file', args = { path = 'absent' }\n");
    put_flow("h", "id = 'a', gate = { kind = 'input' }\n");
    run_flow("g", NULL);
    run_flow("h", NULL);
    test_host_restart(host);
    const oa_json *records = get_json("/agent/v1/workflows/runs");
    ck_assert_str_eq(each_item(records, "/run_id"), "r2 r1");
    ck_assert_str_eq(each_item(records, "/outcome"), "failed completed");
    ck_assert_str_eq(each_item(records, "/steps/0/ok"), "false true");
    assert_contains(test_text_at(records, "/0/steps/0/error"), "absent");
}
END_TEST

static off_t journal_size_after_runs(int count)
{
    for (int i = 0; i < count; i++)
        ck_assert_str_eq(each_line(run_flow("f", NULL), "/outcome"), "completed");
    test_host_restart(host); /* which empties the write-ahead log into the file */
    struct stat journal;
    ck_assert_int_eq(stat(test_home_path("journal.db"), &journal), 0);
    return journal.st_size;
}

START_TEST(the_journal_does_not_keep_a_completed_runs_outputs)
{
    test_write_file(in_root("big"), test_format("%1000000s", ""));
    run_once("id = 'a', tool = 'read_file', args = { path = 'big' }\n"
             "id = 'b', needs = ['a'], text = 'done'\n",
             NULL);
    off_t before = journal_size_after_runs(1);
    ck_assert_int_lt(journal_size_after_runs(5) - before, 1000000);
}
END_TEST

START_TEST(each_pass_finishes_a_side_branch_that_is_longer_than_the_loop)
{
    test_reply reply = run_once(
        "[channels]\nn = { reduce = 'sum' }\nlog = { reduce = 'append' }\n"
        "id = 'add', text = '1', writes = 'n'\n"
        "id = 'near', needs = ['add'], text = '{{channels.n}}'\n"
        "id = 'far', needs = ['near'], text = '{{steps.near}}', writes = 'log'\n"
        "id = 'check', needs = ['add'], switch = { on = '{{channels.n}}', cases = { 3 = 'end' }, default = 'add' }\n"
        "id = 'end', needs = ['check', 'far'], text = '{{channels.log}}'\n",
        NULL);
    ck_assert_str_eq(each_event(reply, "node_skipped", "/step"), "");
    ck_assert_str_eq(result_of("r1"), "1\n2\n3");
}
END_TEST

START_TEST(each_pass_finishes_a_loop_on_a_side_branch)
{
    run_once(
        "[channels]\nm = { reduce = 'sum' }\nn = { reduce = 'sum' }\n"
        "id = 'outer', text = '1', writes = 'm'\n"
        "id = 'inner', needs = ['outer'], text = '1', writes = 'n'\n"
        "id = 'i', needs = ['inner'], switch = { on = '{{channels.n}}', cases = { 3 = 'x', 6 = 'x' }, default = "
        "'inner' }\n"
        "id = 'x', needs = ['i'], text = 'x'\n"
        "id = 'o', needs = ['outer'], switch = { on = '{{channels.m}}', cases = { 2 = 'end' }, default = 'outer' }\n"
        "id = 'end', needs = ['o', 'x'], text = '{{channels.m}} {{channels.n}}'\n",
        NULL);
    ck_assert_str_eq(result_of("r1"), "2 6");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("runs");
    TCase *tests = scene_case(suite, "runs");
    tcase_add_test(tests, a_chain_is_one_wave_a_step);
    tcase_add_test(tests, a_wave_sees_only_the_last_barrier_and_channels_reduce);
    tcase_add_test(tests, a_sum_refuses_words_and_what_could_overflow);
    tcase_add_test(tests, a_switch_skips_the_other_arms_and_a_join_still_runs);
    tcase_add_test(tests, an_arm_that_was_not_taken_runs_if_the_taken_one_leads_to_it);
    tcase_add_test(tests, a_loop_repeats_all_that_follows_its_target);
    tcase_add_test(tests, loops_nest);
    tcase_add_test(tests, a_loop_has_a_bound);
    tcase_add_test(tests, the_stream_caps_an_output_and_the_result_does_not);
    tcase_add_test(tests, inputs_are_checked_journaled_and_served_back);
    tcase_add_test(tests, what_is_not_enabled_looks_like_what_does_not_exist);
    tcase_add_test(tests, nothing_is_enabled_by_default);
    tcase_add_test(tests, a_run_that_cannot_work_is_refused_before_it_starts);
    tcase_add_test(tests, one_run_at_a_time_and_a_hang_up_does_not_end_it);
    tcase_add_test(tests, the_journal_lists_finished_runs_newest_first);
    tcase_add_test(tests, the_journal_does_not_keep_a_completed_runs_outputs);
    tcase_add_test(tests, each_pass_finishes_a_side_branch_that_is_longer_than_the_loop);
    tcase_add_test(tests, each_pass_finishes_a_loop_on_a_side_branch);
    return suite;
}
