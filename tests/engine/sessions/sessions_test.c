/* The Host's own sessions. External ones are tested through their routes. */
#include "engine/sessions/sessions.h"

#include "engine/journal/connection.h"
#include "engine/sessions/external.h"
#include "tests/support/test.h"

#define ROUTE "\"route\": {\"lane\": \"local\", \"model\": \"tiny\", \"endpoint\": \"host:local\"}"

static wall_clock now = {.stopped_at = 1000 * MS_PER_SECOND};
static sessions_options options = {.clock = &now, .root = "/app", .heartbeat_secs = 30, .max_external = 8};
static sessions *board;
static oa_error error;

static void set_up(void)
{
    options.journal = journal_open(".", &now, &error);
    assert_ok(options.journal && (board = sessions_open(&options, &error)), error);
}

static void tear_down(void)
{
    sessions_close(board);
    journal_close(options.journal);
}

static void restart(void)
{
    tear_down();
    set_up();
}

/* Runs calls that use `db` as one write, which should succeed. */
#define WRITE(...)                                 \
    do {                                           \
        sql *db = journal_write(options.journal);  \
        __VA_ARGS__;                               \
        assert_ok(journal_end(db, &error), error); \
    } while (0)

static oa_str begin(sql *db, char letter)
{
    session_start start = {
        .id = journal_next_id(db, letter, test_arena()),
        .kind = letter == 't' ? HOST_SESSION_KIND_TASK : HOST_SESSION_KIND_WORKFLOW_RUN,
        .name = OA_STR("job"),
        .model = OA_STR("tiny"),
        .cancellable = letter == 'r',
    };
    sessions_begin(board, db, &start);
    return start.id;
}

static void complete(sql *db, oa_str id)
{
    sessions_end(board, db, id, &(session_end){.outcome = HOST_WORK_RECEIPT_OUTCOME_COMPLETED});
}

static void await_input(sql *db, oa_str id)
{
    sessions_suspend(board, db, id,
                     (session_park){HOST_SESSION_WAITING_ON_INPUT, HOST_SESSION_SUSPEND_KIND_INTERIOR_GATE, 0});
}

static host_session_list feed(void)
{
    host_session_list rows;
    assert_ok(sessions_list(board, OA_STR("tiny"), test_arena(), &rows, &error), error);
    return rows;
}

static const oa_json *row(size_t index)
{
    host_session_list rows = feed();
    ck_assert_uint_lt(index, rows.count);
    return host_session_to_json(&rows.items[index], test_arena());
}

static const char *feed_ids(void)
{
    oa_buf ids = {.arena = test_arena()};
    host_session_list rows = feed();
    for (size_t i = 0; i < rows.count; i++)
        oa_buf_printf(&ids, "%s%s", i > 0 ? " " : "", rows.items[i].id.ptr);
    return oa_buf_str(&ids).ptr;
}

static const oa_json *receipt(const char *id)
{
    host_work_receipt found;
    assert_ok(sessions_receipt(board, oa_cstr(id), test_arena(), &found, &error), error);
    return host_work_receipt_to_json(&found, test_arena());
}

START_TEST(the_host_row_names_its_model_and_its_start)
{
    clock_advance(&now, MS_PER_HOUR);
    assert_json(row(0), "{\"id\": \"host\", \"kind\": \"host\", \"name\": \"tiny\", \"state\": \"running\","
                        "\"started_ts\": 1000, \"cancellable\": false, \"cwd\": \"/app\"," ROUTE "}");
}
END_TEST

START_TEST(a_task_shows_only_what_its_state_allows)
{
    WRITE(begin(db, 't'));
    assert_json(row(1), "{\"id\": \"t1\", \"kind\": \"task\", \"name\": \"job\", \"state\": \"running\","
                        "\"started_ts\": 1000, \"cancellable\": false, \"cwd\": \"/app\"," ROUTE "}");

    clock_advance(&now, 2500);
    session_end end = {.outcome = HOST_WORK_RECEIPT_OUTCOME_COMPLETED, .model = OA_STR("tiny")};
    WRITE(sessions_add_tokens(board, db, OA_STR("t1"), 10, 1), sessions_add_tokens(board, db, OA_STR("t1"), 20, 2),
          sessions_end(board, db, OA_STR("t1"), &end));
    assert_json(row(1), JSON({"id": "t1", "kind": "task", "name": "job", "state": "completed", "ok": true,
                              "ended_ts": 1002, "ms": 2500, "tokens": {"prompt": 30, "completion": 3}}));
    assert_json(receipt("t1"),
                "{\"session_id\": \"t1\", \"kind\": \"task\", \"name\": \"job\", \"outcome\": \"completed\","
                "\"started_ts\": 1000, \"ended_ts\": 1002, \"reporter\": \"host\","
                "\"tokens\": {\"prompt\": 30, \"completion\": 3}," ROUTE "}");
}
END_TEST

START_TEST(a_receipt_invents_no_route_tokens_or_cost)
{
    session_start retry = {OA_STR("r2"), HOST_SESSION_KIND_WORKFLOW_RUN, OA_STR("job"), OA_STR("tiny"), OA_STR("r1"),
                           true};
    WRITE(sessions_begin(board, db, &retry), complete(db, retry.id));
    assert_json(receipt("r2"),
                JSON({"session_id": "r2", "kind": "workflow_run", "name": "job", "outcome": "completed",
                                     "started_ts": 1000, "ended_ts": 1000, "reporter": "host",
                                     "evidence": {"retried_from": "r1"}}));
}
END_TEST

START_TEST(a_run_pauses_parks_and_wakes_across_a_restart)
{
    oa_str id = OA_STR("r1");
    WRITE(begin(db, 'r'), sessions_set_paused(board, db, id, true, (oa_str){0}));
    assert_json(oa_json_get(row(1), "state"), "\"paused\"");
    WRITE(sessions_set_paused(board, db, id, false, OA_STR("auto-resumed after 300s")));
    assert_json(oa_json_get(row(1), "last_event"), "\"auto-resumed after 300s\"");

    WRITE(await_input(db, id));
    restart();
    assert_json(row(1), JSON({"id": "r1", "kind": "workflow_run", "name": "job", "state": "suspended",
                              "waiting_on": "input", "suspend_kind": "interior_gate"}));
    WRITE(sessions_wake(board, db, id, (oa_str){0}, false));
    assert_json(row(1), JSON({"id": "r1", "kind": "workflow_run", "name": "job", "state": "running", "started_ts": 1000,
                              "cancellable": false, "cwd": "/app"}));

    session_park armed = {HOST_SESSION_WAITING_ON_TIME, HOST_SESSION_SUSPEND_KIND_ENTRY_TIME_GATE, 0};
    WRITE(sessions_suspend(board, db, id, armed));
    assert_json(oa_json_get(row(1), "wrapper_cycle"), "0");
}
END_TEST

START_TEST(a_step_out_of_turn_fails_its_transaction)
{
    WRITE(complete(db, begin(db, 'r')));
    sql *db = journal_write(options.journal);
    begin(db, 't');
    sessions_wake(board, db, OA_STR("r1"), (oa_str){0}, false);
    ck_assert(!journal_end(db, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_CONFLICT);
    ck_assert_str_eq(error.message, "r1 is completed");
    ck_assert_str_eq(feed_ids(), "host r1");
}
END_TEST

START_TEST(cancelled_shows_as_failed_unless_the_flag_is_set)
{
    session_end end = {.outcome = HOST_WORK_RECEIPT_OUTCOME_CANCELLED, .steps = oa_some_int(2)};
    WRITE(sessions_end(board, db, begin(db, 'r'), &end));
    assert_json(row(1), JSON({"id": "r1", "kind": "workflow_run", "name": "job", "state": "failed", "ok": false,
                              "ended_ts": 1000, "ms": 0, "steps": 2}));
    assert_json(oa_json_get(receipt("r1"), "outcome"), "\"cancelled\"");
    options.emit_cancelled_state = true;
    restart();
    assert_json(oa_json_get(row(1), "state"), "\"cancelled\"");
}
END_TEST

START_TEST(what_a_dead_host_left_live_has_failed)
{
    WRITE(begin(db, 't'), sessions_set_paused(board, db, begin(db, 'r'), true, (oa_str){0}));
    clock_advance(&now, MS_PER_MINUTE);
    restart();
    ck_assert_str_eq(feed_ids(), "host r1 t1");
    assert_json(row(2),
                JSON({"id": "t1", "kind": "task", "name": "job", "state": "failed", "ok": false, "ended_ts": 1060}));
    assert_json(receipt("r1"),
                JSON({"session_id": "r1", "kind": "workflow_run", "name": "job", "outcome": "failed",
                                     "end_reason": "host_died", "started_ts": 1000, "ended_ts": 1060, "reporter": "host"}));
}
END_TEST

START_TEST(the_feed_is_live_then_suspended_then_history_whatever_the_clock_does)
{
    WRITE(begin(db, 't'), complete(db, begin(db, 't')), begin(db, 't'), await_input(db, begin(db, 'r')));
    clock_advance(&now, -MS_PER_MINUTE);
    WRITE(complete(db, OA_STR("t1")), begin(db, 't'), await_input(db, begin(db, 'r')),
          sessions_add_tokens(board, db, OA_STR("t3"), 1, 1));
    ck_assert_str_eq(feed_ids(), "host t4 t3 r2 r1 t1 t2");
    assert_json(oa_json_get(row(5), "ms"), "0");
}
END_TEST

static const struct {
    const char *id;
    oa_error_kind kind;
    const char *why;
} cancellations[] = {
    {"r1", OA_ERROR_NONE, ""},
    {"r2", OA_ERROR_CONFLICT, "resumed run"},
    {"r3", OA_ERROR_NOT_FOUND, "suspended"},
    {"r4", OA_ERROR_NOT_FOUND, "already finished"},
    {"r5", OA_ERROR_NOT_FOUND, "no live session"},
    {"t1", OA_ERROR_CONFLICT, "is a task"},
    {"host", OA_ERROR_CONFLICT, "interrupt its turn, or stop the Host process"},
};

START_TEST(only_a_live_first_segment_can_be_cancelled)
{
    WRITE(begin(db, 't'), begin(db, 'r'), await_input(db, begin(db, 'r')), await_input(db, begin(db, 'r')),
          complete(db, begin(db, 'r')), sessions_wake(board, db, OA_STR("r2"), (oa_str){0}, false));
    oa_error refusal = {0};
    bool allowed = sessions_check_cancellable(board, oa_cstr(cancellations[_i].id), test_arena(), &refusal);
    ck_assert(allowed == (cancellations[_i].kind == OA_ERROR_NONE));
    ck_assert_int_eq(refusal.kind, cancellations[_i].kind);
    assert_contains(refusal.message, cancellations[_i].why);
}
END_TEST

static void add_history(int count)
{
    WRITE(for (int i = 0; i < count; i++) complete(db, begin(db, 't')));
}

START_TEST(history_is_cut_but_old_receipts_stay)
{
    add_history(SESSIONS_HISTORY_LIMIT + 1);
    host_session_list rows = feed();
    ck_assert_uint_eq(rows.count, 1 + SESSIONS_HISTORY_LIMIT);
    assert_str(rows.items[SESSIONS_HISTORY_LIMIT].id, "t2");
    assert_json(oa_json_get(receipt("t1"), "outcome"), "\"completed\"");
}
END_TEST

static int count_instruction(void *count)
{
    ++*(int *)count;
    return 0;
}

/* How many instructions SQLite runs for the feed. The one idle reader serves it. */
static int cost_of_feed(void)
{
    int instructions = 0;
    feed();
    sql *reader = journal_read(options.journal);
    assert_ok(journal_end(reader, &error), error);
    sqlite3_progress_handler(reader->handle, 1, count_instruction, &instructions);
    feed();
    sqlite3_progress_handler(reader->handle, 0, NULL, NULL);
    return instructions;
}

START_TEST(the_feed_does_the_same_work_however_long_the_history)
{
    add_history(300);
    int cost = cost_of_feed();
    ck_assert_int_gt(cost, SESSIONS_HISTORY_LIMIT);
    add_history(2700);
    ck_assert_int_eq(cost_of_feed(), cost);
}
END_TEST

/* Checks the plan of every statement on the table that the connection has compiled, and returns how many there are. */
static int check_plans(sql *db)
{
    int checked = 0;
    for (sqlite3_stmt *used = NULL, *plan; (used = sqlite3_next_stmt(db->handle, used));) {
        const char *text = sqlite3_sql(used);
        if (!strstr(text, " sessions "))
            continue;
        ck_assert_int_eq(sqlite3_prepare_v2(db->handle, test_format("EXPLAIN QUERY PLAN %s", text), -1, &plan, NULL),
                         0);
        while (sqlite3_step(plan) == SQLITE_ROW) {
            const char *step = (const char *)sqlite3_column_text(plan, 3);
            ck_assert_msg(!strstr(step, "SCAN") && !strstr(step, "TEMP B-TREE"), "%s: %s", step, text);
        }
        sqlite3_finalize(plan);
        checked++;
    }
    assert_ok(journal_end(db, &error), error);
    return checked;
}

START_TEST(no_statement_scans_or_sorts_the_table)
{
    add_history(1);
    host_register_session_reply ticket;
    host_external_session_registration other = {.name = OA_STR("other")};
    assert_ok(external_register(board, &other, (oa_str){0}, test_arena(), &ticket, &error), error);
    feed();
    receipt("t1");
    ck_assert_int_ge(check_plans(journal_read(options.journal)), 3);
    ck_assert_int_ge(check_plans(journal_write(options.journal)), 8);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sessions");
    TCase *tests = test_case(suite, "sessions");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_host_row_names_its_model_and_its_start);
    tcase_add_test(tests, a_task_shows_only_what_its_state_allows);
    tcase_add_test(tests, a_receipt_invents_no_route_tokens_or_cost);
    tcase_add_test(tests, a_run_pauses_parks_and_wakes_across_a_restart);
    tcase_add_test(tests, a_step_out_of_turn_fails_its_transaction);
    tcase_add_test(tests, cancelled_shows_as_failed_unless_the_flag_is_set);
    tcase_add_test(tests, what_a_dead_host_left_live_has_failed);
    tcase_add_test(tests, the_feed_is_live_then_suspended_then_history_whatever_the_clock_does);
    tcase_add_loop_test(tests, only_a_live_first_segment_can_be_cancelled, 0, OA_COUNT(cancellations));
    tcase_add_test(tests, history_is_cut_but_old_receipts_stay);
    tcase_add_test(tests, the_feed_does_the_same_work_however_long_the_history);
    tcase_add_test(tests, no_statement_scans_or_sorts_the_table);
    return suite;
}
