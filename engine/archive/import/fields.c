#include "engine/archive/import/fields.h"

#include "engine/base/clock.h"
#include "engine/base/timestamp.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#define MAX_COUNT INT64_C(1000000000000)

/* A larger time is in milliseconds: as seconds it would be past the year 5000. */
#define MAX_SECONDS 1e11
#define END_OF_YEAR_9999_MS 253402300800000.0

oa_str fields_text(const oa_json *object, const char *key)
{
    oa_str text = oa_json_string(oa_json_get(object, key));
    return text.len > 0 ? text : (oa_str){0};
}

const oa_json *fields_any(const oa_json *object, const char *keys)
{
    for (oa_str rest = oa_cstr(keys), key; oa_str_split(&rest, ' ', &key);) {
        const oa_json *value = oa_json_find(object, key);
        if (value && value->kind != OA_JSON_NULL)
            return value;
    }
    return NULL;
}

const oa_json *fields_at(const oa_json *object, const char *path)
{
    for (oa_str rest = oa_cstr(path), key; oa_str_split(&rest, '.', &key);)
        object = oa_json_find(object, key);
    return object;
}

oa_opt_int fields_int(const oa_json *value)
{
    return oa_json_is(value, OA_JSON_INTEGER) ? oa_some_int(value->integer) : (oa_opt_int){0};
}

int64_t fields_count(const oa_json *object, const char *key)
{
    const oa_json *value = oa_json_get(object, key);
    int64_t spelled = 0;
    long double count = oa_json_is(value, OA_JSON_NUMERIC) ? oa_json_numeric(value) : 0;
    if (oa_str_to_int(oa_json_string(value), &spelled))
        count = (long double)spelled;
    return count > 0 && count <= MAX_COUNT ? (int64_t)count : 0;
}

/* ISO 8601 also lets a time go without its zone, or without the colon in that. */
static oa_opt_int parse_time(oa_str text)
{
    oa_opt_int time = {0};
    oa_error ignored;
    char strict[48];
    if (text.len < strlen("+0000") || text.len >= sizeof strict - 1)
        return time;
    time.set = timestamp_parse(text, &time.value, &ignored);
    if (time.set)
        return time;
    const char *end = text.ptr + text.len;
    if (end[-5] == '+' || end[-5] == '-')
        snprintf(strict, sizeof strict, "%.*s:%.2s", (int)text.len - 2, text.ptr, end - 2);
    else
        snprintf(strict, sizeof strict, "%.*sZ", OA_STR_ARG(text));
    time.set = timestamp_parse(oa_cstr(strict), &time.value, &ignored);
    return time;
}

oa_opt_int fields_time(const oa_json *value)
{
    if (oa_json_is(value, OA_JSON_NUMERIC)) {
        double number = (double)oa_json_numeric(value);
        double ms = number > MAX_SECONDS ? number : number * MS_PER_SECOND + 0.001;
        return number > 0 && ms < END_OF_YEAR_9999_MS ? oa_some_int((int64_t)ms) : (oa_opt_int){0};
    }
    return parse_time(oa_json_string(value));
}

bool fields_is_among(oa_str word, const char *names)
{
    for (oa_str rest = oa_cstr(names), name; oa_str_split(&rest, ' ', &name);)
        if (name.len == word.len && word.len > 0 && strncasecmp(name.ptr, word.ptr, word.len) == 0)
            return true;
    return false;
}

static const char *find(oa_str text, const char *part)
{
    return text.len > 0 ? memmem(text.ptr, text.len, part, strlen(part)) : NULL;
}

bool fields_contains(oa_str text, const char *part)
{
    return find(text, part) != NULL;
}

oa_opt_int fields_number_after(oa_str text, const char *label)
{
    oa_opt_int number = {0};
    const char *found = find(text, label);
    if (!found)
        return number;
    size_t start = (size_t)(found - text.ptr) + strlen(label), end = start;
    while (end < text.len && (isdigit((unsigned char)text.ptr[end]) || (end == start && text.ptr[end] == '-')))
        end++;
    number.set = oa_str_to_int(oa_str_slice(text, start, end), &number.value);
    return number;
}

oa_str fields_without_nul(oa_str text, oa_arena *arena)
{
    if (!oa_str_has_nul(text))
        return text;
    char *copy = oa_arena_copy(arena, text.ptr, text.len);
    for (size_t i = 0; i < text.len; i++)
        if (!copy[i])
            copy[i] = ' ';
    return (oa_str){copy, text.len};
}

oa_str fields_without_colours(oa_str text, oa_arena *arena)
{
    if (text.len == 0 || !memchr(text.ptr, '\033', text.len))
        return text;
    oa_buf plain = {.arena = arena};
    oa_str piece;
    oa_str_split(&text, '\033', &piece);
    oa_buf_add(&plain, piece);
    while (oa_str_split(&text, '\033', &piece)) {
        size_t end = 1;
        while (end < piece.len && (isdigit((unsigned char)piece.ptr[end]) || piece.ptr[end] == ';'))
            end++;
        bool is_colour = end < piece.len && *piece.ptr == '[' && (piece.ptr[end] == 'm' || piece.ptr[end] == 'K');
        if (!is_colour)
            oa_buf_putc(&plain, '\033');
        oa_buf_add(&plain, oa_str_slice(piece, is_colour ? end + 1 : 0, piece.len));
    }
    return oa_buf_str(&plain);
}

void fields_add_line(oa_buf *lines, oa_str text)
{
    if (text.len > 0 && lines->len > 0)
        oa_buf_putc(lines, '\n');
    oa_buf_add(lines, text);
}

void fields_add_values(oa_buf *lines, const oa_json *value)
{
    fields_add_line(lines,
                    oa_json_is(value, OA_JSON_NUMERIC) ? oa_json_text(value, lines->arena) : oa_json_string(value));
    for (size_t i = 0; i < oa_json_items(value).count; i++)
        fields_add_values(lines, &value->array.items[i]);
    for (size_t i = 0; i < oa_json_members(value).count; i++)
        fields_add_values(lines, &value->object.members[i].value);
}

/* Members that are labels, or encoded. */
static const char not_prose[] = "type id uuid data image_url inlineData source encrypted_content signature metadata";

static void add_prose(oa_buf *lines, const oa_json *value)
{
    fields_add_line(lines, oa_json_string(value));
    for (size_t i = 0; i < oa_json_items(value).count; i++)
        add_prose(lines, &value->array.items[i]);
    for (size_t i = 0; i < oa_json_members(value).count; i++)
        if (!fields_is_among(value->object.members[i].key, not_prose))
            add_prose(lines, &value->object.members[i].value);
}

oa_str fields_prose(const oa_json *value, oa_arena *arena)
{
    if (oa_json_is(value, OA_JSON_STRING))
        return value->string;
    oa_buf lines = {.arena = arena};
    add_prose(&lines, value);
    return oa_buf_str(&lines);
}
