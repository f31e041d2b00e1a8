#include "oa/file.h"
#include "oa/http.h"
#include "tests/handlers/recorder/rig.h"

#include <fcntl.h>
#include <pthread.h>
#include <sqlite3.h>
#include <unistd.h>

#define MAX_BYTES 67108864
#define WRITERS 3
#define BATCHES 40
#define BATCH_EVENTS 20

static void run_sql(const char *statement)
{
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open(APP_STORE, &db), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(db, statement, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

static test_output try_export(void)
{
    return test_run(CONIFER_PROGRAM, "recorder", "export", "app");
}

START_TEST(no_file_holds_any_text_of_an_event_and_only_the_owner_may_read_them)
{
    rig app = rig_start(ARM);
    app.session = "a-telling-session";
    rig_ingest(app, rig_turns(1, 50, "the launch moves to Thursday"));
    for (int pass = 0; pass < 2; pass++) {
        ck_assert(test_file_exists(test_format("%s-wal", APP_STORE)) == (pass == 0));
        static const char *const texts[] = {"Thursday", "Noted.", "a-telling-session", "evt_17", "openai-chat"};
        for (size_t i = 0; i < OA_COUNT(texts); i++)
            ck_assert_msg(!rig_home_holds(texts[i]), "%s", texts[i]);
        ck_assert_str_eq(test_run("find", test_home_path("recorder"), APP_KEY, "-perm", "/077").out, "");
        if (pass == 0)
            test_host_stop(app.host);
    }
    assert_contains(try_export().out, "the launch moves to Thursday");
}
END_TEST

START_TEST(a_changed_row_is_left_out_and_reported)
{
    static const char *const changes[] = {
        "turn = CAST(substr(turn, 1, 40) || iif(substr(turn, 41, 1) = x'41', 'B', 'A') || substr(turn, 42) AS BLOB)",
        "facts = substr(facts, 2)",
        "turn = (SELECT turn FROM events WHERE id = 1)",
        "turn = facts",
        "turn = NULL",
        "ts_ms = ts_ms + 1",
        "arrived_ms = arrived_ms + 1",
        "kind = 2",
        "mark = x'00'",
        "id = 9",
    };
    rig app = rig_start(ARM);
    rig_ingest(app, rig_turns(1, 3, "hi"));
    test_host_stop(app.host);
    test_run("cp", APP_STORE, test_path("sound.db"));
    for (size_t i = 0; i < OA_COUNT(changes); i++) {
        test_run("cp", test_path("sound.db"), APP_STORE);
        run_sql(test_format("UPDATE events SET %s WHERE id = 2", changes[i]));
        test_output run = try_export();
        ck_assert_msg(run.status == 1 && !strstr(run.out, "evt_2") && strstr(run.out, "evt_3"), "%s", changes[i]);
        assert_contains(run.err, "1 of its events changed");
    }
}
END_TEST

START_TEST(a_changed_byte_anywhere_is_reported_or_changes_nothing_that_is_read)
{
    rig app = rig_start(ARM);
    rig_ingest(app, rig_turns(1, 12, "hi"));
    test_host_stop(app.host);
    const char *sound = try_export().out;
    oa_str bytes;
    oa_error error;
    assert_ok(oa_file_read(APP_STORE, SIZE_MAX, test_arena(), &bytes, &error), error);
    int file = open(APP_STORE, O_WRONLY | O_CLOEXEC), reported = 0;
    for (size_t page = 0; page < bytes.len; page += 4096) {
        static const size_t offsets[] = {0, 4, 9, 2500, 4000, 4095};
        for (size_t i = 0; i < OA_COUNT(offsets); i++) {
            off_t at = (off_t)(page + offsets[i]);
            ck_assert_int_eq(pwrite(file, &(char){(char)(bytes.ptr[at] ^ 1)}, 1, at), 1);
            test_output run = try_export();
            ck_assert_msg(run.status == 1 || (run.status == 0 && strcmp(run.out, sound) == 0), "byte %ld", (long)at);
            reported += run.status;
            ck_assert_int_eq(pwrite(file, bytes.ptr + at, 1, at), 1);
        }
    }
    close(file);
    ck_assert_int_gt(reported, 10);
}
END_TEST

START_TEST(a_store_of_a_newer_format_is_refused_and_left_alone)
{
    rig app = rig_start(ARM);
    rig_ingest(app, rig_turn(1, "hi"));
    test_host_stop(app.host);
    run_sql("PRAGMA user_version = 2");
    test_host_restart(app.host);
    assert_refused(rig_post(app, rig_batch(app, rig_turn(2, "hi"))), 503, "upgrade Conifer");
    test_host_stop(app.host);
    run_sql("PRAGMA user_version = 1");
    ck_assert_uint_eq(rig_export(app, NULL).count, 1);
}
END_TEST

static void assert_evicted(const oa_json *line, const char *session, int64_t from, int64_t to)
{
    ck_assert_str_eq(test_text_at(line, "/conifer.gap"), "evicted");
    ck_assert_str_eq(test_text_at(line, "/gen_ai.conversation.id"), session);
    ck_assert_int_eq(test_int_at(line, "/conifer.seq_from"), from);
    ck_assert_int_eq(test_int_at(line, "/conifer.seq_to"), to);
}

START_TEST(old_events_leave_one_gap_a_session_and_give_the_disk_back_even_when_disarmed)
{
    rig app = rig_start("{\"armed\": \"true\", \"policy\": {\"days\": 2}}"), other = app;
    other.session = "chat-2";
    const char *text = rig_repeat("word ", 1000);
    rig_ingest(app, rig_turns(1, 200, text));
    rig_ingest(other, rig_turns(1001, 100, text));
    rig_ingest(app, rig_turns(201, 100, text));
    test_clock_advance(MS_PER_DAY);
    rig_ingest(app, rig_turn(301, "young"));
    ck_assert_int_gt(test_int_at(rig_row(app), "/size_bytes"), 2000000);
    test_put(app.host, APP, DISARM);

    test_clock_advance(MS_PER_DAY + 1);
    test_wait_until(test_int_at(rig_row(app), "/size_bytes") < 100000);
    oa_json_list lines = rig_export(app, NULL);
    ck_assert_uint_eq(lines.count, 3);
    assert_evicted(lines.items[0], "chat-1", 1, 300);
    assert_evicted(lines.items[1], "chat-2", 1001, 1100);
    ck_assert_str_eq(test_text_at(lines.items[2], "/conifer.event_id"), "evt_301");

    test_clock_advance(2 * MS_PER_DAY + 1);
    test_wait_until(test_int_at(rig_row(app), "/gaps") == 1);
    assert_evicted(rig_export(app, NULL).items[0], "chat-1", 1, 301);
    test_host_stop(app.host);
}
END_TEST

START_TEST(a_full_rack_evicts_its_oldest_and_stays_within_its_size)
{
    rig app = rig_start("{\"armed\": \"true\", \"policy\": {\"max_bytes\": 67108864}}");
    const char *text = rig_repeat("....", 900000);
    for (int seq = 1; seq <= 22; seq++) {
        rig_ingest(app, rig_turn(seq, text));
        ck_assert_int_le(test_int_at(rig_row(app), "/size_bytes"), MAX_BYTES);
    }
    assert_health(app, "recording");
    int64_t kept = test_int_at(rig_row(app), "/turns");
    ck_assert(kept >= 15 && kept <= 18);
    ck_assert_int_eq(test_int_at(rig_row(app), "/gaps"), 1);
    ck_assert_int_eq(test_int_at(rig_row(app), "/oldest_ts_ms"), TEST_CLOCK_START - MS_PER_HOUR + 23 - kept);
    test_host_stop(app.host);
}
END_TEST

typedef struct writer {
    pthread_t thread;
    oa_http_request request;
    const char *batches[BATCHES];
    _Atomic int acknowledged;
} writer;

static void *write_until_cut_off(void *context)
{
    writer *self = context;
    for (bool sent = true; sent && self->acknowledged < BATCHES; self->acknowledged += sent) {
        oa_arena arena = {0};
        oa_http_reply reply;
        oa_error error;
        self->request.body = oa_cstr(self->batches[self->acknowledged]);
        sent = oa_http_send(NULL, &self->request, &arena, &reply, &error) && reply.status == 200;
        oa_arena_free(&arena);
    }
    return NULL;
}

static void start_writer(writer *self, rig app, int first)
{
    *self = (writer){.request = {.method = "POST", .url = test_format("http://127.0.0.1:%d" INGEST, app.host->port)}};
    oa_http_header_add(test_arena(), &self->request.headers, "Authorization", OA_STR("Bearer open-sesame"));
    oa_http_header_add(test_arena(), &self->request.headers, "Content-Type", OA_STR("application/json"));
    oa_http_header_add(test_arena(), &self->request.headers, WRITE_HEADER, oa_cstr(app.token));
    for (int i = 0; i < BATCHES; i++)
        self->batches[i] = rig_batch(app, rig_turns(first + i * BATCH_EVENTS, BATCH_EVENTS, rig_repeat("word ", 100)));
    ck_assert_int_eq(pthread_create(&self->thread, NULL, write_until_cut_off, self), 0);
}

START_TEST(every_acknowledged_event_survives_kill_9_and_no_batch_is_torn)
{
    rig app = rig_start(ARM);
    for (int round = 0; round < 3; round++) {
        writer writers[WRITERS];
        for (int i = 0; i < WRITERS; i++)
            start_writer(&writers[i], app, (round * WRITERS + i) * BATCHES * BATCH_EVENTS);
        test_wait_until(writers[WRITERS - 1].acknowledged > round);
        test_host_kill(app.host);
        for (int i = 0; i < WRITERS; i++)
            pthread_join(writers[i].thread, NULL);
        size_t readable = rig_export(app, NULL).count;
        test_host_restart(app.host);
        ck_assert_int_eq(test_int_at(rig_row(app), "/turns"), readable);
        ck_assert_uint_eq(readable % BATCH_EVENTS, 0);
        for (int i = 0; i < WRITERS; i++) {
            for (int j = 0; j < writers[i].acknowledged; j++)
                ck_assert_int_eq(test_int_at(rig_post(app, writers[i].batches[j]).json, "/data/deduped"), BATCH_EVENTS);
        }
    }
    test_host_stop(app.host);
}
END_TEST

START_TEST(nothing_lands_after_a_purge_has_been_answered)
{
    rig app = rig_start(ARM);
    writer writers[WRITERS];
    for (int i = 0; i < WRITERS; i++)
        start_writer(&writers[i], app, i * BATCHES * BATCH_EVENTS);
    test_wait_until(writers[WRITERS - 1].acknowledged > 0);
    assert_status(test_delete(app.host, APP "/history"), 200);
    for (int i = 0; i < WRITERS; i++)
        pthread_join(writers[i].thread, NULL);
    ck_assert(!test_file_exists(APP_STORE) && !test_file_exists(APP_KEY));
    test_host_stop(app.host);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("recorder_store");
    TCase *tests = test_case(suite, "store");
    tcase_add_test(tests, no_file_holds_any_text_of_an_event_and_only_the_owner_may_read_them);
    tcase_add_test(tests, a_changed_row_is_left_out_and_reported);
    tcase_add_test(tests, a_changed_byte_anywhere_is_reported_or_changes_nothing_that_is_read);
    tcase_add_test(tests, a_store_of_a_newer_format_is_refused_and_left_alone);
    tcase_add_test(tests, old_events_leave_one_gap_a_session_and_give_the_disk_back_even_when_disarmed);
    tcase_add_test(tests, a_full_rack_evicts_its_oldest_and_stays_within_its_size);
    tcase_add_test(tests, every_acknowledged_event_survives_kill_9_and_no_batch_is_torn);
    tcase_add_test(tests, nothing_lands_after_a_purge_has_been_answered);
    return suite;
}
