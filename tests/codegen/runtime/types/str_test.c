#include "tests/support/test.h"

#include <errno.h>

START_TEST(splitting_keeps_empty_pieces)
{
    oa_buf seen = {.arena = test_arena()};
    oa_str rest = OA_STR("a,,b,");
    for (oa_str piece; oa_str_split(&rest, ',', &piece);)
        oa_buf_printf(&seen, "[%.*s]", OA_STR_ARG(piece));
    assert_str(oa_buf_str(&seen), "[a][][b][]");
}
END_TEST

START_TEST(integers_are_whole_and_fit)
{
    int64_t value;
    ck_assert(oa_str_to_int(OA_STR("-9223372036854775808"), &value) && value == INT64_MIN);
    ck_assert(oa_str_to_int(OA_STR("9223372036854775807"), &value) && value == INT64_MAX);
    const char *const refused[] = {"", "-", "+1", "1 ", "1.0", "9223372036854775808"};
    for (size_t i = 0; i < OA_COUNT(refused); i++)
        ck_assert_msg(!oa_str_to_int(oa_cstr(refused[i]), &value), "took \"%s\"", refused[i]);
}
END_TEST

START_TEST(truncating_never_splits_a_character)
{
    assert_str(oa_utf8_truncate(OA_STR("a€b"), 3), "a");
    assert_str(oa_utf8_truncate(OA_STR("a€b"), 4), "a€");
    ck_assert_uint_eq(oa_utf8_count(OA_STR("a€😀")), 3);
}
END_TEST

START_TEST(errors_gain_context_and_stay_utf8_when_cut)
{
    oa_error error;
    errno = ENOENT;
    oa_error_set_errno(&error, "cannot open %s", "x");
    oa_error_add_context(&error, "loading");
    ck_assert_int_eq(error.kind, OA_ERROR_NOT_FOUND);
    ck_assert_str_eq(error.message, "loading: cannot open x: No such file or directory");

    oa_error_set(&error, OA_ERROR_INVALID, "%510s€", "");
    ck_assert_uint_eq(strlen(error.message), 510);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("str");
    TCase *tests = test_case(suite, "str");
    tcase_add_test(tests, splitting_keeps_empty_pieces);
    tcase_add_test(tests, integers_are_whole_and_fit);
    tcase_add_test(tests, truncating_never_splits_a_character);
    tcase_add_test(tests, errors_gain_context_and_stay_utf8_when_cut);
    return suite;
}
