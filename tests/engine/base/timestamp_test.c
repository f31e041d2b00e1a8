#include "engine/base/timestamp.h"

#include "engine/base/clock.h"
#include "tests/support/test.h"

static const struct {
    const char *text;
    int64_t time;
    const char *written;
} times[] = {
    {"1970-01-01T00:00:00Z", 0, "1970-01-01T00:00:00Z"},
    {"1969-12-31T23:59:59.999Z", -1, "1969-12-31T23:59:59.999Z"},
    {"2024-02-29t12:00:00.5z", 1709208000500, "2024-02-29T12:00:00.500Z"},
    {" 2024-02-29 14:30:00.500999999999+02:30\r\n", 1709208000500, "2024-02-29T12:00:00.500Z"},
    {"2024-02-28T23:00:00-13:00", 1709208000000, "2024-02-29T12:00:00Z"},
    {"2016-12-31T23:59:60Z", 1483228800000, "2017-01-01T00:00:00Z"},
};

START_TEST(times_are_read_and_written)
{
    int64_t time;
    oa_error error;
    assert_ok(timestamp_parse(oa_cstr(times[_i].text), &time, &error), error);
    ck_assert_int_eq(time, times[_i].time);
    assert_str(timestamp_format(time, test_arena()), times[_i].written);
}
END_TEST

static const char *const bad_times[][2] = {
    {"2024-02-29T12:00:00", "no time zone"},
    {"2023-02-29T12:00:00Z", "not a time"},
    {"2024-00-10T12:00:00Z", "not a time"},
    {"2024-01-00T12:00:00Z", "not a time"},
    {"2024-01-01T24:00:00Z", "not a time"},
    {"2024-01-01T12:00:00.Z", "not a time"},
    {"2024-01-01T12:00:00+2", "not a time"},
    {"2024-01-01T12:00:00Z!", "not a time"},
    {"01/02/2024", "not a time"},
    {"", "not a time"},
};

START_TEST(a_bad_time_is_refused)
{
    int64_t time;
    oa_error error;
    ck_assert(!timestamp_parse(oa_cstr(bad_times[_i][0]), &time, &error));
    assert_contains(error.message, bad_times[_i][1]);
}
END_TEST

static const struct {
    const char *text;
    int64_t duration;
    const char *written;
} durations[] = {
    {"0s", 0, "0s"},
    {"250ms", 250, "250ms"},
    {"90s", 90 * MS_PER_SECOND, "1m30s"},
    {"1h30m", 90 * MS_PER_MINUTE, "1h30m"},
    {"1.5H", 90 * MS_PER_MINUTE, "1h30m"},
    {" 1 hour 30 minutes ", 90 * MS_PER_MINUTE, "1h30m"},
    {"2w", 14 * MS_PER_DAY, "14d"},
};

START_TEST(durations_are_read_and_written)
{
    int64_t duration;
    oa_error error;
    assert_ok(duration_parse(oa_cstr(durations[_i].text), &duration, &error), error);
    ck_assert_int_eq(duration, durations[_i].duration);
    assert_str(duration_format(duration, test_arena()), durations[_i].written);
}
END_TEST

static const char *const bad_durations[][2] = {
    {"", "not a duration"},     {"30", "not a duration"},
    {"-5s", "not a duration"},  {"1M", "not a duration"},
    {"1h30", "not a duration"}, {"1,5h", "not a duration"},
    {"6000w", "hundred years"}, {"99999999999999999999999s", "hundred years"},
};

START_TEST(a_bad_duration_is_refused)
{
    int64_t duration;
    oa_error error;
    ck_assert(!duration_parse(oa_cstr(bad_durations[_i][0]), &duration, &error));
    assert_contains(error.message, bad_durations[_i][1]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("timestamp");
    TCase *tests = test_case(suite, "timestamp");
    tcase_add_loop_test(tests, times_are_read_and_written, 0, OA_COUNT(times));
    tcase_add_loop_test(tests, a_bad_time_is_refused, 0, OA_COUNT(bad_times));
    tcase_add_loop_test(tests, durations_are_read_and_written, 0, OA_COUNT(durations));
    tcase_add_loop_test(tests, a_bad_duration_is_refused, 0, OA_COUNT(bad_durations));
    return suite;
}
