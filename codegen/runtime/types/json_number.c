/* Numbers to and from text, in the C locale whatever the program has chosen. */
#include "oa/json.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous)
{
    freelocale(uselocale(previous));
}

/*
 * Reads such as 19.99 without strtod(). Up to 15 digits and their power of ten are both exact as doubles, so one
 * division rounds correctly.
 */
static bool read_short_decimal(oa_str text, double *value)
{
    bool negative = text.ptr[0] == '-';
    if (FLT_EVAL_METHOD != 0 || text.len - negative > DBL_DIG)
        return false;
    int64_t digits = 0, scale = 1;
    bool in_fraction = false;
    for (size_t i = negative; i < text.len; i++) {
        char next = text.ptr[i];
        if (next == 'e' || next == 'E')
            return false;
        digits = next == '.' ? digits : digits * 10 + (next - '0');
        scale *= in_fraction ? 10 : 1;
        in_fraction |= next == '.';
    }
    *value = (double)digits / (double)(negative ? -scale : scale);
    return true;
}

oa_json oa_json_read_number(oa_str text, oa_arena *arena)
{
    int64_t integer;
    if (oa_str_to_int(text, &integer))
        return (oa_json){.kind = OA_JSON_INTEGER, .integer = integer};

    const char *digits = oa_str_copy(arena, text).ptr;
    double value;
    if (!read_short_decimal(text, &value)) {
        locale_t previous = enter_c_locale();
        value = strtod(digits, NULL);
        leave_c_locale(previous);
    }
    return (oa_json){.kind = OA_JSON_NUMBER, .number = {.value = value, .text = digits}};
}

void oa_json_write_double(oa_buf *out, double value)
{
    if (!isfinite(value)) {
        oa_buf_puts(out, "null");
        return;
    }
    /* The fewest digits that read back as the same double. */
    char text[32];
    locale_t previous = enter_c_locale();
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    leave_c_locale(previous);
    oa_buf_puts(out, text);
}
