#include "tests/support/clock.h"
#include "tests/support/host.h"

#include <sqlite3.h>
#include <stdlib.h>

#define SESSIONS "/agent/v1/sessions"
#define WINDOW (30 * MS_PER_SECOND)

static test_host *host;

typedef struct ticket {
    const char *id;
    const char *secret;
} ticket;

static void set_up(void)
{
    test_clock_stop();
    host = test_host_start(NULL);
}

static void tear_down(void)
{
    test_host_stop(host);
}

static void restart_with(const char *settings)
{
    test_write_file(test_format("%s/config.toml", getenv("CONIFER_HOME")), test_format("[serve]\n%s\n", settings));
    test_host_restart(host);
}

static ticket ticket_in(test_reply reply)
{
    assert_status(reply, 201);
    return (ticket){test_text_at(reply.json, "/id"), test_text_at(reply.json, "/secret")};
}

static test_reply try_register(void)
{
    return test_post(host, SESSIONS, JSON({"kind": "external", "name": "builder"}));
}

static ticket enrol(void)
{
    return ticket_in(try_register());
}

static test_reply report(ticket session, const char *verb, const char *body)
{
    return test_post(host, test_format(SESSIONS "/%s/%s", session.id, verb), body, .content_type = "application/json",
                     .headers = session.secret ? TEST_HEADERS("x-conifer-session-secret", session.secret) : NULL);
}

static const oa_json *feed(void)
{
    test_reply reply = test_get(host, SESSIONS);
    assert_status(reply, 200);
    return test_at(reply.json, "/sessions");
}

/* The newest session's row, or NULL if the feed has the host's alone. */
static const oa_json *row(void)
{
    return test_at(feed(), "/1");
}

static test_reply receipt(ticket session)
{
    return test_get(host, test_format(SESSIONS "/%s/receipt", session.id));
}

static const char *violation_paths(test_reply reply)
{
    assert_status(reply, 400);
    oa_buf paths = {.arena = test_arena()};
    oa_json_array violations = oa_json_items(test_at(reply.json, "/error/violations"));
    for (size_t i = 0; i < violations.count; i++)
        oa_buf_printf(&paths, "%s ", test_text_at(&violations.items[i], "/path"));
    return oa_buf_str(&paths).ptr;
}

START_TEST(a_row_holds_what_was_declared_and_the_derived_client)
{
    test_reply reply = test_post(host, SESSIONS,
                                 JSON({"kind": "external", "name": "a\"b", "harness": "mine", "cwd": "/w", "color": 1}),
                                      .headers = TEST_HEADERS("x-conifer-client", "hook/1.0"));
    ck_assert_int_eq(test_int_at(reply.json, "/heartbeat_secs"), 30);
    assert_json(row(), test_format(JSON({"id": "%s", "kind": "external", "name": "a\"b", "state": "running", "cwd": "/w",
                                         "started_ts": 1893456000, "cancellable": false, "harness": "mine", "client": "hook/1.0"}),
                                        ticket_in(reply).id));

    ticket plain = enrol();
    assert_json(row(), test_format(JSON({"id": "%s", "kind": "external", "name": "builder", "state": "running",
                                         "started_ts": 1893456000, "cancellable": false}),
                                        plain.id));
}
END_TEST

START_TEST(ids_and_secrets_are_random_even_at_one_instant)
{
    ticket first = enrol(), second = enrol();
    ck_assert_int_eq(first.id[0], 'x');
    ck_assert_uint_eq(strspn(first.id + 1, "0123456789"), strlen(first.id) - 1);
    ck_assert_int_ne(strncmp(first.id, second.id, strlen(first.id) - 6), 0);
    ck_assert_str_ne(first.secret, second.secret);
}
END_TEST

static const char *const bad_registrations[][2] = {
    {"{}", "/kind /name "},
    {"[]", " "},
    {JSON({"kind": "task", "name": " "}), "/kind /name "},
     {JSON({"kind": "external", "name": 1, "client": "x", "route": {}, "stale": false, "tokens": {}, "tokens_claimed": {},
           "id": "t1", "state": "failed", "reporter": "host"}),
                      "/name /client /route /stale /tokens /tokens_claimed /id /state /reporter "},
};

START_TEST(a_bad_registration_is_refused_whole_with_every_fault)
{
    ck_assert_str_eq(violation_paths(test_post(host, SESSIONS, bad_registrations[_i][0])), bad_registrations[_i][1]);
    ck_assert_ptr_null(row());
}
END_TEST

START_TEST(a_registration_must_be_json_of_a_modest_size)
{
    assert_status(test_post(host, SESSIONS, "{"), 400);
    assert_status(test_post(host, SESSIONS, "", .content_type = "application/json"), 400);
    const char *body = test_format(JSON({"kind": "external", "name": "%0201d", "cwd": "%04097d"}), 0, 0);
    ck_assert_str_eq(violation_paths(test_post(host, SESSIONS, body)), "/name /cwd ");
}
END_TEST

START_TEST(all_three_routes_require_the_json_content_type)
{
    ticket session = enrol();
    const char *const *secret = TEST_HEADERS("x-conifer-session-secret", session.secret);
    const char *heartbeat = test_format(SESSIONS "/%s/heartbeat", session.id);
    assert_status(test_post(host, SESSIONS, JSON({"kind": "external", "name": "a"}), .content_type = "text/plain"),
                            415);
    assert_status(test_post(host, heartbeat, "", .content_type = "text/plain", .headers = secret), 415);
    assert_status(test_post(host, test_format(SESSIONS "/%s/end", session.id),
                            JSON({"outcome": "failed"}), .content_type = "text/plain", .headers = secret), 415);
    assert_status(test_post(host, heartbeat, "", .content_type = "Application/JSON; charset=utf-8", .headers = secret),
                  200);

    test_reply preflight = test_send(host, (test_request){.method = "OPTIONS",
                                                          .path = SESSIONS,
                                                          .headers = TEST_HEADERS("Origin", "https://example.com")});
    assert_status(preflight, 403);
    ck_assert_ptr_null(test_header(preflight, "Access-Control-Allow-Origin"));
}
END_TEST

START_TEST(the_registry_holds_64_and_frees_ended_and_lost_places)
{
    ticket first = enrol();
    for (int i = 1; i < 64; i++)
        enrol();
    assert_refused(try_register(), 429, "at most 64");
    assert_status(report(first, "end", JSON({"outcome": "completed"})), 200);
    enrol();
    assert_status(try_register(), 429);
    test_clock_advance(10 * WINDOW);
    enrol();
    ck_assert_uint_eq(oa_json_items(feed()).count, 2);
}
END_TEST

START_TEST(a_heartbeat_changes_only_what_it_names_and_claims_stay_claims)
{
    ticket session = enrol();
    assert_status(report(session, "heartbeat", JSON({"tokens": {}})), 200);
    ck_assert_ptr_null(test_at(row(), "/tokens_claimed"));
    assert_status(report(session, "heartbeat",
                         JSON({"status": "waiting", "last_event": "idle", "tokens": {"prompt": 5, "completion": 1}})),
                         200);
    assert_status(report(session, "heartbeat", JSON({"tokens": {"prompt": 9}})), 200);
    assert_status(report(session, "heartbeat", ""), 200);
    ck_assert_str_eq(test_text_at(row(), "/state"), "waiting");
    ck_assert_str_eq(test_text_at(row(), "/last_event"), "idle");
    assert_json(test_at(row(), "/tokens_claimed"), JSON({"prompt": 9, "completion": 1}));
    ck_assert_ptr_null(test_at(row(), "/tokens"));
    ck_assert_int_eq(test_int_at(test_get(host, "/host/v1/telemetry").json, "/tokens/prompt"), 0);

    assert_status(report(session, "heartbeat", JSON({"status": "running"})), 200);
    ck_assert_str_eq(test_text_at(row(), "/state"), "running");
    assert_status(report(session, "end", JSON({"outcome": "completed"})), 200);
    ck_assert_ptr_null(strstr(receipt(session).body, "tokens"));
}
END_TEST

START_TEST(a_bad_report_changes_nothing)
{
    ticket session = enrol();
    const oa_json *before = row();
    const char *claims = test_format(JSON({"status": "review", "last_event": "%0201d"}), 0);
    ck_assert_str_eq(violation_paths(report(session, "heartbeat", claims)), "/status /last_event ");
    ck_assert_str_eq(violation_paths(report(session, "heartbeat", JSON({"status": "completed"}))), "/status ");
    ck_assert_str_eq(violation_paths(
        report(session, "heartbeat", JSON({"status": "waiting", "tokens": {"prompt": -1}}))), "/tokens/prompt ");
    ck_assert_str_eq(violation_paths(
        report(session, "end", test_format(JSON({"outcome": "won", "summary": "%0501d"}), 0))), "/outcome /summary ");
    ck_assert(oa_json_equal(row(), before));
}
END_TEST

static const char *const verbs[] = {"heartbeat", "end"};

START_TEST(only_the_registrant_may_write)
{
    ticket other = enrol(), session = enrol();
    const char *secrets[] = {NULL, "guess", other.secret};
    for (size_t i = 0; i < OA_COUNT(secrets); i++)
        assert_refused(report((ticket){session.id, secrets[i]}, verbs[_i],
                              JSON({"outcome": "failed", "status": "waiting"})), 401, "x-conifer-session-secret");
    assert_status(report((ticket){session.id, NULL}, verbs[_i], "not even JSON"), 401);
    ck_assert_str_eq(test_text_at(row(), "/id"), session.id);
    ck_assert_str_eq(test_text_at(row(), "/state"), "running");
    assert_status(report((ticket){"x123", session.secret}, verbs[_i], JSON({"outcome": "failed"})), 404);
}
END_TEST

START_TEST(the_hosts_own_sessions_take_no_reports)
{
    const char *ids[] = {"t1", "r1", "host"};
    for (size_t i = 0; i < OA_COUNT(ids); i++) {
        assert_refused(report((ticket){.id = ids[i]}, "heartbeat", "{}"), 409, "not an external session");
        assert_refused(report((ticket){.id = ids[i]}, "end", JSON({"outcome": "failed"})), 404,
                              "not an external session");
    }
}
END_TEST

START_TEST(a_session_is_stale_after_three_windows_until_it_reports)
{
    ticket session = enrol();
    assert_status(report(session, "heartbeat", JSON({"status": "waiting"})), 200);
    test_clock_advance(3 * WINDOW - 1);
    ck_assert_ptr_null(test_at(row(), "/stale"));
    test_clock_advance(1);
    assert_json(test_at(row(), "/stale"), "true");
    ck_assert_str_eq(test_text_at(row(), "/last_event"), "no heartbeat for 90s");
    ck_assert_str_eq(test_text_at(row(), "/state"), "waiting");

    test_clock_advance(7 * WINDOW - 1);
    assert_status(report(session, "heartbeat", "{}"), 200);
    test_clock_advance(WINDOW);
    ck_assert(row() && !test_at(row(), "/stale") && !test_at(row(), "/last_event"));
}
END_TEST

static const int64_t delays[] = {0, MS_PER_DAY};

START_TEST(a_session_closes_after_ten_windows_with_no_outcome)
{
    ticket session = enrol();
    test_clock_advance(10 * WINDOW + delays[_i]);
    ck_assert_ptr_null(row());
    assert_refused(report(session, "heartbeat", "{}"), 404, "closed");
    assert_status(report(session, "end", JSON({"outcome": "completed"})), 404);
    assert_json(receipt(session).json, test_format(JSON({"session_id": "%s", "kind": "external", "name": "builder",
        "end_reason": "heartbeat_lost", "started_ts": 1893456000, "ended_ts": 1893456300, "reporter": "client"}),
                                                        session.id));
    ck_assert_ptr_null(row());
}
END_TEST

START_TEST(an_ended_session_lives_on_as_its_receipt_alone)
{
    ticket session = enrol();
    assert_refused(receipt(session), 404, "has not ended");
    test_clock_advance(5 * MS_PER_SECOND);
    assert_status(report(session, "end", JSON({"outcome": "cancelled", "exit_code": 130, "summary": "stopped"})), 200);
    assert_status(report(session, "end", JSON({"outcome": "completed"})), 404);
    assert_status(report(session, "heartbeat", "{}"), 404);

    test_host_kill(host);
    test_host_restart(host);
    ck_assert_ptr_null(row());
    assert_json(receipt(session).json,
                test_format(JSON({"session_id": "%s", "kind": "external", "name": "builder",
        "outcome": "cancelled", "started_ts": 1893456000, "ended_ts": 1893456005, "reporter": "client",
        "evidence": {"exit_code": 130, "summary": "stopped"}}),
                                  session.id));
}
END_TEST

START_TEST(a_session_survives_kill_9_and_keeps_the_window_that_it_was_promised)
{
    ticket session = enrol();
    assert_status(report(session, "heartbeat", JSON({"tokens": {"prompt": 5}})), 200);
    test_host_kill(host);
    test_clock_advance(WINDOW);
    restart_with("heartbeat_secs = 1\nmax_external_sessions = 2");
    ck_assert_int_eq(test_int_at(row(), "/tokens_claimed/prompt"), 5);
    ck_assert_ptr_null(test_at(row(), "/stale"));
    assert_status(report(session, "heartbeat", "{}"), 200);
    ck_assert_int_eq(test_int_at(try_register().json, "/heartbeat_secs"), 1);
    assert_status(try_register(), 429);
}
END_TEST

START_TEST(the_secret_is_kept_nowhere_and_opens_nothing_else)
{
    host->flags = TEST_HEADERS("--auth-token", "sesame");
    host->token = "sesame";
    restart_with("");
    ticket session = enrol();
    assert_status(report(session, "heartbeat", "{}"), 200);
    assert_status(test_get(host, SESSIONS, .token = session.secret), 401);

    ck_assert_ptr_null(strstr(test_get(host, SESSIONS).body, session.secret));
    ck_assert_ptr_null(strstr(test_host_log(host), session.secret));
    ck_assert_int_eq(test_run("grep", "-rq", session.id, getenv("CONIFER_HOME")).status, 0);
    ck_assert_int_eq(test_run("grep", "-rq", session.secret, getenv("CONIFER_HOME")).status, 1);
}
END_TEST

START_TEST(a_feed_whose_history_cannot_be_read_fails_whole)
{
    assert_status(test_post(host, "/agent/v1/tasks", JSON({"task": "Be history."})), 200);
    enrol();
    sqlite3 *journal;
    ck_assert_int_eq(sqlite3_open(test_home_path("journal.db"), &journal), SQLITE_OK);
    sqlite3_busy_timeout(journal, 60000);
    ck_assert_int_eq(sqlite3_exec(journal, "UPDATE sessions SET session = '{' WHERE id = 't1'", NULL, NULL, NULL),
                     SQLITE_OK);
    sqlite3_close(journal);
    assert_refused(test_get(host, SESSIONS), 500, "journal");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("external_sessions");
    TCase *tests = test_case(suite, "external_sessions");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_row_holds_what_was_declared_and_the_derived_client);
    tcase_add_test(tests, ids_and_secrets_are_random_even_at_one_instant);
    tcase_add_loop_test(tests, a_bad_registration_is_refused_whole_with_every_fault, 0, OA_COUNT(bad_registrations));
    tcase_add_test(tests, a_registration_must_be_json_of_a_modest_size);
    tcase_add_test(tests, all_three_routes_require_the_json_content_type);
    tcase_add_test(tests, the_registry_holds_64_and_frees_ended_and_lost_places);
    tcase_add_test(tests, a_heartbeat_changes_only_what_it_names_and_claims_stay_claims);
    tcase_add_test(tests, a_bad_report_changes_nothing);
    tcase_add_loop_test(tests, only_the_registrant_may_write, 0, OA_COUNT(verbs));
    tcase_add_test(tests, the_hosts_own_sessions_take_no_reports);
    tcase_add_test(tests, a_session_is_stale_after_three_windows_until_it_reports);
    tcase_add_loop_test(tests, a_session_closes_after_ten_windows_with_no_outcome, 0, OA_COUNT(delays));
    tcase_add_test(tests, an_ended_session_lives_on_as_its_receipt_alone);
    tcase_add_test(tests, a_session_survives_kill_9_and_keeps_the_window_that_it_was_promised);
    tcase_add_test(tests, the_secret_is_kept_nowhere_and_opens_nothing_else);
    tcase_add_test(tests, a_feed_whose_history_cannot_be_read_fails_whole);
    return suite;
}
