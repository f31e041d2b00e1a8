#include "tests/handlers/observe/repos.h"

#include <stdio.h>
#include <stdlib.h>

#define TOTALS JSON({"measures": ["commits", "merges", "authors", "lines_added", "lines_removed", "files_changed"]})

/* The same totals, from git alone. */
static const char *totals_by_git(const char *repo)
{
    return in_repo(repo,
                   "printf '[{\"commits\": %d, \"merges\": %d, \"authors\": %d, ' $(git rev-list --count HEAD)"
                   " $(git rev-list --count --merges HEAD) $(git shortlog -s HEAD | wc -l);"
                   "git log --numstat --format= | awk 'NF { a += $1; r += $2; n++ } END { printf"
                   " \"\\\"lines_added\\\": %d, \\\"lines_removed\\\": %d, \\\"files_changed\\\": %d}]\", a, r, n }'");
}

static void sync_and_compare(const char *repo)
{
    output_of(conifer("observe", "sync"));
    const oa_json *ours = rows_of(try_query(TOTALS));
    const char *theirs = totals_by_git(repo);
    assert_json(ours, theirs);
}

static void start_with(const char *repo)
{
    observe_start(NULL);
    enrol(repo);
}

START_TEST(renames_binaries_and_odd_names_count_as_in_git)
{
    make_app();
    in_repo("app", "git mv src/a.c 'src/a => b.c'; echo 9 >> 'src/a => b.c'; save Ann 2029-12-31T11:00:00Z Rename;"
                   "printf 'a\\0b' > logo.png; save Bob 2029-12-31T12:00:00Z '';"
                   "save Bob 2029-12-31T12:30:00Z Nothing;"
                   "for name in 'tab\\there' 'new\\nline' \"it's\" 'caf\\303\\251' 'bad\\377'; do"
                   "  echo x > \"$(printf \"$name\")\"; done; git rm -q README;"
                   "save \"O'Hara\" 2029-12-31T13:00:00Z \"$(printf 'tab\\tand \"quote\"')\"");
    start_with("app");
    sync_and_compare("app");
    const oa_json *paths = rows_of(try_query(JSON({"dimensions": ["path"], "time_range": {"since": "14h"}})));
    ck_assert_str_eq(each_item(paths, "/path"),
                     "README bad\xef\xbf\xbd caf\xc3\xa9 it's logo.png new\nline src/a => b.c tab\there");
    const oa_json *last = rows_of(try_question("whats_merged_since", JSON({"since": "1d", "limit": 1})));
    ck_assert_str_eq(test_text_at(last, "/0/subject"), "tab\tand \"quote\"");
}
END_TEST

START_TEST(a_mailmap_applies_to_old_commits_and_can_be_taken_back)
{
    make_app();
    start_with("app");
    const char *people = JSON({"dimensions": ["author", "author_email"], "measures": ["commits"]});
    in_repo("app",
            "printf 'Ann Lee <ann@work> <Ann@example.com>\\nAnn Lee <ann@work> <bob@example.com>\\n' > .mailmap");
    sync_and_compare("app");
    assert_json(rows_of(try_query(people)), JSON([{"author": "Ann Lee", "author_email": "ann@work", "commits": 4}]));
    in_repo("app", "save Bob 2029-12-31T11:00:00Z Map");
    sync_and_compare("app");
    in_repo("app", "rm .mailmap");
    sync_and_compare("app");
    ck_assert_str_eq(each_item(rows_of(try_query(people)), "/author"), "Ann Bob");
}
END_TEST

START_TEST(time_zones_meet_in_utc)
{
    make_repo("app", "save Ann 2029-12-01T08:00:00+14:00 East; save Ann 2029-11-30T20:00:00-08:00 West");
    start_with("app");
    assert_json(
        rows_of(try_query(JSON({"bucket": "month", "dimensions": ["subject"]}))),
                JSON([{"bucket": "2029-11-01", "subject": "East"}, {"bucket": "2029-12-01", "subject": "West"}]));
    assert_json(
        rows_of(try_query(JSON({"dimensions": ["time"], "time_range": {"since": "2029-12-01T05:00:00+01:00"}}))),
                JSON([{"time": "2029-12-01T04:00:00Z"}]));
}
END_TEST

START_TEST(rewritten_history_is_followed)
{
    make_app();
    start_with("app");
    in_repo("app", "git reset -q --hard HEAD~2; seq 3 > new; save Cy 2029-12-30T10:00:00Z Instead");
    sync_and_compare("app");
    assert_json(rows_of(
        try_query(JSON({"measures": ["files_changed"], "filters": {"field": "path", "op": "ne", "value": ""}}))),
        JSON([{"files_changed": 4}]));
    in_repo("app", "git checkout -q --orphan fresh; save Di 2029-12-30T11:00:00Z Again");
    sync_and_compare("app");
}
END_TEST

START_TEST(the_background_sweep_reads_only_new_commits)
{
    make_app();
    start_with("app");
    /* The first commits can no longer be diffed. */
    in_repo("app", "rm -f .git/objects/$(git rev-parse HEAD~2:src/a.c | sed 's|..|&/|');"
                   "echo x > new; save Cy 2029-12-31T11:00:00Z More; ! git log --numstat");
    test_clock_advance(MS_PER_MINUTE);
    test_wait_until(test_int_at(rows_of(try_query(TOTALS)), "/0/commits") == 5);
    ck_assert_int_eq(test_int_at(rows_of(try_query(TOTALS)), "/0/lines_added"), 18);
}
END_TEST

START_TEST(a_shallow_clone_is_flagged_and_can_be_deepened)
{
    make_app();
    in_repo(".", "git clone -q --depth 1 \"file://$PWD/app\" thin");
    start_with("thin");
    sync_and_compare("thin");
    assert_contains(test_text_at(try_query(TOTALS).json, "/meta/warnings/0"), "shallow");
    in_repo("thin", "git fetch -q --unshallow");
    sync_and_compare("app");
    assert_json(test_at(try_query(TOTALS).json, "/meta/warnings"), "[]");
}
END_TEST

START_TEST(empty_and_bare_repositories_work)
{
    make_repo("blank", ":");
    start_with("blank");
    assert_json(rows_of(try_query(JSON({"measures": ["commits", "lines_added", "last_commit_at"]}))),
                        JSON([{"commits": 0, "lines_added": 0, "last_commit_at": null}]));
    make_app();
    in_repo("app", "echo 'Ann <Bob@example.com>' > .mailmap; save Ann 2029-12-31T11:00:00Z Map;"
                   "git clone -q --bare . ../store.git");
    enrol("store.git");
    sync_and_compare("store.git");
    assert_json(rows_of(try_query(JSON({"dimensions": ["repo", "author"]}))),
                        JSON([{"repo": "store", "author": "Ann"}]));
}
END_TEST

START_TEST(a_vanished_repository_keeps_its_rows_with_a_warning)
{
    make_app();
    const char *before = totals_by_git("app");
    start_with("app");
    in_repo(".", _i ? "mv app away" : "mkdir away; mv app/.git away; git init -q");
    test_clock_advance(MS_PER_HOUR);
    assert_contains(failure_of(conifer("observe", "sync")), "app: ");
    test_host_restart(host);
    test_reply stale = try_query(TOTALS);
    assert_json(rows_of(stale), before);
    assert_contains(test_text_at(stale.json, "/meta/warnings/0"), "app is as it was at 2030-01-01T00:00:00Z");
    ck_assert_int_eq(test_int_at(stale.json, "/meta/freshness/synced_at"), TEST_CLOCK_START / MS_PER_SECOND);
    in_repo(".", _i ? "mv away app" : "mv away/.git app");
    sync_and_compare("app");
}
END_TEST

START_TEST(a_damaged_branch_is_not_taken_for_an_empty_one)
{
    make_app();
    const char *before = totals_by_git("app");
    start_with("app");
    in_repo("app", ": > .git/refs/heads/main");
    assert_contains(failure_of(conifer("observe", "sync")), "HEAD");
    assert_json(rows_of(try_query(TOTALS)), before);
}
END_TEST

#define WRITE_PROBE "printf '#!/bin/sh\\ntouch \"%s/../ran\"\\n' \"$PWD\" > ../probe; chmod +x ../probe;"

START_TEST(a_config_runs_no_program_and_changes_no_count)
{
    make_app();
    in_repo("app",
            "git mv src/b.c src/c.c; save Ann 2029-12-31T11:00:00Z Move;"
            "git update-ref HEAD $(git cat-file commit HEAD | sed '/^committer/a gpgsig -----BEGIN PGP SIGNATURE-----'"
            " | git hash-object -t commit -w --stdin)");
    const char *expected = totals_by_git("app");
    in_repo("app", WRITE_PROBE
            "echo '* diff=x filter=x' > .git/info/attributes;"
            "for key in core.fsmonitor core.pager diff.external diff.x.textconv diff.x.command filter.x.clean"
            " gpg.program; do git config $key \"$PWD/../probe\"; done;"
            "git config log.showSignature true; git config log.showRoot false; git config diff.renames false;"
            "git config color.ui always; git config i18n.logOutputEncoding UTF-16;"
            "git config diff.orderFile missing");
    start_with("app");
    output_of(conifer("observe", "sync"));
    assert_json(rows_of(try_query(TOTALS)), expected);
    ck_assert(!test_file_exists(test_path("ran")));
    in_repo("app", "git log -1 > /dev/null 2>&1 || true");
    ck_assert(test_file_exists(test_path("ran")));
}
END_TEST

START_TEST(a_partial_clone_fetches_nothing)
{
    make_app();
    in_repo("app", "git config uploadpack.allowFilter true;"
                   "git clone -q --no-checkout --filter=blob:none \"file://$PWD\" ../part");
    in_repo("part", WRITE_PROBE "git config remote.origin.uploadpack \"$PWD/../probe\"");
    observe_start(NULL);
    assert_contains(failure_of(conifer("observe", "add", test_path("part"))), "git says");
    assert_refused(try_query(TOTALS), 503, "part has never been read");
    ck_assert(!test_file_exists(test_path("ran")));
}
END_TEST

START_TEST(a_slow_sweep_shows_progress_and_holds_up_neither_a_stop_nor_a_removal)
{
    make_app();
    in_repo("bin", "printf '#!/bin/sh\\ncase \"$*\" in *--numstat*) exec sleep 600;; esac\\nexec %s \"$@\"\\n'"
                   " \"$(command -v git)\" > git; chmod +x git");
    setenv("PATH", test_format("%s:%s", test_path("bin"), getenv("PATH")), 1);
    observe_start(NULL);
    output_of(conifer("observe", "add", test_path("app"), "--no-wait"));
    test_host_restart(host);
    test_wait_until(strstr(output_of(conifer("observe", "list")), "reading 0/4"));
    assert_refused(try_query(TOTALS), 503, "has read 0 of 4 commits");
    output_of(conifer("observe", "remove", "app"));
    assert_refused(try_query(TOTALS), 503, "no repository is enrolled");
}
END_TEST

START_TEST(a_damaged_store_is_named_and_can_be_rebuilt)
{
    make_app();
    start_with("app");
    test_host_stop(host);
    test_write_file(test_home_path("observe.db"),
                    "This is not a database, though it is long enough to be taken for one.");
    test_host_restart(host);
    assert_refused(try_query(TOTALS), 500, "stop the Host and delete it");
    test_host_stop(host);
    ck_assert_int_eq(remove(test_home_path("observe.db")), 0);
    test_host_restart(host);
    sync_and_compare("app");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("observe sweep");
    TCase *tests = scene_case(suite, "sweep");
    tcase_add_test(tests, renames_binaries_and_odd_names_count_as_in_git);
    tcase_add_test(tests, a_mailmap_applies_to_old_commits_and_can_be_taken_back);
    tcase_add_test(tests, time_zones_meet_in_utc);
    tcase_add_test(tests, rewritten_history_is_followed);
    tcase_add_test(tests, the_background_sweep_reads_only_new_commits);
    tcase_add_test(tests, a_shallow_clone_is_flagged_and_can_be_deepened);
    tcase_add_test(tests, empty_and_bare_repositories_work);
    tcase_add_loop_test(tests, a_vanished_repository_keeps_its_rows_with_a_warning, 0, 2);
    tcase_add_test(tests, a_damaged_branch_is_not_taken_for_an_empty_one);
    tcase_add_test(tests, a_config_runs_no_program_and_changes_no_count);
    tcase_add_test(tests, a_partial_clone_fetches_nothing);
    tcase_add_test(tests, a_slow_sweep_shows_progress_and_holds_up_neither_a_stop_nor_a_removal);
    tcase_add_test(tests, a_damaged_store_is_named_and_can_be_rebuilt);
    return suite;
}
