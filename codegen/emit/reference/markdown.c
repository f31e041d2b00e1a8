#include "codegen/emit/reference/markdown.h"

static size_t run_length(oa_str text, size_t start, char byte)
{
    size_t end = start;
    while (end < text.len && text.ptr[end] == byte)
        end++;
    return end - start;
}

static void add_visible(oa_buf *out, char byte)
{
    oa_buf_putc(out, (unsigned char)byte < ' ' || byte == '\x7f' ? ' ' : byte);
}

const char *markdown_code(oa_str text, oa_arena *arena)
{
    oa_buf fence = {.arena = arena};
    oa_buf content = {.arena = arena};
    oa_buf_putc(&fence, '`');
    for (size_t i = 0, run = 0; i < text.len; i++) {
        add_visible(&content, text.ptr[i]);
        run = text.ptr[i] == '`' ? run + 1 : 0;
        if (run == fence.len)
            oa_buf_putc(&fence, '`');
    }
    const char *marks = oa_buf_str(&fence).ptr;
    const char *pad = fence.len > 1 || text.len == 0 ? " " : "";
    return oa_str_format(arena, "%s%s%s%s%s", marks, pad, oa_buf_str(&content).ptr, pad, marks).ptr;
}

/* The length of the code span that starts at `start`; 0 if its backticks are never matched. */
static size_t span_length(oa_str line, size_t start)
{
    size_t opening = run_length(line, start, '`');
    for (size_t i = start + opening; i < line.len; i++) {
        size_t closing = run_length(line, i, '`');
        if (closing == opening)
            return i + closing - start;
        i += closing;
    }
    return 0;
}

/* Prose such as "t<n>" would vanish as a tag. Once a backtick is unmatched, the rest of the line has no spans. */
static void add_without_html(oa_buf *out, oa_str line)
{
    bool has_spans = true;
    for (size_t i = 0, span_end = 0; i < line.len; i++) {
        char byte = line.ptr[i];
        bool is_escape = i >= span_end && byte == '\\' && i + 1 < line.len;
        if (i >= span_end && byte == '`' && has_spans) {
            span_end = i + span_length(line, i);
            has_spans = span_end > i;
        }
        if (is_escape || (i >= span_end && (byte == '<' || byte == '`')))
            oa_buf_putc(out, '\\');
        add_visible(out, is_escape ? line.ptr[++i] : byte);
    }
}

const char *markdown_line(oa_str prose, oa_arena *arena)
{
    oa_buf out = {.arena = arena};
    add_without_html(&out, oa_str_trim(prose));
    return oa_buf_str(&out).ptr;
}

/* How many backticks or tildes a line of a code fence starts with, or 0. */
static size_t fence_length(oa_str line)
{
    size_t length = line.len > 0 && (line.ptr[0] == '`' || line.ptr[0] == '~') ? run_length(line, 0, line.ptr[0]) : 0;
    return length >= 3 && !memchr(line.ptr + length, '`', line.len - length) ? length : 0;
}

static void add_line(oa_buf *out, oa_str line)
{
    size_t hashes = run_length(line, 0, '#');
    bool is_heading = hashes > 0 && hashes < line.len && line.ptr[hashes] == ' ';
    oa_buf_puts(out, is_heading ? "**" : "");
    add_without_html(out, is_heading ? oa_str_trim(oa_str_slice(line, hashes, line.len)) : line);
    oa_buf_puts(out, is_heading ? "**\n" : "");
}

void markdown_prose(oa_buf *out, int indent, oa_str prose)
{
    oa_str open_fence = {0};
    oa_str line;
    prose = oa_str_trim(prose);
    for (bool is_first = true; oa_str_split(&prose, '\n', &line); is_first = false) {
        oa_str bare = oa_str_trim(line);
        size_t fence = fence_length(bare);
        if (!is_first || fence > 0)
            oa_buf_printf(out, "\n%*s", bare.len > 0 ? indent : 0, "");
        if (open_fence.ptr || fence > 0)
            for (size_t i = 0; i < line.len; i++)
                add_visible(out, line.ptr[i]);
        else if (bare.len > 0)
            add_line(out, oa_str_slice(line, 0, (size_t)(bare.ptr - line.ptr) + bare.len));

        if (!open_fence.ptr && fence > 0)
            open_fence = oa_str_slice(bare, 0, fence);
        else if (open_fence.ptr && fence == bare.len && fence >= open_fence.len && bare.ptr[0] == open_fence.ptr[0])
            open_fence = (oa_str){0};
    }
    if (open_fence.ptr)
        oa_buf_printf(out, "\n%*s%.*s", indent, "", OA_STR_ARG(open_fence));
}

void markdown_paragraph(oa_buf *out, oa_str prose)
{
    if (oa_str_trim(prose).len == 0)
        return;
    oa_buf_putc(out, '\n');
    markdown_prose(out, 0, prose);
    oa_buf_putc(out, '\n');
}

void markdown_heading(oa_buf *out, int level, const char *anchor, oa_str title)
{
    if (anchor)
        oa_buf_printf(out, "\n<a id=\"%s\"></a>\n", anchor);
    oa_buf_printf(out, "\n%.*s %s\n", level, "######", markdown_line(title, out->arena));
}
