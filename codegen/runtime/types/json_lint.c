/* yajl takes malformed UTF-8, takes \v and \f for white space, and corrupts lone surrogate escapes. */
#include "json_lint.h"

#include <ctype.h>
#include <stdlib.h>

#define ESCAPE_LENGTH 6
#define BLOCK 32

/* The code unit of the \uXXXX at `at`, or -1. */
static long escaped_unit(oa_str text, size_t at)
{
    if (text.len - at < ESCAPE_LENGTH || text.ptr[at] != '\\' || text.ptr[at + 1] != 'u')
        return -1;
    char digits[5] = {0};
    for (size_t i = 0; i < 4; i++) {
        digits[i] = text.ptr[at + 2 + i];
        if (!isxdigit((unsigned char)digits[i]))
            return -1;
    }
    return strtol(digits, NULL, 16);
}

/* How many bytes to step over at a backslash; 0 at a lone surrogate. Other bad escapes are left to yajl. */
static size_t escape_length(oa_str text, size_t at)
{
    long unit = escaped_unit(text, at);
    if (unit < 0xD800 || unit > 0xDFFF)
        return 2;
    long next = escaped_unit(text, at + ESCAPE_LENGTH);
    return unit < 0xDC00 && next >= 0xDC00 && next <= 0xDFFF ? 2 * ESCAPE_LENGTH : 0;
}

static bool is_plain(unsigned char byte)
{
    return (byte < 0x80) & (byte != '\\') & (byte != '\v') & (byte != '\f');
}

/* Without a branch, so that the compiler makes it a few vector instructions. */
static bool is_plain_block(const char *bytes)
{
    unsigned char faults = 0;
    for (size_t i = 0; i < BLOCK; i++)
        faults |= !is_plain((unsigned char)bytes[i]);
    return !faults;
}

static size_t skip_plain(oa_str text, size_t at)
{
    if (!is_plain((unsigned char)text.ptr[at]))
        return at;
    while (text.len - at >= BLOCK && is_plain_block(text.ptr + at))
        at += BLOCK;
    while (at < text.len && is_plain((unsigned char)text.ptr[at]))
        at++;
    return at;
}

const char *oa_json_lint(oa_str text, size_t *at)
{
    for (size_t i = 0, step; i < text.len && (i = skip_plain(text, i)) < text.len; i += step) {
        unsigned char byte = (unsigned char)text.ptr[i];
        *at = i;
        if (byte == '\v' || byte == '\f')
            return "a control character";
        step = byte == '\\' ? escape_length(text, i) : oa_utf8_char_length((oa_str){text.ptr + i, text.len - i});
        if (step == 0)
            return byte == '\\' ? "a surrogate escape without its pair" : "bytes that are not UTF-8";
    }
    return NULL;
}
