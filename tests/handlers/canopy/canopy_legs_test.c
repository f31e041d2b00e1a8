/* Legs, from their spawn to their settlement. Shell scripts stand in for the harnesses that are not ours. */
#include "tests/handlers/canopy/rig.h"
#include "tests/support/clock.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define ENDING " leg_settled task_settled"
#define SUCCEED "echo '{\"type\": \"result\", \"subtype\": \"success\", \"result\": \"Done\"}'"

/* The lock is held for as long as any of its processes lives, among them one that has left its session. */
#define LINGER "exec 9>alive; flock 9; setsid sleep 1000 & trap '' TERM; touch ready; wait"

static const char *start_lingering(grove app)
{
    grove_add(app, "claude-code", "--program", grove_script(LINGER));
    unlink(test_path("root/ready"));
    const char *id = grove_run(app, "Linger", ", \"wall_clock_secs\": 60");
    test_wait_until(test_file_exists(test_path("root/ready")));
    return id;
}

static bool no_process_is_left(void)
{
    int fd = open(test_path("root/alive"), O_RDONLY | O_CLOEXEC);
    bool is_free = flock(fd, LOCK_EX | LOCK_NB) == 0;
    close(fd);
    return is_free;
}

/* clang-format off */
START_TEST(our_own_agent_edits_a_file_and_is_metered_and_recorded)
{
    grove app = grove_start();
    test_succeeds(conifer("recorder", "arm", "app"));
    test_write_file(test_home_path("keys/vendor"), "the-real-key");
    grove_add(app, "conifer", "--rack", "app", "--credential", "key:vendor");
    test_write_file(test_path("root/notes.txt"), "teh notes\n");
    scripted_model_call(app.model, "edit_file", JSON({"path": "notes.txt", "old": "teh", "new": "the"}));
    scripted_model_say(app.model, "Fixed the typo.");

    test_output run = conifer("canopy", "run", "worker", "--budget", "1", "--cwd", test_path("root"), "--", "--fix", "$(it)");
    ck_assert_str_eq(test_succeeds(run), "Fixed the typo.\n");
    assert_contains(run.err, "after 2 turns, and cost $0.00005");
    ck_assert_str_eq(test_read_file(test_path("root/notes.txt")), "the notes\n");
    ck_assert_str_eq(scripted_model_last_message(app.model, 0), "--fix $(it)");
    assert_contains(scripted_model_request_head(app.model, 0), "Bearer the-real-key");
    const oa_json *task = grove_task(app, "c1");
    assert_ended(task, "settled", "answered");
    ck_assert_int_eq(test_int_at(task, "/cost_nanousd"), 2 * REPLY_COST);
    ck_assert_str_eq(grove_outline(app, "c1"), "task_started start tool_call tool_result answer" ENDING);
    assert_json(test_transcript(app.host, JSON({"measures": ["turns", "gaps", "output_tokens"], "dimensions": ["session_key"]})),
                JSON([{"session_key": "c1", "turns": 2, "gaps": 0, "output_tokens": 14}]));
    assert_json(test_transcript(app.host, JSON({"measures": ["turns"], "dimensions": ["text"],
                                                "filters": {"field": "text", "op": "contains", "value": "Fixed"}})),
                JSON([{"text": "Fixed the typo.", "turns": 1}]));
    assert_json(test_get(app.host, "/canopy/v1/tasks").json, test_succeeds(conifer("canopy", "tasks", "--json")));
    assert_json(test_get(app.host, "/canopy/v1/tasks/c1/events").json, test_succeeds(conifer("canopy", "events", "c1", "--json")));
    assert_contains(test_succeeds(conifer("canopy", "tasks")), "answered");
    assert_contains(test_succeeds(conifer("journal", "export")), "canopy.task_settled");
    grove_stop(app);
}
END_TEST

START_TEST(our_own_agents_edits_outlast_a_leg_that_fails)
{
    grove app = grove_start();
    grove_add(app, "conifer", NULL);
    scripted_model_call(app.model, "write_file", JSON({"path": "notes.txt", "content": "teh notes"}));
    scripted_model_call(app.model, "edit_file", JSON({"path": "notes.txt", "old": "teh", "new": "the"}));
    scripted_model_fail(app.model, 401, "Incorrect API key");
    const oa_json *task = grove_await(app, grove_run(app, "Take notes", ""));
    assert_ended(task, "settled", "failed");
    assert_contains(test_text_at(task, "/reason"), "Incorrect API key; check the instance's --credential");
    ck_assert_str_eq(test_read_file(test_path("root/notes.txt")), "the notes");
    grove_stop(app);
}
END_TEST

START_TEST(our_own_agents_commands_see_its_edits_and_a_failed_one_loses_none)
{
    grove app = grove_start();
    grove_add(app, "conifer", NULL);
    scripted_model_call(app.model, "run_command", JSON({"argv": ["false"], "writes": true}));
    scripted_model_call(app.model, "write_file", JSON({"path": "notes.txt", "content": "the notes"}));
    scripted_model_call(app.model, "run_command", JSON({"argv": ["cat", "notes.txt"]}));
    scripted_model_say(app.model, "Checked.");
    const oa_json *task = grove_await(app, grove_run(app, "Take notes", ""));
    assert_ended(task, "settled", "answered");
    ck_assert_str_eq(test_read_file(test_path("root/notes.txt")), "the notes");
    /* Root's sandbox hides parts of /proc, and the kernel then lets no sandbox start inside it. */
    assert_contains(scripted_model_last_message(app.model, 3), getuid() == 0 ? "the sandbox does not work" : "the notes");
    grove_stop(app);
}
END_TEST

START_TEST(a_leg_is_killed_at_its_turns_and_at_its_budget)
{
    grove app = grove_start();
    grove_add(app, "conifer", NULL);
    scripted_model_call(app.model, "write_file", JSON({"path": "notes.txt", "content": "paid for"}));
    const oa_json *task = grove_await(app, grove_run(app, "Take notes", ", \"max_turns\": 1"));
    assert_ended(task, "killed", "turns");
    ck_assert_str_eq(test_read_file(test_path("root/notes.txt")), "paid for");
    ck_assert_int_eq(test_int_at(task, "/cost_nanousd"), REPLY_COST);

    /* This one would try for ever. */
    grove_add(app, "claude-code", "--program", grove_script(
        "while :; do curl -s $ANTHROPIC_BASE_URL/v1/messages -H \"x-api-key: $ANTHROPIC_AUTH_TOKEN\" --json {}; sleep 1; done"));
    task = grove_await(app, grove_run(app, "Insist", ", \"budget_nanousd\": 1000"));
    assert_ended(task, "killed", "budget");
    assert_contains(test_text_at(task, "/reason"), "budget of $0.000001");
    ck_assert_uint_eq(scripted_model_request_count(app.model), 1);
    grove_stop(app);
}
END_TEST

START_TEST(time_the_operator_and_a_stop_each_end_every_process)
{
    test_clock_stop();
    grove app = grove_start();
    const char *id = start_lingering(app);
    ck_assert(!no_process_is_left());
    test_clock_advance(MS_PER_MINUTE);
    const oa_json *task = grove_await(app, id);
    assert_ended(task, "killed", "wall_clock");
    ck_assert_str_eq(grove_outline(app, id), "task_started start aborted" ENDING);
    test_wait_until(no_process_is_left());

    const char *kill = test_format("/control/v1/canopy/tasks/%s/kill", start_lingering(app));
    task = test_post(app.host, kill, NULL, .as_operator = true).json;
    assert_ended(task, "killed", "operator");
    assert_refused(test_post(app.host, kill, NULL, .as_operator = true), 409, "killed already");
    test_wait_until(no_process_is_left());

    id = start_lingering(app);
    test_host_restart(app.host);
    assert_ended(grove_task(app, id), "killed", "host_stopped");
    test_wait_until(no_process_is_left());
    grove_stop(app);
}
END_TEST

START_TEST(a_crash_leaves_an_orphan_with_its_cost_and_no_process)
{
    grove app = grove_start();
    grove_add(app, "codex", "--program", grove_script(
        "curl -s 127.0.0.1:8402" CHAT " -H \"x-api-key: $OPENAI_API_KEY\" --json '" HELLO "' >reply; " LINGER));
    scripted_model_say(app.model, "Paid for");
    const char *id = grove_run(app, "Linger", "");
    test_wait_until(test_file_exists(test_path("root/ready")));
    test_host_kill(app.host);
    test_wait_until(no_process_is_left());
    test_host_restart(app.host);
    const oa_json *task = grove_task(app, id);
    assert_ended(task, "orphaned", "host_crashed");
    ck_assert_int_eq(test_int_at(task, "/cost_nanousd"), REPLY_COST);
    ck_assert_str_eq(grove_outline(app, id), "task_started start aborted" ENDING);
    ck_assert_int_eq(test_account(app.proxy, (proxy_minted_token){.id = OA_STR("k1")}).state, PROXY_ACCOUNT_STATE_REVOKED);
    grove_stop(app);
}
END_TEST

START_TEST(no_harness_starts_for_a_host_that_died_while_the_sandbox_was_set_up)
{
    static const char script[] = "mkfifo \"$1.out\"; exec 3<>\"$1.out\" >\"$1.out\" 3<&-;"
                                 "exec \"$0\" leg enter --no-tunnel -- /bin/touch \"$1\"";
    assert_contains(test_run("sh", "-c", script, CONIFER_PROGRAM, test_path("started")).err, "the Host has gone");
    ck_assert(!test_file_exists(test_path("started")));
}
END_TEST

START_TEST(a_leg_has_its_folder_and_the_proxy_and_nothing_else)
{
    setenv("VENDOR_KEY", "the-real-key", 1);
    setenv("CONIFER_HOME", test_path("root/nested/home"), 1);
    grove app = grove_start();
    test_write_file(test_path("root/.env"), "in-dot-env");
    test_write_file(test_path("root/.git/config"), "untouched");
    test_write_file(test_path("beside.txt"), "in-a-neighbour");
    const char *agent = grove_script(test_format(
        "{ env; cat .env ../beside.txt nested/home/keys/token; cat /proc/[0-9]*/cmdline | tr '\\0' ' '; } >seen 2>&1\n"
        "echo changed >.git/config; echo changed >../beside.txt; mv nested moved\n"
        "curl -s -o /dev/null 127.0.0.1:%d/health; echo $? >reach\n"
        "for last; do :; done; printf %%s \"$last\" >goal\n" SUCCEED, app.host->port));
    grove_add(app, "claude-code", "--program", agent, "--credential", "env:VENDOR_KEY");
    const oa_json *task = grove_await(app, grove_run(app, "-rf; `touch made` \"$HOME\"", ""));
    assert_ended(task, "settled", "answered");
    const char *seen = test_read_file(test_path("root/seen"));
    assert_contains(seen, "ANTHROPIC_AUTH_TOKEN=sk-conifer-");
    static const char *const hidden[] = {"the-real-key", "in-dot-env", "in-a-neighbour", "a-test-token", "CONIFER_HOME", " serve "};
    for (size_t i = 0; i < OA_COUNT(hidden); i++)
        ck_assert_msg(!strstr(seen, hidden[i]), "the leg saw %s", hidden[i]);
    ck_assert_str_eq(test_read_file(test_path("root/goal")), "-rf; `touch made` \"$HOME\"");
    ck_assert_str_eq(test_read_file(test_path("root/.git/config")), "untouched");
    ck_assert_str_eq(test_read_file(test_path("beside.txt")), "in-a-neighbour");
    ck_assert(!test_file_exists(test_path("root/moved")) && !test_file_exists(test_path("root/made")));
    ck_assert_str_eq(test_read_file(test_path("root/reach")), "7\n");

    grove_add(app, "claude-code", "--program", agent, "--network");
    grove_await(app, grove_run(app, "Again", ""));
    ck_assert_str_eq(test_read_file(test_path("root/reach")), "0\n");
    grove_stop(app);
}
END_TEST

START_TEST(claude_codes_stream_becomes_turn_events)
{
    grove app = grove_start();
    grove_add(app, "claude-code", "--program", grove_script("cat <<END\n"
        JSON({"type": "system", "subtype": "init", "tools": ["Bash", "Edit"]}) "\nA warning that is not JSON\n"
        JSON({"type": "assistant", "message": {"id": "msg_1", "content": [{"type": "text", "text": "On it."},
              {"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": "echo $ANTHROPIC_AUTH_TOKEN"}},
              {"type": "tool_use", "id": "t2", "name": "Edit", "input": {}}]}}) "\n"
        JSON({"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "t2", "is_error": true,
              "content": [{"type": "text", "text": "No such file\nat all"}]}]}}) "\r\n"
        JSON({"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "t1", "content": "ok"}]}}) "\n"
        JSON({"type": "result", "subtype": "success", "is_error": false, "result": "All done.", "total_cost_usd": 9,
              "permission_denials": [{"tool_name": "WebFetch"}]}) "\nEND"));
    const char *id = grove_run(app, "Work", "");
    const oa_json *task = grove_await(app, id), *events = grove_events(app, id);
    ck_assert_str_eq(grove_outline(app, id),
                     "task_started start tool_call tool_call tool_result tool_result denied answer" ENDING);
    assert_json(test_at(events, "/2/event"), JSON({"type": "tool_call", "name": "Bash", "args": {"command": "echo [REDACTED]"}}));
    assert_json(test_at(events, "/4/event"), JSON({"type": "tool_result", "name": "Edit", "ok": false, "summary": "No such file ..."}));
    ck_assert_str_eq(test_text_at(events, "/5/event/name"), "Bash");
    ck_assert_str_eq(test_text_at(task, "/answer"), "All done.");
    ck_assert_int_eq(test_int_at(task, "/cost_nanousd"), 0);
    ck_assert_int_eq(test_int_at(test_get(app.host, "/canopy/v1/tasks/c1/events?after=9").json, "/data/events/0/seq"), 10);
    grove_stop(app);
}
END_TEST

START_TEST(a_failure_is_told_in_the_harnesss_words)
{
    static const struct { const char *harness, *script, *reason; } cases[] = {
        {"claude-code", "echo '" JSON({"type": "result", "subtype": "error_max_turns", "is_error": true}) "'", "error_max_turns"},
        {"claude-code", SUCCEED "; exit 2", "claude exited with 2"},
        {"codex", "printf %s '" JSON({"type": "turn.failed", "error": {"message": "No model"}}) "'", "No model"},
        {"codex", "seq 5000 >&2; echo Not logged in >&2; exit 1", "5000\nNot logged in"},
        {"codex", "exec cat /dev/zero", "the leg was ended"},
        {"codex", "exec yes '" JSON({"type": "item.completed", "item": {"type": "web_search"}}) "'", "over 10000 events"},
    };
    grove app = grove_start();
    for (size_t i = 0; i < OA_COUNT(cases); i++) {
        grove_add(app, cases[i].harness, "--program", grove_script(cases[i].script));
        const oa_json *task = grove_await(app, grove_run(app, "Work", ""));
        assert_ended(task, "settled", "failed");
        assert_contains(test_text_at(task, "/reason"), cases[i].reason);
    }
    grove_stop(app);
}
END_TEST

START_TEST(requests_at_once_do_not_pass_the_capacity)
{
    grove app = grove_start();
    grove_add(app, "codex", "--program", grove_script("exec sleep 1000"), "--capacity", "2");
    test_stream *requests[6];
    int admitted = 0;
    for (size_t i = 0; i < OA_COUNT(requests); i++)
        requests[i] = test_stream_post(app.host, "/canopy/v1/run",
                                       JSON({"instance": "worker", "goal": "Wait", "cwd": ".", "budget_usd": 1}));
    for (size_t i = 0; i < OA_COUNT(requests); i++)
        admitted += test_at(test_stream_finish(requests[i]).json, "/data/task") != NULL;
    ck_assert_int_eq(admitted, 2);
    grove_stop(app);
}
END_TEST
/* clang-format on */

Suite *test_suite(void)
{
    grove_require_sandbox();
    Suite *suite = suite_create("canopy legs");
    TCase *tests = test_case(suite, "canopy legs");
    tcase_add_test(tests, our_own_agent_edits_a_file_and_is_metered_and_recorded);
    tcase_add_test(tests, our_own_agents_edits_outlast_a_leg_that_fails);
    tcase_add_test(tests, our_own_agents_commands_see_its_edits_and_a_failed_one_loses_none);
    tcase_add_test(tests, a_leg_is_killed_at_its_turns_and_at_its_budget);
    tcase_add_test(tests, time_the_operator_and_a_stop_each_end_every_process);
    tcase_add_test(tests, a_crash_leaves_an_orphan_with_its_cost_and_no_process);
    tcase_add_test(tests, no_harness_starts_for_a_host_that_died_while_the_sandbox_was_set_up);
    tcase_add_test(tests, a_leg_has_its_folder_and_the_proxy_and_nothing_else);
    tcase_add_test(tests, claude_codes_stream_becomes_turn_events);
    tcase_add_test(tests, a_failure_is_told_in_the_harnesss_words);
    tcase_add_test(tests, requests_at_once_do_not_pass_the_capacity);
    return suite;
}
