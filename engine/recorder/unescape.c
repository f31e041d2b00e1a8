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

/* `rest` starts with a backslash. */
static bool read_escape(oa_str rest, character *out)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (rest.len < 2)
        return false;
    const char *letter = memchr(letters, rest.ptr[1], sizeof letters - 1);
    if (letter)
        *out = (character){{meanings[letter - letters]}, 1, 2};
    return letter || (rest.ptr[1] == 'u' && read_unicode(rest, out));
}

/* The offset of the next escape, or of the end, where `*out` is empty. */
static size_t find_escape(oa_str source, size_t from, character *out)
{
    for (const char *mark; (mark = memchr(source.ptr + from, '\\', source.len - from)); from++) {
        from = (size_t)(mark - source.ptr);
        if (read_escape((oa_str){mark, source.len - from}, out))
            return from;
    }
    *out = (character){0};
    return source.len;
}

bool unescape(oa_str source, oa_arena *arena, unescaped *out)
{
    character next;
    if (find_escape(source, 0, &next) == source.len)
        return false;
    char *text = oa_arena_alloc(arena, source.len);
    uint32_t *origins = oa_arena_alloc(arena, (source.len + 1) * sizeof *origins);
    size_t length = 0;
    for (size_t at = 0; at < source.len; at += next.spelling) {
        size_t escape = find_escape(source, at, &next);
        memcpy(text + length, source.ptr + at, escape - at);
        while (at < escape)
            origins[length++] = (uint32_t)at++;
        memcpy(text + length, next.bytes, next.size);
        for (size_t i = 0; i < next.size; i++)
            origins[length++] = (uint32_t)at;
    }
    origins[length] = (uint32_t)source.len;
    *out = (unescaped){.text = {text, length}, .origins = origins};
    return true;
}
