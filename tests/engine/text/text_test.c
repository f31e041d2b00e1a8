#include "engine/text/text.h"
#include "tests/support/test.h"

START_TEST(control_sequences_are_spelled_out)
{
    assert_str(text_for_terminal(OA_STR("a\x1b[2J\r\0\x7f\xc2\x9b"), test_arena()),
               "a\\u001b[2J\\u000d\\u0000\\u007f\\u009b");
    assert_str(text_for_terminal(OA_STR("\xe2\x80\xaeright\xe2\x80\xac"), test_arena()), "\\u202eright\\u202c");
    assert_str(text_for_terminal(OA_STR("cut \xe2\x82"), test_arena()), "cut \\xe2\\x82");
}
END_TEST

START_TEST(ordinary_text_stays_and_a_log_entry_is_one_line)
{
    assert_str(text_for_terminal(OA_STR("naïve\t松 🌲\n"), test_arena()), "naïve\t松 🌲\n");
    assert_str(text_for_log(OA_STR("one\ntwo"), test_arena()), "one\\u000atwo");
}
END_TEST

START_TEST(a_typo_finds_its_word_and_a_stranger_finds_none)
{
    oa_str words[] = {OA_STR("root"), OA_STR("port"), OA_STR("control-port"), OA_STR("heartbeat_secs")};
    oa_str_list candidates = {.items = words, .count = OA_COUNT(words)};
    assert_str(text_nearest(OA_STR("prot"), candidates), "port");
    assert_str(text_nearest(OA_STR("ROOT"), candidates), "root");
    assert_str(text_nearest(OA_STR("control_port"), candidates), "control-port");
    assert_str(text_nearest(OA_STR("heartbeat"), candidates), "heartbeat_secs");
    ck_assert_ptr_null(text_nearest(OA_STR("banana"), candidates).ptr);
    ck_assert_ptr_null(text_nearest(oa_cstr(test_format("%0999d", 0)), candidates).ptr);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("text");
    TCase *tests = test_case(suite, "text");
    tcase_add_test(tests, control_sequences_are_spelled_out);
    tcase_add_test(tests, ordinary_text_stays_and_a_log_entry_is_one_line);
    tcase_add_test(tests, a_typo_finds_its_word_and_a_stranger_finds_none);
    return suite;
}
