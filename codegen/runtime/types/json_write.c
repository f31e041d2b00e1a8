/* yajl's generator stops at depth 127, prints 0.1 with twenty digits, and runs at a quarter of this speed. */
#include "oa/json.h"
#include "scan.h"

#define COMPACT (-1)

static bool needs_no_escape(uint64_t word)
{
    return !(scan_has_non_ascii(word) | scan_has_below(word, ' ') | scan_has(word, '"') | scan_has(word, '\\'));
}

/* How many leading bytes can be copied as they are. */
static size_t plain_length(oa_str text)
{
    size_t at = 0;
    while (text.len - at >= 8 && needs_no_escape(scan_load(text.ptr + at)))
        at += 8;
    while (at < text.len) {
        unsigned char byte = (unsigned char)text.ptr[at];
        if (byte < ' ' || byte == '"' || byte == '\\')
            break;
        size_t length = byte < 0x80 ? 1 : oa_utf8_char_length((oa_str){text.ptr + at, text.len - at});
        if (length == 0)
            break;
        at += length;
    }
    return at;
}

static void write_escape(oa_buf *out, unsigned char byte)
{
    static const char *const short_forms[] = {
        ['"'] = "\\\"", ['\\'] = "\\\\", ['\n'] = "\\n", ['\r'] = "\\r", ['\t'] = "\\t",
    };
    if (byte >= 0x80)
        oa_buf_puts(out, "\xEF\xBF\xBD");
    else if (byte < OA_COUNT(short_forms) && short_forms[byte])
        oa_buf_add_bytes(out, short_forms[byte], 2);
    else
        oa_buf_printf(out, "\\u%04x", byte);
}

void oa_json_write_string(oa_buf *out, oa_str text)
{
    oa_buf_putc(out, '"');
    while (text.len > 0) {
        size_t taken = plain_length(text);
        oa_buf_add_bytes(out, text.ptr, taken);
        if (taken < text.len)
            write_escape(out, (unsigned char)text.ptr[taken++]);
        text = (oa_str){text.ptr + taken, text.len - taken};
    }
    oa_buf_putc(out, '"');
}

static void write_value(oa_buf *out, const oa_json *value, int depth);

static void break_line(oa_buf *out, int depth)
{
    if (depth != COMPACT)
        oa_buf_printf(out, "\n%*s", 2 * depth, "");
}

static void write_container(oa_buf *out, const oa_json *value, int depth)
{
    bool is_object = value->kind == OA_JSON_OBJECT;
    size_t count = is_object ? value->object.count : value->array.count;
    int inner = depth == COMPACT ? COMPACT : depth + 1;

    oa_buf_putc(out, is_object ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            oa_buf_putc(out, ',');
        break_line(out, inner);
        if (is_object) {
            oa_json_write_string(out, value->object.members[i].key);
            oa_buf_puts(out, depth == COMPACT ? ":" : ": ");
        }
        write_value(out, is_object ? &value->object.members[i].value : &value->array.items[i], inner);
    }
    if (count > 0)
        break_line(out, depth);
    oa_buf_putc(out, is_object ? '}' : ']');
}

static void write_value(oa_buf *out, const oa_json *value, int depth)
{
    switch (value ? value->kind : OA_JSON_NULL) {
    case OA_JSON_NULL:
        oa_buf_puts(out, "null");
        break;
    case OA_JSON_BOOL:
        oa_buf_puts(out, value->boolean ? "true" : "false");
        break;
    case OA_JSON_INTEGER:
        oa_buf_add_int(out, value->integer);
        break;
    case OA_JSON_NUMBER:
        if (value->number.text)
            oa_buf_puts(out, value->number.text);
        else
            oa_json_write_double(out, value->number.value);
        break;
    case OA_JSON_STRING:
        oa_json_write_string(out, value->string);
        break;
    case OA_JSON_ARRAY:
    case OA_JSON_OBJECT:
        write_container(out, value, depth);
        break;
    }
}

void oa_json_write(oa_buf *out, const oa_json *value)
{
    write_value(out, value, COMPACT);
}

void oa_json_write_indented(oa_buf *out, const oa_json *value)
{
    write_value(out, value, 0);
}

oa_str oa_json_text(const oa_json *value, oa_arena *arena)
{
    oa_buf out = {.arena = arena};
    oa_json_write(&out, value);
    return oa_buf_str(&out);
}
