#include "oa/buf.h"

static int to_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

bool oa_str_is_nocase(oa_str text, const char *other)
{
    for (size_t i = 0; i < text.len; i++)
        if (other[i] == '\0' || to_lower(text.ptr[i]) != to_lower(other[i]))
            return false;
    return other[text.len] == '\0';
}

int oa_str_compare(oa_str a, oa_str b)
{
    size_t shared = a.len < b.len ? a.len : b.len;
    int order = shared > 0 ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

bool oa_str_starts_with(oa_str text, const char *prefix)
{
    size_t length = strlen(prefix);
    return length == 0 || (text.len >= length && memcmp(text.ptr, prefix, length) == 0);
}

bool oa_str_ends_with(oa_str text, const char *suffix)
{
    size_t length = strlen(suffix);
    return length == 0 || (text.len >= length && memcmp(text.ptr + text.len - length, suffix, length) == 0);
}

bool oa_str_has_nul(oa_str text)
{
    return text.len > 0 && memchr(text.ptr, '\0', text.len);
}

bool oa_str_list_contains(oa_str_list list, oa_str text)
{
    for (size_t i = 0; i < list.count; i++)
        if (oa_str_equal(list.items[i], text))
            return true;
    return false;
}

oa_str oa_str_slice(oa_str text, size_t start, size_t end)
{
    if (end > text.len)
        end = text.len;
    if (start > end)
        start = end;
    return (oa_str){text.ptr ? text.ptr + start : NULL, end - start};
}

oa_str oa_str_trim(oa_str text)
{
    while (text.len > 0 && is_space(text.ptr[0]))
        text = (oa_str){text.ptr + 1, text.len - 1};
    while (text.len > 0 && is_space(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

oa_str oa_str_skip_bom(oa_str text)
{
    return text.len >= 3 && memcmp(text.ptr, "\xEF\xBB\xBF", 3) == 0 ? (oa_str){text.ptr + 3, text.len - 3} : text;
}

bool oa_str_split(oa_str *rest, char separator, oa_str *piece)
{
    if (!rest->ptr)
        return false;
    const char *found = memchr(rest->ptr, separator, rest->len);
    *piece = (oa_str){rest->ptr, found ? (size_t)(found - rest->ptr) : rest->len};
    *rest = found ? (oa_str){found + 1, rest->len - piece->len - 1} : (oa_str){0};
    return true;
}

bool oa_str_to_int(oa_str text, int64_t *value)
{
    bool negative = text.len > 0 && text.ptr[0] == '-';
    int64_t total = 0;
    for (size_t i = negative; i < text.len; i++) {
        int digit = text.ptr[i] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(total, 10, &total) ||
            __builtin_add_overflow(total, negative ? -digit : digit, &total))
            return false;
    }
    if (text.len == (size_t)negative)
        return false;
    *value = total;
    return true;
}

oa_str oa_str_copy(oa_arena *arena, oa_str text)
{
    if (!text.ptr)
        return text;
    char *copy = oa_arena_alloc(arena, text.len + 1);
    memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    return (oa_str){copy, text.len};
}

oa_str oa_str_format(oa_arena *arena, const char *format, ...)
{
    oa_buf buf = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&buf, format, arguments);
    va_end(arguments);
    return oa_buf_str(&buf);
}
