/* Writing TOML as a person would: plain keys first, then [tables] and [[arrays of tables]], and prose over lines. */
#include "engine/base/toml.h"

#include <ctype.h>
#include <math.h>

/* With `over_lines`, line feeds stay, and only a quote that could close the string is escaped. */
static void write_escaped(oa_buf *out, oa_str text, bool over_lines)
{
    for (size_t at = 0, length; at < text.len; at += length ? length : 1) {
        length = oa_utf8_char_length(oa_str_slice(text, at, text.len));
        unsigned char byte = (unsigned char)text.ptr[at];
        bool before_quote = at + 1 == text.len || text.ptr[at + 1] == '"';
        if (length == 0)
            oa_buf_puts(out, "\\uFFFD");
        else if (byte == '\\' || (byte == '"' && (!over_lines || before_quote)))
            oa_buf_printf(out, "\\%c", byte);
        else if (byte == '\n')
            oa_buf_puts(out, over_lines ? "\n" : "\\n");
        else if (byte == '\t' || byte == '\r')
            oa_buf_puts(out, byte == '\t' ? "\\t" : "\\r");
        else if (byte < 0x20 || byte == 0x7f)
            oa_buf_printf(out, "\\u%04X", byte);
        else
            oa_buf_add_bytes(out, text.ptr + at, length);
    }
}

void toml_write_string(oa_buf *out, oa_str text)
{
    oa_buf_putc(out, '"');
    write_escaped(out, text, false);
    oa_buf_putc(out, '"');
}

static void write_key(oa_buf *out, oa_str key)
{
    bool bare = key.len > 0;
    for (size_t i = 0; i < key.len && bare; i++)
        bare = (isascii(key.ptr[i]) && isalnum(key.ptr[i])) || key.ptr[i] == '_' || key.ptr[i] == '-';
    if (bare)
        oa_buf_add(out, key);
    else
        toml_write_string(out, key);
}

/* Without a point or an exponent it would read back as an integer, or overflow one. */
static void write_float(oa_buf *out, double value)
{
    size_t start = out->len;
    oa_json_write_double(out, value);
    if (!strpbrk(oa_buf_str(out).ptr + start, ".eE"))
        oa_buf_puts(out, ".0");
}

static bool write_inline(oa_buf *out, const oa_json *value, oa_error *error);

static bool write_inline_array(oa_buf *out, oa_json_array array, oa_error *error)
{
    oa_buf_putc(out, '[');
    for (size_t i = 0; i < array.count; i++) {
        oa_buf_puts(out, i > 0 ? ", " : "");
        if (!write_inline(out, &array.items[i], error))
            return false;
    }
    oa_buf_putc(out, ']');
    return true;
}

static bool write_inline_table(oa_buf *out, oa_json_object object, oa_error *error)
{
    bool empty = true;
    for (size_t i = 0; i < object.count; i++) {
        if (object.members[i].value.kind == OA_JSON_NULL)
            continue;
        oa_buf_puts(out, empty ? "{ " : ", ");
        empty = false;
        write_key(out, object.members[i].key);
        oa_buf_puts(out, " = ");
        if (!write_inline(out, &object.members[i].value, error))
            return false;
    }
    oa_buf_puts(out, empty ? "{}" : " }");
    return true;
}

static bool write_inline(oa_buf *out, const oa_json *value, oa_error *error)
{
    switch (value->kind) {
    case OA_JSON_NULL:
        return oa_fail(error, OA_ERROR_INVALID, "TOML cannot hold a null in an array");
    case OA_JSON_ARRAY:
        return write_inline_array(out, value->array, error);
    case OA_JSON_OBJECT:
        return write_inline_table(out, value->object, error);
    case OA_JSON_STRING:
        toml_write_string(out, value->string);
        return true;
    case OA_JSON_NUMBER:
        if (!isfinite(value->number.value))
            return oa_fail(error, OA_ERROR_INVALID, "TOML cannot hold so large a number");
        write_float(out, value->number.value);
        return true;
    default:
        oa_json_write(out, value);
        return true;
    }
}

static bool write_pair(oa_buf *out, const oa_json_member *member, oa_error *error)
{
    write_key(out, member->key);
    oa_buf_puts(out, " = ");
    oa_str text = oa_json_string(&member->value);
    if (text.len > 0 && memchr(text.ptr, '\n', text.len)) {
        oa_buf_puts(out, "\"\"\"\n");
        write_escaped(out, text, true);
        oa_buf_puts(out, "\"\"\"");
    } else if (!write_inline(out, &member->value, error)) {
        return oa_fail_context(error, "%.*s", OA_STR_ARG(oa_utf8_truncate(member->key, 100)));
    }
    oa_buf_putc(out, '\n');
    return true;
}

/* The keys that lead to a table, innermost first. */
typedef struct table_path {
    const struct table_path *parent;
    oa_str key;
    size_t depth;
    size_t length; /* of all its keys */
} table_path;

/* Headers repeat their path, so what lies under a deep or long one is written inline. */
static bool gets_header(const table_path *parent, const oa_json_member *member)
{
    if (parent->depth >= 3 || parent->length + member->key.len > 80)
        return false;
    oa_json_array array = oa_json_items(&member->value);
    for (size_t i = 0; i < array.count; i++)
        if (array.items[i].kind != OA_JSON_OBJECT)
            return false;
    return array.count > 0 || member->value.kind == OA_JSON_OBJECT;
}

static void write_path(oa_buf *out, const table_path *path)
{
    if (path->depth > 1) {
        write_path(out, path->parent);
        oa_buf_putc(out, '.');
    }
    write_key(out, path->key);
}

static bool write_table(oa_buf *out, const table_path *path, oa_json_object table, oa_error *error);

static bool write_sections(oa_buf *out, const table_path *parent, const oa_json_member *member, oa_error *error)
{
    table_path path = {parent, member->key, parent->depth + 1, parent->length + member->key.len};
    bool repeats = member->value.kind == OA_JSON_ARRAY;
    oa_json_array tables = repeats ? member->value.array : (oa_json_array){&member->value, 1};
    for (size_t i = 0; i < tables.count; i++) {
        oa_buf_printf(out, "%s%s", out->len > 0 ? "\n" : "", repeats ? "[[" : "[");
        write_path(out, &path);
        oa_buf_puts(out, repeats ? "]]\n" : "]\n");
        if (!write_table(out, &path, tables.items[i].object, error))
            return false;
    }
    return true;
}

static bool write_table(oa_buf *out, const table_path *path, oa_json_object table, oa_error *error)
{
    for (size_t i = 0; i < table.count; i++) {
        const oa_json_member *member = &table.members[i];
        if (member->value.kind != OA_JSON_NULL && !gets_header(path, member) && !write_pair(out, member, error))
            return false;
    }
    for (size_t i = 0; i < table.count; i++)
        if (gets_header(path, &table.members[i]) && !write_sections(out, path, &table.members[i], error))
            return false;
    return true;
}

bool toml_write(oa_buf *out, const oa_json *object, oa_error *error)
{
    if (!oa_json_is(object, OA_JSON_OBJECT))
        return oa_fail(error, OA_ERROR_INVALID, "only an object can be written as TOML");
    return write_table(out, &(table_path){0}, object->object, error);
}
