/* Storing, linting and forking workflows, over HTTP. */
#include "tests/support/host.h"

#include <stdlib.h>

#define WORKFLOWS "/agent/v1/workflows"
#define NAMED(name) "[ensemble]\nname = \"" name "\"\n[[step]]\nid = \"hello\"\ntext = \"Hello, {{input}}.\"\n"

static const char as_typed[] =
    "\xEF\xBB\xBF# Greets.\r\n[ensemble]\r\nname   = 'greet' # short\r\ndescription = 'Salut à toi'\r\n"
    "\r\n[[step]]\r\nid = 'hello'\r\ntext = 'Hello.'";

static test_host *host;

static void start(void)
{
    host = test_host_start("--grant", "exec:git");
}

static void stop(void)
{
    test_host_stop(host);
}

static const char *file_of(const char *name)
{
    return test_format("%s/ensembles/%s.toml", getenv("CONIFER_HOME"), name);
}

static void assert_report(test_reply reply, int status, const char *code, int line)
{
    assert_status(reply, status);
    assert_json(test_at(reply.json, "/ok"), "false");
    ck_assert_str_eq(test_text_at(reply.json, "/findings/0/code"), code);
    ck_assert_int_eq(test_int_at(reply.json, "/findings/0/line"), line);
}

static void assert_store_is_empty(void)
{
    test_reply list = test_get(host, WORKFLOWS);
    assert_status(list, 200);
    assert_json(list.json, "[]");
}

START_TEST(a_workflow_is_stored_byte_for_byte_and_outlives_the_host)
{
    test_reply created = test_post(host, WORKFLOWS, as_typed);
    assert_status(created, 201);
    ck_assert_str_eq(test_read_file(file_of("greet")), as_typed);
    ck_assert_str_eq(test_text_at(created.json, "/source"), as_typed);
    ck_assert_str_eq(test_text_at(created.json, "/name"), "greet");
    ck_assert_str_eq(test_text_at(created.json, "/description"), "Salut à toi");
    ck_assert_int_eq(test_int_at(created.json, "/version"), 1);
    ck_assert_ptr_null(test_at(created.json, "/origin"));
    assert_json(test_at(created.json, "/edges"), "[]");

    test_host_kill(host);
    test_host_restart(host);
    test_reply read = test_get(host, WORKFLOWS "/greet");
    assert_status(read, 200);
    assert_json(read.json, created.body);
    assert_json(test_at(test_get(host, WORKFLOWS).json, "/0"), created.body);
}
END_TEST

START_TEST(creating_never_replaces_and_putting_does)
{
    assert_status(test_put(host, WORKFLOWS "/greet", as_typed), 200);
    assert_refused(test_post(host, WORKFLOWS, NAMED("greet")), 409, "already exists");
    ck_assert_str_eq(test_read_file(file_of("greet")), as_typed);

    test_reply replaced = test_put(host, WORKFLOWS "/greet", NAMED("greet"));
    assert_status(replaced, 200);
    ck_assert_str_eq(test_text_at(replaced.json, "/source"), NAMED("greet"));
    ck_assert_str_eq(test_read_file(file_of("greet")), NAMED("greet"));
}
END_TEST

START_TEST(an_invalid_body_gets_a_report_and_stores_nothing)
{
    assert_report(test_post(host, WORKFLOWS, "[ensemble]\nname = greet\n"), 400, "syntax", 2);
    assert_report(test_post(host, WORKFLOWS, NAMED("greet") "# caf\xE9\n"), 400, "syntax", 6);
    assert_report(test_post(host, WORKFLOWS, ""), 400, "missing_key", 1);
    assert_report(test_post(host, WORKFLOWS, NAMED("greet") "needs = ['nobody']\n"), 400, "unknown_step", 6);
    assert_report(test_post(host, WORKFLOWS, "ensemble = {name = 'a', version = 2}\nstep = [{id = 'a', text = ''}]"),
                  400, "newer_version", 1);
    assert_report(test_post(host, WORKFLOWS, NAMED("../greet")), 400, "invalid_name", 2);
    assert_report(test_post(host, WORKFLOWS, NAMED("runs")), 400, "reserved_name", 2);
    assert_report(test_post(host, WORKFLOWS, NAMED("builtins")), 400, "reserved_name", 2);
    assert_report(test_post(host, WORKFLOWS, NAMED("fork")), 400, "reserved_name", 2);
    assert_report(test_put(host, WORKFLOWS "/fork", NAMED("fork")), 400, "reserved_name", 2);
    assert_store_is_empty();
}
END_TEST

START_TEST(a_refused_put_leaves_the_stored_workflow)
{
    assert_status(test_post(host, WORKFLOWS, as_typed), 201);
    assert_report(test_put(host, WORKFLOWS "/greet", NAMED("other")), 400, "name_mismatch", 2);
    assert_report(test_put(host, WORKFLOWS "/greet", NAMED("greet") "txt = 1\n"), 400, "unknown_key", 6);
    assert_report(test_put(host, WORKFLOWS "/greet", ""), 400, "missing_key", 1);
    ck_assert_str_eq(test_read_file(file_of("greet")), as_typed);
    ck_assert(!test_file_exists(file_of("other")));
}
END_TEST

START_TEST(a_deleted_workflow_is_gone)
{
    assert_status(test_post(host, WORKFLOWS, NAMED("greet")), 201);
    assert_status(test_delete(host, WORKFLOWS "/greet"), 204);
    assert_refused(test_delete(host, WORKFLOWS "/greet"), 404, "no workflow \"greet\"");
    assert_refused(test_get(host, WORKFLOWS "/greet"), 404, "no workflow \"greet\"");
    assert_refused(test_post(host, WORKFLOWS "/greet/lint", NULL), 404, "no workflow \"greet\"");
    assert_store_is_empty();
}
END_TEST

START_TEST(a_name_never_leaves_the_folder)
{
    const char *outside = file_of("../outside");
    test_write_file(outside, NAMED("outside"));
    assert_status(test_get(host, WORKFLOWS "/..%2Foutside"), 404);
    assert_status(test_post(host, WORKFLOWS "/..%2Foutside/lint", NULL), 404);
    assert_status(test_delete(host, WORKFLOWS "/..%2Foutside"), 404);
    ck_assert_str_eq(test_read_file(outside), NAMED("outside"));
}
END_TEST

START_TEST(files_that_were_edited_by_hand_count_at_once_and_hide_no_others)
{
    test_write_file(file_of("a-broken"), "[ensemble\n");
    test_write_file(file_of("b-sound"), NAMED("b-sound"));
    test_write_file(file_of("c-copied"), NAMED("b-sound"));
    test_write_file(file_of("d (copy)"), NAMED("b-sound"));
    const oa_json *list = test_get(host, WORKFLOWS).json;
    ck_assert_uint_eq(oa_json_items(list).count, 4);
    assert_contains(test_text_at(list, "/0/error"), "a-broken.toml, line 1");
    ck_assert_ptr_null(test_at(list, "/1/error"));
    assert_contains(test_text_at(list, "/2/error"), "does not match");
    assert_contains(test_text_at(list, "/3/error"), "a name must");

    ck_assert_str_eq(test_text_at(test_get(host, WORKFLOWS "/a-broken").json, "/source"), "[ensemble\n");
    assert_report(test_post(host, WORKFLOWS "/c-copied/lint", NULL), 200, "name_mismatch", 2);
    assert_status(test_put(host, WORKFLOWS "/a-broken", NAMED("a-broken")), 200);
}
END_TEST

START_TEST(lint_reads_the_body_if_there_is_one_and_changes_nothing)
{
    test_reply unstored = test_post(host, WORKFLOWS "/anything/lint", NAMED("greet"));
    assert_status(unstored, 200);
    assert_json(test_at(unstored.json, "/ok"), "true");
    assert_json(test_at(unstored.json, "/findings"), "[]");
    assert_store_is_empty();

    assert_status(test_post(host, WORKFLOWS, NAMED("greet")), 201);
    assert_report(test_post(host, WORKFLOWS "/greet/lint", "oops"), 200, "syntax", 1);
    assert_json(test_post(host, WORKFLOWS "/greet/lint", NULL).json, unstored.body);
    ck_assert_str_eq(test_read_file(file_of("greet")), NAMED("greet"));
}
END_TEST

START_TEST(lint_and_consent_follow_the_agent_store)
{
    const char *source = "[ensemble]\nname = 'ask'\n[[step]]\nid = 'a'\ntask = 'Go.'\nagent = 'scout'\n";
    assert_report(test_post(host, WORKFLOWS, source), 400, "unknown_agent", 6);
    assert_status(test_post(host, "/agent/v1/agents", "{\"name\": \"scout\", \"grants\": {\"write\": [\"docs\"]}}"),
                  201);
    assert_status(test_post(host, WORKFLOWS, source), 201);
    const oa_json *report = test_post(host, WORKFLOWS "/ask/lint", NULL).json;
    assert_json(test_at(report, "/consent/writes"), "[\"docs\"]");
    assert_json(test_at(report, "/consent/exec"), "[]");

    assert_status(test_put(host, "/agent/v1/agents/scout", "{\"name\": \"scout\"}"), 200);
    assert_json(test_at(test_post(host, WORKFLOWS "/ask/lint", NULL).json, "/consent/exec"), "[\"git\"]");
    assert_status(test_delete(host, "/agent/v1/agents/scout"), 204);
    assert_report(test_post(host, WORKFLOWS "/ask/lint", NULL), 200, "unknown_agent", 6);
}
END_TEST

START_TEST(each_builtin_forks_into_an_ordinary_workflow)
{
    test_reply catalog = test_get(host, WORKFLOWS "/builtins");
    assert_status(catalog, 200);
    assert_store_is_empty();
    oa_json_array builtins = oa_json_items(test_at(catalog.json, "/builtins"));
    ck_assert_uint_ge(builtins.count, 3);
    for (const oa_json *builtin = builtins.items; builtin < builtins.items + builtins.count; builtin++) {
        const char *name = test_text_at(builtin, "/name");
        const char *origin = test_format("builtin:%s@1", name);
        ck_assert_str_eq(test_text_at(builtin, "/origin"), origin);
        ck_assert_ptr_null(test_at(builtin, "/source"));

        test_reply copy = test_post(host, test_format(WORKFLOWS "/%s/fork", name), NULL);
        assert_status(copy, 201);
        ck_assert_str_eq(test_text_at(copy.json, "/origin"), origin);
        ck_assert_str_eq(test_text_at(copy.json, "/description"), test_text_at(builtin, "/description"));
        ck_assert_int_eq(oa_json_items(test_at(copy.json, "/steps")).count, test_int_at(builtin, "/steps"));
        assert_contains(test_read_file(file_of(name)), test_format("\norigin = \"%s\"\n", origin));
        assert_json(test_at(test_post(host, test_format(WORKFLOWS "/%s/lint", name), NULL).json, "/ok"), "true");

        const char *edited = test_format("%s# Mine now.\n", test_text_at(copy.json, "/source"));
        test_reply replaced = test_put(host, test_format(WORKFLOWS "/%s", name), edited);
        assert_status(replaced, 200);
        ck_assert_str_eq(test_text_at(replaced.json, "/origin"), origin);
    }
    ck_assert_str_eq(test_get(host, WORKFLOWS "/builtins").body, catalog.body);
}
END_TEST

START_TEST(a_fork_never_overwrites_and_can_take_another_name)
{
    assert_status(test_post(host, WORKFLOWS, NAMED("release-notes")), 201);
    assert_refused(test_post(host, WORKFLOWS "/release-notes/fork", "{}"), 409, "\"as\"");
    ck_assert_str_eq(test_read_file(file_of("release-notes")), NAMED("release-notes"));

    test_reply copy = test_post(host, WORKFLOWS "/release-notes/fork", "{\"as\": \"notes\"}");
    assert_status(copy, 201);
    ck_assert_str_eq(test_text_at(copy.json, "/name"), "notes");
    ck_assert_str_eq(test_text_at(copy.json, "/origin"), "builtin:release-notes@1");
    assert_json(test_get(host, WORKFLOWS "/notes").json, copy.body);
    assert_refused(test_post(host, WORKFLOWS "/notes/fork", NULL), 404, "no built-in workflow \"notes\"");
}
END_TEST

START_TEST(a_fork_takes_only_a_safe_name)
{
    static const char *const names[] = {"", "../up", "a/b", "runs", "builtins", "fork", "a\\\"\\nb"};
    for (size_t i = 0; i < OA_COUNT(names); i++) {
        test_reply reply = test_post(host, WORKFLOWS "/release-notes/fork", test_format("{\"as\": \"%s\"}", names[i]));
        assert_status(reply, 400);
        ck_assert_str_eq(test_text_at(reply.json, "/error/violations/0/path"), "/as");
    }
    assert_status(test_post(host, WORKFLOWS "/release-notes/fork", "{\"name\": \"notes\"}"), 400);
    assert_store_is_empty();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("workflows");
    TCase *cases = test_case(suite, "workflows");
    tcase_add_checked_fixture(cases, start, stop);
    tcase_add_test(cases, a_workflow_is_stored_byte_for_byte_and_outlives_the_host);
    tcase_add_test(cases, creating_never_replaces_and_putting_does);
    tcase_add_test(cases, an_invalid_body_gets_a_report_and_stores_nothing);
    tcase_add_test(cases, a_refused_put_leaves_the_stored_workflow);
    tcase_add_test(cases, a_deleted_workflow_is_gone);
    tcase_add_test(cases, a_name_never_leaves_the_folder);
    tcase_add_test(cases, files_that_were_edited_by_hand_count_at_once_and_hide_no_others);
    tcase_add_test(cases, lint_reads_the_body_if_there_is_one_and_changes_nothing);
    tcase_add_test(cases, lint_and_consent_follow_the_agent_store);
    tcase_add_test(cases, each_builtin_forks_into_an_ordinary_workflow);
    tcase_add_test(cases, a_fork_never_overwrites_and_can_take_another_name);
    tcase_add_test(cases, a_fork_takes_only_a_safe_name);
    return suite;
}
