/* Loading files, and following references within and between them. */
#include "codegen/load/sources.h"

#include "codegen/load/parsers.h"
#include "oa/file.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#define SMALL_OBJECT 16
#define MAX_REF_CHAIN 64

sources *sources_new(oa_arena *arena)
{
    sources *self = OA_NEW(arena, sources);
    *self = (sources){.arena = arena, .files_by_path.arena = arena, .members.arena = arena, .said.arena = arena};
    return self;
}

/* `wanted_at` is the reference that names the file, if one does. */
static const oa_json *load(sources *self, const char *path, const oa_json *wanted_at)
{
    char real[PATH_MAX];
    oa_str identity = oa_str_copy(self->arena, oa_cstr(realpath(path, real) ? real : path));
    source_file *file = table_get(&self->files_by_path, NULL, identity);
    if (file)
        return file->root;
    file = OA_NEW(self->arena, source_file);
    file->path = path;
    table_add(&self->files_by_path, NULL, identity, file);
    OA_APPEND(self->arena, &self->files, file);

    oa_str text;
    oa_error error;
    if (!oa_file_read(path, SOURCES_MAX_FILE_SIZE, self->arena, &text, &error)) {
        sources_error_at(self, wanted_at ? sources_position(self, wanted_at) : (position){.file = file}, "%s",
                         error.message);
        return NULL;
    }
    file->root = parse_json(self, file, text);
    if (!file->root)
        file->root = parse_yaml(self, file, text);
    return file->root;
}

const oa_json *sources_load(sources *self, const char *path)
{
    return load(self, path, NULL);
}

const oa_json *sources_find(sources *self, const oa_json *object, oa_str key)
{
    oa_json_object all = oa_json_members(object);
    if (all.count <= SMALL_OBJECT)
        return oa_json_find(object, key);
    if (!table_get(&self->members, all.members, all.members[0].key))
        for (size_t i = 0; i < all.count; i++)
            table_add(&self->members, all.members, all.members[i].key, &all.members[i].value);
    return table_get(&self->members, all.members, key);
}

static oa_str percent_decode(oa_str text, oa_arena *arena)
{
    oa_buf plain = {.arena = arena};
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '%' && i + 2 < text.len && isxdigit((unsigned char)text.ptr[i + 1]) &&
            isxdigit((unsigned char)text.ptr[i + 2])) {
            oa_buf_putc(&plain, (char)strtol((char[]){text.ptr[i + 1], text.ptr[i + 2], '\0'}, NULL, 16));
            i += 2;
        } else {
            oa_buf_putc(&plain, text.ptr[i]);
        }
    }
    return oa_buf_str(&plain);
}

static const oa_json *step_into(sources *self, const oa_json *value, oa_str token)
{
    int64_t index;
    if (value->kind == OA_JSON_ARRAY)
        return oa_str_to_int(token, &index) && (uint64_t)index < value->array.count ? &value->array.items[index] : NULL;

    oa_buf key = {.arena = self->arena};
    for (size_t i = 0; i < token.len; i++) {
        bool is_escape = token.ptr[i] == '~' && i + 1 < token.len && strchr("01", token.ptr[i + 1]);
        oa_buf_putc(&key, !is_escape ? token.ptr[i] : token.ptr[++i] == '0' ? '~' : '/');
    }
    return sources_find(self, value, oa_buf_str(&key));
}

static const oa_json *follow_pointer(sources *self, const oa_json *value, oa_str pointer, const oa_json *ref)
{
    if (pointer.len > 0 && pointer.ptr[0] != '/') {
        sources_error(self, ref, "%s names an anchor, but only JSON pointers are supported",
                      sources_quote(self, ref->string));
        return NULL;
    }
    oa_str rest = pointer.len > 0 ? oa_str_slice(pointer, 1, pointer.len) : (oa_str){0};
    for (oa_str token; value && oa_str_split(&rest, '/', &token);) {
        value = step_into(self, value, token);
        if (!value)
            sources_error(self, ref, "%s leads nowhere: there is no %s", sources_quote(self, ref->string),
                          sources_quote(self, token));
    }
    return value;
}

/* A relative path starts at the folder of the file that holds the reference. */
static const oa_json *load_referenced(sources *self, const oa_json *ref, oa_str name)
{
    const source_file *from = sources_position(self, ref).file;
    if (name.len == 0)
        return from->root;
    if (name.ptr[strcspn(name.ptr, ":/")] == ':') {
        sources_error(self, ref, "%s is remote; save it as a file, and refer to that", sources_quote(self, name));
        return NULL;
    }
    const char *slash = strrchr(from->path, '/');
    int folder_length = slash && name.ptr[0] != '/' ? (int)(slash - from->path) + 1 : 0;
    while (oa_str_starts_with(name, "./"))
        name = oa_str_slice(name, 2, name.len);
    return load(self, oa_str_format(self->arena, "%.*s%s", folder_length, from->path, name.ptr).ptr, ref);
}

const oa_json *sources_resolve(sources *self, const oa_json *ref)
{
    if (ref->kind != OA_JSON_STRING) {
        sources_error(self, ref, "a reference must be a string; in YAML, one that starts with # needs quotes");
        return NULL;
    }
    oa_str pointer = ref->string;
    oa_str name = {0};
    oa_str_split(&pointer, '#', &name);
    const oa_json *root = load_referenced(self, ref, percent_decode(name, self->arena));
    return root ? follow_pointer(self, root, percent_decode(pointer, self->arena), ref) : NULL;
}

const oa_json *sources_resolve_or_warn(sources *self, const oa_json *ref)
{
    self->lenient = true;
    const oa_json *target = sources_resolve(self, ref);
    self->lenient = false;
    return target;
}

const oa_json *sources_follow(sources *self, const oa_json *value)
{
    for (int followed = 0; oa_json_get(value, "$ref"); followed++) {
        if (followed == MAX_REF_CHAIN) {
            sources_error(self, value, "these references go round in a circle");
            return NULL;
        }
        value = sources_resolve(self, oa_json_get(value, "$ref"));
    }
    return value;
}
