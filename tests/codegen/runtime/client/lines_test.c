#include "oa/http.h"
#include "tests/support/test.h"

static bool log_line(void *log, oa_str line, oa_error *error)
{
    (void)error;
    oa_buf_printf(log, "<%.*s>", OA_STR_ARG(line));
    return true;
}

START_TEST(lines_are_the_same_however_the_bytes_arrive)
{
    oa_str stream = OA_STR("one\r\n\ntwo\nlast");
    oa_buf log = {.arena = test_arena()};
    oa_lines lines = {.partial = {.arena = test_arena()}, .on_line = log_line, .context = &log};
    oa_error error;
    for (size_t at = 0; at < stream.len; at += (size_t)_i)
        assert_ok(oa_lines_feed(&lines, oa_str_slice(stream, at, at + (size_t)_i), &error), error);
    assert_ok(oa_lines_finish(&lines, &error), error);
    assert_str(oa_buf_str(&log), "<one><><two><last>");
}

START_TEST(an_endless_line_is_refused)
{
    oa_buf log = {.arena = test_arena()};
    oa_lines lines = {.partial = {.arena = test_arena()}, .max_line = 4, .on_line = log_line, .context = &log};
    oa_error error;
    assert_ok(oa_lines_feed(&lines, OA_STR("1234\n123"), &error), error);
    ck_assert(!oa_lines_feed(&lines, OA_STR("45"), &error));
    ck_assert_int_eq(error.kind, OA_ERROR_TOO_LARGE);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("lines");
    TCase *tests = test_case(suite, "lines");
    tcase_add_loop_test(tests, lines_are_the_same_however_the_bytes_arrive, 1, 15);
    tcase_add_test(tests, an_endless_line_is_refused);
    return suite;
}
