#include "engine/base/home.h"

#include "tests/support/test.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

START_TEST(the_home_is_found_however_it_is_named)
{
    oa_error error;
    setenv("HOME", "/home/ada", 1);
    const char *cases[][2] = {{"", "/home/ada/.conifer"},
                              {"~/state", "/home/ada/state"},
                              {"/state", "/state"},
                              {"state", test_path("state")}};
    for (size_t i = 0; i < OA_COUNT(cases); i++) {
        setenv("CONIFER_HOME", cases[i][0], 1);
        ck_assert_pstr_eq(home_find(test_arena(), &error), cases[i][1]);
    }
    unsetenv("HOME");
    unsetenv("CONIFER_HOME");
    ck_assert_ptr_null(home_find(test_arena(), &error));
    assert_contains(error.message, "set CONIFER_HOME");
}
END_TEST

START_TEST(the_home_is_made_private)
{
    oa_error error;
    setenv("CONIFER_HOME", "a/b/", 1);
    ck_assert_pstr_eq(home_open(test_arena(), &error), test_path("a/b"));
    ck_assert_int_eq(chmod("a/b", 0755), 0);
    assert_ok(home_open(test_arena(), &error), error);
    ck_assert_str_eq(test_run("stat", "-c%a", "a/b").out, "700\n");
}
END_TEST

START_TEST(a_file_or_a_shared_folder_is_no_home)
{
    oa_error error;
    test_write_file("shared/file", "");
    setenv("CONIFER_HOME", "shared/file", 1);
    ck_assert_ptr_null(home_open(test_arena(), &error));
    assert_contains(error.message, "is not a folder");

    ck_assert_int_eq(chmod("shared", 01777), 0);
    setenv("CONIFER_HOME", "shared", 1);
    ck_assert_ptr_null(home_open(test_arena(), &error));
    ck_assert_str_eq(test_run("stat", "-c%a", "shared").out, "1777\n");
}
END_TEST

START_TEST(one_host_holds_a_home)
{
    int lock, second;
    oa_error error;
    ck_assert(!home_is_locked("."));
    assert_ok(home_lock(".", &lock, &error), error);
    ck_assert(home_is_locked("."));
    ck_assert(!home_lock(".", &second, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_CONFLICT);
    close(lock);
    ck_assert(!home_is_locked("."));
    assert_ok(home_lock(".", &second, &error), error);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("home");
    TCase *tests = test_case(suite, "home");
    tcase_add_test(tests, the_home_is_found_however_it_is_named);
    tcase_add_test(tests, the_home_is_made_private);
    tcase_add_test(tests, a_file_or_a_shared_folder_is_no_home);
    tcase_add_test(tests, one_host_holds_a_home);
    return suite;
}
