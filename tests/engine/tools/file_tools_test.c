#include "engine/workspace/workspace.h"
#include "tests/engine/tools/workshop.h"

#include <unistd.h>

#define BOM "\xEF\xBB\xBF"

START_TEST(an_edit_waits_with_its_diff_until_it_is_approved)
{
    test_write_file("root/a b.txt", "one\ntwo\nthree\n");
    workshop_open(NULL);
    oa_str id = stage("edit_file", JSON({"path": "a b.txt", "old": "two", "new": "2\n2.5"}));
    host_pending_change change = queued().items[0];
    assert_str(change.summary, "edit a b.txt");
    assert_str(change.diff, "--- a/a b.txt\t\n+++ b/a b.txt\t\n@@ -1,3 +1,4 @@\n one\n-two\n+2\n+2.5\n three\n");
    ck_assert(change.added_lines.value == 2 && change.removed_lines.value == 1);
    assert_file("root/a b.txt", "one\ntwo\nthree\n");
    approve(id);
    assert_file("root/a b.txt", "one\n2\n2.5\nthree\n");
}
END_TEST

START_TEST(reads_see_the_staged_changes_of_their_own_session)
{
    test_write_file("root/gone.txt", "word 1\n");
    test_write_file("root/kept.txt", "word 2\n");
    workshop_open(NULL);
    stage("write_file", JSON({"path": "new/deep/file.txt", "content": "draft\n"}));
    stage("edit_file", JSON({"path": "new/deep/file.txt", "old": "draft", "new": "word 3"}));
    stage("delete_file", JSON({"path": "gone.txt"}));
    assert_done(use_path("read_file", "./new//deep/file.txt"), "word 3\n");
    assert_failed(use_path("read_file", "gone.txt"), "there is no file gone.txt");
    assert_done(use("list_dir", "{}"), "kept.txt\nnew/\n");
    assert_done(use_path("list_dir", "new/deep"), "file.txt\n");
    assert_done(use("search", JSON({"pattern": "word \\d"})), "kept.txt:1:word 2\nnew/deep/file.txt:1:word 3\n");

    shop.caller.session = OA_STR("t2");
    assert_done(use("list_dir", "{}"), "gone.txt\nkept.txt\n");
    assert_done(use_path("read_file", "gone.txt"), "word 1\n");
    ck_assert(!test_file_exists("root/new"));
}
END_TEST

static const struct {
    const char *before, *edited, *replaced;
} habits[] = {
    {"a\nb\nc\n", "x\ny\nc\n", "p\nq\n"},
    {"a\r\nb\r\nc\r\n", "x\r\ny\r\nc\r\n", "p\r\nq\r\n"},
    {BOM "a\nb\nc\n", BOM "x\ny\nc\n", BOM "p\nq\n"},
    {BOM "a\r\nb\r\nc\r\n", BOM "x\r\ny\r\nc\r\n", BOM "p\r\nq\r\n"},
    {"a\r\nb\r\nc\n", "x\r\ny\r\nc\n", "p\r\nq\r\n"},
    {"a\nb\r\nc\n", "x\ny\r\nc\n", "p\nq\n"},
};

START_TEST(a_file_keeps_its_mode_its_line_endings_and_its_bom)
{
    test_write_file("root/f", habits[_i].before);
    ck_assert_int_eq(chmod("root/f", 0751), 0);
    workshop_open(NULL);
    assert_done(use_path("read_file", "f"), "a\nb\nc\n");
    assert_done(use("search", JSON({"pattern": "^[ab]$"})), "f:1:a\nf:2:b\n");
    approve(stage("edit_file", JSON({"path": "f", "old": "a\nb", "new": "x\ny"})));
    assert_file("root/f", habits[_i].edited);
    approve(stage("write_file", JSON({"path": "f", "content": "p\nq\n"})));
    assert_file("root/f", habits[_i].replaced);
    struct stat status;
    ck_assert(stat("root/f", &status) == 0 && (status.st_mode & 07777) == 0751);
}
END_TEST

START_TEST(a_long_file_is_read_in_pages)
{
    test_write_file("root/f", "one\ntwo\nthree\néééééééé\nlast");
    workshop_open(NULL);
    shop.caller.output_limit = 9;
    tool_result page = use_path("read_file", "f");
    assert_done(page, "one\ntwo\n[the file has 5 lines; go on with from_line 3]");
    ck_assert(page.truncated);
    assert_done(use("read_file", JSON({"path": "f", "from_line": 4})),
                    "éééé\n[cut at 9 bytes]\n[the file has 5 lines; go on with from_line 5]");
    page = use("read_file", JSON({"path": "f", "from_line": 5}));
    assert_done(page, "last");
    ck_assert(!page.truncated);
}
END_TEST

/* clang-format off */
static const char *const mistakes[][3] = {
    {"read_fil", "{}", "did you mean read_file?"},
    {"read_file", JSON({"file": "f"}), "bad arguments for read_file"},
    {"read_file", "[]", "bad arguments for read_file"},
    {"read_file", JSON({"path": "missing"}), "there is no file missing"},
    {"read_file", JSON({"path": "sub"}), "sub is a folder"},
    {"read_file", JSON({"path": "pipe"}), "not a regular file"},
    {"read_file", JSON({"path": "loop"}), "a loop of symbolic links"},
    {"read_file", JSON({"path": "latin1"}), "latin1 is not UTF-8 text"},
    {"read_file", JSON({"path": "huge"}), "larger than 4 MiB"},
    {"read_file", JSON({"path": "f\u0000g"}), "hold no NUL"},
    {"read_file", JSON({"path": "f", "from_line": 3}), "f ends at line 2"},
    {"list_dir", JSON({"path": "f"}), "Not a directory"},
    {"list_dir", JSON({"path": "missing"}), "No such file"},
    {"search", JSON({"pattern": "("}), "not a regular expression"},
    {"search", JSON({"pattern": "a", "path": "missing"}), "No such file"},
    {"write_file", JSON({"path": "sub", "content": ""}), "sub is a folder"},
    {"write_file", JSON({"path": "new/", "content": ""}), "names a folder"},
    {"write_file", JSON({"path": "f/g", "content": ""}), "Not a directory"},
    {"edit_file", JSON({"path": "f", "old": "other", "new": ""}), "`old` is not in f"},
    {"edit_file", JSON({"path": "f", "old": "same", "new": ""}), "more than once"},
    {"edit_file", JSON({"path": "latin1", "old": "caf", "new": ""}), "not UTF-8 text"},
    {"delete_file", JSON({"path": "missing"}), "there is no file missing"},
    {"delete_file", JSON({"path": "link"}), "symbolic link to f"},
};
/* clang-format on */

START_TEST(a_mistake_is_named_and_stages_nothing)
{
    test_write_file("root/f", "same\nsame\n");
    test_write_file("root/sub/g", "");
    test_write_file("root/latin1", "caf\xE9\n");
    test_write_file("root/huge", "");
    ck_assert(truncate("root/huge", WORKSPACE_FILE_LIMIT + 1) == 0 && mkfifo("root/pipe", 0600) == 0);
    ck_assert(symlink("loop", "root/loop") == 0 && symlink("f", "root/link") == 0);
    workshop_open(NULL);
    for (size_t i = 0; i < OA_COUNT(mistakes); i++)
        assert_failed(use(mistakes[i][0], mistakes[i][1]), mistakes[i][2]);
    ck_assert_uint_eq(queued().count, 0);
}
END_TEST

START_TEST(search_says_what_it_left_out)
{
    test_write_file("root/.git/config", "needle\n");
    test_write_file("root/node_modules/m.js", "needle\n");
    test_write_file("root/latin1", "needle caf\xE9\n");
    test_write_file("root/huge", "needle\n");
    ck_assert_int_eq(truncate("root/huge", WORKSPACE_FILE_LIMIT + 1), 0);
    workshop_open(NULL);
    assert_done(use("search", JSON({"pattern": "(?i)NEEDLE"})),
                    "latin1:1:needle caf\uFFFD\n[files over 4 MiB that were not searched: 1]");
    assert_done(use_path("search", "node_modules"), "node_modules/m.js:1:needle\n");
    test_write_file("root/hard", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!\né\n");
    assert_done(use("search", JSON({"path": "hard", "pattern": "^((a|aa)+|.)$"})),
                    "hard:2:é\n[lines on which the pattern backtracks too much to tell: 1]");
    shop.caller.output_limit = 8;
    assert_done(use_path("search", "latin1"), "latin1:1\n[cut at 8 bytes]");
}
END_TEST

START_TEST(nothing_is_staged_without_a_difference_or_for_a_read_only_caller)
{
    test_write_file("root/f", "new\r\n");
    workshop_open(NULL);
    assert_done(use_path("write_file", "f"), "f already has this content");
    shop.caller.read_only = true;
    assert_denied(use_path("delete_file", "f"), "a tool that only reads");
    ck_assert_uint_eq(queued().count, 0);
}
END_TEST

START_TEST(an_empty_file_is_not_a_missing_one)
{
    workshop_open(NULL);
    oa_str id = stage("write_file", JSON({"path": "pkg/__init__.py", "content": ""}));
    assert_done(use_path("read_file", "pkg/__init__.py"), "");
    assert_done(use_path("list_dir", "pkg"), "__init__.py\n");
    approve(id);
    assert_file("root/pkg/__init__.py", "");
    approve(stage("delete_file", JSON({"path": "pkg/__init__.py"})));
    ck_assert(!test_file_exists("root/pkg/__init__.py"));
}
END_TEST

START_TEST(line_endings_that_a_model_spells_out_are_written)
{
    test_write_file("root/run.bat", "a\nb\n");
    workshop_open(NULL);
    approve(stage("write_file", JSON({"path": "run.bat", "content": "a\r\nb\r\n"})));
    assert_file("root/run.bat", "a\r\nb\r\n");
}
END_TEST

START_TEST(a_summary_warns_of_what_no_diff_shows)
{
    test_write_file("root/f", "old\n");
    ck_assert_int_eq(chmod("root/f", 0444), 0);
    workshop_open(NULL);
    ck_assert_str_eq(use_path("edit_file", "f").summary.ptr, "edit f (read-only)");
    tool_result binary = use("write_file", JSON({"path": "g", "content": "a\u0000"}));
    assert_str(binary.summary, "create g (binary, so there is no diff)");
}
END_TEST

START_TEST(no_name_is_staged_as_both_a_file_and_a_folder)
{
    workshop_open(NULL);
    use_path("write_file", "a/b");
    assert_failed(use_path("write_file", "a"), "cannot create a beside the staged file a/b");
    assert_failed(use_path("write_file", "a/b/c"), "cannot create a/b/c beside the staged file a/b");
    use_path("delete_file", "a/b");
    ck_assert_int_eq(use_path("write_file", "a/b/c").status, TOOL_STAGED);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("file tools");
    TCase *tests = workshop_case(suite, "file tools");
    tcase_add_test(tests, an_edit_waits_with_its_diff_until_it_is_approved);
    tcase_add_test(tests, reads_see_the_staged_changes_of_their_own_session);
    tcase_add_loop_test(tests, a_file_keeps_its_mode_its_line_endings_and_its_bom, 0, OA_COUNT(habits));
    tcase_add_test(tests, a_long_file_is_read_in_pages);
    tcase_add_test(tests, a_mistake_is_named_and_stages_nothing);
    tcase_add_test(tests, search_says_what_it_left_out);
    tcase_add_test(tests, nothing_is_staged_without_a_difference_or_for_a_read_only_caller);
    tcase_add_test(tests, an_empty_file_is_not_a_missing_one);
    tcase_add_test(tests, line_endings_that_a_model_spells_out_are_written);
    tcase_add_test(tests, a_summary_warns_of_what_no_diff_shows);
    tcase_add_test(tests, no_name_is_staged_as_both_a_file_and_a_folder);
    return suite;
}
