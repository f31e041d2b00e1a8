/* Tasks on a real worker, with a model of random weights. */
#include "tests/handlers/agent/scene.h"
#include "tests/support/tiny_model.h"

#include <signal.h>
#include <time.h>

#define TASKS "/agent/v1/tasks"
#define HELLO JSON({"task": "Hello", "grants": {}})

/* Long after its first token, and long before it has filled its context. */
#define MID_TURN_CPU_MS 30

static void start(void)
{
    const char *tiny = tiny_model_write(test_path("tiny.gguf"));
    host = test_host_start("--model", tiny, "--context-size", "2048", "--threads", "1", "--enable-all");
}

static int64_t cpu_ms(pid_t pid)
{
    clockid_t clock;
    struct timespec used;
    ck_assert(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0);
    return used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

/* Gives the `aborted` event, or NULL if the turn was over before the signal came. */
static const oa_json *kill_worker_during_a_turn(void)
{
    ck_assert_str_eq(each_line(test_post(host, TASKS, HELLO), "/type"), "start answer");
    pid_t worker = tiny_model_worker(host->pid);
    int64_t idle = cpu_ms(worker);
    test_stream *stream = test_stream_post(host, TASKS, HELLO);
    test_wait_until(cpu_ms(worker) > idle + MID_TURN_CPU_MS);
    kill(worker, SIGKILL);
    return test_find_line(test_stream_finish(stream), "/type", "aborted");
}

START_TEST(a_killed_worker_aborts_one_turn)
{
    start();
    const oa_json *aborted = NULL;
    test_wait_until((aborted = kill_worker_during_a_turn()));
    assert_contains(test_text_at(aborted, "/reason"), "worker");
    ck_assert_str_eq(each_line(test_post(host, TASKS, HELLO), "/type"), "start answer");
}
END_TEST

START_TEST(a_step_says_when_it_has_to_load_the_model)
{
    start();
    test_wait_until(kill_worker_during_a_turn());
    put_flow("f", "id = 'a', task = 'Hello', agent = { name = 'bare', grants = {} }\n");
    test_reply reply = run_flow("f", NULL);
    assert_json(reply.lines.items[3], JSON({"type": "step_model_loading", "step": "a", "model": "tiny"}));
    assert_contains(each_line(reply, "/event/reason"), "length limit"); /* the model spoke, and it never stops */
    ck_assert_ptr_null(test_find_line(run_flow("f", NULL), "/type", "step_model_loading"));
}
END_TEST

START_TEST(a_task_that_outgrows_the_context_is_refused)
{
    start();
    test_reply reply = test_post(host, TASKS, test_format("{\"task\": \"%03000d\", \"grants\": {}}", 0));
    assert_contains(test_text_at(last_line(reply), "/reason"), "2048");
}
END_TEST

/* Had the long prompt been read to its end, it would count as a third request. */
START_TEST(a_hang_up_cancels_the_generation)
{
    const char *tiny = tiny_model_write(test_path("tiny.gguf"));
    host = test_host_start("--model", tiny, "--context-size", "32768", "--threads", "1");
    test_post(host, TASKS, HELLO);
    pid_t worker = tiny_model_worker(host->pid);
    int64_t idle = cpu_ms(worker);
    test_stream *stream = test_stream_post(host, TASKS, test_format("{\"task\": \"%032000d\", \"grants\": {}}", 0));
    test_wait_until(cpu_ms(worker) > idle + MID_TURN_CPU_MS);
    test_stream_hang_up(stream);
    ck_assert_str_eq(each_line(test_post(host, TASKS, HELLO), "/type"), "start answer");
    ck_assert_int_eq(test_int_at(get_json("/host/v1/telemetry"), "/serve/total/requests"), 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("task worker");
    TCase *tests = scene_case(suite, "task worker");
    tcase_add_test(tests, a_killed_worker_aborts_one_turn);
    tcase_add_test(tests, a_step_says_when_it_has_to_load_the_model);
    tcase_add_test(tests, a_task_that_outgrows_the_context_is_refused);
    tcase_add_test(tests, a_hang_up_cancels_the_generation);
    return suite;
}
