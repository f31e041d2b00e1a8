#include "engine/archive/import/records.h"

#include "engine/archive/import/fields.h"

#include <ctype.h>
#include <stdlib.h>

#define MAX_BYTES ((size_t)RECORD_MAX_MIB << 20)
#define LAYOUT_BYTES 4096
#define ESCAPE_LENGTH 6

/* The first line of a log is whole, or else damaged, and some later line starts another record. */
static bool starts_with_lines(oa_str head)
{
    bool has_later_record = fields_contains(head, "\n{\"");
    oa_str first;
    oa_str_split(&head, '\n', &first);
    first = oa_str_trim(first);
    if (oa_str_starts_with(first, "["))
        return has_later_record && !oa_str_ends_with(first, "[") && !oa_str_ends_with(first, ",");
    return !oa_str_starts_with(first, "{") || oa_str_ends_with(first, "}") || head.len == 0 || has_later_record;
}

records records_open(input_stream *from)
{
    oa_str head = input_peek(from, LAYOUT_BYTES);
    oa_str text = oa_str_skip_bom(head);
    input_take(from, head.len - text.len);
    return (records){.input = from, .are_lines = starts_with_lines(oa_str_trim(text))};
}

/* How far a search for a record's end has come. */
typedef struct scan {
    size_t depth;
    bool is_in_string;
    bool is_escaped;
} scan;

/* Each gives the length up to and with the record's last byte, or 0 if that is not among these. */
static size_t find_line_end(oa_str bytes)
{
    const char *end = memchr(bytes.ptr, '\n', bytes.len);
    return end ? (size_t)(end - bytes.ptr) + 1 : 0;
}

static size_t find_value_end(scan *state, oa_str bytes)
{
    for (size_t i = 0; i < bytes.len; i++) {
        char byte = bytes.ptr[i];
        if (state->is_escaped)
            state->is_escaped = false;
        else if (state->is_in_string && byte == '\\')
            state->is_escaped = true;
        else if (byte == '"')
            state->is_in_string = !state->is_in_string;
        else if (state->is_in_string)
            continue;
        else if (byte == '{' || byte == '[')
            state->depth++;
        else if (state->depth > 0 && (byte == '}' || byte == ']'))
            state->depth--;
        if (state->depth == 0 && !state->is_in_string && !isalnum((unsigned char)byte))
            return i + 1;
    }
    return 0;
}

/* Passes what lies between values: white space, commas, and the brackets of an array around them. */
static void skip_separators(records *self)
{
    for (oa_str next; (next = input_peek(self->input, 1)).len > 0; input_take(self->input, 1)) {
        if (*next.ptr == (self->is_in_array ? ']' : '['))
            self->is_in_array = !self->is_in_array;
        else if (*next.ptr != ',' && !isspace((unsigned char)*next.ptr))
            return;
    }
}

static bool cut(records *self, raw_record *next)
{
    scan state = {0};
    size_t length = 0, end = 0;
    bool is_too_long = false;
    oa_str bytes;
    while (end == 0 && (bytes = input_peek(self->input, length + 1)).len > length) {
        oa_str fresh = oa_str_slice(bytes, length, bytes.len);
        end = self->are_lines ? find_line_end(fresh) : find_value_end(&state, fresh);
        length += end ? end : fresh.len;
        is_too_long |= length > MAX_BYTES;
        if (is_too_long) {
            self->input->is_holding = false;
            input_take(self->input, length);
            length = 0;
        }
    }
    if (!self->are_lines && end > 0 && length > 1 && isalnum((unsigned char)*bytes.ptr))
        length--; /* a bare word or number is ended by a byte that is no part of it */
    *next = (raw_record){.number = self->count + 1, .is_open = end == 0};
    if (!is_too_long)
        next->text = oa_str_trim(oa_str_skip_bom(oa_str_slice(bytes, 0, length)));
    input_take(self->input, length);
    self->count += end > 0;
    return length > 0 || is_too_long;
}

bool records_next(records *self, raw_record *next)
{
    do {
        if (!self->are_lines)
            skip_separators(self);
        if (!cut(self, next))
            return false;
    } while (next->text.ptr && next->text.len == 0);
    return true;
}

/* The code unit of the \uXXXX that `text` starts with, or -1. */
static long escaped_unit(oa_str text)
{
    if (text.len < ESCAPE_LENGTH || !oa_str_starts_with(text, "\\u"))
        return -1;
    char digits[5] = {0};
    memcpy(digits, text.ptr + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* Adds a sound spelling of the character that `rest` starts with, and returns how long that character is. */
static size_t mend_character(oa_str rest, oa_buf *mended)
{
    size_t length = oa_utf8_char_length(rest);
    long unit = escaped_unit(rest);
    if (unit >= 0xD800 && unit <= 0xDFFF) {
        long low = escaped_unit(oa_str_slice(rest, ESCAPE_LENGTH, rest.len));
        length = unit < 0xDC00 && low >= 0xDC00 && low <= 0xDFFF ? 2 * ESCAPE_LENGTH : 0;
    } else if (*rest.ptr == '\\' && rest.len > 1) {
        length = 2;
    }

    if (length == 0)
        oa_buf_puts(mended, "\\ufffd");
    else if ((unsigned char)*rest.ptr < ' ')
        oa_buf_printf(mended, "\\u%04x", (unsigned)*rest.ptr);
    else
        oa_buf_add_bytes(mended, rest.ptr, length);
    return length ? length : unit < 0 ? 1 : ESCAPE_LENGTH;
}

static oa_str mend_strings(oa_str text, oa_arena *arena)
{
    oa_buf mended = {.arena = arena};
    oa_buf_reserve(&mended, text.len);
    bool is_in_string = false;
    for (size_t at = 0; at < text.len;) {
        is_in_string ^= text.ptr[at] == '"';
        if (is_in_string)
            at += mend_character(oa_str_slice(text, at, text.len), &mended);
        else
            oa_buf_putc(&mended, text.ptr[at++]);
    }
    return oa_buf_str(&mended);
}

const oa_json *record_parse(oa_str text, oa_arena *arena, oa_error *error)
{
    const oa_json *value = oa_json_parse(text, arena, error);
    return value ? value : oa_json_parse(mend_strings(text, arena), arena, error);
}

oa_json_list record_take_objects(oa_str *text, oa_arena *arena)
{
    oa_json_list objects = {0};
    oa_error ignored;
    while (oa_str_starts_with(*text, "{")) {
        size_t end = find_value_end(&(scan){0}, *text);
        const oa_json *object = record_parse(oa_str_slice(*text, 0, end), arena, &ignored);
        if (!object)
            break;
        OA_APPEND(arena, &objects, object);
        *text = oa_str_trim(oa_str_skip_bom(oa_str_slice(*text, end, text->len)));
    }
    return objects;
}

oa_json_list record_parse_several(oa_str text, oa_arena *arena)
{
    oa_json_list objects = record_take_objects(&text, arena);
    return text.len == 0 ? objects : (oa_json_list){0};
}

static bool is_escaped(oa_str text, size_t at)
{
    size_t backslashes = 0;
    while (backslashes < at && text.ptr[at - backslashes - 1] == '\\')
        backslashes++;
    return backslashes % 2 == 1;
}

oa_str record_last_object(oa_str text)
{
    if (!oa_str_ends_with(text, "}"))
        return (oa_str){0};
    size_t depth = 0;
    bool is_in_string = false;
    for (size_t at = text.len; at-- > 0;) {
        if (text.ptr[at] == '"' && !is_escaped(text, at))
            is_in_string = !is_in_string;
        else if (!is_in_string && text.ptr[at] == '}')
            depth++;
        else if (!is_in_string && text.ptr[at] == '{' && --depth == 0)
            return oa_str_slice(text, at, text.len);
    }
    return (oa_str){0};
}
