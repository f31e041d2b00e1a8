#include "engine/base/base64url.h"

#include "oa/buf.h"

#include <mbedtls/base64.h>

/* mbedTLS knows only the standard alphabet, which differs in two letters. */
static void swap_letters(char *text, const char *from, const char *to)
{
    for (char *letter = text; (letter = strpbrk(letter, from)); letter++)
        *letter = to[*letter == from[1]];
}

oa_str base64url_encode(oa_str bytes, oa_arena *arena)
{
    size_t room = bytes.len / 3 * 4 + 5, length;
    char *text = oa_arena_array(arena, room, 1);
    mbedtls_base64_encode((unsigned char *)text, room, &length, (const unsigned char *)bytes.ptr, bytes.len);
    swap_letters(text, "+/", "-_");
    text[strcspn(text, "=")] = '\0';
    return oa_cstr(text);
}

oa_str base64url_decode(oa_str text, oa_arena *arena)
{
    oa_buf standard = {.arena = arena};
    oa_buf_add(&standard, text);
    oa_buf_add_bytes(&standard, "===", -text.len % 4);
    oa_str padded = oa_buf_str(&standard);
    swap_letters(standard.data, "-_", "+/");
    unsigned char *bytes = oa_arena_array(arena, padded.len + 1, 1);
    size_t length;
    if (mbedtls_base64_decode(bytes, padded.len, &length, (const unsigned char *)padded.ptr, padded.len) != 0)
        return (oa_str){0};
    return (oa_str){(const char *)bytes, length};
}
