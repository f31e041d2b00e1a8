#include "tests/engine/archive/import/importing.h"

#include "engine/journal/connection.h"
#include "oa/file.h"

static wall_clock system_clock;
static archive *store;

static void open_archive(void)
{
    oa_error error;
    assert_ok(oa_file_make_folders(test_path("archive"), 0700, &error), error);
    assert_ok(store = archive_open(test_path("archive"), &system_clock, &error), error);
}

static void check_and_close(void)
{
    oa_error error;
    sql *db = archive_write(store, ARCHIVE_MAIN);
    sql_run(db, "INSERT INTO blocks_fts (blocks_fts, rank) VALUES ('integrity-check', 1)");
    assert_ok(archive_end_quietly(store, db, &error), error);
    assert_rows(
        "SELECT public_id FROM sessions s WHERE messages <> (SELECT count(*) FROM messages WHERE session = s.id)"
        " OR blocks <> (SELECT count(*) FROM blocks WHERE session = s.id)"
        " OR words <> (SELECT total(words) FROM messages WHERE session = s.id)"
        " OR blocks <> (SELECT total(count) FROM session_counts WHERE session = s.id AND family = 'block_type')",
        "");
    assert_rows("SELECT key FROM replies GROUP BY key HAVING sum(is_counted) <> 1", "");
    archive_close(store);
}

TCase *importing_case(Suite *suite, const char *name)
{
    TCase *tests = test_case(suite, name);
    tcase_add_checked_fixture(tests, open_archive, check_and_close);
    return tests;
}

archive *importing_archive(void)
{
    return store;
}

intake_report import_path(const char *name)
{
    oa_str path = oa_cstr(test_path(name));
    intake_report report;
    oa_error error;
    assert_ok(import_paths(store, &(import_request){.paths = {&path, 1, 0}}, test_arena(), &report, &error), error);
    return report;
}

intake_report import_text(const char *name, const char *text)
{
    test_write_file(test_path(name), text);
    return import_path(name);
}

static int add_row(void *context, int count, char **values, char **names)
{
    (void)names;
    oa_buf *text = context;
    for (int i = 0; i < count; i++)
        oa_buf_printf(text, "%s%s", i > 0 ? "|" : text->len > 0 ? " " : "", values[i] ? values[i] : "-");
    return 0;
}

const char *rows_of(const char *query)
{
    oa_buf text = {.arena = test_arena()};
    oa_error error;
    sql *db = archive_read(store);
    ck_assert_msg(sqlite3_exec(db->handle, query, add_row, &text, NULL) == SQLITE_OK, "%s", sqlite3_errmsg(db->handle));
    assert_ok(archive_end(store, db, &error), error);
    return oa_buf_str(&text).ptr;
}

const char *importing_dump(void)
{
    return test_format("%s\n%s\n%s\n%s\n%s\n%s\n%s",
                       rows_of("SELECT id, public_id, title, created_at, updated_at, cwd, repo, model, agent, parent,"
                               " root, messages, words, blocks, reader_state, content_hash FROM sessions"),
                       rows_of("SELECT * FROM messages"), rows_of("SELECT * FROM blocks"),
                       rows_of("SELECT * FROM actions"), rows_of("SELECT * FROM replies"),
                       rows_of("SELECT * FROM attachments"), rows_of("SELECT * FROM session_counts"));
}

int64_t hits_of(const char *word)
{
    oa_error error;
    sql *db = archive_read(store);
    int64_t count = sql_number(db, "SELECT count(*) FROM blocks_fts WHERE blocks_fts MATCH ?", word);
    assert_ok(archive_end(store, db, &error), error);
    return count;
}

const char *prompt_line(const char *session, int number, const char *text)
{
    return test_format(
        "{\"type\":\"user\",\"sessionId\":\"%s\",\"uuid\":\"u%d\",\"timestamp\":\"2026-01-02T03:04:05Z\","
        "\"message\":{\"role\":\"user\",\"content\":\"%s\"}}\n",
        session, number, text);
}
