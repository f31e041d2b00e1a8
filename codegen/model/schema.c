/* From schemas to types. A type is declared when it is first used and filled from a queue, so recursion is free. */
#include "codegen/model/build.h"

#define MAX_INDIRECTION 64

static api_type *new_type(api *self, oa_kind kind, unsigned accepts)
{
    api_type *type = OA_NEW(self->arena, api_type);
    type->descriptor = (oa_type){.kind = kind, .accepts = accepts};
    OA_APPEND(self->arena, &self->types, type);
    return type;
}

oa_ref schema_plain(api *self, oa_kind kind, unsigned accepts)
{
    return (oa_ref){.type = &new_type(self, kind, accepts)->descriptor};
}

api_type *schema_add_check(api *self, api_type *owner)
{
    api_type *check = new_type(self, OA_KIND_ANY, OA_JSON_ANY);
    oa_ref_array *all = &owner->rules.all_of;
    oa_ref *items =
        oa_arena_grow(self->arena, (void *)all->items, all->count * sizeof *items, (all->count + 1) * sizeof *items);
    items[all->count] = (oa_ref){.type = &check->descriptor};
    *all = (oa_ref_array){items, all->count + 1};
    owner->descriptor.rules = &owner->rules;
    return check;
}

/* What a reference is known by: the end of its pointer, or else its file's name. */
static oa_str title_of_reference(oa_str ref)
{
    const char *slash = memrchr(ref.ptr, '/', ref.len);
    oa_str last = oa_str_slice(ref, slash ? (size_t)(slash - ref.ptr) + 1 : 0, ref.len);
    oa_str stem = last;
    if (!memchr(ref.ptr, '#', ref.len))
        oa_str_split(&last, '.', &stem);
    return stem;
}

/* The one entry of a list of schemas that says anything, or NULL. Sets `*nullable` if it passes over null. */
static const oa_json *sole_entry(const oa_json *schema, const char *keyword, bool *nullable)
{
    bool is_conjunction = strcmp(keyword, "allOf") == 0;
    oa_json_array entries = oa_json_items(oa_json_get(schema, keyword));
    const oa_json *sole = NULL;
    bool has_null = false;
    for (size_t i = 0; i < entries.count; i++) {
        const oa_json *entry = &entries.items[i];
        if (is_conjunction ? entry->kind == OA_JSON_OBJECT && !keywords_constrain(entry, NULL) : unions_is_null(entry))
            has_null |= !is_conjunction || oa_json_is_true(oa_json_get(entry, "nullable"));
        else if (sole)
            return NULL;
        else
            sole = entry;
    }
    if (!sole || keywords_constrain(schema, keyword))
        return NULL;
    *nullable |= has_null;
    return sole;
}

/* The schema that `schema` merely stands for, or NULL. */
static const oa_json *meaning_of(api *self, const oa_json *schema, bool *nullable, oa_str *title)
{
    const oa_json *ref = oa_json_get(schema, "$ref");
    if (ref && !keywords_constrain(schema, "$ref")) {
        const oa_json *target = sources_resolve(self->sources, ref);
        *title = target ? title_of_reference(ref->string) : *title;
        return target;
    }
    const oa_json *sole = sole_entry(schema, "allOf", nullable);
    sole = sole ? sole : sole_entry(schema, "anyOf", nullable);
    return sole ? sole : sole_entry(schema, "oneOf", nullable);
}

/* Generators repeat a union of references wherever it is used. This is what the repeats have in common, or absent. */
static oa_str signature_of_union(api *self, const oa_json *schema)
{
    const char *keyword = oa_json_get(schema, "oneOf") ? "oneOf" : "anyOf";
    oa_json_array entries = oa_json_items(oa_json_get(schema, keyword));
    if (entries.count == 0 || keywords_constrain(schema, keyword))
        return (oa_str){0};
    oa_buf signature = {.arena = self->arena};
    oa_buf_puts(&signature, keyword);
    oa_json_write(&signature, oa_json_get(schema, "discriminator"));
    for (size_t i = 0; i < entries.count; i++) {
        if (!oa_json_get(&entries.items[i], "$ref") || entries.items[i].object.count > 1)
            return (oa_str){0};
        oa_json_write(&signature, &entries.items[i]);
    }
    return oa_buf_str(&signature);
}

static api_type *type_for(api *self, const oa_json *schema, bool is_inline)
{
    oa_str signature = is_inline ? signature_of_union(self, schema) : (oa_str){0};
    const void *scope = signature.ptr ? (const void *)sources_position(self->sources, schema).file : schema;
    api_type *type = table_get(&self->types_by_schema, scope, signature);
    if (!type) {
        type = new_type(self, OA_KIND_ANY, OA_JSON_ANY);
        type->schema = schema;
        table_add(&self->types_by_schema, scope, signature, type);
    }
    return type;
}

/* `*is_own` tells whether the type lies within `schema`, with no reference between. */
static oa_ref use(api *self, const oa_json *schema, oa_str title, bool *is_own)
{
    const char *own_title = title.ptr;
    bool nullable = false;
    for (int followed = 0;; followed++) {
        keywords_review(self, schema);
        nullable |= oa_json_is_true(oa_json_get(schema, "nullable"));
        const oa_json *meaning = meaning_of(self, schema, &nullable, &title);
        if (!meaning)
            break;
        if (followed == MAX_INDIRECTION) {
            sources_error(self->sources, schema, "this schema stands for itself, and never says what it is");
            return schema_use(self, NULL);
        }
        schema = meaning;
    }

    api_type *type = type_for(self, schema, !title.ptr);
    *is_own = title.ptr == own_title;
    if (title.ptr && (*is_own || !type->title.ptr))
        type->title = title;
    return (oa_ref){.type = &type->descriptor, .nullable = nullable};
}

oa_ref schema_use(api *self, const oa_json *schema)
{
    bool is_own;
    return schema ? use(self, schema, (oa_str){0}, &is_own) : schema_plain(self, OA_KIND_ANY, OA_JSON_ANY);
}

void schema_declare(api *self, api_schema *named)
{
    bool is_own = false;
    named->ref = use(self, named->schema, named->name, &is_own);
    named->is_alias = !is_own;
}

typedef struct gathering {
    api *api;
    api_type *type;
    schema_parts parts;
    table seen;
} gathering;

static void gather(gathering *g, const oa_json *schema, bool inherited, int depth)
{
    sources *from = g->api->sources;
    if (depth > MAX_INDIRECTION || (depth > 0 && schema == g->type->schema)) {
        sources_error(from, schema, "this schema includes itself through allOf or $ref");
        return;
    }
    if (!table_add(&g->seen, schema, (oa_str){0}, schema))
        return;
    keywords_review(g->api, schema);

    const oa_json *ref = oa_json_get(schema, "$ref");
    const oa_json *target = ref ? sources_resolve(from, ref) : NULL;
    if (target) {
        g->type->is_derived = true;
        gather(g, target, true, depth + 1);
    }
    oa_json_array all = oa_json_items(sources_get(from, schema, "allOf", OA_JSON_ARRAY));
    for (size_t i = 0; i < all.count; i++)
        gather(g, &all.items[i], inherited, depth + 1);
    OA_APPEND(g->api->arena, &g->parts, {.schema = schema, .inherited = inherited});
}

/* The last part's `keyword`, and that part's schema. */
static const oa_json *last_keyword(schema_parts parts, const char *keyword, const oa_json **schema)
{
    for (size_t i = parts.count; i-- > 0;) {
        *schema = parts.items[i].schema;
        if (oa_json_get(*schema, keyword))
            return oa_json_get(*schema, keyword);
    }
    return NULL;
}

static bool fill_enum(api *self, api_type *type, const oa_json *values)
{
    oa_str_list names = {0};
    table seen = {.arena = self->arena};
    bool lists_null = false;
    for (size_t i = 0; i < oa_json_items(values).count; i++) {
        const oa_json *value = &values->array.items[i];
        if (!oa_json_is(value, OA_JSON_STRING | OA_JSON_NULL))
            return false;
        lists_null |= value->kind == OA_JSON_NULL;
        if (value->kind == OA_JSON_STRING && table_add(&seen, NULL, value->string, value))
            OA_APPEND(self->arena, &names, value->string);
    }
    if (names.count == 0)
        return false;
    type->descriptor.kind = OA_KIND_ENUM;
    type->descriptor.accepts &= OA_JSON_STRING | (lists_null ? OA_JSON_NULL : 0);
    type->descriptor.names = names.items;
    type->descriptor.name_count = names.count;
    type->members = OA_NEW_ARRAY(self->arena, api_member, names.count);
    return true;
}

/* Each of these gives the keyword that it made the type's kind from, or NULL if it found none. */
static const oa_json *bind_value(api *self, api_type *type, schema_parts parts)
{
    const oa_json *schema;
    const oa_json *constant = last_keyword(parts, "const", &schema);
    if (constant) {
        type->descriptor.kind = OA_KIND_CONST;
        type->descriptor.constant = constant;
        return constant;
    }
    const oa_json *values = last_keyword(parts, "enum", &schema);
    return fill_enum(self, type, values) ? values : NULL;
}

static const oa_json *bind_list(api *self, api_type *type, schema_parts parts)
{
    const oa_json *schema;
    const oa_json *items = last_keyword(parts, "items", &schema);
    if (items && (items->kind == OA_JSON_ARRAY || oa_json_get(schema, "prefixItems")))
        items = NULL;
    type->descriptor.kind = OA_KIND_LIST;
    type->descriptor.item = schema_use(self, items);
    return items;
}

/* A base that lists its heirs in a oneOf says nothing more about one of them. */
static bool lists_heir(api *self, const oa_json *list, schema_parts parts)
{
    for (size_t i = 0; i < oa_json_items(list).count; i++) {
        const oa_json *ref = oa_json_get(&list->array.items[i], "$ref");
        const oa_json *target = ref ? sources_resolve(self->sources, ref) : NULL;
        for (size_t j = 0; j < parts.count; j++)
            if (parts.items[j].schema == target)
                return true;
    }
    return false;
}

/* The first oneOf or anyOf becomes the type's kind if `may_bind`, and the others become checks. */
static void add_unions(api *self, api_type *type, schema_parts parts, bool may_bind)
{
    static const char *const keywords[] = {"oneOf", "anyOf"};
    for (size_t i = 0; i < parts.count * OA_COUNT(keywords); i++) {
        schema_part part = parts.items[i / OA_COUNT(keywords)];
        const oa_json *list = sources_get(self->sources, part.schema, keywords[i % OA_COUNT(keywords)], OA_JSON_ARRAY);
        if (!list || (part.inherited && lists_heir(self, list, parts)))
            continue;
        bool binds = may_bind && type->descriptor.kind != OA_KIND_UNION &&
                     (!objects_described(parts) || oa_json_get(part.schema, "discriminator"));
        unions_fill(self, binds ? type : schema_add_check(self, type), part.schema, list);
    }
}

static oa_kind scalar_kind(unsigned kinds)
{
    switch (kinds) {
    case OA_JSON_BOOL:
        return OA_KIND_BOOL;
    case OA_JSON_INTEGER:
        return OA_KIND_INTEGER;
    case OA_JSON_NUMERIC:
        return OA_KIND_NUMBER;
    case OA_JSON_STRING:
        return OA_KIND_STRING;
    default:
        return OA_KIND_ANY;
    }
}

/* Chooses how the type is held. Every keyword that has no say in that becomes a check. */
static void fill(api *self, api_type *type, schema_parts parts)
{
    oa_type *descriptor = &type->descriptor;
    for (size_t i = 0; i < parts.count; i++)
        descriptor->accepts &= keywords_accepts(self, parts.items[i].schema);
    unsigned kinds = descriptor->accepts & ~(unsigned)OA_JSON_NULL;

    descriptor->kind = scalar_kind(kinds);
    const oa_json *bound_by = bind_value(self, type, parts);
    if (!bound_by && kinds == OA_JSON_ARRAY)
        bound_by = bind_list(self, type, parts);
    add_unions(self, type, parts, descriptor->kind == OA_KIND_ANY);
    if ((kinds & OA_JSON_OBJECT) && objects_described(parts))
        objects_fill(self, descriptor->kind == OA_KIND_ANY ? type : schema_add_check(self, type), parts);
    for (size_t i = 0; i < parts.count; i++)
        keywords_apply(self, type, parts.items[i].schema, bound_by);
}

void schema_fill_all(api *self)
{
    for (size_t i = 0; i < self->types.count; i++) {
        gathering g = {.api = self, .type = self->types.items[i], .seen.arena = self->arena};
        if (!g.type->schema)
            continue;
        gather(&g, g.type->schema, false, 0);
        g.type->parts = g.parts;
        fill(self, g.type, g.parts);
    }
}
