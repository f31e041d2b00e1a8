/* Loading a contract, and looking things up in it. */
#include "codegen/model/build.h"

#define MAX_INLINE_DEPTH 32

static api *new_api(sources *from, const char *path)
{
    const oa_json *root = sources_load(from, path);
    if (!root)
        return NULL;
    api *self = OA_NEW(from->arena, api);
    *self = (api){
        .arena = from->arena,
        .sources = from,
        .root = root,
        .file_name = basename(path),
        .types_by_schema.arena = from->arena,
        .schemas_by_name.arena = from->arena,
        .fields_by_name.arena = from->arena,
        .operations_by_id.arena = from->arena,
        .operations_by_route.arena = from->arena,
        .refs_by_media.arena = from->arena,
    };
    return self;
}

/* YAML makes a number of an unquoted 3.1 or 1.0. */
static oa_str as_text(api *self, const oa_json *value)
{
    return oa_json_is(value, OA_JSON_NUMERIC) ? oa_json_text(value, self->arena) : oa_json_string(value);
}

static bool read_head(api *self)
{
    const oa_json *root = self->root;
    const oa_json *version = oa_json_get(root, "openapi");
    if (oa_json_get(root, "swagger"))
        return sources_error(self->sources, oa_json_get(root, "swagger"),
                             "this is Swagger 2.0; convert it to OpenAPI 3.0 or 3.1 first");
    if (!version)
        return sources_error(self->sources, root, "this is no OpenAPI contract: it has no \"openapi\" key");
    oa_str text = as_text(self, version);
    if (!oa_str_starts_with(text, "3.0") && !oa_str_starts_with(text, "3.1"))
        return sources_error(self->sources, version, "only OpenAPI 3.0 and 3.1 are supported");

    sources_warn_of_strays(
        self->sources, root, "a contract",
        "openapi info jsonSchemaDialect servers paths webhooks components security tags externalDocs");
    if (oa_json_get(root, "webhooks"))
        sources_warn(self->sources, oa_json_get(root, "webhooks"), "no code is generated for webhooks");
    const oa_json *info = sources_follow(self->sources, oa_json_get(root, "info"));
    self->title = as_text(self, oa_json_get(info, "title"));
    self->version = as_text(self, oa_json_get(info, "version"));
    return true;
}

static void declare_schemas(api *self, oa_json_object named)
{
    self->schemas.items = OA_NEW_ARRAY(self->arena, api_schema, named.count);
    self->schemas.count = named.count;
    for (size_t i = 0; i < named.count; i++) {
        api_schema *schema = &self->schemas.items[i];
        *schema = (api_schema){.name = named.members[i].key, .schema = &named.members[i].value};
        schema_declare(self, schema);
        table_add(&self->schemas_by_name, NULL, schema->name, schema);
    }
}

static api *finish(api *self, size_t errors_before)
{
    schema_fill_all(self);
    settle_types(self);
    if (self->sources->error_count == errors_before)
        return self;
    api_release(self);
    return NULL;
}

/* Wherever an object is expected, a contract in many files may have a reference. */
static const oa_json *section(api *self, const oa_json *parent, const char *key)
{
    return sources_follow(self->sources, sources_get(self->sources, parent, key, OA_JSON_OBJECT | OA_JSON_NULL));
}

static api *load(sources *from, const char *path, bool types_every_media)
{
    size_t errors_before = from->error_count;
    api *self = new_api(from, path);
    if (!self || !read_head(self))
        return NULL;
    self->types_every_media = types_every_media;
    declare_schemas(self, oa_json_members(section(self, section(self, self->root, "components"), "schemas")));
    operations_read(self, oa_json_members(section(self, self->root, "paths")));
    return finish(self, errors_before);
}

api *api_load(sources *from, const char *path)
{
    return load(from, path, false);
}

api *api_load_whole(sources *from, const char *path)
{
    return load(from, path, true);
}

api *api_load_schema(sources *from, const char *path)
{
    size_t errors_before = from->error_count;
    api *self = new_api(from, path);
    if (!self)
        return NULL;
    api_schema *only = OA_PUSH(self->arena, &self->schemas);
    *only = (api_schema){.name = OA_STR(""), .schema = self->root};
    schema_declare(self, only);
    table_add(&self->schemas_by_name, NULL, only->name, only);
    return finish(self, errors_before);
}

void api_release(api *self)
{
    for (size_t i = 0; self && i < self->patterns.count; i++)
        oa_pattern_release(self->patterns.items[i]);
}

const api_schema *api_find_schema(const api *self, oa_str name)
{
    return table_get(&self->schemas_by_name, NULL, name);
}

const oa_field *api_find_field(const api *self, const oa_type *object, oa_str name)
{
    return table_get(&self->fields_by_name, object, name);
}

const api_operation *api_find_operation(const api *self, oa_str id)
{
    return table_get(&self->operations_by_id, NULL, id);
}

oa_str api_prose(const oa_json *node)
{
    static const char *const keys[] = {"summary", "description", "title"};
    for (size_t i = 0; i < OA_COUNT(keys); i++) {
        oa_str text = oa_str_trim(oa_json_string(oa_json_get(node, keys[i])));
        if (text.len > 0)
            return text;
    }
    return (oa_str){0};
}

static oa_json inline_value(api *self, const oa_json *value, bool has_keywords, int depth)
{
    if (depth > MAX_INLINE_DEPTH) {
        sources_error(self->sources, value, "a schema with x-embed cannot refer to itself");
        return (oa_json){.kind = OA_JSON_NULL};
    }
    if (has_keywords && oa_json_get(value, "$ref"))
        value = sources_follow(self->sources, value);
    oa_json copy = *value;
    if (value->kind == OA_JSON_ARRAY) {
        oa_json *items = OA_NEW_ARRAY(self->arena, oa_json, value->array.count);
        for (size_t i = 0; i < value->array.count && self->sources->error_count == 0; i++)
            items[i] = inline_value(self, &value->array.items[i], true, depth + 1);
        copy.array.items = items;
    } else if (value->kind == OA_JSON_OBJECT) {
        oa_json_member *members = OA_NEW_ARRAY(self->arena, oa_json_member, value->object.count);
        copy.object = (oa_json_object){.members = members};
        for (size_t i = 0; i < value->object.count && self->sources->error_count == 0; i++) {
            oa_str key = value->object.members[i].key;
            bool holds_names = has_keywords && oa_str_is(key, "properties");
            if (!has_keywords || !oa_str_starts_with(key, "x-"))
                members[copy.object.count++] =
                    (oa_json_member){key, inline_value(self, &value->object.members[i].value, !holds_names, depth + 1)};
        }
    }
    return copy;
}

oa_json api_inline_schema(api *self, const oa_json *schema)
{
    return inline_value(self, schema, true, 0);
}
