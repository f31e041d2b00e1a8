#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *text;
    const char *written;
} round_trips[] = {
    {" {\"a\" : [1, true, null], \"\": {}} ", "{\"a\":[1,true,null],\"\":{}}"},
    {"\xEF\xBB\xBF{}\r\n", "{}"},
    {"-9223372036854775808", "-9223372036854775808"},
    {"[1.0, 0.1, 1e400, 123456789012345678901234567890]", "[1.0,0.1,1e400,123456789012345678901234567890]"},
    {"\"a\\u0000b\\n\\\\u\\\"\"", "\"a\\u0000b\\n\\\\u\\\"\""},
    {"\"\\ud83d\\ude00 \\u00e9 €\"", "\"😀 é €\""},
    {"\"\\\\ud800\"", "\"\\\\ud800\""},
};

START_TEST(text_survives_a_round_trip)
{
    assert_str(oa_json_text(test_json(round_trips[_i].text), test_arena()), round_trips[_i].written);
}
END_TEST

static const struct {
    const char *text;
    const char *cause;
} refusals[] = {
    {"", "ends too soon at line 1, column 1"},
    {"{\"a\": [1,", "ends too soon"},
    {"{} \"abc", "ends too soon"},
    {"{} \"abc\\", "ends too soon"},
    {"{} {}", "trailing garbage"},
    {"{\"a\": 1,\n}", "a comma before the closing bracket at line 2, column 1"},
    {"[1, ]", "a comma before the closing bracket at line 1, column 5"},
    {"```json\n{}\n```", "a Markdown fence at line 1, column 1"},
    {"{'a': 1}", "a single quote in place of \" at line 1, column 2"},
    {"{\u201Ca\u201D: 1}", "a curly quote in place of \" at line 1, column 2"},
    {"{\"a\":\u00A01}", "a no-break space at line 1, column 6"},
    {"{\n  \"a\": x}", "line 2, column 8"},
    {"\"\xC0\xAF\"", "not UTF-8"},
    {"\"\xED\xA0\x80\"", "not UTF-8"},
    {"\"\xF4\x90\x80\x80\"", "not UTF-8"},
    {"\"a long plain stretch \xE2\x82\"", "not UTF-8 at line 1, column 23"},
    {"\"\\ud800\"", "surrogate"},
    {"\"\\udc00\\ud800\"", "surrogate"},
    {"[1,\v2]", "control character"},
    {"[1,\f2]", "control character"},
    {"{\"a\": 1, \"b\": 2, \"a\": 3}", "\"a\" twice"},
};

START_TEST(what_yajl_lets_through_is_refused)
{
    oa_error error;
    ck_assert_ptr_null(oa_json_parse(oa_cstr(refusals[_i].text), test_arena(), &error));
    assert_contains(error.message, refusals[_i].cause);
}
END_TEST

START_TEST(a_fault_is_found_wherever_it_lies)
{
    oa_error error;
    for (int before = 0; before < 100; before++) {
        const char *text = test_format("\"%*s%s%*s\"", before, "", _i ? "\xFF" : "\\ud800", 99 - before, "");
        ck_assert_ptr_null(oa_json_parse(oa_cstr(text), test_arena(), &error));
        assert_contains(error.message, test_format("column %d", before + 2));
    }
}
END_TEST

START_TEST(strings_end_in_a_nul_and_outlive_the_text)
{
    char text[] = "{\"plain\":\"\",\"esc\\taped\":\"b\"}";
    oa_json_object object = oa_json_members(test_json(text));
    ck_assert_str_eq(text, "{\"plain\":\"\",\"esc\\taped\":\"b\"}");
    memset(text, 'x', sizeof text);
    ck_assert_str_eq(object.members[0].key.ptr, "plain");
    ck_assert_str_eq(object.members[0].value.string.ptr, "");
    ck_assert_str_eq(object.members[1].key.ptr, "esc\taped");
    ck_assert_str_eq(object.members[1].value.string.ptr, "b");
}
END_TEST

START_TEST(decimals_are_read_as_strtod_reads_them)
{
    ck_assert(signbit(test_json("-0.0")->number.value));
    uint64_t random = 1;
    for (int i = 0; i < 20000; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        double drawn = (double)(int64_t)random / (double)(UINT64_C(1) << (20 + i % 44));
        const char *text = test_format(i % 7 ? "%.*f" : "%.*e", 1 + i % 17, drawn);
        if (test_json(text)->number.value != strtod(text, NULL))
            ck_abort_msg("%s is misread", text);
    }
}
END_TEST

static oa_str nested(size_t depth)
{
    oa_buf text = {.arena = test_arena()};
    for (size_t i = 0; i < 2 * depth; i++)
        oa_buf_putc(&text, i < depth ? '[' : ']');
    return oa_buf_str(&text);
}

START_TEST(nesting_stops_at_the_limit)
{
    oa_error error;
    assert_str(oa_json_text(test_json(nested(128).ptr), test_arena()), nested(128).ptr);
    ck_assert_ptr_null(oa_json_parse(nested(129), test_arena(), &error));
    assert_contains(error.message, "deeper than 128");
}
END_TEST

START_TEST(values_stop_at_a_given_limit)
{
    oa_error error;
    oa_str seven = OA_STR(JSON({"a": [null, true, 1, "s"], "b": {}}));
    ck_assert_ptr_nonnull(oa_json_parse_up_to(seven, 7, test_arena(), &error));
    for (size_t limit = 0; limit < 7; limit++) {
        ck_assert_ptr_null(oa_json_parse_up_to(seven, limit, test_arena(), &error));
        ck_assert_int_eq(error.kind, OA_ERROR_TOO_LARGE);
    }
}
END_TEST

START_TEST(a_large_object_keeps_its_order_and_refuses_a_repeat)
{
    oa_buf text = {.arena = test_arena()};
    for (int i = 200000; i > 0; i--)
        oa_buf_printf(&text, "\"k%d\":%d,", i, i);
    const char *members = oa_buf_str(&text).ptr;
    assert_str(test_json(test_format("{%s\"last\":0}", members))->object.members[0].key, "k200000");

    oa_error error;
    ck_assert_ptr_null(oa_json_parse(oa_cstr(test_format("{%s\"k77\":0}", members)), test_arena(), &error));
    assert_contains(error.message, "\"k77\" twice");
}
END_TEST

START_TEST(the_writer_gives_valid_json_for_anything)
{
    oa_buf out = {.arena = test_arena()};
    oa_json_write_string(&out, OA_STR("a\xFF\x1b"));
    oa_json_write_double(&out, 0.1);
    oa_buf_putc(&out, ' ');
    oa_json_write_double(&out, 0.1 + 0.2);
    oa_json_write_double(&out, __builtin_inf());
    assert_str(oa_buf_str(&out), "\"a\xEF\xBF\xBD\\u001b\"0.1 0.30000000000000004null");
}
END_TEST

START_TEST(equality_ignores_order_and_spelling)
{
    const oa_json *value = test_json(JSON({"a": 1, "b": [0]}));
    const oa_json *same = test_json(JSON({"b": [-0.0], "a": 1.0}));
    ck_assert(oa_json_equal(value, same) && oa_json_hash(value) == oa_json_hash(same));
    ck_assert(!oa_json_equal(value, test_json(JSON({"a": 1, "b": [false]}))));
    ck_assert(!oa_json_equal(test_json("9007199254740993"), test_json("9007199254740992.0")));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("json");
    TCase *tests = test_case(suite, "json");
    tcase_add_loop_test(tests, text_survives_a_round_trip, 0, OA_COUNT(round_trips));
    tcase_add_loop_test(tests, what_yajl_lets_through_is_refused, 0, OA_COUNT(refusals));
    tcase_add_loop_test(tests, a_fault_is_found_wherever_it_lies, 0, 2);
    tcase_add_test(tests, strings_end_in_a_nul_and_outlive_the_text);
    tcase_add_test(tests, decimals_are_read_as_strtod_reads_them);
    tcase_add_test(tests, nesting_stops_at_the_limit);
    tcase_add_test(tests, values_stop_at_a_given_limit);
    tcase_add_test(tests, a_large_object_keeps_its_order_and_refuses_a_repeat);
    tcase_add_test(tests, the_writer_gives_valid_json_for_anything);
    tcase_add_test(tests, equality_ignores_order_and_spelling);
    return suite;
}
