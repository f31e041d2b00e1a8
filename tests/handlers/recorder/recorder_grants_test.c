#include "tests/handlers/recorder/rig.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define HISTORY APP "/history"
#define BASE64URL "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

/* clang-format off */
START_TEST(arming_shows_a_token_once_with_the_consent_line_and_the_default_policy)
{
    test_clock_stop();
    test_host *host = test_host_start("--auth-token", "open-sesame");
    assert_json(test_get(host, RACKS).json, JSON({"data": {"racks": []}, "meta": {"schema_version": 1}, "error": null}));
    test_reply armed = test_put(host, APP, ARM);
    const char *token = test_text_at(armed.json, "/data/write_token");
    ck_assert_uint_eq(strlen(token), 43);
    ck_assert_uint_eq(strspn(token, BASE64URL), 43);
    assert_json(armed.json, test_format(JSON({
        "data": {"rack_id": "rack_app", "armed": true, "policy": {"days": 30, "max_bytes": 2147483648},
                 "write_token": "%s", "token_rotated": false, "armed_ms": 1893456000000,
                 "consent_line": "Prompts and replies in this rack are recorded on this machine."},
        "meta": {"rack_id": "rack_app", "schema_version": 1}, "error": null}), token));
    ck_assert_pstr_eq(test_header(armed, "Cache-Control"), "no-store");

    test_reply review = test_get(host, RACKS);
    assert_json(test_at(review.json, "/data/racks"), test_format(JSON([{
        "rack_id": "rack_app", "armed": true, "policy": {"days": 30, "max_bytes": 2147483648}, "health": "recording",
        "size_bytes": %lld, "turns": 0, "gaps": 0, "oldest_ts_ms": null, "newest_ts_ms": null, "last_ingest_ms": null,
        "armed_ms": 1893456000000, "tool_io_full": false}]), (long long)test_int_at(review.json, "/data/racks/0/size_bytes")));
    ck_assert(rig_home_holds("rack_app") && !rig_home_holds(token));
    ck_assert_ptr_null(strstr(test_host_log(host), token));
    test_host_stop(host);
}
END_TEST

START_TEST(a_bad_grant_is_refused_by_its_code_and_changes_nothing)
{
    static const char *const cases[][3] = {
        {JSON({"armed": true}), "INVALID_GRANT_LITERAL", "/armed"},
        {JSON({"armed": false}), "INVALID_GRANT_LITERAL", "/armed"},
        {JSON({"armed": "yes"}), "INVALID_GRANT_LITERAL", "/armed"},
        {JSON({"armed": "TRUE"}), "INVALID_GRANT_LITERAL", "/armed"},
        {JSON({"armed": 1}), "INVALID_GRANT_LITERAL", "/armed"},
        {"{}", "INVALID_GRANT_LITERAL", "/armed"},
        {JSON({"armed": "true", "tool_io_full": true}), "INVALID_GRANT_LITERAL", "/tool_io_full"},
        {JSON({"armed": "true", "policy": {"days": 0}}), "INVALID_POLICY", "/policy/days"},
        {JSON({"armed": "true", "policy": {"days": 366}}), "INVALID_POLICY", "/policy/days"},
        {JSON({"armed": "true", "policy": {"max_bytes": 67108863}}), "INVALID_POLICY", "/policy/max_bytes"},
        {JSON({"armed": "true", "policy": {"max_bytes": 34359738369}}), "INVALID_POLICY", "/policy/max_bytes"},
        {JSON({"armed": "false", "policy": {}}), "INVALID_POLICY", "disarm"},
        {JSON({"armed": "true", "owner": "me"}), "INVALID_BODY", "/owner"},
        {JSON({"armed": "true", "policy": {"weeks": 2}}), "INVALID_BODY", "/policy/weeks"},
        {JSON({"armed": {"Cookie": "x"}}), "INVALID_BODY", "/armed/Cookie"},
        {"[]", "INVALID_BODY", "the body"},
        {"{", "INVALID_BODY", "the body"},
    };
    rig app = rig_start(JSON({"armed": "true", "policy": {"days": 7}}));
    const char *before = oa_json_text(rig_row(app), test_arena()).ptr;
    for (size_t i = 0; i < OA_COUNT(cases); i++) {
        test_reply reply = test_put(app.host, APP, cases[i][0]);
        assert_code(reply, 400, cases[i][1]);
        assert_refused(reply, 400, cases[i][2]);
    }
    assert_json(rig_row(app), before);
    ck_assert_int_eq(test_int_at(rig_ingest(app, rig_turn(1, "hi")), "/accepted"), 1);

    test_reply all = test_put(app.host, RACKS "/Rack_App", JSON({"armed": "false", "policy": {"days": 0}, "owner": 1}));
    static const char *const told[] = {"rack_id", "/policy/days", "/owner", "disarm"};
    for (size_t i = 0; i < OA_COUNT(told); i++)
        assert_refused(all, 400, told[i]);
    ck_assert_uint_eq(oa_json_items(test_at(all.json, "/error/violations")).count, 4);
    test_host_stop(app.host);
}
END_TEST
/* clang-format on */

START_TEST(a_malformed_id_never_becomes_a_file_name)
{
    rig app = rig_start(ARM);
    const char *const ids[] = {
        "app", "rack_", "rack_A", "rack_a%2F..", "rack_a%00", "rack_a%0A", test_format("rack_%s", rig_repeat("a", 65))};
    for (size_t i = 0; i < OA_COUNT(ids); i++) {
        assert_refused(test_put(app.host, test_format(RACKS "/%s", ids[i]), ARM), 400, "rack_id");
        assert_code(test_delete(app.host, test_format(RACKS "/%s/history", ids[i])), 400, "INVALID_BODY");
    }
    assert_health(rig_arm(app.host, test_format("rack_%s", rig_repeat("a", 64)), ARM), "recording");
    test_host_stop(app.host);
}
END_TEST

START_TEST(arming_again_rotates_the_token_and_a_disarm_keeps_the_history)
{
    rig old = rig_start("{\"armed\": \"true\", \"policy\": {\"days\": 7}}");
    rig_ingest(old, rig_turn(1, "hi"));
    test_reply rotated = test_put(old.host, APP, ARM);
    assert_json(test_at(rotated.json, "/data/token_rotated"), "true");
    ck_assert_int_eq(test_int_at(rotated.json, "/data/policy/days"), 30);
    assert_code(rig_post(old, rig_batch(old, "")), 403, "WRITE_TOKEN_INVALID");

    rig app = old;
    app.token = test_text_at(rotated.json, "/data/write_token");
    rig_ingest(app, rig_turn(2, "hi"));
    assert_json(test_at(test_put(app.host, APP, DISARM).json, "/data"),
                "{\"rack_id\": \"rack_app\", \"armed\": false, \"armed_ms\": null,"
                " \"policy\": {\"days\": 30, \"max_bytes\": 2147483648}}");
    test_host_restart(app.host);
    assert_code(rig_post(app, rig_batch(app, rig_turn(3, "hi"))), 403, "NOT_ARMED");
    assert_health(app, "off");
    ck_assert_int_eq(test_int_at(rig_row(app), "/turns"), 2);

    assert_status(test_put(app.host, RACKS "/rack_never", DISARM), 200);
    assert_code(test_delete(app.host, RACKS "/rack_never/history"), 404, "UNKNOWN_RACK");
    test_host_stop(app.host);
}
END_TEST

START_TEST(every_operation_needs_the_bearer_and_is_closed_on_a_host_without_one)
{
    test_request requests[] = {{.method = "PUT", .path = APP, .body = ARM},
                               {.method = "GET", .path = RACKS},
                               {.method = "POST", .path = INGEST, .body = "{}"},
                               {.method = "DELETE", .path = HISTORY}};
    test_host *host = test_host_start(NULL);
    for (size_t i = 0; i < OA_COUNT(requests); i++)
        assert_refused(test_send(host, requests[i]), 403, "`conifer token`");
    test_host_stop(host);

    host = test_host_start("--auth-token", "open-sesame");
    for (size_t i = 0; i < 2 * OA_COUNT(requests); i++) {
        requests[i / 2].token = i % 2 ? "" : "wrong";
        assert_refused(test_send(host, requests[i / 2]), 401, "bearer");
    }
    test_host_stop(host);
}
END_TEST

START_TEST(a_purge_shreds_the_key_so_that_a_saved_store_cannot_be_read)
{
    rig app = rig_start(ARM);
    rig_ingest(app, rig_turn(1, "the plan"));
    test_host_stop(app.host);
    ck_assert_int_eq(test_run("cp", APP_STORE, test_path("saved.db")).status, 0);
    ck_assert_int_eq(link(APP_KEY, test_path("linked-key")), 0);
    const char *key = oa_str_copy(test_arena(), oa_str_trim(oa_cstr(test_read_file(APP_KEY)))).ptr;
    test_host_restart(app.host);

    long long size = test_int_at(rig_row(app), "/size_bytes");
    assert_json(test_at(test_delete(app.host, HISTORY, .as_operator = true).json, "/data"),
                test_format("{\"verb\": \"purge\", \"target\": \"rack_app\", \"by\": \"operator\", \"outcome\": \"ok\","
                            " \"bytes_freed\": %lld, \"key_discarded\": true}",
                            size));
    ck_assert_str_eq(test_run("ls", test_home_path("recorder")).out, "rack_app.lock\n");
    ck_assert(!test_file_exists(APP_KEY) && !rig_home_holds(key));
    ck_assert_ptr_null(strstr(test_read_file(test_path("linked-key")), key));
    assert_code(rig_post(app, rig_batch(app, "")), 403, "WRITE_TOKEN_INVALID");
    assert_json(test_at(rig_row(app), "/armed"), "true");
    assert_health(app, "off");
    assert_json(test_at(test_delete(app.host, HISTORY).json, "/data"),
                "{\"verb\": \"purge\", \"target\": \"rack_app\", \"by\": \"bearer\", \"outcome\": \"refused\","
                " \"reason\": \"empty\"}");
    assert_contains(test_run(CONIFER_PROGRAM, "journal", "export", "--kind", "rack.purged").out, "\"by\":\"operator\"");

    app = rig_arm(app.host, "rack_app", ARM);
    ck_assert_int_eq(test_int_at(rig_ingest(app, rig_turn(1, "anew")), "/accepted"), 1);
    test_host_stop(app.host);
    ck_assert_int_eq(test_run("cp", test_path("saved.db"), APP_STORE).status, 0);
    test_output attempt = test_run(CONIFER_PROGRAM, "recorder", "show", "app");
    ck_assert_str_eq(attempt.out, "");
    assert_contains(attempt.err, "is not the key");
}
END_TEST

START_TEST(a_purged_and_disarmed_rack_leaves_the_review_and_a_slip_gets_suggestions)
{
    rig app = rig_start(ARM);
    rig_arm(app.host, "rack_web-shop", ARM);
    test_reply slip = test_delete(app.host, RACKS "/rack_ap/history");
    assert_code(slip, 404, "UNKNOWN_RACK");
    assert_json(test_at(slip.json, "/error/did_you_mean"), "[\"rack_app\"]");
    assert_json(test_at(test_delete(app.host, RACKS "/rack_zzzzzzzzzz/history").json, "/error/did_you_mean"), "[]");

    test_put(app.host, APP, DISARM);
    ck_assert_str_eq(test_text_at(test_delete(app.host, HISTORY).json, "/data/outcome"), "ok");
    ck_assert_ptr_null(rig_row(app));
    ck_assert_str_eq(test_text_at(test_delete(app.host, HISTORY).json, "/data/reason"), "empty");
    test_host_stop(app.host);
}
END_TEST

START_TEST(a_purge_that_stopped_halfway_is_finished_at_the_next_start)
{
    rig app = rig_start(ARM);
    ck_assert_int_eq(unlink(APP_KEY), 0);
    test_write_file(test_format("%s/in-the-way", APP_KEY), "");
    assert_code(test_delete(app.host, HISTORY), 503, "RECORDER_BROKEN");
    assert_code(rig_post(app, rig_batch(app, "")), 403, "WRITE_TOKEN_INVALID");
    test_host_kill(app.host);
    test_run("chmod", "700", APP_KEY);
    ck_assert_int_eq(test_run("rm", "-r", APP_KEY).status, 0);
    ck_assert(test_file_exists(APP_STORE));
    test_host_restart(app.host);
    test_wait_until(strstr(test_run(CONIFER_PROGRAM, "journal", "export").out, "\"key_discarded\":false"));
    ck_assert(!test_file_exists(APP_STORE));
    test_host_stop(app.host);
}
END_TEST

START_TEST(while_another_writer_holds_the_lock_only_a_disarm_changes_anything)
{
    rig app = rig_start(ARM);
    rig_ingest(app, rig_turn(1, "hi"));
    int lock = open(test_home_path("recorder/rack_app.lock"), O_RDWR | O_CLOEXEC);
    ck_assert_int_ne(flock(lock, LOCK_EX | LOCK_NB), 0);
    test_host_stop(app.host);
    ck_assert_int_eq(flock(lock, LOCK_EX | LOCK_NB), 0);
    test_host_restart(app.host);
    assert_code(test_put(app.host, APP, ARM), 503, "STORE_LOCKED");
    assert_code(test_delete(app.host, HISTORY), 503, "STORE_LOCKED");
    assert_code(rig_post(app, rig_batch(app, rig_turn(2, "hi"))), 503, "STORE_LOCKED");
    assert_broken(app, "store_locked");
    ck_assert_int_eq(test_int_at(rig_row(app), "/turns"), 1);

    ck_assert_int_eq(flock(lock, LOCK_UN), 0);
    assert_health(app, "recording");
    ck_assert_int_eq(test_int_at(rig_ingest(app, rig_turn(2, "hi")), "/accepted"), 1);
    test_host_stop(app.host);
    ck_assert_int_eq(flock(lock, LOCK_EX | LOCK_NB), 0);
    test_host_restart(app.host);
    assert_status(test_put(app.host, APP, DISARM), 200);
    test_host_stop(app.host);
    close(lock);
}
END_TEST

START_TEST(a_lost_or_wrong_key_breaks_the_rack_until_it_is_back)
{
    rig app = rig_start(ARM);
    const char *key = test_read_file(APP_KEY);
    for (int is_lost = 0; is_lost < 2; is_lost++) {
        test_write_file(APP_KEY, "another key");
        ck_assert(!is_lost || unlink(APP_KEY) == 0);
        assert_broken(app, "keychain_unavailable");
        assert_code(rig_post(app, rig_batch(app, rig_turn(1, "hi"))), 503, "RECORDER_BROKEN");
        assert_code(test_put(app.host, APP, ARM), 503, "RECORDER_BROKEN");
    }
    test_write_file(APP_KEY, key);
    assert_health(app, "recording");
    ck_assert_int_eq(test_int_at(rig_ingest(app, rig_turn(1, "hi")), "/accepted"), 1);
    test_host_stop(app.host);
}
END_TEST

START_TEST(a_store_that_does_not_open_breaks_the_rack_and_can_be_purged)
{
    rig app = rig_start(ARM);
    test_host_stop(app.host);
    test_write_file(APP_STORE, rig_repeat("no database ", 100));
    test_host_restart(app.host);
    assert_broken(app, "store_open_failed");
    assert_contains(test_text_at(rig_row(app), "/detail"), "rack_app.db");
    assert_code(rig_post(app, rig_batch(app, "")), 503, "RECORDER_BROKEN");
    assert_code(test_put(app.host, APP, ARM), 503, "RECORDER_BROKEN");
    assert_status(test_delete(app.host, HISTORY), 200);
    assert_health(rig_arm(app.host, "rack_app", ARM), "recording");
    test_host_stop(app.host);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("recorder_grants");
    TCase *tests = test_case(suite, "grants");
    tcase_add_test(tests, arming_shows_a_token_once_with_the_consent_line_and_the_default_policy);
    tcase_add_test(tests, a_bad_grant_is_refused_by_its_code_and_changes_nothing);
    tcase_add_test(tests, a_malformed_id_never_becomes_a_file_name);
    tcase_add_test(tests, arming_again_rotates_the_token_and_a_disarm_keeps_the_history);
    tcase_add_test(tests, every_operation_needs_the_bearer_and_is_closed_on_a_host_without_one);
    tcase_add_test(tests, a_purge_shreds_the_key_so_that_a_saved_store_cannot_be_read);
    tcase_add_test(tests, a_purged_and_disarmed_rack_leaves_the_review_and_a_slip_gets_suggestions);
    tcase_add_test(tests, a_purge_that_stopped_halfway_is_finished_at_the_next_start);
    tcase_add_test(tests, while_another_writer_holds_the_lock_only_a_disarm_changes_anything);
    tcase_add_test(tests, a_lost_or_wrong_key_breaks_the_rack_until_it_is_back);
    tcase_add_test(tests, a_store_that_does_not_open_breaks_the_rack_and_can_be_purged);
    return suite;
}
