#include "engine/text/text.h"
#include "oa/buf.h"

/* Of one well-formed character. */
static unsigned code_point(oa_str character)
{
    const unsigned char *bytes = (const unsigned char *)character.ptr;
    unsigned point = character.len == 1 ? bytes[0] : bytes[0] & (0x7fU >> character.len);
    for (size_t i = 1; i < character.len; i++)
        point = point << 6 | (bytes[i] & 0x3fU);
    return point;
}

static bool controls_terminal(unsigned point)
{
    bool control = point < 0x20 || (point >= 0x7f && point <= 0x9f);
    bool reorders = (point >= 0x202a && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
    return control || reorders;
}

static oa_str spell_out(oa_str text, bool keep_layout, oa_arena *arena)
{
    oa_buf out = {.arena = arena};
    while (text.len > 0) {
        oa_str character = oa_str_slice(text, 0, oa_utf8_char_length(text));
        unsigned point = character.len > 0 ? code_point(character) : 0;
        if (character.len == 0)
            oa_buf_printf(&out, "\\x%02x", (unsigned char)text.ptr[0]);
        else if (controls_terminal(point) && !(keep_layout && (point == '\n' || point == '\t')))
            oa_buf_printf(&out, "\\u%04x", point);
        else
            oa_buf_add(&out, character);
        text = oa_str_slice(text, character.len > 0 ? character.len : 1, text.len);
    }
    return oa_buf_str(&out);
}

oa_str text_for_terminal(oa_str text, oa_arena *arena)
{
    return spell_out(text, true, arena);
}

oa_str text_for_log(oa_str text, oa_arena *arena)
{
    return spell_out(text, false, arena);
}
