/* Numbers to and from text, in the C locale whatever the program has chosen. */
#include "oa/json.h"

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

oa_json oa_json_read_number(oa_str text, oa_arena *arena)
{
    int64_t integer;
    if (oa_str_to_int(text, &integer))
        return (oa_json){.kind = OA_JSON_INTEGER, .integer = integer};

    const char *digits = oa_str_copy(arena, text).ptr;
    locale_t previous = enter_c_locale();
    double value = strtod(digits, NULL);
    leave_c_locale(previous);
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
