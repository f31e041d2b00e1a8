/* The real Codex, from tests/package.json. Its sandbox gives it a scratch home, a bare environment and only loopback.
 */
#include "tests/handlers/canopy/rig.h"

#define CODEX SOURCE_DIR "/tests/node_modules/.bin/codex"

/* clang-format off */
static void respond(scripted_model *model, const char *item)
{
    scripted_model_reply(model, .chunks = {
        SSE({"type": "response.created", "response": {"id": "resp_1"}}),
        test_format("data: {\"type\": \"response.output_item.done\", \"item\": %s}\n\n", item),
        SSE({"type": "response.completed", "response": {"id": "resp_1", "status": "completed", "usage": {
            "input_tokens": 1000, "output_tokens": 50, "total_tokens": 1050}}})});
}

START_TEST(it_edits_a_file_and_is_metered_and_recorded)
{
    grove app = grove_start();
    test_succeeds(conifer("recorder", "arm", "app"));
    grove_add(app, "codex", "--program", CODEX, "--rack", "app", "--model", "scripted");
    test_write_file(test_path("root/notes.txt"), "teh notes\n");
    respond(app.model, JSON({"type": "function_call", "call_id": "call_1", "name": "exec_command",
                             "arguments": "{\"cmd\": \"sed -i s/teh/the/ notes.txt && cat notes.txt\"}"}));
    respond(app.model, JSON({"type": "message", "role": "assistant",
                             "content": [{"type": "output_text", "text": "Fixed the typo."}]}));

    const char *id = grove_run(app, "--fix the typo", "");
    const oa_json *task = grove_await(app, id);
    assert_ended(task, "settled", "answered");
    ck_assert_str_eq(test_text_at(task, "/answer"), "Fixed the typo.");
    ck_assert_str_eq(test_read_file(test_path("root/notes.txt")), "the notes\n");
    ck_assert_int_eq(test_int_at(task, "/cost_nanousd"), INT64_C(2) * (1000 * 1000 + 50 * 2000));
    ck_assert_str_eq(grove_outline(app, id), "task_started start tool_call tool_result answer leg_settled task_settled");
    assert_json(test_at(grove_events(app, id), "/3/event"),
                JSON({"type": "tool_result", "name": "command_execution", "ok": true, "summary": "the notes"}));
    assert_json(test_transcript(app.host, JSON({"measures": ["turns", "gaps", "input_tokens"], "dimensions": ["session_key"]})),
                JSON([{"session_key": "c1", "turns": 2, "gaps": 0, "input_tokens": 2000}]));
    assert_json(test_transcript(app.host, JSON({"measures": ["turns"], "dimensions": ["role", "text"],
                                                "filters": {"field": "text", "op": "contains", "value": "the typo"},
                                                "order": [{"field": "role", "direction": "desc"}]})),
                JSON([{"role": "user", "text": "--fix the typo", "turns": 1},
                      {"role": "assistant", "text": "Fixed the typo.", "turns": 1}]));

    task = grove_await(app, grove_run(app, "-", ", \"budget_nanousd\": 1000"));
    assert_ended(task, "killed", "budget");
    ck_assert_uint_eq(scripted_model_request_count(app.model), 2);
    grove_stop(app);
}
END_TEST

START_TEST(it_works_on_the_hosts_own_model)
{
    grove app = grove_start();
    app.host->flags = PROCESS_ARGV("--auth-token", "a-test-token", "--upstream", scripted_model_url(app.model));
    test_host_restart(app.host);
    test_succeeds(conifer("canopy", "add", "worker", "--harness", "codex", "--price", "1,2", "--program", CODEX));
    scripted_model_call(app.model, "exec_command", JSON({"cmd": "echo the notes >notes.txt"}));
    scripted_model_say(app.model, "Written.");
    const oa_json *task = grove_await(app, grove_run(app, "Take notes", ""));
    assert_ended(task, "settled", "answered");
    ck_assert_str_eq(test_read_file(test_path("root/notes.txt")), "the notes\n");
    ck_assert_int_eq(test_int_at(task, "/cost_nanousd"), 2 * REPLY_COST);
    grove_stop(app);
}
END_TEST
/* clang-format on */

Suite *test_suite(void)
{
    if (!test_file_exists(CODEX))
        test_skip("Codex is not installed; tools/test installs it");
    grove_require_sandbox();
    Suite *suite = suite_create("canopy codex");
    TCase *tests = test_case(suite, "canopy codex");
    tcase_add_test(tests, it_edits_a_file_and_is_metered_and_recorded);
    tcase_add_test(tests, it_works_on_the_hosts_own_model);
    return suite;
}
