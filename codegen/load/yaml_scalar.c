/* YAML 1.2's core schema, in which `off`, `no` and `1:30` are strings. */
#include "codegen/load/parsers.h"

#include <errno.h>
#include <stdlib.h>

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

static bool read_radix(oa_str text, const char *prefix, int radix, const char *digits, oa_json *number)
{
    if (!oa_str_starts_with(text, prefix) || text.len == 2 || strspn(text.ptr + 2, digits) != text.len - 2)
        return false;
    errno = 0;
    *number = (oa_json){.kind = OA_JSON_INTEGER, .integer = strtoll(text.ptr + 2, NULL, radix)};
    return errno == 0;
}

/* Respells +1, 007, .5 and 1. as JSON does. */
static bool read_decimal(oa_str text, oa_arena *arena, oa_json *number)
{
    const char *whole = text.ptr + (*text.ptr == '-' || *text.ptr == '+');
    size_t whole_length = count_digits(whole);
    bool has_point = whole[whole_length] == '.';
    const char *fraction = whole + whole_length + has_point;
    size_t fraction_length = count_digits(fraction);
    const char *exponent = fraction + fraction_length;
    const char *end = exponent;
    if (*exponent == 'e' || *exponent == 'E') {
        const char *power = exponent + 1 + (exponent[1] == '-' || exponent[1] == '+');
        end = count_digits(power) > 0 ? power + count_digits(power) : exponent;
    }
    if (whole_length + fraction_length == 0 || end != text.ptr + text.len)
        return false;

    for (; whole_length > 0 && *whole == '0'; whole_length--)
        whole++;
    oa_buf json = {.arena = arena};
    oa_buf_puts(&json, *text.ptr == '-' ? "-" : "");
    oa_buf_add(&json, whole_length > 0 ? (oa_str){whole, whole_length} : OA_STR("0"));
    if (has_point)
        oa_buf_printf(&json, ".%.*s%s", (int)fraction_length, fraction, fraction_length > 0 ? "" : "0");
    oa_buf_puts(&json, exponent);
    *number = oa_json_read_number(oa_buf_str(&json), arena);
    return true;
}

oa_json parse_yaml_scalar(oa_str text, oa_arena *arena)
{
    if (text.len == 0 || is_one_of_words(text, "~ null Null NULL"))
        return (oa_json){.kind = OA_JSON_NULL};
    if (is_one_of_words(text, "true True TRUE false False FALSE"))
        return (oa_json){.kind = OA_JSON_BOOL, .boolean = text.len == strlen("true")};

    oa_json number;
    if (read_radix(text, "0x", 16, "0123456789abcdefABCDEF", &number) ||
        read_radix(text, "0o", 8, "01234567", &number) || read_decimal(text, arena, &number))
        return number;
    return (oa_json){.kind = OA_JSON_STRING, .string = text};
}
