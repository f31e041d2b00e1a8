/* The Host's watcher and intake routes, and the verbs that go with them. */
#include "tests/support/host.h"
#include "tests/support/scripted_model.h"

#include <stdio.h>
#include <stdlib.h>

#define archive_verb(...) test_run(CONIFER_PROGRAM, "archive", __VA_ARGS__)
#define get(host, path) test_get((host), (path), .control = true)
#define ingest(host, body) test_post((host), "/api/ingest", (body), .control = true)

static const char *prompts(const char *session, int count)
{
    const char *log = "";
    for (int i = 0; i < count; i++)
        log = test_format(
            "%s{\"type\":\"user\",\"sessionId\":\"%s\",\"uuid\":\"u%d\",\"message\":{\"content\":\"Hi\"}}\n", log,
            session, i);
    return log;
}

static int64_t total(const char *name)
{
    test_output stats = archive_verb("stats", "--json");
    ck_assert_msg(stats.status == 0, "%s", stats.err);
    return test_int_at(test_json(stats.out), test_format("/total/%s", name));
}

START_TEST(a_watched_folder_is_followed_as_it_changes)
{
    test_write_file(test_path("logs/a.jsonl"), prompts("a", 1));
    test_host *host = test_host_start(NULL);
    assert_contains(archive_verb("watch", test_path("logs")).out, "Watching");
    test_wait_until(total("messages") == 1);
    test_write_file(test_path("logs/a.jsonl"), prompts("a", 3));
    test_wait_until(total("messages") == 3);
    test_write_file(test_path("logs/new/deeper/b.jsonl"), prompts("b", 1));
    test_wait_until(total("messages") == 4);
    test_write_file(test_path("logs/new/deeper/b.jsonl"), prompts("b", 2));
    test_wait_until(total("messages") == 5);

    ck_assert_int_eq(test_run("rm", "-r", test_path("logs")).status, 0);
    ck_assert(!oa_json_is_true(test_at(get(host, "/api/sources").json, "/sources/0/exists")));
    test_write_file(test_path("logs/c.jsonl"), prompts("c", 1));
    test_wait_until(total("messages") == 6);

    test_host_stop(host);
    test_write_file(test_path("logs/c.jsonl"), prompts("c", 2));
    test_host_restart(host);
    test_wait_until(total("messages") == 7);
    ck_assert_str_eq(test_text_at(get(host, "/api/status").json, "/watcher_roots/0"), test_path("logs"));
    ck_assert_int_eq(archive_verb("watch", "--remove", test_path("logs/")).status, 0);
    assert_json(test_at(get(host, "/api/status").json, "/watcher_roots"), "[]");
    test_host_stop(host);
}
END_TEST

START_TEST(watch_refuses_what_it_cannot_follow)
{
    test_write_file(test_path("a.jsonl"), prompts("a", 1));
    assert_contains(archive_verb("watch", test_path("a.jsonl")).err, "is not a folder");
    assert_contains(archive_verb("watch", test_path("missing")).err, "No such file");
    assert_contains(archive_verb("watch", "--remove", test_path(".")).err, "is not watched");
    assert_json(test_json(archive_verb("watch", "--json").out), "[]");
}
END_TEST

START_TEST(discover_lists_folders_and_imports_nothing)
{
    unsetenv("CLAUDE_CONFIG_DIR");
    setenv("CODEX_HOME", test_path("codex"), true);
    setenv("GEMINI_CLI_HOME", test_path("gemini"), true);
    test_write_file(test_format("%s/.claude/projects/app/a.jsonl", getenv("HOME")), prompts("a", 1));
    test_write_file(test_path("codex/sessions/notes.txt"), "");
    archive_verb("watch", test_path("codex"));
    const oa_json *places = test_json(archive_verb("discover", "--json").out);
    ck_assert_int_eq(test_int_at(places, "/0/files"), 1);
    assert_json(test_at(places, "/0/watched"), "false");
    ck_assert_str_eq(test_text_at(places, "/1/path"), test_path("codex/sessions"));
    assert_json(test_at(places, "/1/watched"), "true");
    assert_json(test_at(places, "/3/exists"), "false");
    ck_assert_int_eq(total("sessions"), 0);
}
END_TEST

START_TEST(ingest_takes_only_what_is_in_the_inbox)
{
    test_host *host = test_host_start(NULL);
    test_write_file(test_home_path("inbox/a.jsonl"), prompts("a", 2));
    test_write_file(test_home_path("inbox/notes.txt"), "Hello");
    test_write_file(test_path("b.jsonl"), prompts("b", 1));
    ck_assert_str_eq(test_text_at(ingest(host, "{}").json, "/error"), "missing_path");
    const char *const absent[] = {test_path("b.jsonl"), "..", "/"};
    for (size_t i = 0; i < OA_COUNT(absent); i++)
        ck_assert_str_eq(test_text_at(ingest(host, test_format("{\"path\":\"%s\"}", absent[i])).json, "/error"),
                         "path_not_found");
    assert_status(ingest(host, JSON({"path": "notes.txt"})), 415);

    test_reply accepted = ingest(host, JSON({"path": "/any/where/a.jsonl"}));
    assert_status(accepted, 202);
    ck_assert_str_eq(test_text_at(accepted.json, "/preflight/origin"), "claude-code-session");
    const char *status = test_format("/api/maintenance/status/%s", test_text_at(accepted.json, "/operation_id"));
    test_wait_until(strcmp(test_text_at(get(host, status).json, "/status"), "completed") == 0);
    ck_assert_int_eq(test_int_at(get(host, status).json, "/report/messages"), 2);
    assert_status(get(host, "/api/maintenance/status/other"), 404);
    test_host_stop(host);
}
END_TEST

START_TEST(provenance_and_a_rebuild_outlive_the_file)
{
    const char *log = test_format("%s{\"type\":\"hologram\"}\n", prompts("abc", 2));
    test_write_file(test_path("logs/abc.jsonl"), log);
    test_write_file(test_path("logs/conversations.json"), "[{\"uuid\": ");
    test_output imported = archive_verb("import", test_path("logs"));
    ck_assert_int_eq(imported.status, 1);
    assert_contains(imported.out, "1 session added, 0 updated, 2 messages");
    assert_contains(imported.err, "Skipped 1 record: unknown record type \"hologram\"");

    test_host *host = test_host_start(NULL);
    ck_assert_str_eq(test_text_at(get(host, "/api/status").json, "/failing_files/0"),
                     test_path("logs/conversations.json"));
    ck_assert_int_eq(test_int_at(get(host, "/api/sources?limit=1&offset=1").json, "/files/0/skipped"), 1);
    ck_assert_int_eq(test_run("rm", "-r", test_path("logs")).status, 0);
    test_reply rebuilt = test_post(host, "/api/maintenance/rebuild-index", NULL, .control = true);
    ck_assert_int_eq(test_int_at(rebuilt.json, "/report/messages"), 2);
    assert_json(test_at(get(host, "/api/status").json, "/fts_readiness"),
                JSON({"ready": true, "blocks": 2, "indexed_blocks": 2}));

    const oa_json *provenance = get(host, "/api/sessions/ab/provenance?include_raw=1").json;
    ck_assert_str_eq(test_text_at(provenance, "/raw_preview"), log);
    ck_assert_int_eq(test_int_at(provenance, "/skipped/0/record"), 3);
    assert_json(test_at(provenance, "/source_exists"), "false");
    ck_assert_ptr_null(test_at(get(host, "/api/sessions/ab/provenance").json, "/raw_preview"));

    ck_assert_str_eq(archive_verb("forget", "ab").out, "Forgot claude-code-session:abc\n");
    assert_status(get(host, "/api/sessions/ab/provenance"), 404);
    test_host_stop(host);
}
END_TEST

START_TEST(the_hosts_tasks_and_runs_are_archived_once)
{
    scripted_model *model = scripted_model_start();
    scripted_model_say(model, "A heron.");
    test_write_file(test_home_path("ensembles/greet.toml"), "[ensemble]\nname = \"greet\"\nversion = 1\n"
                                                            "[[step]]\nid = \"say\"\ntext = \"Hello, {{input}}\"\n");
    test_host *host = test_host_start("--upstream", scripted_model_url(model), "--enable-all");
    ck_assert_int_eq(test_run(CONIFER_PROGRAM, "run", "Name a bird").status, 0);
    test_output run = test_run(CONIFER_PROGRAM, "flow", "run", "greet", "--input", "world");
    ck_assert_msg(run.status == 0, "%s", run.err);
    test_wait_until(total("sessions") == 2);
    ck_assert_int_eq(total("messages"), 5);
    ck_assert_int_eq(total("output_tokens"), SCRIPTED_COMPLETION_TOKENS);
    assert_contains(get(host, "/api/sessions/conifer-session:t1/provenance?include_raw=1").body, "A heron.");

    ck_assert_int_eq(archive_verb("forget", "conifer-session:t1").status, 0);
    test_host_restart(host);
    test_host_stop(host);
    ck_assert_int_eq(total("messages"), 3);
    scripted_model_stop(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("archive intake");
    TCase *tests = test_case(suite, "intake");
    tcase_add_test(tests, a_watched_folder_is_followed_as_it_changes);
    tcase_add_test(tests, watch_refuses_what_it_cannot_follow);
    tcase_add_test(tests, discover_lists_folders_and_imports_nothing);
    tcase_add_test(tests, ingest_takes_only_what_is_in_the_inbox);
    tcase_add_test(tests, provenance_and_a_rebuild_outlive_the_file);
    tcase_add_test(tests, the_hosts_tasks_and_runs_are_archived_once);
    return suite;
}
