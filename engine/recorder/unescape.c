#include "engine/recorder/unescape.h"

#include <ctype.h>
#include <stdlib.h>

#define UNICODE_ESCAPE_BYTES 6

typedef struct character {
    char bytes[3];
    size_t size;
    size_t spelling; /* how many bytes of the source it took */
} character;

static bool read_unicode(oa_str rest, character *out)
{
    char digits[5] = {0};
    for (size_t i = 0; i < 4; i++) {
        if (rest.len < UNICODE_ESCAPE_BYTES || !isxdigit((unsigned char)rest.ptr[2 + i]))
            return false;
        digits[i] = rest.ptr[2 + i];
    }
    long code = strtol(digits, NULL, 16);
    if (code >= 0xd800 && code <= 0xdfff)
        return false;
    if (code < 0x80)
        *out = (character){{(char)code}, 1, UNICODE_ESCAPE_BYTES};
    else if (code < 0x800)
        *out = (character){{(char)(0xc0 | code >> 6), (char)(0x80 | (code & 0x3f))}, 2, UNICODE_ESCAPE_BYTES};
    else
        *out = (character){{(char)(0xe0 | code >> 12), (char)(0x80 | (code >> 6 & 0x3f)), (char)(0x80 | (code & 0x3f))},
                           3,
                           UNICODE_ESCAPE_BYTES};
    return true;
}

static character read_character(oa_str rest)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    character next = {{rest.ptr[0]}, 1, 1};
    if (rest.ptr[0] != '\\' || rest.len < 2 || (rest.ptr[1] == 'u' && read_unicode(rest, &next)))
        return next;
    const char *letter = memchr(letters, rest.ptr[1], sizeof letters - 1);
    return letter ? (character){{meanings[letter - letters]}, 1, 2} : next;
}

bool unescape(oa_str source, oa_arena *arena, unescaped *out)
{
    if (!memchr(source.ptr, '\\', source.len))
        return false;
    char *text = oa_arena_alloc(arena, source.len);
    uint32_t *origins = oa_arena_alloc(arena, (source.len + 1) * sizeof *origins);
    size_t length = 0;
    for (size_t at = 0; at < source.len;) {
        character next = read_character((oa_str){source.ptr + at, source.len - at});
        for (size_t i = 0; i < next.size; i++) {
            origins[length] = (uint32_t)at;
            text[length++] = next.bytes[i];
        }
        at += next.spelling;
    }
    origins[length] = (uint32_t)source.len;
    *out = (unescaped){.text = {text, length}, .origins = origins};
    return length < source.len;
}
