/* oneOf and anyOf, and the tags that let a decoder go straight to a variant. */
#include "codegen/model/build.h"

bool unions_is_null(const oa_json *schema)
{
    const oa_json *type = oa_json_get(schema, "type");
    oa_json_array values = oa_json_items(oa_json_get(schema, "enum"));
    if (values.count == 1 && values.items[0].kind == OA_JSON_NULL)
        return !type || oa_json_is_true(oa_json_get(schema, "nullable"));
    /* OpenAPI 3.0 has no null type, so its writers say `nullable` and nothing else. */
    if (oa_json_is_true(oa_json_get(schema, "nullable")) && !keywords_constrain(schema, NULL))
        return true;
    return (oa_json_is(type, OA_JSON_NULL) || oa_str_is(oa_json_string(type), "null")) &&
           !keywords_constrain(schema, "type");
}

void unions_fill(api *self, api_type *type, const oa_json *schema, const oa_json *list)
{
    oa_json_array entries = list->array;
    if (entries.count == 0)
        sources_error(self->sources, list, "this list of schemas is empty");
    oa_variant *variants = OA_NEW_ARRAY(self->arena, oa_variant, entries.count);
    type->members = OA_NEW_ARRAY(self->arena, api_member, entries.count);
    size_t count = 0;
    for (size_t i = 0; i < entries.count; i++) {
        bool is_last_hope = count == 0 && i + 1 == entries.count;
        if (type->schema && (type->descriptor.accepts & OA_JSON_NULL) && unions_is_null(&entries.items[i]) &&
            !is_last_hope) {
            type->nullable = true;
            continue;
        }
        variants[count].ref = schema_use(self, &entries.items[i]);
        type->members[count++].schema = &entries.items[i];
    }
    type->discriminator = sources_get(self->sources, schema, "discriminator", OA_JSON_OBJECT);
    type->descriptor.kind = OA_KIND_UNION;
    type->descriptor.exclusive = list == oa_json_get(schema, "oneOf");
    type->descriptor.variants = variants;
    type->descriptor.variant_count = count;
}

static const oa_field *field_named(const oa_type *type, oa_str name)
{
    for (size_t i = 0; i < type->field_count; i++)
        if (oa_str_equal(type->fields[i].name, name))
            return &type->fields[i];
    return NULL;
}

/* The strings that a variant allows for its member `tag`; none if it does not list them. */
static oa_str_list own_tags(const oa_variant *variant, oa_str tag)
{
    const oa_field *field = field_named(variant->ref.type, tag);
    const oa_type *type = field && !field->ref.nullable ? field->ref.type : &oa_any_descriptor;
    if (oa_json_is(type->constant, OA_JSON_STRING))
        return (oa_str_list){.items = (oa_str *)&type->constant->string, .count = 1};
    if (type->accepts & OA_JSON_NULL)
        return (oa_str_list){0};
    return (oa_str_list){.items = (oa_str *)type->names, .count = type->name_count};
}

/* A mapping's value is a reference, or the bare name of a schema. */
static const oa_type *mapped_type(api *self, const oa_json *target)
{
    const api_schema *named = api_find_schema(self, oa_json_string(target));
    if (named)
        return named->ref.type;
    const oa_json *schema = sources_follow(self->sources, sources_resolve_or_warn(self->sources, target));
    const api_type *type = table_get(&self->types_by_schema, schema, (oa_str){0});
    return type ? &type->descriptor : NULL;
}

/* A discriminator's tags for a variant: those mapped to it, else those that it lists, else its schema's name. */
static oa_str_list declared_tags(api *self, const api_type *type, const oa_variant *variant, oa_str tag)
{
    oa_json_object mapping =
        oa_json_members(sources_get(self->sources, type->discriminator, "mapping", OA_JSON_OBJECT));
    oa_str_list tags = {0};
    for (size_t i = 0; i < mapping.count; i++)
        if (mapped_type(self, &mapping.members[i].value) == variant->ref.type)
            OA_APPEND(self->arena, &tags, mapping.members[i].key);
    if (tags.count == 0)
        tags = own_tags(variant, tag);
    if (tags.count == 0 && api_type_of(variant->ref)->title.ptr)
        OA_APPEND(self->arena, &tags, api_type_of(variant->ref)->title);
    return tags;
}

/* Makes `tag` the union's tag if its values tell apart all the variants that can be objects. */
static bool try_tag(api *self, api_type *type, oa_str tag, bool is_declared)
{
    oa_type *descriptor = &type->descriptor;
    size_t count = descriptor->variant_count;
    oa_variant *variants = oa_arena_copy(self->arena, descriptor->variants, count * sizeof *variants);
    table taken = {.arena = self->arena};
    bool required = true;
    for (oa_variant *variant = variants; variant < variants + count; variant++) {
        if (!(variant->ref.type->accepts & OA_JSON_OBJECT))
            continue;
        oa_str_list tags = is_declared ? declared_tags(self, type, variant, tag) : own_tags(variant, tag);
        if (tags.count == 0)
            return false;
        for (size_t i = 0; i < tags.count; i++)
            if (!table_add(&taken, NULL, tags.items[i], variant))
                return false;
        const oa_field *field = field_named(variant->ref.type, tag);
        required &= field && field->required;
        variant->tags = tags.items;
        variant->tag_count = tags.count;
    }
    descriptor->variants = variants;
    descriptor->tag = tag;
    descriptor->tag_required = required;
    return true;
}

static void find_tag(api *self, api_type *type)
{
    if (type->discriminator) {
        const oa_json *name = sources_require(self->sources, type->discriminator, "propertyName", OA_JSON_STRING);
        if (name && !try_tag(self, type, name->string, true))
            sources_warn(self->sources, type->discriminator,
                         "this discriminator does not tell every variant apart, so each is tried in turn");
        return;
    }
    const oa_type *first = NULL;
    size_t objects = 0;
    for (size_t i = type->descriptor.variant_count; i-- > 0;) {
        if (type->descriptor.variants[i].ref.type->kind == OA_KIND_OBJECT) {
            first = type->descriptor.variants[i].ref.type;
            objects++;
        }
    }
    for (size_t i = 0; objects > 1 && i < first->field_count; i++)
        if (try_tag(self, type, first->fields[i].name, false))
            return;
}

static oa_str name_variant(const oa_variant *variant)
{
    static const char *const kinds[] = {
        [OA_KIND_ANY] = "value",       [OA_KIND_CONST] = "constant", [OA_KIND_BOOL] = "boolean",
        [OA_KIND_INTEGER] = "integer", [OA_KIND_NUMBER] = "number",  [OA_KIND_STRING] = "string",
        [OA_KIND_ENUM] = "string",     [OA_KIND_LIST] = "array",     [OA_KIND_OBJECT] = "object",
        [OA_KIND_UNION] = "choice",
    };
    const oa_type *type = variant->ref.type;
    if (variant->tag_count == 1)
        return variant->tags[0];
    if (api_type_of(variant->ref)->title.ptr)
        return api_type_of(variant->ref)->title;
    if (oa_json_is(type->constant, OA_JSON_STRING))
        return type->constant->string;
    if (type->name_count == 1)
        return type->names[0];
    if (type->field_count == 1)
        return type->fields[0].name;
    return oa_cstr(type->accepts == OA_JSON_OBJECT ? "object" : kinds[type->kind]);
}

void unions_settle(api *self, api_type *type)
{
    find_tag(self, type);
    oa_variant *variants = (oa_variant *)type->descriptor.variants;
    for (size_t i = 0; i < type->descriptor.variant_count; i++)
        variants[i].name = oa_str_copy(self->arena, name_variant(&variants[i])).ptr;
}
