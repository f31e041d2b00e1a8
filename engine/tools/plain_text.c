#include "engine/tools/plain_text.h"

#include "oa/buf.h"

bool plain_text_check(oa_str content, oa_str path, oa_error *error)
{
    if (oa_str_has_nul(content) || !oa_utf8_is_valid(content))
        return oa_fail(error, OA_ERROR_INVALID, "%.*s is not UTF-8 text", OA_STR_ARG(path));
    return true;
}

oa_str plain_text_repair(oa_str bytes, oa_arena *arena)
{
    if (!oa_str_has_nul(bytes) && oa_utf8_is_valid(bytes))
        return bytes.ptr ? bytes : OA_STR("");
    oa_buf text = {.arena = arena};
    while (bytes.len > 0) {
        size_t length = bytes.ptr[0] ? oa_utf8_char_length(bytes) : 0;
        oa_buf_add(&text, length ? oa_str_slice(bytes, 0, length) : OA_STR("\uFFFD"));
        bytes = oa_str_slice(bytes, length ? length : 1, bytes.len);
    }
    return oa_buf_str(&text);
}

static bool is_crlf_at(oa_str text, size_t at)
{
    return at + 1 < text.len && text.ptr[at] == '\r' && text.ptr[at + 1] == '\n';
}

static void add_with_endings(oa_buf *out, oa_str text, const char *ending)
{
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '\n')
            oa_buf_puts(out, ending);
        else if (!is_crlf_at(text, i))
            oa_buf_putc(out, text.ptr[i]);
    }
}

oa_str plain_text_of(oa_str content, oa_arena *arena)
{
    content = oa_str_skip_bom(content);
    if (!memchr(content.ptr, '\r', content.len))
        return content;
    oa_buf text = {.arena = arena};
    oa_buf_reserve(&text, content.len);
    add_with_endings(&text, content, "\n");
    return oa_buf_str(&text);
}

static bool mostly_crlf(oa_str content)
{
    size_t lines = 0, with_return = 0;
    for (size_t i = 0; i < content.len; i++) {
        lines += content.ptr[i] == '\n';
        with_return += is_crlf_at(content, i);
    }
    return with_return * 2 > lines;
}

/* Where an offset of the plain text lies in the content. */
static size_t offset_in(oa_str content, size_t plain_offset)
{
    size_t at = content.len - oa_str_skip_bom(content).len;
    for (; plain_offset > 0 && at < content.len; plain_offset--)
        at += is_crlf_at(content, at) ? 2 : 1;
    return at;
}

oa_str plain_text_splice(oa_str content, size_t start, size_t end, oa_str text, oa_arena *arena)
{
    oa_buf out = {.arena = arena};
    oa_buf_add(&out, oa_str_slice(content, 0, offset_in(content, start)));
    if (start == 0 && out.len > 0)
        text = oa_str_skip_bom(text);
    /* A model is never shown a CRLF, so one that it writes is meant, and stays. */
    if (mostly_crlf(content))
        add_with_endings(&out, text, "\r\n");
    else
        oa_buf_add(&out, text);
    oa_buf_add(&out, oa_str_slice(content, offset_in(content, end), content.len));
    return oa_buf_str(&out);
}
