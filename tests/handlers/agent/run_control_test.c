/* Pausing, resuming and cancelling a run. */
#include "tests/handlers/agent/scene.h"
#include "tests/support/clock.h"

#define TWO_STEPS            \
    "id = 'a', task = 'x'\n" \
    "id = 'b', needs = ['a'], text = '{{steps.a}}!'\n"

/* Leaves r1 in the middle of step `a`, until the model is released. */
static test_stream *hold(const char *flow)
{
    test_clock_stop();
    scene_start("--enable-all");
    put_flow("f", flow);
    scripted_model_reply(llm, .text = "Slow", .held = true);
    test_stream *stream = open_flow("f", NULL);
    scripted_model_request(llm, 0);
    return stream;
}

static void land_pause(void)
{
    test_reply reply = steer("r1", "pause", NULL);
    assert_status(reply, 202);
    assert_json(reply.json, JSON({"id": "r1", "pause": "requested"}));
    ck_assert_str_eq(test_text_at(get_run("r1"), "/state"), "paused");
    scripted_model_release(llm);
    test_wait_until(test_at(get_run("r1"), "/progress/resumes_at_ms"));
}

START_TEST(a_pause_lands_at_the_boundary_and_keeps_the_slot)
{
    test_stream *stream = hold(TWO_STEPS);
    assert_refused(steer("r1", "resume", NULL), 409, "running");
    land_pause();
    ck_assert_int_eq(test_int_at(get_run("r1"), "/progress/steps_done"), 1);
    assert_refused(steer("r1", "pause", NULL), 409, "paused");
    assert_refused(run_flow("f", NULL), 409, "r1, paused");
    assert_refused(steer("r1", "resume", JSON({"inputs": {}})), 409, "declares no form");
    assert_status(steer("r1", "resume", NULL), 200);
    ck_assert_str_eq(each_line(test_stream_finish(stream), "/output"), "Slow Slow!");
    ck_assert_ptr_null(test_at(get_run("r1"), "/last_event"));
    assert_refused(steer("r1", "pause", NULL), 409, "completed");
}
END_TEST

START_TEST(a_paused_run_holds_up_retries_and_schedules)
{
    scene_start("--enable-all");
    put_flow("f", TWO_STEPS);
    put_flow("bad", "id = 'a', tool = 'read_file', args = { path = 'absent' }\n");
    put_flow("daily", "id = 'g', gate = { kind = 'time', every = '1d' }\n");
    run_flow("bad", NULL);
    run_flow("daily", NULL);
    scripted_model_reply(llm, .text = "Slow", .held = true);
    test_stream *stream = open_flow("f", NULL);
    scripted_model_request(llm, 0);
    assert_status(steer("r3", "pause", NULL), 202);
    assert_refused(run_flow("bad", JSON({"retried_from": "r1"})), 409, "r3, paused");
    assert_refused(steer("r2", "run-now", NULL), 409, "r3, paused");
    test_stream_hang_up(stream);
}
END_TEST

START_TEST(a_pause_lands_between_the_steps_of_one_wave)
{
    test_stream *stream = hold("id = 'a', task = 'x'\n"
                               "id = 'b', text = 'y'\n");
    land_pause();
    ck_assert_str_eq(test_text_at(test_stream_until(stream, "/type", "step_end"), "/step"), "a");
    ck_assert_int_eq(test_int_at(get_run("r1"), "/progress/steps_done"), 1);
    assert_status(steer("r1", "resume", "{}"), 200);
    ck_assert_str_eq(each_line(test_stream_finish(stream), "/outcome"), "completed");
}
END_TEST

START_TEST(a_pause_ends_by_itself_after_300_seconds)
{
    test_stream *stream = hold("id = 'a', task = 'x'\n"
                               "id = 'b', needs = ['a'], task = 'y'\n");
    land_pause();
    ck_assert_int_eq(test_int_at(get_run("r1"), "/progress/resumes_at_ms"), test_clock_now() + 300 * MS_PER_SECOND);
    scripted_model_reply(llm, .text = "Next", .held = true);
    test_clock_advance(300 * MS_PER_SECOND - 1);
    ck_assert_str_eq(test_text_at(get_run("r1"), "/state"), "paused");
    test_clock_advance(1);
    scripted_model_request(llm, 1);
    ck_assert_str_eq(test_text_at(get_run("r1"), "/state"), "running");
    ck_assert_str_eq(test_text_at(get_run("r1"), "/last_event"), "auto-resumed after 300s");
    scripted_model_release(llm);
    ck_assert_str_eq(each_line(test_stream_finish(stream), "/outcome"), "completed");
}
END_TEST

START_TEST(only_runs_can_be_steered)
{
    scene_start(NULL);
    scripted_model_say(llm, "Hi.");
    test_post(host, "/agent/v1/tasks", JSON({"task": "Hi"}));
    const char *external =
        test_text_at(test_post(host, "/agent/v1/sessions", JSON({"kind": "external", "name": "x"})).json, "/id");
    assert_refused(steer("t1", "pause", NULL), 409, "no step boundary");
    assert_refused(steer(external, "pause", NULL), 409, "no step boundary");
    assert_refused(steer("r9", "pause", NULL), 404, "no run");
    assert_refused(steer("r9", "resume", NULL), 404, "no run");
    assert_refused(steer("t1", "resume", NULL), 404, "task's id");
    assert_refused(steer("r9", "run-now", NULL), 404, "no run");
    assert_refused(as_operator("runs/r9/cancel", NULL), 404, "no run");
}
END_TEST

START_TEST(a_cancel_waits_for_the_step_to_finish)
{
    test_stream *stream = hold(TWO_STEPS);
    test_reply reply = cancel_session("r1");
    assert_status(reply, 202);
    assert_json(reply.json, JSON({"id": "r1", "cancel": "requested"}));
    scripted_model_release(llm);
    reply = test_stream_finish(stream);
    ck_assert(!scripted_model_hung_up(llm, 0));
    ck_assert_str_eq(each_line(reply, "/output"), "Slow");
    ck_assert_str_eq(each_line(reply, "/outcome"), "cancelled");
    ck_assert_str_eq(test_text_at(receipt_of("r1"), "/outcome"), "cancelled");
    ck_assert_str_eq(test_text_at(await_run("r1", "failed"), "/outcome"), "cancelled");
    assert_status(cancel_session("r1"), 404);
    assert_refused(run_flow("f", JSON({"retried_from": "r1"})), 409, "ended as cancelled");
}
END_TEST

static const char *const LAST_STEPS[] = {"id = 'a', task = 'x'\n",
                                         "id = 'a', task = 'x'\n"
                                         "id = 'g', needs = ['a'], gate = { kind = 'input' }\n"};

START_TEST(a_cancel_wins_over_completing_and_parking)
{
    test_stream *stream = hold(LAST_STEPS[_i]);
    assert_status(cancel_session("r1"), 202);
    scripted_model_release(llm);
    ck_assert_str_eq(each_line(test_stream_finish(stream), "/outcome"), "cancelled");
    ck_assert_ptr_null(test_at(get_run("r1"), "/result"));
}
END_TEST

START_TEST(a_cancel_ends_a_pause)
{
    test_stream *stream = hold(TWO_STEPS);
    land_pause();
    assert_status(cancel_session("r1"), 202);
    ck_assert_str_eq(each_line(test_stream_finish(stream), "/outcome"), "cancelled");
}
END_TEST

START_TEST(only_the_operator_cancels_a_parked_or_resumed_run)
{
    scene_start("--enable-all");
    put_flow("f", "id = 'g', gate = { kind = 'input' }\n"
                  "id = 'a', needs = ['g'], task = 'x'\n"
                  "id = 'b', needs = ['a'], text = 'y'\n");
    put_flow("daily", "id = 'g', gate = { kind = 'time', every = '1d' }\n");
    run_flow("f", NULL);
    run_flow("f", NULL);
    run_flow("daily", NULL);
    scripted_model_reply(llm, .text = "Slow", .held = true);
    assert_status(steer("r1", "resume", "{}"), 200);
    scripted_model_request(llm, 0);
    assert_refused(steer("r2", "resume", "{}"), 409, "in flight");
    assert_refused(steer("r3", "run-now", NULL), 409, "in flight");
    assert_status(cancel_session("r1"), 409);
    assert_status(cancel_session("r2"), 404);

    assert_json(as_operator("runs/r1/cancel", NULL).json, JSON({"id": "r1", "ended": false}));
    assert_json(as_operator("runs/r3/cancel", NULL).json, JSON({"id": "r3", "ended": true}));
    assert_refused(as_operator("runs/r3/cancel", NULL), 409, "cancelled");
    scripted_model_release(llm);
    ck_assert_str_eq(each_item(test_at(await_run("r1", "failed"), "/step_records"), "/id"), "g a");
    ck_assert_str_eq(each_item(get_json("/agent/v1/workflows/runs"), "/outcome"), "cancelled cancelled");
    await_run("r2", "suspended");
}
END_TEST

START_TEST(a_stop_fails_the_live_run_with_its_cause)
{
    test_stream *stream = hold(TWO_STEPS);
    if (_i)
        land_pause();
    test_host_restart(host);
    test_stream_hang_up(stream);
    assert_contains(test_text_at(await_run("r1", "failed"), "/error"), "the Host stopped");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("run control");
    TCase *tests = scene_case(suite, "run control");
    tcase_add_test(tests, a_pause_lands_at_the_boundary_and_keeps_the_slot);
    tcase_add_test(tests, a_paused_run_holds_up_retries_and_schedules);
    tcase_add_test(tests, a_pause_lands_between_the_steps_of_one_wave);
    tcase_add_test(tests, a_pause_ends_by_itself_after_300_seconds);
    tcase_add_test(tests, only_runs_can_be_steered);
    tcase_add_test(tests, a_cancel_waits_for_the_step_to_finish);
    tcase_add_loop_test(tests, a_cancel_wins_over_completing_and_parking, 0, 2);
    tcase_add_test(tests, a_cancel_ends_a_pause);
    tcase_add_test(tests, only_the_operator_cancels_a_parked_or_resumed_run);
    tcase_add_loop_test(tests, a_stop_fails_the_live_run_with_its_cause, 0, 2);
    return suite;
}
