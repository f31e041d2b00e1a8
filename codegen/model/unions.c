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

/* The strings that a variant allows for its member `tag`; none if it does not list them. */
static oa_str_list own_tags(const api *self, const oa_variant *variant, oa_str tag)
{
    const oa_field *field = api_find_field(self, variant->ref.type, tag);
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

/* The list of tags that a discriminator maps to each type. */
static table read_mapping(api *self, const oa_json *discriminator)
{
    oa_json_object mapping = oa_json_members(sources_get(self->sources, discriminator, "mapping", OA_JSON_OBJECT));
    table tags_by_type = {.arena = self->arena};
    for (size_t i = 0; i < mapping.count; i++) {
        const oa_type *mapped = mapped_type(self, &mapping.members[i].value);
        table_add(&tags_by_type, mapped, (oa_str){0}, OA_NEW(self->arena, oa_str_list));
        oa_str_list *tags = table_get(&tags_by_type, mapped, (oa_str){0});
        OA_APPEND(self->arena, tags, mapping.members[i].key);
    }
    return tags_by_type;
}

/* A discriminator's tags for a variant: those mapped to it, else those that it lists, else its schema's name. */
static oa_str_list declared_tags(api *self, const table *mapping, const oa_variant *variant, oa_str tag)
{
    const oa_str_list *mapped = table_get(mapping, variant->ref.type, (oa_str){0});
    oa_str_list tags = mapped ? *mapped : own_tags(self, variant, tag);
    if (tags.count == 0 && api_type_of(variant->ref)->title.ptr)
        OA_APPEND(self->arena, &tags, api_type_of(variant->ref)->title);
    return tags;
}

/* Makes `tag` the union's tag if its values tell apart all the variants that can be objects. */
static bool try_tag(api *self, api_type *type, oa_str tag)
{
    oa_type *descriptor = &type->descriptor;
    size_t count = descriptor->variant_count;
    oa_variant *variants = oa_arena_copy(self->arena, descriptor->variants, count * sizeof *variants);
    table mapping = read_mapping(self, type->discriminator);
    table taken = {.arena = self->arena};
    bool required = true;
    for (oa_variant *variant = variants; variant < variants + count; variant++) {
        if (!(variant->ref.type->accepts & OA_JSON_OBJECT))
            continue;
        oa_str_list tags =
            type->discriminator ? declared_tags(self, &mapping, variant, tag) : own_tags(self, variant, tag);
        if (tags.count == 0)
            return false;
        for (size_t i = 0; i < tags.count; i++)
            if (!table_add(&taken, NULL, tags.items[i], variant))
                return false;
        const oa_field *field = api_find_field(self, variant->ref.type, tag);
        required &= field && field->required;
        variant->tags = tags.items;
        variant->tag_count = tags.count;
    }
    descriptor->variants = variants;
    descriptor->tag = tag;
    descriptor->tag_required = required;
    return true;
}

static const oa_json *discriminator_in_parts(const oa_variant *variant)
{
    schema_parts parts = api_type_of(variant->ref)->parts;
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i].inherited && oa_json_is(oa_json_get(parts.items[i].schema, "discriminator"), OA_JSON_OBJECT))
            return oa_json_get(parts.items[i].schema, "discriminator");
    return NULL;
}

/* The discriminator of a base that all the variants extend, or NULL. */
static const oa_json *shared_discriminator(const oa_type *type)
{
    const oa_json *shared = discriminator_in_parts(&type->variants[0]);
    for (size_t i = 1; i < type->variant_count; i++)
        if (discriminator_in_parts(&type->variants[i]) != shared)
            return NULL;
    return shared;
}

static void find_tag(api *self, api_type *type)
{
    if (!type->discriminator)
        type->discriminator = shared_discriminator(&type->descriptor);
    if (type->discriminator) {
        const oa_json *name = sources_require(self->sources, type->discriminator, "propertyName", OA_JSON_STRING);
        if (name && !try_tag(self, type, name->string))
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
        if (try_tag(self, type, first->fields[i].name))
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
