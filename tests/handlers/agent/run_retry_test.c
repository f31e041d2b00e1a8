/* retried_from: what a retry reuses, and what it never repeats. */
#include "tests/handlers/agent/scene.h"

#define RETRY_R1 JSON({"retried_from": "r1"})

static void set_flow(const char *flow)
{
    scene_start("--enable-all", "--grant", "exec:sh");
    test_write_file(in_root("log"), ".");
    put_flow("f", flow);
}

static void crash(test_stream *stream)
{
    test_host_kill(host);
    test_stream_hang_up(stream);
    test_host_restart(host);
}

START_TEST(only_a_failed_run_can_be_retried)
{
    set_flow("id = 'a', text = 'x'\n");
    put_flow("gated", "id = 'g', gate = { kind = 'input' }\n");
    assert_refused(run_flow("f", RETRY_R1), 409, "no journaled run");
    run_flow("f", NULL);
    run_flow("gated", NULL);
    assert_refused(run_flow("f", RETRY_R1), 409, "not terminal-failed: it ended as completed");
    assert_refused(run_flow("gated", JSON({"retried_from": "r2"})), 409, "not terminal-failed: it has not ended");
}
END_TEST

START_TEST(a_retry_is_a_new_run_that_reuses_finished_steps)
{
    set_flow("[policy]\napprovals = 'auto'\n[inputs]\nn = { type = 'integer' }\n"
             "id = 'one', tool = 'edit_file', args = { path = 'log', old = '.', new = 'one .' }\n"
             "id = 'need', needs = ['one'], tool = 'read_file', args = { path = 'needed' }\n"
             "id = 'two', needs = ['one'], tool = 'edit_file', args = { path = 'log', old = '.', new = 'two .' }\n"
             "id = 'end', needs = ['need', 'two'], text = '{{steps.need}} {{inputs.n}}'\n");
    run_flow("f", JSON({"inputs": {"n": 7}}));
    const oa_json *failed = await_run("r1", "failed");
    test_write_file(in_root("needed"), "here");
    test_reply reply = run_flow("f", RETRY_R1);
    ck_assert_str_eq(each_event(reply, "step_start", "/step"), "need end");
    ck_assert_str_eq(test_read_file(in_root("log")), "one two .");

    const oa_json *retry = await_run("r2", "completed");
    ck_assert_str_eq(test_text_at(retry, "/result"), "here 7");
    ck_assert_str_eq(each_item(test_at(retry, "/step_records"), "/id"), "one two need end");
    ck_assert_str_eq(each_item(test_at(retry, "/step_records"), "/reused"), "true true");
    ck_assert_str_eq(test_text_at(receipt_of("r2"), "/evidence/retried_from"), "r1");
    ck_assert_str_eq(test_text_at(get_json("/agent/v1/workflows/runs"), "/0/retried_from"), "r1");
    ck_assert(oa_json_equal(get_run("r1"), failed));
}
END_TEST

START_TEST(other_inputs_or_another_ensemble_start_afresh)
{
    set_flow("id = 'a', text = '{{input}}'\n"
             "id = 'need', needs = ['a'], tool = 'read_file', args = { path = 'needed' }\n");
    run_flow("f", JSON({"input": "x"}));
    ck_assert_str_eq(each_event(run_flow("f", JSON({"input": "x", "retried_from": "r1"})), "step_start", "/step"),
                                "need");
    ck_assert_str_eq(each_line(run_flow("f", JSON({"input": "y", "retried_from": "r1"})), "/output"), "y");
    put_flow("f", "id = 'a', text = '{{input}}!'\n"
                  "id = 'need', needs = ['a'], tool = 'read_file', args = { path = 'needed' }\n");
    ck_assert_str_eq(each_line(run_flow("f", RETRY_R1), "/output"), "x!");
}
END_TEST

START_TEST(a_further_retry_of_one_run_goes_on_from_the_last)
{
    set_flow("[policy]\napprovals = 'auto'\n"
             "id = 'need', tool = 'read_file', args = { path = 'needed' }\n"
             "id = 'one', needs = ['need'], tool = 'edit_file', args = { path = 'log', old = '.', new = 'one .' }\n"
             "id = 'more', needs = ['one'], tool = 'read_file', args = { path = 'more' }\n");
    run_flow("f", NULL);
    test_write_file(in_root("needed"), "");
    run_flow("f", RETRY_R1);
    test_write_file(in_root("more"), "More.");
    ck_assert_str_eq(each_event(run_flow("f", RETRY_R1), "step_start", "/step"), "more");
    ck_assert_str_eq(each_line(run_flow("f", RETRY_R1), "/type"), "run_start run_end");
    ck_assert_str_eq(result_of("r4"), "More.");
    ck_assert_str_eq(test_read_file(in_root("log")), "one .");
}
END_TEST

START_TEST(a_crash_fails_the_run_with_its_cause_and_keeps_what_people_gave)
{
    set_flow("id = 'a', task = 'x'\n"
             "id = 'g', needs = ['a'], gate = { kind = 'input', inputs = { s = { type = 'string' } } }\n"
             "id = 'b', needs = ['g'], task = '{{steps.a}} {{steps.g.s}}'\n");
    scripted_model_say(llm, "First");
    run_flow("f", NULL);
    scripted_model_call(llm, "write_file", JSON({"path": "stray", "content": ""}));
    scripted_model_reply(llm, .text = "Cut", .held = true);
    assert_status(steer("r1", "resume", JSON({"inputs": {"s": "given"}})), 200);
    scripted_model_request(llm, 2);
    test_host_kill(host);
    test_host_restart(host);

    const oa_json *dead = await_run("r1", "failed");
    assert_contains(test_text_at(dead, "/error"), "the Host died");
    ck_assert_str_eq(each_item(test_at(dead, "/step_records"), "/id"), "a g");
    ck_assert_str_eq(test_text_at(receipt_of("r1"), "/end_reason"), "host_died");
    assert_json(queue(), "[]");
    scripted_model_say(llm, "Second");
    ck_assert_str_eq(each_line(run_flow("f", RETRY_R1), "/output"), "Second");
    ck_assert_str_eq(scripted_model_last_message(llm, 3), "First given");
}
END_TEST

START_TEST(a_retry_adopts_the_change_that_was_awaited)
{
    set_flow("id = 'one', tool = 'edit_file', args = { path = 'log', old = '.', new = 'one .' }\n");
    test_stream *stream = open_flow("f", NULL);
    const char *change = awaited_change(stream);
    crash(stream);
    bool approved_meanwhile = _i;
    if (approved_meanwhile)
        approve(change);
    stream = open_flow("f", RETRY_R1);
    if (!approved_meanwhile) {
        ck_assert_str_eq(awaited_change(stream), change);
        approve(change);
    }
    ck_assert_str_eq(each_line(test_stream_finish(stream), "/outcome"), "completed");
    ck_assert_str_eq(test_read_file(in_root("log")), "one .");
    assert_json(queue(), "[]");
}
END_TEST

#define COMMAND(script) \
    "id = 'run', tool = 'run_command', args = { argv = ['sh', '-c', 'echo ran >> log; " script "'], writes = true }\n"

START_TEST(an_effect_in_doubt_needs_a_new_approval)
{
    set_flow("[policy]\napprovals = 'auto'\n" COMMAND("test -e quick || sleep 600"));
    test_stream *stream = open_flow("f", NULL);
    test_wait_until(strstr(test_read_file(in_root("log")), "ran"));
    crash(stream);
    test_write_file(in_root("quick"), "");
    bool discarded_meanwhile = _i;
    if (discarded_meanwhile)
        discard(test_text_at(queue(), "/0/id"));
    stream = open_flow("f", RETRY_R1);
    const char *change = awaited_change(stream);
    ck_assert_str_eq(test_read_file(in_root("log")), ".ran\n");
    approve(change);
    ck_assert_str_eq(each_line(test_stream_finish(stream), "/outcome"), "completed");
    ck_assert_str_eq(test_read_file(in_root("log")), ".ran\nran\n");
}
END_TEST

START_TEST(a_command_that_failed_is_not_run_again_unasked)
{
    set_flow("[policy]\napprovals = 'auto'\nretries = 2\n" COMMAND("exit 3"));
    ck_assert_str_eq(each_line(run_flow("f", NULL), "/outcome"), "failed");
    test_stream *stream = open_flow("f", RETRY_R1);
    discard(awaited_change(stream));
    ck_assert_str_eq(each_line(test_stream_finish(stream), "/outcome"), "failed");
    ck_assert_str_eq(test_read_file(in_root("log")), ".ran\n");
}
END_TEST

START_TEST(a_retry_that_sends_back_the_inputs_keeps_the_input)
{
    set_flow("[inputs]\nn = { type = 'integer' }\n"
             "id = 'a', text = '{{input}}'\n"
             "id = 'need', needs = ['a'], tool = 'read_file', args = { path = 'needed' }\n");
    run_flow("f", JSON({"input": "x", "inputs": {"n": 7}}));
    const char *bodies[] = {JSON({"inputs": {"n": 7}, "retried_from": "r1"}),
                                 JSON({"input": "x", "retried_from": "r1"})};
    for (size_t i = 0; i < OA_COUNT(bodies); i++)
        ck_assert_str_eq(each_event(run_flow("f", bodies[i]), "step_start", "/step"), "need");
}
END_TEST

START_TEST(a_run_has_one_unfinished_retry_at_most)
{
    set_flow("id = 'need', tool = 'read_file', args = { path = 'needed' }\n"
             "id = 'g', needs = ['need'], gate = { kind = 'input' }\n");
    run_flow("f", NULL);
    test_write_file(in_root("needed"), "");
    run_flow("f", RETRY_R1);
    assert_refused(run_flow("f", RETRY_R1), 409, "whose retry r2 has not ended");
    assert_status(as_operator("runs/r2/cancel", NULL), 200);
    ck_assert_str_eq(each_line(run_flow("f", RETRY_R1), "/type"), "run_start run_end");
    await_run("r3", "suspended");
}
END_TEST

#define APPEND JSON({"path": "log", "old": ".", "new": "t ."})

START_TEST(what_a_cancel_discarded_is_not_taken_as_done)
{
    set_flow("id = 'a', task = 'x'\n");
    scripted_model_fail(llm, 500, "hiccup");
    run_flow("f", NULL);
    for (int i = 0; i < 2; i++) {
        scripted_model_call(llm, "edit_file", APPEND);
        scripted_model_say(llm, "Done");
    }
    test_stream *stream = open_flow("f", RETRY_R1);
    awaited_change(stream);
    assert_status(cancel_session("r2"), 202);
    test_stream_finish(stream);
    stream = open_flow("f", RETRY_R1);
    approve(awaited_change(stream));
    test_stream_finish(stream);
    ck_assert_str_eq(test_read_file(in_root("log")), "t .");
}
END_TEST

START_TEST(what_was_approved_during_a_lost_turn_is_not_repeated_unasked)
{
    bool crashes = _i;
    set_flow("[policy]\napprovals = 'auto'\nretries = 1\nid = 'a', task = 'x'\n");
    scripted_model_call(llm, "edit_file", APPEND);
    scripted_model_reply(llm, .text = "Cut", .held = true, .error = "hiccup");
    scripted_model_call(llm, "edit_file", APPEND);
    scripted_model_say(llm, "Done");
    test_stream *stream = open_flow("f", NULL);
    scripted_model_request(llm, 1);
    approve("p1");
    if (crashes) {
        crash(stream);
        stream = open_flow("f", RETRY_R1);
    } else {
        scripted_model_release(llm);
    }
    discard(awaited_change(stream));
    ck_assert_str_eq(each_line(test_stream_finish(stream), "/outcome"), "completed");
    ck_assert_str_eq(test_read_file(in_root("log")), "t .");
}
END_TEST

START_TEST(a_failed_cycle_ends_the_run_and_a_retry_takes_up_the_schedule)
{
    set_flow("id = 'tick', gate = { kind = 'time', every = '1d' }\n"
             "id = 'need', needs = ['tick'], tool = 'read_file', args = { path = 'needed' }\n");
    run_flow("f", NULL);
    assert_status(steer("r1", "run-now", NULL), 200);
    await_run("r1", "failed");
    assert_contains(test_host_log(host), "conifer flow run f --retry r1");
    test_write_file(in_root("needed"), "here");
    ck_assert_str_eq(each_line(run_flow("f", RETRY_R1), "/suspend_kind"), "entry_time_gate");
    ck_assert_int_eq(test_int_at(get_run("r2"), "/wrapper_cycle"), 1);
    ck_assert_str_eq(test_text_at(get_run("r2"), "/last_result"), "here");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("run retry");
    TCase *tests = scene_case(suite, "run retry");
    tcase_add_test(tests, only_a_failed_run_can_be_retried);
    tcase_add_test(tests, a_retry_is_a_new_run_that_reuses_finished_steps);
    tcase_add_test(tests, other_inputs_or_another_ensemble_start_afresh);
    tcase_add_test(tests, a_further_retry_of_one_run_goes_on_from_the_last);
    tcase_add_test(tests, a_crash_fails_the_run_with_its_cause_and_keeps_what_people_gave);
    tcase_add_loop_test(tests, a_retry_adopts_the_change_that_was_awaited, 0, 2);
    if (has_sandbox()) {
        tcase_add_loop_test(tests, an_effect_in_doubt_needs_a_new_approval, 0, 2);
        tcase_add_test(tests, a_command_that_failed_is_not_run_again_unasked);
    }
    tcase_add_test(tests, a_retry_that_sends_back_the_inputs_keeps_the_input);
    tcase_add_test(tests, a_run_has_one_unfinished_retry_at_most);
    tcase_add_test(tests, what_a_cancel_discarded_is_not_taken_as_done);
    tcase_add_loop_test(tests, what_was_approved_during_a_lost_turn_is_not_repeated_unasked, 0, 2);
    tcase_add_test(tests, a_failed_cycle_ends_the_run_and_a_retry_takes_up_the_schedule);
    return suite;
}
