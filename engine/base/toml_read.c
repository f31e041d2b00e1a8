/* Reading TOML: bounds on the input, and the places of what was read. */
#include "engine/base/toml_convert.h"

/* toml++ recurses once for each part of a dotted name, without a limit of its own. */
#define MAX_NAME_PARTS 32

static const toml_position start_of_file = {.line = 1, .column = 1};

static oa_str with_plain_line_ends(oa_str text, oa_arena *arena)
{
    oa_buf plain = {.arena = arena};
    oa_buf_reserve(&plain, text.len);
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != '\r' || i + 1 == text.len || text.ptr[i + 1] != '\n')
            plain.data[plain.len++] = text.ptr[i];
    return oa_buf_str(&plain);
}

static toml_position position_at(oa_str text, size_t offset)
{
    toml_position position = start_of_file;
    for (size_t i = 0; i < offset; i++) {
        if (text.ptr[i] == '\n')
            position = (toml_position){.line = position.line + 1, .column = 1};
        else
            position.column += (text.ptr[i] & 0xc0) != 0x80;
    }
    return position;
}

static size_t run_length(oa_str text, size_t at, char byte, size_t limit)
{
    size_t length = 0;
    while (length < limit && at + length < text.len && text.ptr[at + length] == byte)
        length++;
    return length;
}

/* The offset just past the string that opens at `at`. A long string may end in up to two quotes of its own. */
static size_t skip_string(oa_str text, size_t at)
{
    char quote = text.ptr[at];
    size_t fence = run_length(text, at, quote, 3) == 3 ? 3 : 1;
    for (at += fence; at < text.len; at += quote == '"' && text.ptr[at] == '\\' ? 2 : 1) {
        size_t quotes = run_length(text, at, quote, fence == 3 ? 5 : 1);
        if (quotes >= fence)
            return at + quotes;
    }
    return text.len;
}

/* Where the text first goes too deep, in a name or in brackets; else its length. */
static size_t find_excess_depth(oa_str text)
{
    int dots = 0, brackets = 0;
    for (size_t at = 0; at < text.len; at++) {
        char byte = text.ptr[at];
        if (byte == '"' || byte == '\'')
            at = skip_string(text, at) - 1;
        else if (byte == '#')
            at += strcspn(text.ptr + at, "\n") - 1;
        else if (byte == '=' || byte == ',' || byte == '\n')
            dots = 0;
        dots += byte == '.';
        brackets += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
        if (dots >= MAX_NAME_PARTS || brackets >= OA_JSON_MAX_DEPTH)
            return at;
    }
    return text.len;
}

static size_t find_malformed_utf8(oa_str text)
{
    size_t at = 0;
    for (size_t length; (length = oa_utf8_char_length(oa_str_slice(text, at, text.len))) > 0;)
        at += length;
    return at;
}

bool toml_parse(oa_str text, oa_arena *arena, toml_document *document, oa_error *error)
{
    *document = (toml_document){.fault = start_of_file};
    if (text.len > TOML_MAX_BYTES)
        return oa_fail(error, OA_ERROR_TOO_LARGE, "the TOML is larger than the limit of %zu bytes", TOML_MAX_BYTES);
    text = with_plain_line_ends(oa_str_skip_bom(text), arena);

    size_t at = find_malformed_utf8(text);
    if (at < text.len) {
        document->fault = position_at(text, at);
        return oa_fail(error, OA_ERROR_INVALID, "this is not UTF-8: save the file with that encoding");
    }
    at = find_excess_depth(text);
    if (at < text.len) {
        document->fault = position_at(text, at);
        return oa_fail(error, OA_ERROR_INVALID,
                       "this is nested too deeply: a name may have %d parts, and a value %d levels", MAX_NAME_PARTS,
                       OA_JSON_MAX_DEPTH);
    }
    return toml_convert(text, arena, document, error);
}

toml_place toml_place_of(const toml_document *document, const oa_json *value)
{
    if (!value || value->origin >= document->places.count)
        return (toml_place){.key = start_of_file, .value = start_of_file};
    return document->places.items[value->origin];
}

/* Whether `token`, a piece of a JSON pointer, spells `key`. */
static bool token_spells(oa_str token, oa_str key)
{
    size_t matched = 0;
    for (size_t i = 0; i < token.len; i++, matched++) {
        char byte = token.ptr[i];
        if (byte == '~' && i + 1 < token.len)
            byte = token.ptr[++i] == '1' ? '/' : '~';
        if (matched == key.len || key.ptr[matched] != byte)
            return false;
    }
    return matched == key.len;
}

static const oa_json *child_at(const oa_json *parent, oa_str token)
{
    oa_json_object object = oa_json_members(parent);
    for (size_t i = 0; i < object.count; i++)
        if (token_spells(token, object.members[i].key))
            return &object.members[i].value;
    oa_json_array array = oa_json_items(parent);
    int64_t index;
    return oa_str_to_int(token, &index) && (uint64_t)index < array.count ? &array.items[index] : NULL;
}

toml_place toml_place_at(const toml_document *document, oa_str pointer)
{
    const oa_json *nearest = document->root, *child;
    oa_str token;
    oa_str_split(&pointer, '/', &token); /* the nothing before the first slash */
    while (oa_str_split(&pointer, '/', &token) && (child = child_at(nearest, token)))
        nearest = child;
    return toml_place_of(document, nearest);
}

bool toml_decode(const oa_type *type, oa_str text, const char *name, oa_arena *arena, void *out, oa_error *error)
{
    toml_document document;
    if (toml_parse(text, arena, &document, error)) {
        if (oa_decode(type, document.root, arena, out, error))
            return true;
        if (error->violations.count > 0)
            document.fault = toml_place_at(&document, error->violations.items[0].path).key;
    }
    return oa_fail_context(error, "%s:%d:%d", name, document.fault.line, document.fault.column);
}
