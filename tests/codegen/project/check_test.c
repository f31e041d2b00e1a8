#include "tests/codegen/project/sample.h"

#include <stdio.h>

#define check_sample() run_codegen("check", "--routes", "routes.txt")
#define OTHER_HANDLER "int notes_old(notes_old_call *call)\n{\n    return 0;\n}\n"

/* An edit to one file, which is written anew if `old` is NULL, and the start of a line that `check` then prints. */
static const struct {
    const char *path, *old, *replacement, *says;
} drifts[] = {
    /* The lock */
    {CONTRACT, "required: [body]", "required: [body, mood]",
     CONTRACT ":25:9: error: breaking: Note.mood, in requests: the property is now required; a locked contract only"},
    {CONTRACT, "        mood:", "        tag: {type: string}\n        mood:",
     CONTRACT ":25:9: error: additive: Note.tag, in requests: the property is new, and optional; raise info.version"},
    {CONTRACT, "addNote", "keepNote", CONTRACT ":9:5: error: additive: POST /notes: the operationId was addNote"},
    {CONTRACT, "1.9.0", "1.10.0", CONTRACT ":2:1: error: contracts/locks/notes.json does not hold this version"},
    {CONTRACT, "1.9.0", "1.8.0", CONTRACT ":2:1: error: the version has gone back"},
    {"contracts/locks/notes.names", "notes_note: ", "notes_memo: ",
     "contracts/locks/notes.names:2:1: error: generated code would lose `notes_memo: the schema"},
    {"contracts/locks/notes.names", NULL, "", CONTRACT ":2:1: error: contracts/locks/notes.json does not hold"},

    /* Handlers */
    {CONTRACT, "paths:\n", NEW_PATH, CONTRACT ":9:5: error: \"purgeNotes\" has no handler; define notes_purge_notes()"},
    {HANDLER, NULL,
     "/* int notes_add_note(notes_add_note_call *call) {} */\nint notes_add_note(notes_add_note_call *);",
     CONTRACT ":9:5: error: \"addNote\" has no handler"},
    {"handlers/old/old.c", NULL, "\n" OTHER_HANDLER, "handlers/old/old.c:2:1: error: notes_old() handles no operation"},
    {"handlers/twin.c", NULL, "int\nnotes_add_note (notes_add_note_call* c) {}",
     "handlers/twin.c:2:1: error: notes_add_note() is also defined"},
    {"handlers/unbuilt.txt", NULL, "# Later\r\naddNote\r\n",
     "handlers/unbuilt.txt:2:1: error: \"addNote\" has a handler"},
    {"handlers/unbuilt.txt", NULL, "addNotes", "handlers/unbuilt.txt:1:1: error: no contract has the operation"},

    /* Routes */
    {"routes.txt", "POST /notes\n", "", CONTRACT ":9:5: error: \"addNote\" is not mounted"},
    {"routes.txt", "GET /health\n", "", CONTRACT ":5:19: error: the facade route \"/health\" is not mounted"},
    {"routes.txt", "/v1/chat", "/v1x", "routes.txt:3:1: error: \"POST /v1x\" is mounted, but is in no contract"},
    {"handlers/unbuilt.txt", NULL, "addNote",
     CONTRACT ":9:5: error: \"POST /notes\" is mounted, but handlers/unbuilt.txt"},

    /* Fixtures */
    {FIXTURE, "\"calm\"", "\"glad\"", FIXTURE ":5:51: error: \"/mood\" must be one of"},
    {FIXTURE, "\"schema\": \"Note\"", "\"schema\": \"Memo\"",
     FIXTURE ":5:23: error: notes.yaml has no schema \"Memo\""},
    {FIXTURE, "\"value\": {}", "\"value\": {\"body\": 1}",
     FIXTURE ":8:82: error: the value does not fail at \"/body\""},
    {FIXTURE, "\"value\": {}", "\"value\": {\"mood\": 1}", FIXTURE ":8:75: error: the value also fails at \"/mood\""},
    {FIXTURE, "{\"body\": 1}", "{\"body\": true}", FIXTURE ":10:87: error: \"/body\""},
    {FIXTURE, "204", "200", FIXTURE ":10:100: error: \"addNote\" documents no status 200"},
    {FIXTURE, "204", "204, \"body\": 1", FIXTURE ":10:100: error: the contract gives this reply no body"},
    {FIXTURE, "notes.yaml", "note.yaml", FIXTURE ":2:3: error: contracts/index.txt has no such contract"},
    {FIXTURE, "\"cross\"", "\"calm\"",
     FIXTURE ":3:12: error: no value shows the enum value \"cross\" of " CONTRACT ":25:9"},
    {FIXTURE, "\"body\": 3", "\"body\": \"3\"", FIXTURE ":3:12: error: no value shows the variant \"integer\""},
    {CONTRACT, "[calm, cross]", "[calm, cross, glad]", FIXTURE ":3:12: error: no value shows the enum value \"glad\""},

    /* generated/ */
    {"generated/notes/notes_types.h", " * Generated", " * Edited",
     "generated/notes/notes_types.h:4:1: error: from here on"},
    {CONTRACT, "Keeps a note.", "Saves a note.", "generated/notes/notes_server.h:"},
    {FIXTURE, "hello", "goodbye", "generated/notes/notes_contract_test.c:"},
    {"generated/old/old_types.c", NULL, "", "generated/old/old_types.c:1:1: error: no contract in"},
};

START_TEST(each_drift_fails_with_its_place)
{
    if (drifts[_i].old)
        edit_file(drifts[_i].path, drifts[_i].old, drifts[_i].replacement);
    else
        test_write_file(drifts[_i].path, drifts[_i].replacement);
    assert_contains(test_format("\n%s", expect_status(1, check_sample())), test_format("\n%s", drifts[_i].says));
}

START_TEST(a_project_that_agrees_passes)
{
    ck_assert_str_eq(expect_status(0, check_sample()), "Contracts: 1. Fixtures: 4. Handlers: 1, and 0 unbuilt. They "
                                                       "agree, and so do the mounted routes and generated/.\n");
}

START_TEST(a_missing_file_fails)
{
    remove("generated/notes/notes_server.c");
    remove("contracts/locks/notes.json");
    const char *said = expect_status(1, check_sample());
    assert_contains(said, "contracts/index.txt:2:1: error: cannot open generated/notes/notes_server.c");
    assert_contains(said, "contracts/locks/notes.json does not hold this version");
}

START_TEST(a_broken_contract_or_index_is_unusable)
{
    edit_file(CONTRACT, "type: object", "type: thing");
    assert_contains(expect_status(2, check_sample()), CONTRACT ":22:7: error:");
    edit_file("contracts/index.txt", "yaml locked", "yaml frozen");
    assert_contains(expect_status(2, check_sample()), "contracts/index.txt:2:1: error: only the word `locked`");
}

START_TEST(the_index_is_read_with_any_line_ends_but_not_empty)
{
    test_write_file("contracts/index.txt", "\xEF\xBB\xBF# Ours\r\r\nnotes notes.yaml frozen\r");
    assert_contains(expect_status(2, check_sample()), "contracts/index.txt:3:1: error: only the word `locked`");
    edit_file("contracts/index.txt", "frozen", "locked");
    expect_status(0, check_sample());
    test_write_file("contracts/index.txt", "# Ours\n");
    assert_contains(expect_status(2, check_sample()), "contracts/index.txt:1:1: error: this lists no contract");
}

START_TEST(conifer_itself_agrees)
{
    test_write_file("routes.txt", expect_status(0, test_run(BUILD_DIR "/conifer", "routes")));
    expect_status(0, run_codegen("check", "--project", SOURCE_DIR, "--routes", "routes.txt"));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("check");
    TCase *tests = test_case(suite, "sample");
    tcase_add_checked_fixture(tests, sample_create, NULL);
    tcase_add_loop_test(tests, each_drift_fails_with_its_place, 0, OA_COUNT(drifts));
    tcase_add_test(tests, a_project_that_agrees_passes);
    tcase_add_test(tests, a_missing_file_fails);
    tcase_add_test(tests, a_broken_contract_or_index_is_unusable);
    tcase_add_test(tests, the_index_is_read_with_any_line_ends_but_not_empty);
    tcase_add_test(test_case(suite, "conifer"), conifer_itself_agrees);
    return suite;
}
