/* Positions, and the messages that cite them. */
#include "codegen/load/sources.h"

#include <stdio.h>

uint32_t sources_mark(sources *self, position where)
{
    OA_APPEND(self->arena, &self->positions, where);
    return (uint32_t)self->positions.count;
}

position sources_start_of(sources *self, const char *path)
{
    source_file *file = OA_NEW(self->arena, source_file);
    file->path = path;
    return (position){file, 1, 1};
}

position sources_position(const sources *self, const oa_json *value)
{
    if (value && value->origin > 0)
        return self->positions.items[value->origin - 1];
    return (position){.file = self->files.items[0]};
}

static const char *spell(const sources *self, position at)
{
    if (at.line == 0)
        return at.file->path;
    return oa_str_format(self->arena, "%s:%u:%u", at.file->path, at.line, at.column).ptr;
}

const char *sources_place(const sources *self, const oa_json *value)
{
    return spell(self, sources_position(self, value));
}

OA_PRINTF(4, 0) static void say(sources *self, position at, bool is_error, const char *format, va_list arguments)
{
    is_error &= !self->lenient;
    self->error_count += is_error;
    if (!is_error && self->quiet)
        return;
    oa_buf line = {.arena = self->arena};
    oa_buf_printf(&line, "%s: %s: ", spell(self, at), is_error ? "error" : "warning");
    oa_buf_vprintf(&line, format, arguments);
    oa_str text = oa_buf_str(&line);
    if (table_add(&self->said, NULL, text, self))
        fprintf(stderr, "%s\n", text.ptr);
}

bool sources_error_at(sources *self, position at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(self, at, true, format, arguments);
    va_end(arguments);
    return false;
}

bool sources_error(sources *self, const oa_json *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(self, sources_position(self, at), true, format, arguments);
    va_end(arguments);
    return false;
}

void sources_warn_at(sources *self, position at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(self, at, false, format, arguments);
    va_end(arguments);
}

void sources_warn(sources *self, const oa_json *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(self, sources_position(self, at), false, format, arguments);
    va_end(arguments);
}

const char *sources_quote(const sources *self, oa_str text)
{
    oa_buf quoted = {.arena = self->arena};
    oa_json_write_string(&quoted, oa_utf8_truncate(text, 200));
    return oa_buf_str(&quoted).ptr;
}

bool is_one_of_words(oa_str word, const char *words)
{
    oa_str rest = oa_cstr(words);
    for (oa_str next; oa_str_split(&rest, ' ', &next);)
        if (oa_str_equal(next, word))
            return true;
    return false;
}

void sources_warn_of_strays(sources *self, const oa_json *object, const char *what, const char *known)
{
    oa_json_object members = oa_json_members(object);
    for (size_t i = 0; i < members.count; i++) {
        oa_str key = members.members[i].key;
        if (!oa_str_starts_with(key, "x-") && !is_one_of_words(key, known))
            sources_warn(self, &members.members[i].value, "%s is no key of %s, and is ignored",
                         sources_quote(self, key), what);
    }
}

const oa_json *sources_get(sources *self, const oa_json *object, const char *key, unsigned kinds)
{
    const oa_json *value = oa_json_get(object, key);
    if (!value || oa_json_is(value, kinds))
        return value;
    sources_error(self, value, "\"%s\" must be %s, not %s", key, oa_json_describe_kinds(kinds, self->arena).ptr,
                  oa_json_describe_kinds(value->kind, self->arena).ptr);
    return NULL;
}

const oa_json *sources_require(sources *self, const oa_json *object, const char *key, unsigned kinds)
{
    if (!oa_json_get(object, key))
        sources_error(self, object, "\"%s\" is missing here", key);
    return sources_get(self, object, key, kinds);
}
