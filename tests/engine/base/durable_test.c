#include "engine/base/durable.h"

#include "engine/base/folder.h"
#include "tests/support/test.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

START_TEST(a_file_is_created_replaced_and_removed)
{
    oa_error error;
    assert_ok(durable_make_folder("d", &error) && durable_make_folder("d", &error), error);
    assert_ok(durable_create("d/a", OA_STR("one"), 0600, &error), error);
    ck_assert(!durable_create("d/a", OA_STR("two"), 0600, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_CONFLICT);
    ck_assert_str_eq(test_read_file("d/a"), "one");

    assert_ok(durable_replace(test_path("d/a"), OA_STR("three"), 0754, &error), error);
    ck_assert_str_eq(test_read_file("d/a"), "three");
    ck_assert_str_eq(test_run("stat", "-c%a", "d/a").out, "754\n");

    assert_ok(durable_remove("d/a", &error), error);
    ck_assert(!durable_remove("d/a", &error));
    ck_assert_int_eq(error.kind, OA_ERROR_NOT_FOUND);
    ck_assert_str_eq(test_run("ls", "-A", "d").out, "");
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file_and_no_draft)
{
    test_write_file("d/a", "old");
    oa_str large = {oa_arena_array(test_arena(), 2 << 20, 1), 2 << 20};
    signal(SIGXFSZ, SIG_IGN);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20}), 0);
    oa_error error;
    ck_assert(!durable_replace("d/a", large, 0600, &error));
    ck_assert_str_eq(error.message, "cannot write d/a: File too large");
    ck_assert_str_eq(test_read_file("d/a"), "old");
    ck_assert_str_eq(test_run("ls", "-A", "d").out, "a\n");
}
END_TEST

START_TEST(a_link_is_replaced_and_not_followed)
{
    test_write_file("target", "kept");
    ck_assert_int_eq(symlink("target", "link"), 0);
    int folder = open(".", O_PATH);
    oa_error error;
    assert_ok(durable_replace_at(folder, "link", OA_STR("new"), 0600, &error), error);
    close(folder);
    ck_assert_str_eq(test_read_file("target"), "kept");
    ck_assert_str_eq(test_read_file("link"), "new");
}
END_TEST

START_TEST(a_folder_lists_its_named_files_in_order)
{
    oa_str_list names;
    oa_error error;
    assert_ok(folder_list("d", ".toml", test_arena(), &names, &error), error);
    ck_assert_uint_eq(names.count, 0);

    const char *files[] = {"d/b.toml", "d/a.toml", "d/._a.toml", "d/a.toml~"};
    for (size_t i = 0; i < OA_COUNT(files); i++)
        test_write_file(files[i], "");
    assert_ok(folder_list("d", ".toml", test_arena(), &names, &error), error);
    ck_assert_uint_eq(names.count, 2);
    assert_str(names.items[0], "a");
    assert_str(names.items[1], "b");
}
END_TEST

START_TEST(only_plain_names_are_safe)
{
    oa_error error;
    assert_ok(folder_check_name(OA_STR("Release_notes-2.1"), &error), error);
    const oa_str unsafe[] = {OA_STR(""),
                             OA_STR(".."),
                             OA_STR("a/b"),
                             OA_STR("-rf"),
                             OA_STR("a\0b"),
                             OA_STR("é"),
                             oa_cstr(test_format("%0129d", 1))};
    for (size_t i = 0; i < OA_COUNT(unsafe); i++)
        ck_assert_msg(!folder_check_name(unsafe[i], &error), "%s", unsafe[i].ptr);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("durable");
    TCase *tests = test_case(suite, "durable");
    tcase_add_test(tests, a_file_is_created_replaced_and_removed);
    tcase_add_test(tests, a_failed_write_leaves_the_old_file_and_no_draft);
    tcase_add_test(tests, a_link_is_replaced_and_not_followed);
    tcase_add_test(tests, a_folder_lists_its_named_files_in_order);
    tcase_add_test(tests, only_plain_names_are_safe);
    return suite;
}
