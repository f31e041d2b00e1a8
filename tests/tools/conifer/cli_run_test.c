/* conifer run, and the verbs of the queue. */
#include "tests/tools/conifer/typing.h"

#include <signal.h>

static void will_write(const char *path, const char *content)
{
    scripted_model_call(llm, "write_file", test_format(JSON({"path": "%s", "content": "%s"}), path, content));
}

/* The next task stages p1 for a.txt, which exists, and p2 for b.txt. */
static void will_stage_two(void)
{
    scene_start(NULL);
    test_write_file(in_root("a.txt"), "old\n");
    will_write("a.txt", "new\\n");
    will_write("b.txt", "fresh\\n");
    scripted_model_say(llm, "Both are written.");
}

static void stage_two(void)
{
    will_stage_two();
    output_of(conifer("run", "write", "--no-review"));
}

static const char *staged(void)
{
    return each_item(queue(), "/id");
}

START_TEST(the_answer_alone_goes_to_standard_output)
{
    scene_start("--auth-token", "sesame");
    test_write_file(in_root("a.txt"), "hello\n");
    scripted_model_call(llm, "read_file", JSON({"path": "a.txt"}));
    scripted_model_say(llm, "It says hello.");
    test_output output = conifer("run", "what", "is in a.txt?");
    ck_assert_str_eq(output_of(output), "It says hello.\n");
    ck_assert_str_eq(output.err, "task t1, agent default\n> read_file {\"path\":\"a.txt\"}\n  read 1 line of a.txt\n");
    ck_assert_str_eq(scripted_model_last_message(llm, 0), "what is in a.txt?");
}

START_TEST(a_task_can_come_from_standard_input)
{
    scene_start(NULL);
    scripted_model_say(llm, "Yes.");
    output_of(conifer_fed("\xef\xbb\xbftwo\nlines", "run", "-"));
    ck_assert_str_eq(scripted_model_last_message(llm, 0), "two\nlines");
    assert_contains(failure_of(conifer_fed(" \n", "run", "-")), "the task is empty");
    assert_contains(failure_of(conifer("run", "caf\xe9")), "not UTF-8");
}

START_TEST(each_diff_is_shown_and_settled_as_answered)
{
    will_stage_two();
    test_output output = conifer_fed("Y\r\nd\n", "run", "write");
    ck_assert_str_eq(output_of(output), "Both are written.\n");
    assert_contains(output.err, "@@ -1 +1 @@\n-old\n+new\np1: [a]pprove, [d]iscard");
    assert_contains(output.err, "Discarded p2");
    ck_assert_str_eq(test_read_file(in_root("a.txt")), "new\n");
    ck_assert(!test_file_exists(in_root("b.txt")));
    ck_assert_str_eq(staged(), "");
}

static const char *const non_answers[] = {"", "\nlater\n", "q\ny\n", "some other text\ny\ny\n"};

START_TEST(anything_but_an_answer_leaves_the_changes_staged)
{
    will_stage_two();
    assert_contains(conifer_fed(non_answers[_i], "run", "write").err, "Still staged: p1 p2.");
    ck_assert_str_eq(staged(), "p1 p2");
}

START_TEST(on_a_terminal_it_streams_in_colour_and_ignores_keys_typed_early)
{
    scene_start(NULL);
    will_write("a.txt", "new\\n");
    scripted_model_reply(llm, .text = "Done.", .held = true);
    terminal shell = terminal_start("run", "write");
    terminal_await(&shell, "staged p1");
    terminal_type(&shell, "y\n");
    terminal_await(&shell, "y\r\n");
    scripted_model_release(llm);
    terminal_await(&shell, "\033[32m+new\033[m");
    terminal_await(&shell, "[q]uit? ");
    terminal_type(&shell, "what?\n");
    terminal_await(&shell, "[q]uit? ");
    terminal_type(&shell, "d\n");
    ck_assert_int_eq(terminal_finish(&shell), 0);
    ck_assert(!test_file_exists(in_root("a.txt")));
    ck_assert_str_eq(staged(), "");
}

START_TEST(ctrl_c_ends_the_turn)
{
    scene_start(NULL);
    scripted_model_reply(llm, .text = "Thinking", .held = true);
    terminal shell = terminal_start("run", "think");
    scripted_model_request(llm, 0);
    terminal_type(&shell, "\003");
    ck_assert_int_eq(terminal_finish(&shell), 128 + SIGINT);
    ck_assert(scripted_model_hung_up(llm, 0));
}

START_TEST(yes_approves_its_own_changes_unless_the_turn_aborted)
{
    scene_start(NULL);
    will_write("half.txt", "x");
    scripted_model_fail(llm, 400, "out of ideas");
    const char *told = failure_of(conifer("run", "write", "--yes"));
    assert_contains(told, "aborted: ");
    assert_contains(told, "Still staged: p1.");

    will_write("whole.txt", "x");
    scripted_model_say(llm, "Done.");
    output_of(conifer("run", "write", "--yes"));
    ck_assert_str_eq(test_read_file(in_root("whole.txt")), "x");
    ck_assert_str_eq(staged(), "p1");
}

START_TEST(under_json_it_prints_the_events_and_never_asks)
{
    will_stage_two();
    test_output output = conifer_fed("y\ny\n", "run", "write", "--json");
    test_reply stream = {0};
    for (oa_str rest = oa_cstr(output_of(output)), line; oa_str_split(&rest, '\n', &line) && line.len > 0;)
        OA_APPEND(test_arena(), &stream.lines, test_json(test_format("%.*s", OA_STR_ARG(line))));
    ck_assert_str_eq(each_line(stream, "/type"), "start tool_call pending tool_call pending answer");
    ck_assert_str_eq(output.err, "");
    ck_assert_str_eq(staged(), "p1 p2");
}

START_TEST(grants_narrow_a_task_and_a_denial_gives_the_fix)
{
    scene_start(NULL);
    will_write("a.txt", "x");
    scripted_model_say(llm, "I may not.");
    test_output output = conifer("run", "write", "--grant", "read:.");
    assert_contains(output.err, "  to allow it: conifer run --grant read:. --grant write:");
    assert_contains(failure_of(conifer("run", "x", "--agent", "nobody")), "nobody");
    assert_contains(failure_of(conifer("run", "x", "--grant", "exec:make")), "exec");
}

START_TEST(no_text_of_a_model_or_a_file_controls_the_terminal)
{
    scene_start(NULL);
    will_write("a\\u001b[2J.txt", "\\u001b]0;owned\\u0007\\u202e\\rsafe\\n");
    scripted_model_call(llm, "no\033such\nApproved p1", "{}");
    scripted_model_say(llm, "\033[31mred\xc2\x9b");
    const test_output outputs[] = {conifer("run", "write"), conifer("pending"), conifer("pending", "--diff"),
                                   conifer("pending", "--json"), conifer("discard", "p1")};
    for (size_t i = 0; i < OA_COUNT(outputs); i++) {
        const char *all = test_format("%s%s", output_of(outputs[i]), outputs[i].err);
        ck_assert_msg(!strpbrk(all, "\033\a\r\x9b\xae") && !strstr(all, "\nApproved"), "%s", all);
        assert_contains(all, "\\u001b");
    }
}

START_TEST(pending_lists_the_queue_and_shows_what_is_named)
{
    stage_two();
    const char *table = output_of(conifer("pending"));
    assert_contains(table, "ID  SESSION  LINES  CHANGE\np1  t1       +1 -1  ");
    assert_contains(table, "\np2  t1       +1 -0  ");
    const char *shown = output_of(conifer("pending", "p2"));
    ck_assert(strstr(shown, "+fresh\n") && !strstr(shown, "+new\n"));
    assert_json(queue(), output_of(conifer("pending", "--json")));
    assert_contains(failure_of(conifer("pending", "p9")), "p9 is not staged");

    output_of(conifer_fed("l\na\n", "pending", "--review"));
    ck_assert_str_eq(staged(), "p1");
    ck_assert_str_eq(test_read_file(in_root("b.txt")), "fresh\n");
}

START_TEST(undo_takes_back_what_was_approved_latest_first)
{
    stage_two();
    assert_contains(output_of(conifer("approve", "--all")), "Approved p2: ");
    assert_contains(output_of(conifer("undo")), "Undid p2: ");
    ck_assert(!test_file_exists(in_root("b.txt")));
    test_write_file(in_root("a.txt"), "mine\n");
    assert_contains(failure_of(conifer("undo", "p1")), "changed");
    test_write_file(in_root("a.txt"), "new\n");
    ck_assert_str_eq(test_text_at(test_json(output_of(conifer("undo", "p1", "--json"))), "/id"), "p1");
    ck_assert_str_eq(test_read_file(in_root("a.txt")), "old\n");
}

START_TEST(approving_stops_at_a_file_that_has_changed)
{
    stage_two();
    test_write_file(in_root("a.txt"), "mine\n");
    const oa_json *failure = test_json(failure_of(conifer("approve", "p1", "p2", "--json")));
    ck_assert_str_eq(test_text_at(failure, "/error/code"), "conflict");
    failure_of(conifer("approve", "--all"));
    ck_assert_str_eq(staged(), "p1 p2");
    ck_assert_int_eq(conifer("approve").status, 2);
    ck_assert_int_eq(conifer("discard", "p1", "--all").status, 2);

    const char *discarded = output_of(conifer("discard", "p1", "--note", "too late", "--json"));
    ck_assert_str_eq(test_text_at(test_json(discarded), "/note"), "too late");
    output_of(conifer("discard", "--all"));
    ck_assert_str_eq(conifer("pending").err, "Nothing is staged.\n");
    ck_assert_str_eq(test_read_file(in_root("a.txt")), "mine\n");
}

START_TEST(a_staged_command_shows_its_arguments_and_then_its_output)
{
    scene_start("--grant", "exec:sh");
    scripted_model_call(llm, "run_command", JSON({"argv": ["sh", "-c", "echo broke; exit 3"], "writes": true}));
    scripted_model_say(llm, "Staged.");
    const char *told = failure_of(conifer_fed("y\n", "run", "go"));
    assert_contains(told, "\nrun_command {\"argv\":[\"sh\",\"-c\",\"echo broke; exit 3\"],\"writes\":true}\n");
    assert_contains(told, "\nbroke\n");
    assert_contains(told, "p1 was approved, and ran, but failed");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("cli_run");
    TCase *tests = scene_case(suite, "cli_run");
    tcase_add_test(tests, the_answer_alone_goes_to_standard_output);
    tcase_add_test(tests, a_task_can_come_from_standard_input);
    tcase_add_test(tests, each_diff_is_shown_and_settled_as_answered);
    tcase_add_loop_test(tests, anything_but_an_answer_leaves_the_changes_staged, 0, OA_COUNT(non_answers));
    tcase_add_test(tests, on_a_terminal_it_streams_in_colour_and_ignores_keys_typed_early);
    tcase_add_test(tests, ctrl_c_ends_the_turn);
    tcase_add_test(tests, yes_approves_its_own_changes_unless_the_turn_aborted);
    tcase_add_test(tests, under_json_it_prints_the_events_and_never_asks);
    tcase_add_test(tests, grants_narrow_a_task_and_a_denial_gives_the_fix);
    tcase_add_test(tests, no_text_of_a_model_or_a_file_controls_the_terminal);
    tcase_add_test(tests, pending_lists_the_queue_and_shows_what_is_named);
    tcase_add_test(tests, undo_takes_back_what_was_approved_latest_first);
    tcase_add_test(tests, approving_stops_at_a_file_that_has_changed);
    if (has_sandbox())
        tcase_add_test(tests, a_staged_command_shows_its_arguments_and_then_its_output);
    return suite;
}
