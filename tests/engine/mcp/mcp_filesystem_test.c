/* Against the filesystem server of MCP's makers, which tools/test installs. */
#include "tests/engine/tools/workshop.h"

#include <unistd.h>

#define SERVER SOURCE_DIR "/tests/node_modules/.bin/mcp-server-filesystem"

static void set_up(void)
{
    test_write_file("root/notes.txt", "héllo\n");
    shop.mcp = test_format(JSON({"fs": {"command": "%s", "args": ["."], "read_only": ["read_text_file"]}}), SERVER);
    workshop_open("mcp:fs");
}

START_TEST(it_reads_at_once_and_writes_once_approved)
{
    ck_assert_int_eq(catalogued("fs__write_file")->state, HOST_TOOL_CATALOG_ENTRY_STATE_AVAILABLE);
    assert_done(use_path("fs__read_text_file", "notes.txt"), "héllo\n");
    assert_failed(use_path("fs__read_text_file", "missing.txt"), "ENOENT");
    oa_str id = stage("fs__write_file", JSON({"path": "notes.txt", "content": "new\n"}));
    assert_file("root/notes.txt", "héllo\n");
    ck_assert(approve(id).ok.value);
    assert_file("root/notes.txt", "new\n");
    ck_assert(!approve(stage("fs__write_file", "{}")).ok.value);
}
END_TEST

START_TEST(its_own_hint_that_a_tool_only_reads_skips_no_approval)
{
    assert_contains(approve(stage("fs__list_directory", JSON({"path": "."}))).output.ptr, "notes.txt");
}
END_TEST

Suite *test_suite(void)
{
    if (access(SERVER, X_OK) != 0)
        test_skip("the filesystem server is not installed; tools/test installs it");
    Suite *suite = suite_create("mcp filesystem");
    TCase *tests = workshop_case(suite, "mcp filesystem");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, it_reads_at_once_and_writes_once_approved);
    tcase_add_test(tests, its_own_hint_that_a_tool_only_reads_skips_no_approval);
    return suite;
}
