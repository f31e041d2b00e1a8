/* What holds for any surface, shown on one whose rows never end. */
#include "engine/journal/connection.h"
#include "engine/observe/observe.h"
#include "tests/support/test.h"

static void try_to_write(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count, (void)values;
    sqlite3_result_int(call, sqlite3_exec(sqlite3_context_db_handle(call), "INSERT INTO one VALUES (2)", 0, 0, 0));
}

static bool open_memory(void *context, oa_arena *arena, surface_view *view, oa_error *error)
{
    (void)context, (void)arena;
    view->db = sql_connect(":memory:", SQLITE_OPEN_READWRITE);
    sql_script(view->db, "CREATE TABLE one (n); INSERT INTO one VALUES (1)");
    sqlite3_create_function(view->db->handle, "try_to_write", 0, SQLITE_UTF8, NULL, try_to_write, NULL, NULL);
    return sql_settle(view->db, error);
}

static const surface_field measures[] = {
    {.name = "endless", .sql = "count(*)", .detail = true},
    {.name = "written", .sql = "max(try_to_write())"},
};

static const surface endless = {
    .name = "git",
    .from = "one",
    .detail_from = "(WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT n FROM r)",
    .measures = measures,
    .measure_count = OA_COUNT(measures),
    .open = open_memory,
};

static bool always(void *context)
{
    (void)context;
    return true;
}

static host_observe_envelope run(const char *query, int64_t deadline_ms, bool (*cancelled)(void *))
{
    wall_clock clock = {0};
    observe *plane = observe_open(&clock, deadline_ms);
    observe_register(plane, &endless, NULL);
    observe_request request = {.arena = test_arena(), .cancelled = cancelled};
    host_observe_envelope envelope = observe_run_query(plane, &request, test_json(query));
    observe_close(plane);
    return envelope;
}

START_TEST(a_query_ends_at_its_deadline_or_when_its_caller_leaves)
{
    assert_str(run(JSON({"measures": ["endless"]}), 20, NULL).error->code, "TIMEOUT");
    assert_str(run(JSON({"measures": ["endless"]}), MS_PER_DAY, always).error->code, "CANCELLED");
}
END_TEST

START_TEST(a_query_cannot_write)
{
    host_observe_envelope envelope = run(JSON({"measures": ["written"]}), MS_PER_DAY, NULL);
    assert_json(envelope.data, test_format(JSON([{"written": %d}]), SQLITE_READONLY));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("observe guards");
    TCase *tests = test_case(suite, "guards");
    tcase_add_test(tests, a_query_ends_at_its_deadline_or_when_its_caller_leaves);
    tcase_add_test(tests, a_query_cannot_write);
    return suite;
}
