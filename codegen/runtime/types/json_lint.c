/* yajl takes malformed UTF-8, takes \v and \f for white space, and corrupts lone surrogate escapes. */
#include "json_lint.h"

#include "scan.h"

#include <ctype.h>
#include <stdlib.h>

#define ESCAPE_LENGTH 6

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

static bool is_plain(uint64_t word)
{
    return !(scan_has_non_ascii(word) | scan_has(word, '\\') | scan_has(word, '\v') | scan_has(word, '\f'));
}

const char *oa_json_lint(oa_str text, size_t *at)
{
    for (size_t i = 0, step; i < text.len; i += step) {
        if (text.len - i >= 8 && is_plain(scan_load(text.ptr + i))) {
            step = 8;
            continue;
        }
        unsigned char byte = (unsigned char)text.ptr[i];
        *at = i;
        if (byte == '\v' || byte == '\f')
            return "a control character";
        if (byte == '\\')
            step = escape_length(text, i);
        else
            step = byte < 0x80 ? 1 : oa_utf8_char_length((oa_str){text.ptr + i, text.len - i});
        if (step == 0)
            return byte == '\\' ? "a surrogate escape without its pair" : "bytes that are not UTF-8";
    }
    return NULL;
}
