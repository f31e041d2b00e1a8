#include "tests/handlers/agent/scene.h"

#include <stdlib.h>

#define BUILTINS                                                                                                      \
    "read_file list_dir search write_file edit_file delete_file run_command fetch_url observe_query observe_question" \
    " archive_search"

static const oa_json *entry(const char *name)
{
    oa_json_array catalog = oa_json_items(get_json("/agent/v1/tools"));
    size_t at = 0;
    while (at < catalog.count && strcmp(test_text_at(&catalog.items[at], "/name"), name) != 0)
        at++;
    ck_assert_msg(at < catalog.count, "%s is not in the catalog", name);
    return &catalog.items[at];
}

static void write_config(const char *text)
{
    test_write_file(test_format("%s/config.toml", getenv("CONIFER_HOME")), text);
}

START_TEST(every_tool_is_listed_under_the_name_that_events_use)
{
    scene_start(NULL);
    ck_assert_str_eq(each_item(get_json("/agent/v1/tools"), "/name"), BUILTINS);
    scripted_model_call(llm, "list_dir", "{}");
    scripted_model_say(llm, "Empty.");
    test_reply stream = test_post(host, "/agent/v1/tasks", JSON({"task": "Look."}));
    assert_json(entry(each_event(stream, "tool_result", "/name")),
                JSON({"name": "list_dir", "state": "available", "description": "List a folder.", "grant": "read"}));
}
END_TEST

START_TEST(the_hint_of_a_locked_tool_unlocks_it)
{
    const char *name = _i ? "fetch_url" : "write_file";
    scene_start("--grant", "write:", "--upstream-model", "chosen", "--enable", "a", "--enable", "b", "--no-sweep");
    const oa_json *locked = entry(name);
    ck_assert_str_eq(test_text_at(locked, "/state"), "locked");
    assert_json(test_at(locked, "/missing"), _i ? JSON(["grant:network"]) : JSON(["grant:write"]));
    ck_assert(!test_at(locked, "/reason"));

    oa_str hint = oa_cstr(test_text_at(locked, "/unlock_hint"));
    ck_assert(oa_str_starts_with(hint, "conifer serve "));
    assert_contains(hint.ptr, " --enable a --enable b --no-sweep");
    const char *flags[32] = {0}, **next = flags;
    for (oa_str rest = oa_str_slice(hint, strlen("conifer serve "), hint.len), word; oa_str_split(&rest, ' ', &word);)
        *next++ = oa_str_copy(test_arena(), word).ptr;
    test_host_stop(host);
    host = test_host_start_argv(flags);
    ck_assert_str_eq(test_text_at(entry(name), "/state"), "available");
    ck_assert_str_eq(test_text_at(get_json("/host/v1/health"), "/model"), "chosen");
}
END_TEST

START_TEST(a_hint_holds_no_secret_and_drops_no_token)
{
    const char *url = test_format("%s?key=hush", scripted_model_url(llm));
    host = test_host_start("--upstream", url, "--auth-token", "hush");
    test_reply reply = test_get(host, "/agent/v1/tools", .token = "hush");
    const char *hints = each_item(reply.json, "/unlock_hint");
    assert_contains(hints, " --upstream \"$UPSTREAM\"");
    assert_contains(hints, " --auth-token \"$TOKEN\"");
    ck_assert_ptr_null(strstr(hints, "hush"));
}
END_TEST

START_TEST(without_a_sandbox_commands_are_disabled)
{
    setenv("PATH", test_path("nowhere"), 1);
    scene_start("--grant", "exec:*");
    const oa_json *disabled = entry("run_command");
    ck_assert_str_eq(test_text_at(disabled, "/state"), "disabled");
    assert_contains(test_text_at(disabled, "/reason"), "install bubblewrap");
    ck_assert(!test_at(disabled, "/missing") && !test_at(disabled, "/unlock_hint"));

    scripted_model_call(llm, "run_command", JSON({"argv": ["/bin/true"]}));
    scripted_model_say(llm, "It cannot run.");
    test_post(host, "/agent/v1/tasks", JSON({"task": "Run."}));
    ck_assert(!strstr(scripted_model_request_text(llm, 0), "run_command"));
    assert_contains(scripted_model_last_message(llm, 1), "there is no sandbox");
}
END_TEST

START_TEST(the_servers_in_the_config_add_their_tools)
{
    write_config("[mcp.granted]\ncommand = \"" BUILD_DIR "/tests/scripted_mcp_server\"\nargs = [\"stateless\"]\n"
                 "[mcp.other]\ncommand = \"" BUILD_DIR "/tests/scripted_mcp_server\"\n"
                 "[mcp.broken]\ncommand = \"false\"\n");
    scene_start("--grant", "mcp:granted");
    ck_assert_str_eq(test_text_at(entry("granted__echo"), "/state"), "available");
    ck_assert_str_eq(test_text_at(entry("other__echo"), "/state"), "locked");
    assert_contains(test_text_at(entry("broken__*"), "/reason"), "it ended with status 1");
}
END_TEST

static const char *const bad_configs[][2] = {
    {"[mcp.a__b]\ncommand = \"x\"\n", "config.toml:1:"},
    {"[mcp.a]\nargs = []\n", "command"},
    {"[mcp.a]\ncommand = \"x\"\nreadonly = [\"*\"]\n", "config.toml:3:"},
};

START_TEST(a_bad_server_table_stops_the_start_and_is_located)
{
    write_config(bad_configs[_i][0]);
    const char *program = CONIFER_PROGRAM;
    test_output refused = test_run(program, "serve", "--port", "0", "--control-port", "0");
    ck_assert_int_ne(refused.status, 0);
    assert_contains(refused.err, bad_configs[_i][1]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("tool catalog");
    TCase *tests = scene_case(suite, "catalog");
    tcase_add_test(tests, every_tool_is_listed_under_the_name_that_events_use);
    tcase_add_loop_test(tests, the_hint_of_a_locked_tool_unlocks_it, 0, 2);
    tcase_add_test(tests, a_hint_holds_no_secret_and_drops_no_token);
    tcase_add_test(tests, without_a_sandbox_commands_are_disabled);
    tcase_add_test(tests, the_servers_in_the_config_add_their_tools);
    tcase_add_loop_test(test_case(suite, "config"), a_bad_server_table_stops_the_start_and_is_located, 0,
                        OA_COUNT(bad_configs));
    return suite;
}
