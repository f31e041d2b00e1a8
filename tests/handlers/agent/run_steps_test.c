/* Steps that use the model and the tools: placement, retries and approvals. */
#include "tests/handlers/agent/scene.h"
#include "tests/support/clock.h"

#include <stdlib.h>

#define WRITE_OUT JSON({"path": "out.txt", "content": "saved"})

static void set_flow(const char *flow)
{
    scene_start("--enable-all");
    put_flow("f", flow);
}

START_TEST(a_task_step_places_and_wraps_its_turn)
{
    set_flow("id = 'a', task = 'Read {{input}}', agent = { name = 'reader', persona = 'You read.' }\n"
             "id = 'b', needs = ['a'], task = 'Again'\n");
    test_write_file(in_root("a.txt"), "text");
    scripted_model_call(llm, "read_file", JSON({"path": "a.txt"}));
    scripted_model_reply(llm, .text = "Read.", .repeats = true);
    test_reply reply = run_flow("f", JSON({"input": "it"}));
    ck_assert_str_eq(each_line(reply, "/type"),
                     "run_start active_set step_start step_placed step_event step_event step_event step_end "
                     "superstep_end active_set step_start step_placed step_event step_end superstep_end run_end");
    ck_assert_str_eq(each_line(reply, "/event/type"), "tool_call tool_result answer answer");
    ck_assert_str_eq(each_line(reply, "/agent"), "reader default");
    assert_json(reply.lines.items[3],
                JSON({"type": "step_placed", "step": "a", "model": "scripted", "endpoint": "host:local"}));
    ck_assert_str_eq(scripted_model_last_message(llm, 0), "Read it");
    assert_contains(scripted_model_request_text(llm, 0), "You read.");
    assert_json(test_at(receipt_of("r1"), "/tokens"), JSON({"prompt": 33, "completion": 21}));
    ck_assert_str_eq(test_text_at(receipt_of("r1"), "/route/model"), SCRIPTED_MODEL_ID);
}
END_TEST

START_TEST(a_hint_is_echoed_with_what_became_of_it)
{
    set_flow("id = 'a', task = 'x', endpoint = { kind = 'id', value = 'host:local' }\n"
             "id = 'b', task = 'x', agent = 'far'\n"
             "id = 'c', task = 'x', agent = 'far', endpoint = { kind = 'kind', value = 'local' }\n"
             "id = 'd', task = 'x', model = 'big', endpoint = { kind = 'id', value = 'host:local' }\n");
    test_write_file(test_home_path("agents/far.toml"), "model.masks.endpoint = { kind = 'id', value = 'gpu-box' }\n");
    scripted_model_reply(llm, .text = "Yes.", .repeats = true);
    test_reply reply = run_flow("f", NULL);
    ck_assert_str_eq(each_line(reply, "/hint_outcome"), "honored unresolvable honored inapplicable");
    ck_assert_str_eq(each_line(reply, "/hint/value"), "host:local gpu-box local host:local");
    ck_assert_str_eq(each_event(reply, "step_placed", "/model"), "scripted scripted scripted scripted");
}
END_TEST

START_TEST(a_retry_starts_the_step_again_without_the_failed_attempts_changes)
{
    set_flow("[policy]\nretries = 2\n"
             "id = 'a', task = 'x'\n");
    scripted_model_call(llm, "write_file", WRITE_OUT);
    scripted_model_fail(llm, 500, "hiccup");
    scripted_model_say(llm, "Fine.");
    test_reply reply = run_flow("f", NULL);
    ck_assert_str_eq(each_line(reply, "/attempt"), "1 2");
    ck_assert_str_eq(each_event(reply, "step_placed", "/step"), "a");
    ck_assert_str_eq(each_event(reply, "step_end", "/retries"), "1");
    assert_contains(each_line(reply, "/event/reason"), "hiccup");
    ck_assert_int_eq(test_int_at(await_run("r1", "completed"), "/step_records/0/retries"), 1);
    assert_json(queue(), "[]");
}
END_TEST

START_TEST(a_failure_ends_the_run_once_its_wave_is_done)
{
    set_flow("id = 'a', tool = 'read_file', args = { path = 'absent' }, retries = 1\n"
             "id = 'b', text = 'x'\n"
             "id = 'c', needs = ['b'], text = 'x'\n");
    test_reply reply = run_flow("f", NULL);
    ck_assert_str_eq(each_event(reply, "step_start", "/step"), "a a b");
    ck_assert_str_eq(each_line(reply, "/ok"), "false true false");
    ck_assert_str_eq(each_line(reply, "/output"), "x");
    ck_assert_ptr_null(test_find_line(reply, "/type", "superstep_end"));
    assert_contains(test_text_at(receipt_of("r1"), "/end_reason"), "step \"a\" failed");
}
END_TEST

START_TEST(without_a_model_a_task_step_fails_with_the_fix)
{
    host = test_host_start("--enable-all");
    put_flow("f", "id = 'a', task = 'x'\n");
    test_reply reply = run_flow("f", NULL);
    ck_assert_str_eq(each_line(reply, "/type"), "run_start active_set step_start step_event step_end run_end");
    assert_contains(each_line(reply, "/event/reason"), "conifer serve --model");
}
END_TEST

START_TEST(a_tool_step_is_held_to_the_hosts_grants)
{
    set_flow("id = 'a', tool = 'read_file', args = { path = '{{input}}' }\n");
    test_write_file(test_path("secret.txt"), "classified");
    test_reply reply = run_flow("f", JSON({"input": "../secret.txt"}));
    ck_assert_str_eq(each_line(reply, "/event/type"), "tool_call denied aborted");
    await_run("r1", "failed");
}
END_TEST

START_TEST(a_waiting_step_frees_the_model_and_its_changes_do_not_expire)
{
    test_clock_stop();
    set_flow("id = 'a', task = 'x'\n"
             "id = 'b', needs = ['a'], tool = 'read_file', args = { path = 'out.txt' }\n");
    scripted_model_call(llm, "write_file", WRITE_OUT);
    scripted_model_reply(llm, .text = "Done.", .repeats = true);
    test_stream *stream = open_flow("f", NULL);
    const char *change = awaited_change(stream);
    ck_assert_str_eq(test_text_at(get_run("r1"), "/progress/pending/0"), change);
    ck_assert_str_eq(each_line(test_post(host, "/agent/v1/tasks", JSON({"task": "Hi"})), "/type"), "start answer");
    test_clock_advance(3 * MS_PER_DAY);
    ck_assert_str_eq(each_item(queue(), "/id"), change);
    ck_assert(!test_file_exists(in_root("out.txt")));
    approve(change);
    ck_assert_str_eq(each_line(test_stream_finish(stream), "/output"), "Done. saved");
    ck_assert_int_eq(test_int_at(receipt_of("r1"), "/evidence/ops_approved"), 1);
}
END_TEST

START_TEST(a_discard_fails_a_tool_step_for_good_but_not_a_task)
{
    set_flow("id = 'a', task = 'x'\n"
             "id = 'save', needs = ['a'], tool = 'write_file', args = { path = 'out.txt', content = 'saved' }, retries "
             "= 3\n");
    scripted_model_call(llm, "write_file", WRITE_OUT);
    scripted_model_say(llm, "Done.");
    test_stream *stream = open_flow("f", NULL);
    discard(awaited_change(stream));
    discard(awaited_change(stream));
    test_reply reply = test_stream_finish(stream);
    ck_assert_str_eq(each_event(reply, "step_end", "/ok"), "true false");
    ck_assert_str_eq(each_line(reply, "/attempt"), "1 1");
    assert_contains(test_text_at(get_run("r1"), "/error"), "was discarded");
    ck_assert(!test_file_exists(in_root("out.txt")));
}
END_TEST

START_TEST(the_stricter_of_the_policy_and_the_agent_holds)
{
    set_flow("[policy]\napprovals = 'auto'\n"
             "id = 'a', task = 'x', agent = { name = 'a', approvals = 'deny' }\n"
             "id = 'b', tool = 'write_file', args = { path = 'b.txt', content = 'b' }\n");
    scripted_model_call(llm, "write_file", WRITE_OUT);
    scripted_model_say(llm, "Done.");
    ck_assert_ptr_null(test_find_line(run_flow("f", NULL), "/type", "step_waiting"));
    await_run("r1", "completed");
    ck_assert(!test_file_exists(in_root("out.txt")));
    ck_assert_str_eq(test_read_file(in_root("b.txt")), "b");
    put_flow("f", "[policy]\napprovals = 'deny'\n"
                  "id = 'save', tool = 'write_file', args = { path = 'out.txt', content = 'saved' }\n");
    ck_assert_str_eq(each_line(run_flow("f", NULL), "/outcome"), "failed");
    assert_json(queue(), "[]");
}
END_TEST

START_TEST(a_cancel_ends_the_wait_and_discards_its_changes)
{
    set_flow("id = 'save', tool = 'write_file', args = { path = 'out.txt', content = 'saved' }\n");
    test_stream *stream = open_flow("f", NULL);
    awaited_change(stream);
    assert_status(cancel_session("r1"), 202);
    ck_assert_str_eq(each_line(test_stream_finish(stream), "/outcome"), "cancelled");
    assert_json(queue(), "[]");
}
END_TEST

START_TEST(a_wait_for_approval_goes_on_after_a_clean_restart)
{
    test_clock_stop();
    set_flow("id = 'a', task = 'x'\n"
             "id = 'b', needs = ['a'], text = '{{steps.a}}!'\n");
    scripted_model_call(llm, "write_file", WRITE_OUT);
    scripted_model_say(llm, "Done.");
    test_stream *stream = open_flow("f", NULL);
    const char *change = awaited_change(stream);
    test_host_stop(host);
    test_stream_hang_up(stream);
    test_clock_advance(3 * MS_PER_DAY);
    test_host_restart(host);
    ck_assert_str_eq(each_item(queue(), "/id"), change);
    test_wait_until(test_at(get_run("r1"), "/progress/pending"));
    ck_assert_str_eq(each_item(queue(), "/id"), change);
    approve(change);
    ck_assert_str_eq(test_text_at(await_run("r1", "completed"), "/result"), "Done.!");
    ck_assert_uint_eq(scripted_model_request_count(llm), 2);
}
END_TEST

START_TEST(an_answer_that_was_cut_short_is_not_passed_on)
{
    set_flow("[policy]\napprovals = 'auto'\nretries = 1\n"
             "id = 'a', task = 'x'\n"
             "id = 'save', needs = ['a'], tool = 'write_file', args = { path = 'out.txt', content = '{{steps.a}}' }\n");
    scripted_model_reply(llm, .text = "Once upon", .finish_reason = "length");
    scripted_model_say(llm, "The end.");
    assert_contains(each_line(run_flow("f", NULL), "/event/reason"), "length limit");
    ck_assert_str_eq(test_read_file(in_root("out.txt")), "The end.");
}
END_TEST

START_TEST(a_start_that_fails_disturbs_no_run)
{
    set_flow("id = 'save', tool = 'write_file', args = { path = 'out.txt', content = 'saved' }\n");
    test_stream *stream = open_flow("f", NULL);
    const char *change = awaited_change(stream);
    test_host_stop(host);
    test_stream_hang_up(stream);
    const char *before = test_run(CONIFER_PROGRAM, "journal", "export").out;
    assert_contains(before, "session.suspended");

    long taken = strtol(strrchr(scripted_model_url(llm), ':') + 1, NULL, 10);
    test_output refused =
        test_run(CONIFER_PROGRAM, "serve", "--root", host->root, "--control-port=0", test_format("--port=%ld", taken));
    assert_contains(refused.err, "--port");
    ck_assert_str_eq(test_run(CONIFER_PROGRAM, "journal", "export").out, before);
    test_host_restart(host);
    approve(change);
    await_run("r1", "completed");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("run steps");
    TCase *tests = scene_case(suite, "run steps");
    tcase_add_test(tests, a_task_step_places_and_wraps_its_turn);
    tcase_add_test(tests, a_hint_is_echoed_with_what_became_of_it);
    tcase_add_test(tests, a_retry_starts_the_step_again_without_the_failed_attempts_changes);
    tcase_add_test(tests, a_failure_ends_the_run_once_its_wave_is_done);
    tcase_add_test(tests, without_a_model_a_task_step_fails_with_the_fix);
    tcase_add_test(tests, a_tool_step_is_held_to_the_hosts_grants);
    tcase_add_test(tests, a_waiting_step_frees_the_model_and_its_changes_do_not_expire);
    tcase_add_test(tests, a_discard_fails_a_tool_step_for_good_but_not_a_task);
    tcase_add_test(tests, the_stricter_of_the_policy_and_the_agent_holds);
    tcase_add_test(tests, a_cancel_ends_the_wait_and_discards_its_changes);
    tcase_add_test(tests, a_wait_for_approval_goes_on_after_a_clean_restart);
    tcase_add_test(tests, an_answer_that_was_cut_short_is_not_passed_on);
    tcase_add_test(tests, a_start_that_fails_disturbs_no_run);
    return suite;
}
