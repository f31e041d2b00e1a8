/* Importing files that grow, move, break and come packed. */
#include "tests/engine/archive/import/importing.h"
#include "tests/engine/archive/import/packing.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEXTS "SELECT text FROM blocks"
#define SKIPS "SELECT reason, count, first_record FROM skips ORDER BY first_record"

static const char *prompts(int first, int last)
{
    oa_buf log = {.arena = test_arena()};
    for (int number = first; number <= last; number++)
        oa_buf_puts(&log, prompt_line("s", number, test_format("word%d", number)));
    return oa_buf_str(&log).ptr;
}

static intake_report import_more(const char *text)
{
    FILE *log = fopen(test_path("s.jsonl"), "a");
    ck_assert(log && fputs(text, log) >= 0 && fclose(log) == 0);
    return import_path("s.jsonl");
}

static const char *conversation(const char *id, int day, const char *text)
{
    return test_format("{\"uuid\": \"%s\", \"updated_at\": \"2026-01-%02dT00:00:00Z\",\n"
                       " \"chat_messages\": [{\"uuid\": \"m\", \"sender\": \"human\", \"text\": \"%s\"}]}",
                       id, day, text);
}

START_TEST(importing_again_changes_nothing)
{
    import_more(prompts(1, 3));
    const char *generation = rows_of("SELECT number FROM generation");
    ck_assert_int_eq(import_path("s.jsonl").unchanged_files, 1);
    ck_assert_int_eq(import_text("backup/renamed.txt", prompts(1, 3)).messages, 0);
    ck_assert_int_eq(import_text("backup/older.jsonl", prompts(1, 2)).sessions_updated, 0);
    assert_rows("SELECT number FROM generation", generation);
    assert_rows(TEXTS, "word1 word2 word3");
}
END_TEST

/* A change in the middle goes unseen, which shows that the middle is not read. */
START_TEST(a_grown_log_costs_only_its_new_lines)
{
    import_more(prompts(1, 200));
    char *log = (char *)prompts(1, 201);
    *strstr(log, "word100") = 'c';
    intake_report report = import_text("s.jsonl", log);
    ck_assert_int_eq(report.messages, 1);
    ck_assert_int_eq(report.bytes, strlen(prompts(201, 201)) - 1);
    ck_assert_int_eq(hits_of("word201"), 1);
    ck_assert_int_eq(hits_of("cord100"), 0);
    assert_rows("SELECT count(*) FROM copies", "1");
}
END_TEST

START_TEST(a_log_that_starts_over_loses_no_history)
{
    import_more(prompts(1, 2));
    import_text("s.jsonl", prompts(3, 5));
    import_text("s.jsonl", test_format("%s%s", prompts(3, 4), prompt_line("s", 5, "edited")));
    assert_rows(TEXTS, "word1 word2 word3 word4 edited");
}
END_TEST

START_TEST(a_log_may_be_cut_at_any_byte)
{
    const char *rest = test_format("%s%s", prompt_line("s", 2, "caf\xC3\xA9"), prompts(3, 3));
    import_more(prompts(1, 1));
    for (size_t at = 0; rest[at]; at++)
        import_more(test_format("%c", rest[at]));
    assert_rows(TEXTS, "word1 caf\xC3\xA9 word3");
    assert_rows(SKIPS, "");
    import_more("{\"type\":\"us");
    assert_rows(SKIPS, "an unfinished last line|1|4");
}
END_TEST

START_TEST(damage_is_counted_and_loses_nothing_else)
{
    intake_report report = import_more(test_format(
        "\xEF\xBB\xBF%.*s\r\n\r\n{\"type\":\"user\",\"mess\n{\"type\":\"hologram\"}\n{\"type\":\"hologram\"}\n17\n"
        "{\"type\":\"user\",\"uuid\":\"torn%s%s%s",
        (int)strlen(prompts(1, 1)) - 1, prompts(1, 1), prompts(2, 2),
        prompt_line("s", 3, "a\\ud83d b\xFF c\\u0000d\te \\ud83d\\ude00"), prompts(4, 4)));
    assert_rows(TEXTS, "word1 word2 a\xEF\xBF\xBD b\xEF\xBF\xBD c d\te \xF0\x9F\x98\x80 word4");
    assert_rows(SKIPS, "not valid JSON|2|3 unknown record type \"hologram\"|2|4 not a JSON object|1|6");
    ck_assert_uint_eq(report.skipped.count, 3);
    ck_assert_int_eq(report.skipped.items[1].count, 2);
}
END_TEST

static const char *const damaged_starts[] = {
    "{\"type\":\"user\",\"mess\n",
    "{\"type\":\"user\",\"mess\r\n\r\n",
    "{\"type\":\"user\",\nage\":\"the rest\n",
    "[warn] a \"stray line\n",
};

START_TEST(a_damaged_first_line_does_not_hide_the_format)
{
    import_more(test_format("%s%s", damaged_starts[_i], prompts(1, 2)));
    assert_rows(TEXTS, "word1 word2");
    assert_rows("SELECT reason, first_record FROM skips", "not valid JSON|1");
}
END_TEST

static const char *joined_by(const char *separator, int first, int last)
{
    oa_buf line = {.arena = test_arena()};
    for (int number = first; number <= last; number++)
        oa_buf_printf(&line, "%s%s", oa_str_copy(test_arena(), oa_str_trim(oa_cstr(prompts(number, number)))).ptr,
                      separator);
    return oa_buf_str(&line).ptr;
}

START_TEST(records_that_share_a_line_are_all_read)
{
    import_more(test_format("{\"type\":\"progress\"}%s", joined_by(_i ? "\r" : "", 1, 3)));
    assert_rows(TEXTS, "word1 word2 word3");
    assert_rows(SKIPS, "");
    import_more(test_format("\n%s{\"type\":\"us%s", joined_by("", 4, 5), prompts(6, 6)));
    assert_rows(TEXTS, "word1 word2 word3 word4 word5 word6");
    assert_rows(SKIPS, "not valid JSON|1|2");
}
END_TEST

START_TEST(a_pipe_is_refused_as_one)
{
    ck_assert_int_eq(mkfifo(test_path("s.jsonl"), 0600), 0);
    assert_contains(import_path("s.jsonl").failures.items[0].error.ptr, "it is a pipe");
}
END_TEST

static void interrupt(void *store, int64_t done, int64_t total)
{
    if (done < total)
        archive_interrupt(store);
}

START_TEST(a_stopped_import_goes_on_within_a_log)
{
    enum {
        LINES = 40,
        LINE_BYTES = 1 << 20
    };
    FILE *log = fopen(test_path("s.jsonl"), "w");
    for (int number = 0; number < LINES; number++)
        fprintf(log, "%s{\"type\":\"progress\",\"data\":\"%*s\"}\n", prompts(number, number), LINE_BYTES, "");
    fclose(log);

    oa_error error;
    intake_report report;
    oa_str path = oa_cstr(test_path("s.jsonl"));
    archive *other = archive_open(test_path("archive"), archive_clock(importing_archive()), &error);
    import_request request = {.paths = {&path, 1, 0}, .progress = {interrupt, other}};
    ck_assert(!import_paths(other, &request, test_arena(), &report, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_CANCELLED);
    archive_close(other);

    int64_t kept = hits_of("word*");
    ck_assert(kept > 0 && kept < LINES);
    ck_assert_int_eq(import_path("s.jsonl").messages, LINES - kept);
    ck_assert_int_eq(hits_of("word*"), LINES);
}
END_TEST

START_TEST(a_compressed_log_is_the_same_session)
{
    import_more(prompts(1, 2));
    write_zstd(test_path("s.jsonl.zst"), prompts(1, 3));
    ck_assert_int_eq(import_path("s.jsonl.zst").messages, 1);
    assert_rows(TEXTS, "word1 word2 word3");
}
END_TEST

START_TEST(a_zip_may_hold_shards_among_other_files)
{
    write_zip(test_path("export.zip"),
              (const char *const[]){
                  "chat.html", "<html>", "user.json",
                  JSON({"id": "me"}), "__MACOSX/._conversations-000.json", "\5\26\7", "x/conversations-000.json",
                       test_format("[%s, null]", conversation("a", 1, "one ]}")), "x/conversations-001.json",
                       test_format("[\n%s\n]", conversation("b", 1, "two")), NULL});
    intake_report report = import_path("export.zip");
    ck_assert_uint_eq(report.failures.count, 0);
    assert_rows(TEXTS, "one ]} two");
    assert_rows(SKIPS, "not a conversation with an id|1|2");
}
END_TEST

START_TEST(the_newest_export_of_a_conversation_wins)
{
    import_text("first.json", conversation("a", 2, "middle"));
    ck_assert_int_eq(import_text("second.json", conversation("a", 3, "newest")).sessions_updated, 1);
    ck_assert_int_eq(import_text("third.json", conversation("a", 1, "oldest")).sessions_updated, 0);
    ck_assert_int_eq(import_text("fourth.json", conversation("a", 3, "newest")).sessions_updated, 0);
    assert_rows("SELECT id, title FROM sessions", "1|newest");
    ck_assert_int_eq(hits_of("middle"), 0);
}
END_TEST

START_TEST(an_export_that_is_cut_off_keeps_its_whole_conversations)
{
    intake_report report = import_text(
        "conversations.json", test_format("[%s,%.30s", conversation("a", 1, "one"), conversation("b", 1, "two")));
    assert_rows(TEXTS, "one");
    ck_assert_uint_eq(report.failures.count, 1);
    assert_contains(report.failures.items[0].error.ptr, "cut off");
}
END_TEST

static const struct {
    const char *content;
    const char *error;
} unreadable[] = {
    {"", "holds no conversation"},
    {"[{\"sessionId\":\"g\",\"messageId\":0,\"type\":\"user\",\"message\":\"a prompt history\"}]",
     "holds no conversation"},
    {"{\"sessionId\": }", "not valid JSON"},
    {"\xFF\xFE{", "UTF-16"},
    {"\x28\xB5\x2F\xFD not zstd at all", "cannot unpack"},
};

START_TEST(a_file_that_cannot_be_read_says_why)
{
    intake_report report = import_text("some.json", unreadable[_i].content);
    ck_assert_uint_eq(report.failures.count, 1);
    assert_contains(report.failures.items[0].error.ptr, unreadable[_i].error);
    assert_rows("SELECT count(*) FROM sessions", "0");
}
END_TEST

START_TEST(a_folder_may_hold_anything_else)
{
    test_write_file(test_path("logs/settings.json"), "{ // not JSON");
    test_write_file(test_path("logs/node_modules/t.jsonl"), prompt_line("t", 1, "vendored"));
    test_write_file(test_path("archive/keys/private.jsonl"), prompt_line("p", 1, "private"));
    test_write_file(test_path("logs/deep/s.jsonl"), prompts(1, 1));
    ck_assert_int_eq(symlink("..", test_path("logs/deep/loop")), 0);
    ck_assert_int_eq(symlink("../archive", test_path("logs/home")), 0);
    intake_report report = import_path("logs");
    ck_assert_uint_eq(report.failures.count, 0);
    ck_assert_int_eq(report.other_files, 2); /* settings.json and archive.lock */
    assert_rows(TEXTS, "word1");
    assert_str(import_path("missing").failures.items[0].error, "No such file or directory");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("archive import");
    TCase *tests = importing_case(suite, "files");
    tcase_add_test(tests, importing_again_changes_nothing);
    tcase_add_test(tests, a_grown_log_costs_only_its_new_lines);
    tcase_add_test(tests, a_log_that_starts_over_loses_no_history);
    tcase_add_test(tests, a_log_may_be_cut_at_any_byte);
    tcase_add_test(tests, damage_is_counted_and_loses_nothing_else);
    tcase_add_loop_test(tests, a_damaged_first_line_does_not_hide_the_format, 0, OA_COUNT(damaged_starts));
    tcase_add_loop_test(tests, records_that_share_a_line_are_all_read, 0, 2);
    tcase_add_test(tests, a_pipe_is_refused_as_one);
    tcase_add_test(tests, a_stopped_import_goes_on_within_a_log);
    tcase_add_test(tests, a_compressed_log_is_the_same_session);
    tcase_add_test(tests, a_zip_may_hold_shards_among_other_files);
    tcase_add_test(tests, the_newest_export_of_a_conversation_wins);
    tcase_add_test(tests, an_export_that_is_cut_off_keeps_its_whole_conversations);
    tcase_add_loop_test(tests, a_file_that_cannot_be_read_says_why, 0, OA_COUNT(unreadable));
    tcase_add_test(tests, a_folder_may_hold_anything_else);
    return suite;
}
