#include "engine/journal/journal.h"

#include "tests/support/test.h"

static const char *const steps[] = {
    "CREATE TABLE pets (name TEXT PRIMARY KEY)",
    "ALTER TABLE pets ADD COLUMN legs INTEGER DEFAULT 4",
    "CREATE TABLE toys (name TEXT); INSERT INTO nowhere VALUES (1)",
};

static wall_clock now = {.stopped_at = 1234};
static journal *store;
static oa_error error;

static void set_up(void)
{
    store = journal_open(".", &now, &error);
    assert_ok(store, error);
    assert_ok(journal_migrate(store, "pets", steps, 1, &error), error);
}

static void tear_down(void)
{
    journal_close(store);
}

static bool try_write(const char *statement)
{
    sql *db = journal_write(store);
    sql_run(db, statement);
    return journal_end(db, &error);
}

static int64_t read_number(const char *query)
{
    sql *db = journal_read(store);
    int64_t number = sql_number(db, query);
    assert_ok(journal_end(db, &error), error);
    return number;
}

START_TEST(every_kind_of_argument_comes_back)
{
    const oa_json *json = test_json(JSON({"a": [1]})), *decoded = NULL;
    sql *db = journal_read(store);
    sql_row *row =
        sql_first(db, "SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?", INT64_MIN, 0.5, OA_STR("a\0'b"), "", (oa_str){0},
                  (oa_opt_int){0}, oa_some_int(0), sql_blob(OA_STR("\xff")), sql_json(&oa_any_descriptor, &json), true);
    ck_assert_ptr_nonnull(row);
    ck_assert_int_eq(sql_int(row, 0), INT64_MIN);
    ck_assert_double_eq(sql_double(row, 1), 0.5);
    ck_assert(oa_str_equal(sql_text(row, 2, test_arena()), OA_STR("a\0'b")));
    ck_assert_pstr_eq(sql_text(row, 3, test_arena()).ptr, "");
    ck_assert_ptr_null(sql_text(row, 4, test_arena()).ptr);
    ck_assert(!sql_opt_int(row, 5).set && sql_opt_int(row, 6).set);
    assert_str(sql_text(row, 7, test_arena()), "\xff");
    ck_assert(sql_decode(row, 8, &oa_any_descriptor, test_arena(), &decoded) && oa_json_equal(decoded, json));
    ck_assert_int_eq(sql_int(row, 9), 1);
    ck_assert(!sql_next(row) && !sql_next(row));
    assert_ok(journal_end(db, &error), error);
}
END_TEST

START_TEST(the_first_failure_sticks_and_undoes_the_write)
{
    sql *db = journal_write(store);
    ck_assert_int_eq(sql_run(db, "INSERT INTO pets VALUES (?)", "rex"), 1);
    ck_assert_int_eq(sql_run(db, "INSERT INTO pets VALUES (?)", "rex"), 0);
    ck_assert_ptr_null(sql_first(db, "SELECT 1"));
    sql_fail(db, OA_ERROR_CONFLICT, "later");
    ck_assert(!journal_end(db, &error));
    assert_contains(error.message, "UNIQUE");
    ck_assert_int_eq(read_number("SELECT count(*) FROM pets"), 0);
    assert_ok(try_write("INSERT INTO pets VALUES ('rex')"), error);
}
END_TEST

START_TEST(mistakes_and_damage_are_reported)
{
    ck_assert(!try_write("INSERT INTO pets VALUES (?)"));
    assert_contains(error.message, "0 arguments, not 1");

    sql *db = journal_read(store);
    ck_assert_ptr_null(sql_parse(sql_first(db, "SELECT '{' AS body"), 0, test_arena()));
    ck_assert(!journal_end(db, &error));
    assert_contains(error.message, "damaged body");

    db = journal_read(store);
    sql_run(db, "DELETE FROM pets");
    ck_assert(!journal_end(db, &error));
    assert_contains(error.message, "readonly");
}
END_TEST

START_TEST(a_reader_neither_waits_for_a_writer_nor_sees_it)
{
    sql *writer = journal_write(store);
    sql_run(writer, "INSERT INTO pets VALUES ('rex')");
    sql *reader = journal_read(store);
    ck_assert_int_eq(sql_number(reader, "SELECT count(*) FROM pets"), 0);
    assert_ok(journal_end(writer, &error), error);
    ck_assert_int_eq(sql_number(reader, "SELECT count(*) FROM pets"), 0);
    assert_ok(journal_end(reader, &error), error);
    ck_assert_int_eq(read_number("SELECT count(*) FROM pets"), 1);
}
END_TEST

START_TEST(migrations_go_forward_whole_or_not_at_all)
{
    assert_ok(try_write("INSERT INTO pets VALUES ('rex')"), error);
    ck_assert(!journal_migrate(store, "pets", steps, 3, &error));
    ck_assert_int_eq(read_number("SELECT count(*) FROM sqlite_schema WHERE name = 'toys'"), 0);
    assert_ok(journal_migrate(store, "pets", steps, 2, &error), error);
    assert_ok(journal_migrate(store, "pets", steps, 2, &error), error);
    ck_assert_int_eq(read_number("SELECT legs FROM pets"), 4);

    ck_assert(!journal_migrate(store, "pets", steps, 1, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_CONFLICT);
    assert_contains(error.message, "newer Conifer (its pets format is 2");
}
END_TEST

static const char *const spoilers[][2] = {
    {"UPDATE formats SET version = 999 WHERE module = 'journal'", "newer Conifer"},
    {"PRAGMA application_id = 7", "some other program's"},
};

START_TEST(a_newer_or_foreign_file_is_refused_untouched)
{
    assert_ok(try_write(spoilers[_i][0]), error);
    journal_close(store);
    const char *before = test_run("cksum", "journal.db").out;
    store = journal_open(".", &now, &error);
    ck_assert_ptr_null(store);
    assert_contains(error.message, spoilers[_i][1]);
    ck_assert_str_eq(test_run("cksum", "journal.db").out, before);
}
END_TEST

START_TEST(a_file_that_is_no_database_is_named_and_kept)
{
    test_write_file("other/journal.db", "Dear diary, today I was mistaken for a database.");
    ck_assert_ptr_null(journal_open("other", &now, &error));
    assert_contains(error.message, "other/journal.db is damaged: file is not a database");
    assert_contains(test_read_file("other/journal.db"), "Dear diary");
}
END_TEST

START_TEST(the_files_are_private)
{
    ck_assert_str_eq(test_run("stat", "-c%a", "journal.db", "journal.db-wal").out, "600\n600\n");
}
END_TEST

static const char *mint(char letter)
{
    sql *db = journal_write(store);
    oa_str id = journal_next_id(db, letter, test_arena());
    assert_ok(journal_end(db, &error), error);
    return id.ptr;
}

START_TEST(ids_go_on_after_a_restart)
{
    ck_assert_str_eq(mint('t'), "t1");
    ck_assert_str_eq(mint('r'), "r1");
    tear_down();
    set_up();
    ck_assert_str_eq(mint('t'), "t2");

    ck_assert_int_eq(journal_id_number(OA_STR("t42"), 't'), 42);
    const char *others[] = {"", "t", "r42", "t042", "t-1", "t4x", "t99999999999999999999"};
    for (size_t i = 0; i < OA_COUNT(others); i++)
        ck_assert_int_eq(journal_id_number(oa_cstr(others[i]), 't'), 0);
}
END_TEST

START_TEST(acts_are_only_added)
{
    sql *db = journal_write(store);
    journal_record(db, "pet.fed", OA_STR("rex"), NULL, NULL);
    assert_ok(journal_end(db, &error), error);
    ck_assert(!try_write("UPDATE acts SET kind = 'pet.starved'"));
    ck_assert(!try_write("DELETE FROM acts"));
    ck_assert_int_eq(read_number("SELECT at FROM acts WHERE kind = 'pet.fed' AND subject = 'rex'"), 1234);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("journal");
    TCase *tests = test_case(suite, "journal");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, every_kind_of_argument_comes_back);
    tcase_add_test(tests, the_first_failure_sticks_and_undoes_the_write);
    tcase_add_test(tests, mistakes_and_damage_are_reported);
    tcase_add_test(tests, a_reader_neither_waits_for_a_writer_nor_sees_it);
    tcase_add_test(tests, migrations_go_forward_whole_or_not_at_all);
    tcase_add_loop_test(tests, a_newer_or_foreign_file_is_refused_untouched, 0, OA_COUNT(spoilers));
    tcase_add_test(tests, a_file_that_is_no_database_is_named_and_kept);
    tcase_add_test(tests, the_files_are_private);
    tcase_add_test(tests, ids_go_on_after_a_restart);
    tcase_add_test(tests, acts_are_only_added);
    return suite;
}
