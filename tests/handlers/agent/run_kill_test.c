/* 200 runs, each killed at a seeded random moment and retried to its end, lose nothing and repeat nothing. */
#include "tests/handlers/agent/scene.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define BATCHES 10
#define RUNS_PER_BATCH 20

/* Two rounds of a loop, whose wave of two edits the log in a way that shows any repeat. Then a task does too. */
static const char FLOW[] =
    "[policy]\napprovals = 'auto'\n[channels]\nn = { reduce = 'sum' }\n"
    "id = 'count', text = '1', writes = 'n'\n"
    "id = 'a', needs = ['count'], tool = 'edit_file', args = { path = 'log', old = '.', new = 'a{{channels.n}} .' }\n"
    "id = 'b', needs = ['count'], tool = 'edit_file', args = { path = 'log', old = '.', new = 'b{{channels.n}} .' }\n"
    "id = 'again', needs = ['a', 'b'], switch = { on = '{{channels.n}}', cases = { 2 = 'ask' }, default = 'count' }\n"
    "id = 'ask', needs = ['again'], task = 'Append'\n"
    "id = 'end', needs = ['ask'], text = '{{steps.ask}} {{channels.n}}'\n";
#define STEPS "count a b again count a b again ask end"
#define LOG "a1 b1 a2 b2 t ."

/* An unbroken run sends more lines than this before its last step. */
#define LINES_TO_KILL_WITHIN 52
#define MICROSECONDS_TO_KILL_WITHIN 3000

/* Waits for a random time after a random line. Returns how many steps were reported as finished. */
static size_t await_any_moment(test_stream *stream, unsigned *seed)
{
    size_t reported = 0;
    for (int lines = rand_r(seed) % LINES_TO_KILL_WITHIN; lines > 0; lines--)
        reported += strcmp(test_text_at(test_stream_next(stream), "/type"), "step_end") == 0;
    usleep((useconds_t)(rand_r(seed) % MICROSECONDS_TO_KILL_WITHIN));
    return reported;
}

/* The time between an effect and its checkpoint is too short to hit by chance, so this watches for a random effect. */
static void await_any_effect(unsigned *seed)
{
    const char *path = in_root("log");
    off_t size = 2 + rand_r(seed) % (off_t)(strlen(LOG) - 1);
    for (struct stat log; stat(path, &log) == 0 && log.st_size < size;)
        usleep(20);
}

static size_t run_and_kill(unsigned *seed, const char **id)
{
    test_stream *stream = open_flow("f", NULL);
    *id = test_text_at(test_stream_next(stream), "/run_id");
    size_t reported = 0;
    if (rand_r(seed) % 2)
        reported = await_any_moment(stream, seed);
    else
        await_any_effect(seed);
    test_host_kill(host);
    test_stream_hang_up(stream);
    test_host_restart(host);
    return reported;
}

static size_t count_words(const char *text)
{
    size_t count = text[0] != '\0';
    while ((text = strchr(text, ' ')) && *++text)
        count++;
    return count;
}

/* The retry starts exactly the steps that the journal does not have. */
static const oa_json *retry(const char *id, size_t journaled)
{
    test_reply reply = run_flow("f", test_format("{\"retried_from\": \"%s\"}", id));
    ck_assert_uint_eq(count_words(each_event(reply, "step_start", "/step")), count_words(STEPS) - journaled);
    return await_run(test_text_at(reply.lines.items[0], "/run_id"), "completed");
}

START_TEST(killed_runs_lose_and_repeat_nothing)
{
    scene_start("--enable-all", "--quiet");
    put_flow("f", FLOW);
    scripted_model_reply(llm, .when = "tool_call_id", .text = "Done", .repeats = true);
    scripted_model_reply(llm, .calls = {{"edit_file", JSON({"path": "log", "old": ".", "new": "t ."})}},
                                        .repeats = true);
    unsigned seed = (unsigned)_i + 1;
    for (int killed = 0; killed < RUNS_PER_BATCH;) {
        const char *id;
        test_write_file(in_root("log"), ".");
        size_t reported = run_and_kill(&seed, &id);
        const oa_json *run = get_run(id);
        size_t journaled = oa_json_items(test_at(run, "/step_records")).count;
        ck_assert_uint_ge(journaled, reported);
        /* A run that finished before the signal came is checked too, but does not count. */
        if (!oa_json_is_true(test_at(run, "/ok"))) {
            assert_contains(test_text_at(run, "/error"), "the Host died");
            run = retry(id, journaled);
            killed++;
        }
        ck_assert_str_eq(test_read_file(in_root("log")), LOG);
        ck_assert_str_eq(each_item(test_at(run, "/step_records"), "/id"), STEPS);
        ck_assert_str_eq(test_text_at(run, "/result"), "Done 2");
        assert_json(queue(), "[]");
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("run kill");
    tcase_add_loop_test(scene_case(suite, "run kill"), killed_runs_lose_and_repeat_nothing, 0, BATCHES);
    return suite;
}
