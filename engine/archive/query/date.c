/* Dates as people write them in a query. All are in UTC, and a day is the midnight that opens it. */
#include "engine/archive/query/tree.h"
#include "engine/base/clock.h"
#include "engine/base/timestamp.h"

#include <ctype.h>
#include <stdio.h>
#include <time.h>

#define MAX_DATE_BYTES 64
#define MAX_AMOUNT 1000000

static const struct span {
    const char *name; /* which may take an s */
    const char *letters;
    int64_t ms;
    int months;
} spans[] = {
    {"second", "s", .ms = MS_PER_SECOND}, {"minute", "min", .ms = MS_PER_MINUTE}, {"hour", "h", .ms = MS_PER_HOUR},
    {"day", "d", .ms = MS_PER_DAY},       {"week", "w", .ms = 7 * MS_PER_DAY},    {"month", "m", .months = 1},
    {"year", "y", .months = 12},
};

/* Each shorter form of a time, and what completes it. */
static const char *const endings[] = {"", "Z", ":00Z", "T00:00:00Z", "-01T00:00:00Z", "-01-01T00:00:00Z"};

/* Where a time that has an offset would have its seconds. */
#define MINUTES_END 16

static bool parse_iso(const char *text, int64_t *time)
{
    char whole[2 * MAX_DATE_BYTES];
    oa_error ignored;
    for (size_t i = 0; i < OA_COUNT(endings); i++) {
        snprintf(whole, sizeof whole, "%s%s", text, endings[i]);
        if (timestamp_parse(oa_cstr(whole), time, &ignored))
            return true;
    }
    if (strlen(text) <= MINUTES_END)
        return false;
    snprintf(whole, sizeof whole, "%.*s:00%s", MINUTES_END, text, text + MINUTES_END);
    return timestamp_parse(oa_cstr(whole), time, &ignored);
}

/* A month before 31 March is the last day of February. */
static int64_t months_before(int64_t now, int months)
{
    time_t seconds = now / MS_PER_SECOND;
    struct tm date;
    gmtime_r(&seconds, &date);
    struct tm last = {.tm_year = date.tm_year, .tm_mon = date.tm_mon - months + 1};
    timegm(&last);
    date.tm_mon -= months;
    date.tm_mday = date.tm_mday < last.tm_mday ? date.tm_mday : last.tm_mday;
    return timegm(&date) * MS_PER_SECOND + now % MS_PER_SECOND;
}

static bool take_word(oa_str *rest, const char *word)
{
    bool found = oa_str_starts_with(*rest, word);
    if (found)
        *rest = oa_str_trim(oa_str_slice(*rest, strlen(word), rest->len));
    return found;
}

static bool take_amount(oa_str *rest, int64_t *amount)
{
    *amount = 1;
    if (take_word(rest, "last ") || take_word(rest, "an ") || take_word(rest, "a "))
        return true;
    size_t digits = strspn(rest->ptr, "0123456789");
    bool fits = oa_str_to_int(oa_str_slice(*rest, 0, digits), amount) && *amount <= MAX_AMOUNT;
    *rest = oa_str_trim(oa_str_slice(*rest, digits, rest->len));
    return fits;
}

/* 7d, "3 days ago", "last week". */
static bool parse_ago(oa_str text, int64_t now, int64_t *time)
{
    int64_t amount;
    if (!take_amount(&text, &amount))
        return false;
    if (oa_str_ends_with(text, " ago"))
        text = oa_str_trim(oa_str_slice(text, 0, text.len - strlen(" ago")));
    for (const struct span *span = spans; span < spans + OA_COUNT(spans); span++) {
        oa_str ending = text;
        if (oa_str_is(text, span->letters) ||
            (take_word(&ending, span->name) && (ending.len == 0 || oa_str_is(ending, "s")))) {
            *time = span->months ? months_before(now, (int)amount * span->months) : now - amount * span->ms;
            return true;
        }
    }
    return false;
}

static bool parse_word(oa_str text, int64_t now, int64_t *time)
{
    int64_t today = now - now % MS_PER_DAY;
    if (oa_str_is(text, "now"))
        *time = now;
    else if (oa_str_is(text, "today"))
        *time = today;
    else if (oa_str_is(text, "yesterday"))
        *time = today - MS_PER_DAY;
    else if (oa_str_is(text, "tomorrow"))
        *time = today + MS_PER_DAY;
    else
        return false;
    return true;
}

bool query_parse_date(oa_str text, int64_t now, int64_t *time, oa_error *error)
{
    text = oa_str_trim(text);
    char lower[MAX_DATE_BYTES] = "";
    for (size_t i = 0; i < text.len && text.len < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)text.ptr[i]);
    return parse_word(oa_cstr(lower), now, time) || parse_iso(lower, time) || parse_ago(oa_cstr(lower), now, time) ||
           oa_fail(error, OA_ERROR_INVALID,
                   "`%.*s` is no date: write one such as 2026-01-31, 2026-01-31T09:30Z, 12h, 7d, 2w, 3m (months), "
                   "yesterday or \"3 days ago\"",
                   QUERY_QUOTED(text));
}
