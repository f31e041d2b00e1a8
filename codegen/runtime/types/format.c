#include "format.h"

#include <ctype.h>

/* Takes a stretch that looks like `shape`, in which 9 is a digit and x a hexadecimal one. */
static bool take(oa_str *text, const char *shape)
{
    size_t length = strlen(shape);
    if (text->len < length)
        return false;
    for (size_t i = 0; i < length; i++) {
        int c = (unsigned char)text->ptr[i];
        if (!(shape[i] == '9' ? isdigit(c) : shape[i] == 'x' ? isxdigit(c) : toupper(c) == shape[i]))
            return false;
    }
    *text = oa_str_slice(*text, length, text->len);
    return true;
}

static int two_digits(const char *digits)
{
    return (digits[0] - '0') * 10 + digits[1] - '0';
}

static bool take_date(oa_str *text)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const char *date = text->ptr;
    if (!take(text, "9999-99-99"))
        return false;
    int year = two_digits(date) * 100 + two_digits(date + 2);
    int month = two_digits(date + 5);
    int day = two_digits(date + 8);
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return month >= 1 && month <= 12 && day >= 1 && day <= days[month - 1] + (month == 2 && leap);
}

static bool take_hours_and_minutes(oa_str *text)
{
    const char *time = text->ptr;
    return take(text, "99:99") && two_digits(time) < 24 && two_digits(time + 3) < 60;
}

static bool take_seconds(oa_str *text)
{
    const char *seconds = text->ptr;
    if (!take(text, ":99") || two_digits(seconds + 1) > 60)
        return false;
    if (take(text, ".9"))
        while (take(text, "9"))
            continue;
    return true;
}

static bool take_zone(oa_str *text)
{
    return take(text, "Z") || ((take(text, "+") || take(text, "-")) && take_hours_and_minutes(text));
}

static bool take_date_time(oa_str *text)
{
    return take_date(text) && take(text, "T") && take_hours_and_minutes(text) && take_seconds(text) && take_zone(text);
}

const char *oa_format_fault(oa_format format, const oa_json *value)
{
    oa_str text = oa_json_string(value);
    switch (format) {
    case OA_FORMAT_NONE:
        break;
    case OA_FORMAT_DATE:
        if (text.ptr && !(take_date(&text) && text.len == 0))
            return "a date such as 2025-12-31";
        break;
    case OA_FORMAT_DATE_TIME:
        if (text.ptr && !(take_date_time(&text) && text.len == 0))
            return "a date and time such as 2025-12-31T23:59:00Z";
        break;
    case OA_FORMAT_UUID:
        if (text.ptr && !(take(&text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx") && text.len == 0))
            return "a UUID";
        break;
    case OA_FORMAT_INT32:
        if (oa_json_numeric(value) < INT32_MIN || oa_json_numeric(value) > INT32_MAX)
            return "an integer that fits 32 bits";
        break;
    }
    return NULL;
}
