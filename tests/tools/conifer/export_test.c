#include "engine/base/home.h"
#include "engine/journal/journal.h"
#include "records_types.h"
#include "tests/support/clock.h"
#include "tests/support/host.h"

#define export(...) test_run(CONIFER_PROGRAM, "journal", "export", __VA_ARGS__)

/* The kinds that were printed, once each line is found to fit its contract. */
static const char *kinds_in(test_output output)
{
    ck_assert_msg(output.status == 0, "%s", output.err);
    oa_buf kinds = {.arena = test_arena()};
    for (oa_str rest = oa_cstr(output.out), line; oa_str_split(&rest, '\n', &line) && line.len > 0;) {
        records_entry entry;
        oa_error error;
        assert_ok(records_entry_decode(line, test_arena(), &entry, &error), error);
        oa_buf_printf(&kinds, "%s ", entry.kind.ptr);
    }
    return oa_buf_str(&kinds).ptr;
}

/* Two acts an hour apart, with a row of a module's view between them, and then whatever `more` does. */
static void write_history(const char *more)
{
    static const char *const steps[] = {
        "CREATE TABLE walks (at INTEGER, route TEXT);"
        "INSERT INTO walks VALUES (1893456000500, '{\"via\": \"\\u009b2J\"}');"
        "CREATE VIEW history_walks AS SELECT at, 'walk.taken' AS kind, NULL AS subject, route AS data FROM walks;",
    };
    wall_clock clock = {.stopped_at = TEST_CLOCK_START};
    oa_error error;
    journal *store = journal_open(home_open(test_arena(), &error), &clock, &error);
    assert_ok(store && journal_migrate(store, "walks", steps, 1, &error), error);
    sql *db = journal_write(store);
    journal_record(db, "pet.adopted", OA_STR("rex"), NULL, NULL);
    clock_advance(&clock, MS_PER_HOUR);
    journal_record(db, "pet.fed", OA_STR("rex"), NULL, NULL);
    sql_run(db, more);
    assert_ok(journal_end(db, &error), error);
    journal_close(store);
}

START_TEST(acts_and_modules_histories_merge_by_time)
{
    write_history("SELECT 1");
    ck_assert_str_eq(export(NULL).out,
                     "{\"at\":\"2030-01-01T00:00:00Z\",\"kind\":\"pet.adopted\",\"subject\":\"rex\"}\n"
                     "{\"at\":\"2030-01-01T00:00:00.500Z\",\"kind\":\"walk.taken\",\"data\":{\"via\":\"\\u009b2J\"}}\n"
                     "{\"at\":\"2030-01-01T01:00:00Z\",\"kind\":\"pet.fed\",\"subject\":\"rex\"}\n");
}
END_TEST

START_TEST(since_and_kind_narrow_it)
{
    write_history("SELECT 1");
    test_clock_stop();
    test_clock_advance(MS_PER_DAY);
    ck_assert_str_eq(kinds_in(export("--since", "2030-01-01T00:00:00.5Z")), "walk.taken pet.fed ");
    ck_assert_str_eq(kinds_in(export("--since", "23h")), "pet.fed ");
    ck_assert_str_eq(kinds_in(export("--kind", "pet")), "pet.adopted pet.fed ");
    ck_assert_str_eq(kinds_in(export("--kind", "pet.fed", "--kind", "walk")), "walk.taken pet.fed ");

    test_output refused = export("--since", "01/02/2030");
    ck_assert_int_eq(refused.status, 2);
    assert_contains(refused.err, "give a time such as");
}
END_TEST

static const char *const spoilers[][2] = {
    {"UPDATE walks SET route = '{'", "damaged data"},
    {"UPDATE formats SET version = 99", "newer Conifer"},
};

START_TEST(a_damaged_or_newer_journal_fails_loudly)
{
    write_history(spoilers[_i][0]);
    test_output output = export(NULL);
    ck_assert_int_eq(output.status, 1);
    assert_contains(output.err, spoilers[_i][1]);
}
END_TEST

START_TEST(a_missing_journal_is_named_and_not_created)
{
    test_output output = export(NULL);
    ck_assert_int_eq(output.status, 1);
    assert_contains(output.err, "journal.db: No such file");
    ck_assert_str_eq(test_run("find", ".", "-name", "journal.db*").out, "");
}
END_TEST

START_TEST(it_reads_the_same_beside_a_running_host_and_after_a_killed_one)
{
    test_host *host = test_host_start(NULL);
    test_reply ticket = test_post(host, "/agent/v1/sessions", JSON({"kind": "external", "name": "builder"}));
    const char *secret = test_text_at(ticket.json, "/secret");
    const char *path = test_format("/agent/v1/sessions/%s", test_text_at(ticket.json, "/id"));
    assert_status(
        test_post(host, test_format("%s/end", path),
                  JSON({"outcome": "completed"}), .headers = TEST_HEADERS("x-conifer-session-secret", secret)), 200);

    test_output live = export(NULL);
    ck_assert_str_eq(kinds_in(live), "session.began session.ended ");
    assert_json(test_at(test_json(export("--kind", "session.ended").out), "/data"),
                test_get(host, test_format("%s/receipt", path)).body);
    test_host_kill(host);
    ck_assert_str_eq(export(NULL).out, live.out);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("export");
    TCase *tests = test_case(suite, "export");
    tcase_add_test(tests, acts_and_modules_histories_merge_by_time);
    tcase_add_test(tests, since_and_kind_narrow_it);
    tcase_add_loop_test(tests, a_damaged_or_newer_journal_fails_loudly, 0, OA_COUNT(spoilers));
    tcase_add_test(tests, a_missing_journal_is_named_and_not_created);
    tcase_add_test(tests, it_reads_the_same_beside_a_running_host_and_after_a_killed_one);
    return suite;
}
