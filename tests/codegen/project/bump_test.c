#include "engine/base/process.h"
#include "tests/codegen/loopback.h"
#include "tests/codegen/project/sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define HOST_CONTRACT "contracts/openapi-native-planes.yaml"

static void configure(void)
{
    expect_status(0, test_run(CMAKE, "--install", BUILD_DIR, "--prefix", test_path("prefix")));
    expect_status(0, test_run(CMAKE, "-B", "build", "-DCMAKE_C_COMPILER=" C_COMPILER, "-DCMAKE_C_FLAGS=" FLAGS,
                              test_format("-DCMAKE_PREFIX_PATH=%s", test_path("prefix"))));
}

static const char *post_to_sample(const char *target, const char *body)
{
    oa_error error;
    process *server = process_start(&(process_command){.argv = PROCESS_ARGV("build/notes_server", "--port", "0")},
                                    (process_streams){.out = PROCESS_PIPE}, &error);
    assert_ok(server, error);
    char greeting[200] = {0};
    ck_assert_int_gt(read(server->out, greeting, sizeof greeting - 1), 0);
    int port = (int)strtol(strrchr(greeting, ':') + 1, NULL, 10);
    const char *reply = loopback_post(port, target, "application/json", body);
    ck_assert_int_eq(process_stop(server, 60000).status, 0);
    return reply;
}

START_TEST(a_new_operation_goes_from_contract_to_501)
{
    sample_create();
    configure();
    const char *handler = test_read_file(HANDLER);
    edit_file(CONTRACT, "paths:\n", NEW_PATH);
    test_output unhandled = test_run(CMAKE, "--build", "build");
    ck_assert_int_ne(unhandled.status, 0);
    assert_contains(test_format("%s%s", unhandled.out, unhandled.err), "notes_purge_notes");

    assert_contains(expect_status(1, run_codegen("bump")), "raise info.version above \"1.9.0\"");
    ck_assert(!test_file_exists("handlers/new"));
    edit_file(CONTRACT, "1.9.0", "1.10.0");
    assert_contains(expect_status(0, run_codegen("bump")), "Wrote handlers/new/notes_purge_notes.c");
    assert_contains(expect_status(0, run_codegen("check")), "warning: notes_purge_notes() is still a skeleton");
    ck_assert_str_eq(test_read_file(HANDLER), handler);

    expect_status(0, test_run(CMAKE, "--build", "build", "--target", "all", "notes_client"));
    assert_contains(post_to_sample("/purge", ""), "501 ");
    assert_contains(post_to_sample("/notes", JSON({"body" : 1})), "204 ");
    assert_contains(post_to_sample("/notes", "{}"), "400 ");
}

START_TEST(a_copy_of_conifer_takes_a_bump)
{
    expect_status(0,
                  test_run("cp", "-R", SOURCE_DIR "/contracts", SOURCE_DIR "/generated", SOURCE_DIR "/handlers", "."));
    edit_file(HOST_CONTRACT, "\npaths:\n", "\n" NEW_PATH);
    expect_status(1, run_codegen("check"));
    edit_file(HOST_CONTRACT, "\n  version: ", "\n  version: 9");
    expect_status(0, run_codegen("bump"));
    expect_status(0, run_codegen("check"));
    expect_status(0, test_run(C_COMPILER, "-Wall", "-Wextra", "-Werror", "-Igenerated/host",
                              "-I" SOURCE_DIR "/codegen/runtime/include", "-c", "handlers/new/host_purge_notes.c"));
    assert_contains(test_read_file("generated/host/host_server.c"), "host_purge_notes(");
    expect_status(0, test_run("diff", "-r", "--exclude=new", "handlers", SOURCE_DIR "/handlers"));
}

START_TEST(a_breaking_change_is_refused_whatever_the_version)
{
    sample_create();
    const char *lock = test_read_file("contracts/locks/notes.json");
    edit_file(CONTRACT, "1.9.0", "2.0.0");
    edit_file(CONTRACT, "[calm, cross]", "[calm]");
    assert_contains(expect_status(1, run_codegen("bump")), "the value \"cross\" is gone");
    ck_assert_str_eq(test_read_file("contracts/locks/notes.json"), lock);
    assert_contains(test_read_file("generated/notes/notes_types.h"), "CROSS");
}

/* Each of these is additive on the wire. */
static const struct {
    const char *old, *replacement, *says;
} thefts[] = {
    {"    Note:\n", "    NoteMood: {type: integer}\n    Note:\n",
     "had `notes_note.mood: notes_note_mood for \"mood\"`, and would have `notes_note.mood: notes_note_mood_inline "
     "for"},
    {"        mood:", "        Mood: {type: string}\n        mood:",
     "would have `notes_note.mood: oa_str for \"Mood\"`"},
    {"[calm, cross]", "[Calm, calm, cross]", "would have `NOTES_NOTE_MOOD_CALM: notes_note_mood for \"Calm\"`"},
    {"      required: [body]\n", "", "would have `notes_note.body: notes_note_body * for"},
    {"    Note:\n", "    AddNoteArguments: {}\n    Note:\n",
     "had `AddNoteArguments: JavaScript for notes_add_note_args`"},
};

START_TEST(an_addition_cannot_take_a_name_or_change_its_type)
{
    sample_create();
    const char *names = test_read_file("contracts/locks/notes.names");
    edit_file(CONTRACT, "1.9.0", "1.10.0");
    edit_file(CONTRACT, thefts[_i].old, thefts[_i].replacement);
    expect_status(0, run_codegen("diff", "contracts/locks/notes.json", CONTRACT));
    assert_contains(expect_status(1, run_codegen("bump")), thefts[_i].says);
    ck_assert_str_eq(test_read_file("contracts/locks/notes.names"), names);

    remove("contracts/locks/notes.json");
    expect_status(0, run_codegen("bump"));
    ck_assert_str_ne(test_read_file("contracts/locks/notes.names"), names);
}

START_TEST(a_first_parameter_changes_no_caller)
{
    sample_create();
    edit_file(CONTRACT, "paths:\n", NEW_PATH);
    edit_file(CONTRACT, "1.9.0", "1.10.0");
    expect_status(0, run_codegen("bump"));
    edit_file(CONTRACT, "purgeNotes,", "purgeNotes, parameters: [{name: all, in: query}],");
    edit_file(CONTRACT, "1.10.0", "1.11.0");
    expect_status(0, run_codegen("bump"));
    assert_contains(test_read_file("contracts/locks/notes.names"), "\nnotes_purge_notes_args.all: ");
}

START_TEST(a_skeleton_never_replaces_a_file)
{
    sample_create();
    test_write_file("handlers/new/notes_purge_notes.c", "/* Mine. */\n");
    edit_file(CONTRACT, "paths:\n", NEW_PATH);
    edit_file(CONTRACT, "1.9.0", "2.0.0");
    assert_contains(expect_status(0, run_codegen("bump")), "Wrote handlers/new/notes_purge_notes-2.c");
    ck_assert_str_eq(test_read_file("handlers/new/notes_purge_notes.c"), "/* Mine. */\n");
    ck_assert_str_eq(expect_status(0, run_codegen("bump")), "generated/ is up to date.\n");
}

START_TEST(new_never_replaces_a_file)
{
    test_write_file("main.c", "/* Mine. */\n");
    assert_contains(expect_status(2, run_codegen("new", SOURCE_DIR "/tests/codegen/project/notes.yaml", "--out", ".")),
                    "main.c exists already");
    ck_assert(!test_file_exists("CMakeLists.txt"));
}

START_TEST(a_lock_holds_the_files_that_a_contract_refers_to)
{
    expect_status(0, run_codegen("new", SOURCE_DIR "/tests/codegen/generate/awkward.yaml", "--out", ".", "--quiet"));
    edit_file("contracts/index.txt", "awkward.yaml", "awkward.yaml locked");
    expect_status(0, run_codegen("bump"));
    expect_status(0, run_codegen("check"));
    edit_file("contracts/awkward_parts.yaml", "minimum: 1", "minimum: 2");
    assert_contains(expect_status(1, run_codegen("check")),
                    "contracts/awkward_parts.yaml:5:5: error: breaking: Span.width");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("bump");
    TCase *tests = test_case(suite, "bump");
    tcase_add_test(tests, a_new_operation_goes_from_contract_to_501);
    tcase_add_test(tests, a_copy_of_conifer_takes_a_bump);
    tcase_add_test(tests, a_breaking_change_is_refused_whatever_the_version);
    tcase_add_loop_test(tests, an_addition_cannot_take_a_name_or_change_its_type, 0, OA_COUNT(thefts));
    tcase_add_test(tests, a_first_parameter_changes_no_caller);
    tcase_add_test(tests, a_skeleton_never_replaces_a_file);
    tcase_add_test(tests, new_never_replaces_a_file);
    tcase_add_test(tests, a_lock_holds_the_files_that_a_contract_refers_to);
    return suite;
}
