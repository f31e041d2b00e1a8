#include "oa/type.h"
#include "tests/support/test.h"

static bool matches(const char *source, const char *text)
{
    oa_pattern pattern = {.source = oa_cstr(source)};
    bool found = oa_pattern_matches(&pattern, oa_cstr(text));
    oa_pattern_release(&pattern);
    return found;
}

START_TEST(a_pattern_is_unanchored_and_counts_characters)
{
    ck_assert(matches("b|c", "abd") && matches("", "") && matches("^\\p{Letter}{2}$", "é日"));
    ck_assert(!matches("^a$", "a\n") && !matches("^.$", "\xFF"));
}
END_TEST

START_TEST(a_long_text_may_need_much_backtracking_room)
{
    ck_assert(matches("^( |x)*$", test_format("%20000s", "x")));
    ck_assert(!matches("^( |x)*$", test_format("%20000s", "y")));
}
END_TEST

START_TEST(runaway_backtracking_ends_as_no_match)
{
    ck_assert(!matches("^( +)+$", test_format("%200s", "x")));
}
END_TEST

START_TEST(a_fault_is_placed_in_the_pattern_as_written)
{
    oa_error error;
    ck_assert(!oa_pattern_compile(&(oa_pattern){.source = OA_STR("ab)")}, &error));
    assert_contains(error.message, "at offset 2");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pattern");
    TCase *tests = test_case(suite, "pattern");
    tcase_add_test(tests, a_pattern_is_unanchored_and_counts_characters);
    tcase_add_test(tests, a_long_text_may_need_much_backtracking_room);
    tcase_add_test(tests, runaway_backtracking_ends_as_no_match);
    tcase_add_test(tests, a_fault_is_placed_in_the_pattern_as_written);
    return suite;
}
