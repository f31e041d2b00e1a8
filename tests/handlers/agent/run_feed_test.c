/* Tasks and runs as the session feed and receipts show them. */
#include "tests/handlers/agent/scene.h"
#include "tests/support/clock.h"

#define STARTED (TEST_CLOCK_START / MS_PER_SECOND)

static const oa_json *rows(void)
{
    return test_at(get_json("/agent/v1/sessions"), "/sessions");
}

/* Leaves r1 in the middle of its one step. */
static test_stream *start_slow_run(void)
{
    put_flow("slow", "id = 'a', task = 'x'\n");
    scripted_model_reply(llm, .text = "Slow", .held = true);
    test_stream *stream = open_flow("slow", NULL);
    scripted_model_request(llm, 0);
    return stream;
}

START_TEST(live_work_comes_first_and_each_part_is_newest_first)
{
    scene_start("--enable-all");
    put_flow("quick", "id = 'a', text = 'x'\n");
    put_flow("gated", "id = 'g', gate = { kind = 'event', name = 'go' }\n");
    put_flow("slow", "id = 'a', task = 'x'\n");
    run_flow("gated", NULL);
    run_flow("quick", NULL);
    scripted_model_say(llm, "Hi.");
    test_post(host, "/agent/v1/tasks", JSON({"task": "Hi"}));
    scripted_model_reply(llm, .text = "Slow", .held = true, .repeats = true);
    test_stream *run = open_flow("slow", NULL);
    scripted_model_request(llm, 1);
    test_stream *task = test_stream_post(host, "/agent/v1/tasks", JSON({"task": "Hi"}));
    test_stream_until(task, "/type", "start");

    const oa_json *feed = rows();
    ck_assert_str_eq(each_item(feed, "/id"), "host t2 r3 r1 t1 r2");
    ck_assert_str_eq(each_item(feed, "/state"), "running running running suspended completed completed");
    ck_assert_str_eq(test_text_at(feed, "/1/cwd"), host->root);
    assert_json(test_at(feed, "/1/cancellable"), "false");
    assert_json(test_at(feed, "/2/cancellable"), "true");
    assert_json(test_at(feed, "/3"), JSON({"id": "r1", "kind": "workflow_run", "name": "gated", "state": "suspended",
                                           "waiting_on": "event", "suspend_kind": "interior_gate"}));
    const char *unfinished[] = {"t2", "r3", "r1"};
    for (size_t i = 0; i < OA_COUNT(unfinished); i++)
        assert_refused(test_get(host, test_format("/agent/v1/sessions/%s/receipt", unfinished[i])), 404, "not ended");
    test_stream_hang_up(task);
    test_stream_hang_up(run);
}
END_TEST

START_TEST(a_finished_run_has_its_times_steps_and_receipt)
{
    test_clock_stop();
    scene_start("--enable-all");
    test_stream *stream = start_slow_run();
    test_clock_advance(5 * MS_PER_SECOND);
    scripted_model_release(llm);
    test_stream_finish(stream);
    test_host_restart(host);

    const oa_json *row = test_at(rows(), "/1");
    ck_assert_int_eq(test_int_at(row, "/ended_ts"), STARTED + 5);
    ck_assert_int_eq(test_int_at(row, "/ms"), 5000);
    ck_assert_int_eq(test_int_at(row, "/steps"), 1);
    const char *live_only[] = {"/started_ts", "/cancellable", "/cwd", "/route"};
    for (size_t i = 0; i < OA_COUNT(live_only); i++)
        ck_assert_ptr_null(test_at(row, live_only[i]));
    const oa_json *receipt = receipt_of("r1");
    ck_assert_int_eq(test_int_at(receipt, "/started_ts"), STARTED);
    ck_assert_str_eq(test_text_at(receipt, "/reporter"), "host");
    assert_json(test_at(receipt, "/evidence"), JSON({"ops_approved": 0, "ops_discarded": 0}));
    ck_assert_ptr_null(test_at(receipt, "/cost_nanousd"));
}
END_TEST

START_TEST(the_feed_says_cancelled_only_when_it_is_told_to)
{
    scene_start("--enable-all", _i ? "--emit-cancelled-state" : NULL);
    test_stream *stream = start_slow_run();
    assert_status(cancel_session("r1"), 202);
    scripted_model_release(llm);
    test_stream_finish(stream);
    ck_assert_str_eq(test_text_at(rows(), "/1/state"), _i ? "cancelled" : "failed");
    ck_assert_str_eq(test_text_at(receipt_of("r1"), "/outcome"), "cancelled");
}
END_TEST

START_TEST(what_is_no_run_cannot_be_cancelled)
{
    scene_start(NULL);
    test_reply external = test_post(host, "/agent/v1/sessions", JSON({"kind": "external", "name": "x"}));
    assert_status(cancel_session(test_text_at(external.json, "/id")), 409);
    assert_refused(cancel_session("host"), 409, "stop the Host");
    assert_status(cancel_session("r9"), 404);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("run feed");
    TCase *tests = scene_case(suite, "run feed");
    tcase_add_test(tests, live_work_comes_first_and_each_part_is_newest_first);
    tcase_add_test(tests, a_finished_run_has_its_times_steps_and_receipt);
    tcase_add_loop_test(tests, the_feed_says_cancelled_only_when_it_is_told_to, 0, 2);
    tcase_add_test(tests, what_is_no_run_cannot_be_cancelled);
    return suite;
}
