#include "oa/str.h"

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

size_t oa_utf8_char_length(oa_str text)
{
    if (text.len == 0)
        return 0;
    const unsigned char *bytes = (const unsigned char *)text.ptr;
    if (bytes[0] < 0x80)
        return 1;

    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || text.len < length)
        return 0;
    for (size_t i = 1; i < length; i++)
        if (!is_continuation(text.ptr[i]))
            return 0;

    bool overlong = (bytes[0] == 0xE0 && bytes[1] < 0xA0) || (bytes[0] == 0xF0 && bytes[1] < 0x90);
    bool surrogate = bytes[0] == 0xED && bytes[1] > 0x9F;
    bool past_unicode = bytes[0] == 0xF4 && bytes[1] > 0x8F;
    return overlong || surrogate || past_unicode ? 0 : length;
}

bool oa_utf8_is_valid(oa_str text)
{
    for (size_t at = 0, length; at < text.len; at += length) {
        length = oa_utf8_char_length((oa_str){text.ptr + at, text.len - at});
        if (length == 0)
            return false;
    }
    return true;
}

size_t oa_utf8_count(oa_str text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += !is_continuation(text.ptr[i]);
    return count;
}

oa_str oa_utf8_truncate(oa_str text, size_t limit)
{
    if (text.len <= limit)
        return text;
    for (int backed = 0; backed < 3 && limit > 0 && is_continuation(text.ptr[limit]); backed++)
        limit--;
    return (oa_str){text.ptr, limit};
}
