#include "engine/base/log.h"

#include "tests/support/test.h"

#include <stdio.h>

START_TEST(a_message_stays_one_short_line_of_text)
{
    ck_assert_ptr_nonnull(freopen("log", "w", stderr));
    log_warning("saw %s", "a\nforged line \033[2J");
    log_info("%09000d", 1);

    const char *log = test_read_file("log"), *second = strchr(log, '\n') + 1;
    assert_contains(log, "Z warning: saw a");
    ck_assert_ptr_null(strchr(log, '\033'));
    ck_assert_uint_eq(strlen(second), strlen("2030-01-01T00:00:00Z ") + 2000 + 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("log");
    TCase *tests = test_case(suite, "log");
    tcase_add_test(tests, a_message_stays_one_short_line_of_text);
    return suite;
}
