#include "engine/base/timestamp.h"

#include "engine/base/clock.h"
#include "oa/buf.h"

#include <ctype.h>
#include <time.h>

#define MAX_DURATION (36525 * MS_PER_DAY)

/* As much of a user's text as an error quotes. */
#define QUOTED(text) OA_STR_ARG(oa_utf8_truncate(text, 60))

/* Each take_ function moves `rest` past what it finds. */
static char take_one_of(oa_str *rest, const char *choices)
{
    if (rest->len == 0 || !*rest->ptr || !strchr(choices, *rest->ptr))
        return '\0';
    char found = *rest->ptr;
    *rest = oa_str_slice(*rest, 1, rest->len);
    return found;
}

static oa_str take_while(oa_str *rest, int (*belongs)(int))
{
    size_t count = 0;
    while (count < rest->len && belongs((unsigned char)rest->ptr[count]))
        count++;
    oa_str taken = oa_str_slice(*rest, 0, count);
    *rest = oa_str_slice(*rest, count, rest->len);
    return taken;
}

/* Exactly `width` digits, and then one of `separators` if there are any. */
static bool take_field(oa_str *rest, size_t width, int max, const char *separators, int *field)
{
    oa_str digits = take_while(rest, isdigit);
    int64_t value;
    if (digits.len != width || !oa_str_to_int(digits, &value) || value > max)
        return false;
    *field = (int)value;
    return !*separators || take_one_of(rest, separators);
}

/* The billionths after a point, if there is a point. */
static bool take_fraction(oa_str *rest, int64_t *billionths)
{
    *billionths = 0;
    if (!take_one_of(rest, "."))
        return true;
    oa_str digits = take_while(rest, isdigit);
    for (size_t i = 0; i < 9; i++)
        *billionths = *billionths * 10 + (i < digits.len ? digits.ptr[i] - '0' : 0);
    return digits.len > 0;
}

static bool take_local_time(oa_str *rest, int64_t *time)
{
    int year, month, day, hour, minute, second;
    int64_t fraction;
    if (!take_field(rest, 4, 9999, "-", &year) || !take_field(rest, 2, 12, "-", &month) ||
        !take_field(rest, 2, 31, "Tt ", &day) || !take_field(rest, 2, 23, ":", &hour) ||
        !take_field(rest, 2, 59, ":", &minute) || !take_field(rest, 2, 60, "", &second) ||
        !take_fraction(rest, &fraction))
        return false;

    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *time = timegm(&date) * MS_PER_SECOND + hour * MS_PER_HOUR + minute * MS_PER_MINUTE + second * MS_PER_SECOND +
            fraction / 1000000;
    return date.tm_mon == month - 1; /* timegm() carries 30 February into March */
}

static bool take_offset(oa_str *rest, int64_t *offset)
{
    int hours = 0, minutes = 0;
    char sign = take_one_of(rest, "Zz+-");
    if ((sign == '+' || sign == '-') &&
        !(take_field(rest, 2, 23, ":", &hours) && take_field(rest, 2, 59, "", &minutes)))
        return false;
    *offset = (sign == '-' ? -1 : 1) * (hours * MS_PER_HOUR + minutes * MS_PER_MINUTE);
    return sign != '\0';
}

bool timestamp_parse(oa_str text, int64_t *time, oa_error *error)
{
    oa_str rest = text = oa_str_trim(text);
    int64_t local, offset;
    bool has_time = take_local_time(&rest, &local);
    if (has_time && rest.len == 0)
        return oa_fail(error, OA_ERROR_INVALID, "\"%.*s\" has no time zone: add Z, or an offset such as +02:00",
                       QUOTED(text));
    if (!has_time || !take_offset(&rest, &offset) || rest.len > 0)
        return oa_fail(error, OA_ERROR_INVALID, "\"%.*s\" is not a time such as 2026-01-31T09:30:00Z", QUOTED(text));
    *time = local - offset;
    return true;
}

oa_str timestamp_format(int64_t time, oa_arena *arena)
{
    int64_t ms = (time % MS_PER_SECOND + MS_PER_SECOND) % MS_PER_SECOND;
    time_t seconds = (time - ms) / MS_PER_SECOND;
    struct tm utc = {0};
    gmtime_r(&seconds, &utc);

    oa_buf text = {.arena = arena};
    oa_buf_printf(&text, "%04d-%02d-%02dT%02d:%02d:%02d", utc.tm_year + 1900, utc.tm_mon + 1, utc.tm_mday, utc.tm_hour,
                  utc.tm_min, utc.tm_sec);
    if (ms > 0)
        oa_buf_printf(&text, ".%03d", (int)ms);
    oa_buf_putc(&text, 'Z');
    return oa_buf_str(&text);
}

/* Longest first. */
static const struct unit {
    int64_t ms;
    const char *names[5];
} units[] = {
    {7 * MS_PER_DAY, {"w", "week", "weeks"}},
    {MS_PER_DAY, {"d", "day", "days"}},
    {MS_PER_HOUR, {"h", "hr", "hrs", "hour", "hours"}},
    {MS_PER_MINUTE, {"m", "min", "mins", "minute", "minutes"}},
    {MS_PER_SECOND, {"s", "sec", "secs", "second", "seconds"}},
    {1, {"ms", "millisecond", "milliseconds"}},
};

/* 0 for an unknown name. A capital M is one: to many it means months. */
static int64_t unit_named(oa_str name)
{
    for (const struct unit *unit = units; unit < units + OA_COUNT(units); unit++)
        for (size_t i = 0; i < OA_COUNT(unit->names) && unit->names[i]; i++)
            if (oa_str_is_nocase(name, unit->names[i]) && !oa_str_is(name, "M"))
                return unit->ms;
    return 0;
}

/* One number and its unit. What is too long comes out past MAX_DURATION. */
static bool take_span(oa_str *rest, int64_t *span)
{
    oa_str digits = take_while(rest, isdigit);
    int64_t whole, fraction;
    if (digits.len == 0 || !take_fraction(rest, &fraction))
        return false;
    take_while(rest, isspace);
    int64_t unit = unit_named(take_while(rest, isalpha));
    take_while(rest, isspace);
    if (unit == 0)
        return false;
    bool fits = oa_str_to_int(digits, &whole) && whole <= MAX_DURATION / unit;
    *span = fits ? whole * unit + fraction * unit / 1000000000 : MAX_DURATION + 1;
    return true;
}

bool duration_parse(oa_str text, int64_t *duration, oa_error *error)
{
    oa_str rest = text = oa_str_trim(text);
    int64_t total = 0;
    do {
        int64_t span;
        if (!take_span(&rest, &span))
            return oa_fail(error, OA_ERROR_INVALID,
                           "\"%.*s\" is not a duration such as 90s or 1h30m; the units are ms, s, m, h, d and w",
                           QUOTED(text));
        total += span;
        if (total > MAX_DURATION)
            return oa_fail(error, OA_ERROR_INVALID, "\"%.*s\" is longer than a hundred years", QUOTED(text));
    } while (rest.len > 0);
    *duration = total;
    return true;
}

oa_str duration_format(int64_t duration, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    /* From days down: 30d reads better than 4w2d. */
    for (const struct unit *unit = units + 1; unit < units + OA_COUNT(units); unit++) {
        if (duration >= unit->ms) {
            oa_buf_add_int(&text, duration / unit->ms);
            oa_buf_puts(&text, unit->names[0]);
            duration %= unit->ms;
        }
    }
    return text.len > 0 ? oa_buf_str(&text) : OA_STR("0s");
}
