#include "percent.h"

static int hex_value(char digit)
{
    char lower = (char)(digit | 0x20);
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* The byte that the escape at `at` stands for, or -1. */
static int escape_at(oa_str text, size_t at)
{
    if (text.ptr[at] != '%' || text.len - at < 3)
        return -1;
    int high = hex_value(text.ptr[at + 1]);
    int low = hex_value(text.ptr[at + 2]);
    return high < 0 || low < 0 ? -1 : high * 16 + low;
}

bool oa_percent_is_valid(oa_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == '%' && escape_at(text, i) < 0)
            return false;
    return true;
}

oa_str oa_percent_decode(oa_str text, bool plus_is_space, oa_arena *arena)
{
    char *decoded = oa_arena_alloc(arena, text.len + 1);
    size_t length = 0;
    for (size_t i = 0; i < text.len; i++) {
        int escaped = escape_at(text, i);
        if (escaped >= 0) {
            decoded[length++] = (char)escaped;
            i += 2;
        } else {
            decoded[length++] = plus_is_space && text.ptr[i] == '+' ? ' ' : text.ptr[i];
        }
    }
    decoded[length] = '\0';
    return (oa_str){decoded, length};
}
