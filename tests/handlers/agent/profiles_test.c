/* The five AgentSpec operations, and the files behind them. */
#include "tests/handlers/agent/scene.h"

#include <unistd.h>

#define AGENTS "/agent/v1/agents"

static const char FULL[] = JSON({
    "name": "writer", "description": "Writes.", "persona": "Be terse.\nSay \"why\", not 'what'. \u00e9\u0007",
    "model": {"model": {"kind": "named", "name": "qwen3-1.7b"},
              "masks": {"cloud": "off", "quality": 5, "endpoint": {"kind": "id", "value": "host:local"}}},
    "grants": {"read": ["."], "exec": ["git"]}, "approvals": "deny", "colour": {"rgb": [1, 2.5, "x"]}});

START_TEST(a_spec_is_created_read_listed_and_deleted)
{
    scene_start(NULL);
    assert_json(get_json(AGENTS), "[]");
    test_reply created = test_post(host, AGENTS, FULL);
    assert_status(created, 201);
    assert_json(created.json, FULL);
    assert_contains(test_read_file(test_home_path("agents/writer.toml")), "approvals = ");
    assert_status(test_post(host, AGENTS, JSON({"name": "editor"})), 201);

    test_host_restart(host);
    assert_json(get_json(AGENTS "/writer"), FULL);
    ck_assert_str_eq(each_item(get_json(AGENTS), "/name"), "editor writer");
    assert_status(test_delete(host, AGENTS "/writer"), 204);
    ck_assert(!test_file_exists(test_home_path("agents/writer.toml")));
    assert_refused(test_delete(host, AGENTS "/writer"), 404, "no agent named");
    assert_refused(test_get(host, AGENTS "/writer"), 404, "no agent named");
}
END_TEST

START_TEST(post_never_replaces_and_put_upserts)
{
    scene_start(NULL);
    assert_status(test_put(host, AGENTS "/a", JSON({"name": "a", "persona": "one", "description": "d"})), 200);
    assert_refused(test_post(host, AGENTS, JSON({"name": "a", "persona": "two"})), 409, "PUT replaces it");
    assert_refused(test_put(host, AGENTS "/a", JSON({"name": "b", "persona": "two"})), 400, "must match");
    ck_assert_str_eq(each_item(get_json(AGENTS), "/persona"), "one");
    assert_json(test_put(host, AGENTS "/a", JSON({"name": "a", "persona": "three"})).json,
                         JSON({"name": "a", "persona": "three"}));
    assert_json(get_json(AGENTS "/a"), JSON({"name": "a", "persona": "three"}));
}
END_TEST

START_TEST(aliases_are_taken_and_never_emitted)
{
    scene_start(NULL);
    const char *canonical = JSON({"name": "a", "persona": "Hi.", "approvals": "auto"});
    assert_json(test_post(host, AGENTS, JSON({"name": "a", "system": "Hi.", "approvals": {"policy": "auto"}})).json,
                          canonical);
    assert_json(get_json(AGENTS "/a"), canonical);
    assert_json(test_post(host, AGENTS, JSON({"name": "b", "approvals": {}, "note": null})).json, JSON({"name": "b"}));
}
END_TEST

START_TEST(every_fault_is_listed_and_nothing_is_stored)
{
    scene_start(NULL);
    test_reply reply = test_post(host, AGENTS,
                                 JSON({"name": "../up", "persona": "a", "system": "b",
        "grants": {"reed": ["."]}, "model": {"masks": {"quality": 11}}}));
    assert_status(reply, 400);
    ck_assert_str_eq(each_item(test_at(reply.json, "/error/violations"), "/path"),
                     "/name /system /grants/reed /model/masks/quality");
    assert_status(test_post(host, AGENTS, "{"), 400);
    assert_status(test_post(host, AGENTS, JSON({"name": ""})), 400);
    assert_status(test_post(host, AGENTS, JSON({"name": "a\u0000b"})), 400);
    assert_status(test_post(host, AGENTS, JSON({"name": "a", "approvals": "always"})), 400);
    assert_status(test_post(host, AGENTS, JSON({"name": "a", "list": [null]})), 400);
    assert_status(test_put(host, AGENTS "/a", JSON({"name": "a", "grants": {"read": "."}})), 400);
    assert_refused(test_post(host, AGENTS,
                             JSON({"name": "a", "model": {"model": {"kind": "named", "name": "/m.gguf"}}})), 400,
                                  "not a path");
    assert_refused(
        test_post(host, AGENTS, JSON({"name": "a", "model": {"model": {"kind": "named"}}})), 400, "required");
    assert_json(get_json(AGENTS), "[]");
}
END_TEST

START_TEST(a_name_cannot_leave_the_folder)
{
    scene_start(NULL);
    test_write_file(test_home_path("outside.toml"), "persona = 'x'\n");
    assert_status(test_get(host, AGENTS "/..%2Foutside"), 404);
    assert_status(test_delete(host, AGENTS "/..%2Foutside"), 404);
    assert_status(test_put(host, AGENTS "/..%2Foutside", JSON({"name": "../outside"})), 400);
    ck_assert_str_eq(test_read_file(test_home_path("outside.toml")), "persona = 'x'\n");
}
END_TEST

START_TEST(a_file_is_read_as_people_save_it)
{
    scene_start(NULL);
    test_write_file(test_home_path("agents/copy.toml"),
                    "\xEF\xBB\xBF# Mine.\r\nname = \"original\"\r\nsystem = \"\"\"\r\nOne.\r\nTwo.\"\"\"\r\n"
                    "[approvals]\r\npolicy = 'auto'\r\n");
    test_write_file(test_home_path("agents/bare.toml"), "");
    test_write_file(test_home_path("agents/notes.txt"), "not a spec");
    assert_json(get_json(AGENTS),
                JSON([{"name": "bare"}, {"name": "copy", "persona": "One.\nTwo.", "approvals": "auto"}]));
}
END_TEST

START_TEST(a_broken_file_names_its_line_and_hides_no_other)
{
    scene_start(NULL);
    test_write_file(test_home_path("agents/a.toml"), "persona = 'x'\n\n[grants]\nreed = ['.']\n");
    test_write_file(test_home_path("agents/b.toml"), "\npersona = oops\n");
    test_write_file(test_home_path("agents/c.toml"), "persona = 'fine'\n");
    assert_refused(test_get(host, AGENTS "/a"), 409, "agents/a.toml:4:1");
    assert_refused(test_post(host, "/agent/v1/tasks", JSON({"task": "Hi", "agent": "b"})), 409, "agents/b.toml:2:");
    const oa_json *all = get_json(AGENTS);
    assert_contains(test_text_at(all, "/1/error"), "agents/b.toml:2:");
    ck_assert_str_eq(test_text_at(all, "/2/persona"), "fine");
    assert_status(test_put(host, AGENTS "/a", JSON({"name": "a"})), 200);
    assert_status(test_delete(host, AGENTS "/b"), 204);
}
END_TEST

START_TEST(a_misspelt_key_is_logged_when_the_agent_runs)
{
    scene_start(NULL);
    test_write_file(test_home_path("agents/a.toml"), "colour = 'red'\n[grant]\nread = ['src']\n");
    scripted_model_say(llm, "Hi.");
    assert_status(test_post(host, "/agent/v1/tasks", JSON({"task": "Hi", "agent": "a"})), 200);
    assert_contains(test_host_log(host), "\"grant\", which does nothing; did you mean \"grants\"?");
    ck_assert_ptr_null(strstr(test_host_log(host), "colour"));
}
END_TEST

START_TEST(a_spec_that_is_a_link_stays_one_and_is_broken_without_its_file)
{
    scene_start(NULL);
    test_write_file(test_path("dotfiles/mine.toml"), "persona = 'one'\n");
    ck_assert_int_eq(symlink(test_path("dotfiles/mine.toml"), test_home_path("agents/default.toml")), 0);
    assert_status(test_put(host, AGENTS "/default", JSON({"name": "default", "persona": "two"})), 200);
    assert_contains(test_read_file(test_path("dotfiles/mine.toml")), "two");
    ck_assert_int_eq(unlink(test_path("dotfiles/mine.toml")), 0);
    assert_refused(test_post(host, "/agent/v1/tasks", JSON({"task": "Hi"})), 409, "default.toml: No such file");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("profiles");
    TCase *tests = scene_case(suite, "profiles");
    tcase_add_test(tests, a_spec_is_created_read_listed_and_deleted);
    tcase_add_test(tests, post_never_replaces_and_put_upserts);
    tcase_add_test(tests, aliases_are_taken_and_never_emitted);
    tcase_add_test(tests, every_fault_is_listed_and_nothing_is_stored);
    tcase_add_test(tests, a_name_cannot_leave_the_folder);
    tcase_add_test(tests, a_file_is_read_as_people_save_it);
    tcase_add_test(tests, a_broken_file_names_its_line_and_hides_no_other);
    tcase_add_test(tests, a_misspelt_key_is_logged_when_the_agent_runs);
    tcase_add_test(tests, a_spec_that_is_a_link_stays_one_and_is_broken_without_its_file);
    return suite;
}
