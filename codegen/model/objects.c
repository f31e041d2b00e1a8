/* An object's fields. Those of all its parts make one struct, and what that cannot express becomes a check. */
#include "codegen/model/build.h"

typedef struct property {
    oa_str name;
    const oa_json *schema; /* NULL for anything */
    bool inherited;
    bool required;
} property;

typedef struct property_list {
    OA_LIST_OF(property);
} property_list;

static bool limits_other_members(const oa_json *schema)
{
    const oa_json *additional = oa_json_get(schema, "additionalProperties");
    bool is_open = !additional || oa_json_is_true(additional) ||
                   (additional->kind == OA_JSON_OBJECT && !keywords_constrain(additional, NULL));
    return !is_open || oa_json_get(schema, "patternProperties");
}

bool objects_described(schema_parts parts)
{
    for (size_t i = 0; i < parts.count; i++) {
        const oa_json *properties = oa_json_get(parts.items[i].schema, "properties");
        bool is_empty = !properties || (properties->kind == OA_JSON_OBJECT && properties->object.count == 0);
        if (!is_empty || limits_other_members(parts.items[i].schema))
            return true;
    }
    return false;
}

static bool is_marked(api *self, const oa_json *schema, const char *keyword)
{
    return oa_json_is_true(oa_json_get(schema, keyword)) ||
           oa_json_is_true(oa_json_get(sources_follow(self->sources, schema), keyword));
}

static void set_fields(api *self, api_type *type, property_list properties)
{
    oa_field *fields = OA_NEW_ARRAY(self->arena, oa_field, properties.count);
    type->members = OA_NEW_ARRAY(self->arena, api_member, properties.count);
    for (size_t i = 0; i < properties.count; i++) {
        const property *from = &properties.items[i];
        api_member member = {
            .schema = from->schema,
            .inherited = from->inherited,
            .listed = from->required,
            .read_only = is_marked(self, from->schema, "readOnly"),
            .write_only = is_marked(self, from->schema, "writeOnly"),
        };
        /* One struct serves requests and replies, so a member that only one of them carries cannot be required. */
        bool required = member.listed && !member.read_only && !member.write_only;
        fields[i] = (oa_field){.name = from->name, .ref = schema_use(self, from->schema), .required = required};
        type->members[i] = member;
        table_add(&self->fields_by_name, &type->descriptor, from->name, &fields[i]);
    }
    type->descriptor.kind = OA_KIND_OBJECT;
    type->descriptor.fields = fields;
    type->descriptor.field_count = properties.count;
    type->descriptor.extra = schema_use(self, NULL);
}

static void set_pattern_rules(api *self, api_type *type, oa_json_object patterns, const oa_json *additional)
{
    struct {
        OA_LIST_OF(oa_pattern_rule);
    } rules = {0};
    for (size_t i = 0; i < patterns.count; i++) {
        const oa_json_member *member = &patterns.members[i];
        oa_pattern *pattern = keywords_pattern(self, &member->value, member->key);
        if (pattern)
            OA_APPEND(self->arena, &rules, {.pattern = pattern, .ref = schema_use(self, &member->value)});
    }
    type->rules.pattern_rules = rules.items;
    type->rules.pattern_rule_count = rules.count;
    if (additional && rules.count == patterns.count)
        type->rules.unmatched_members = schema_use(self, additional);
    type->descriptor.rules = &type->rules;
}

static void limit_other_members(api *self, api_type *type, const oa_json *schema)
{
    const oa_json *additional = oa_json_get(schema, "additionalProperties");
    const oa_json *patterns = sources_get(self->sources, schema, "patternProperties", OA_JSON_OBJECT);
    if (patterns)
        set_pattern_rules(self, type, patterns->object, additional);
    else if (oa_json_is(additional, OA_JSON_BOOL))
        type->descriptor.extra = (oa_ref){0};
    else
        type->descriptor.extra = schema_use(self, additional);
}

/* additionalProperties sees only the properties beside it, so a part that lacks some of the fields is checked alone. */
static void apply_member_limits(api *self, api_type *type, schema_parts parts)
{
    bool is_limited = false;
    for (size_t i = parts.count; i-- > 0;) {
        const oa_json *schema = parts.items[i].schema;
        oa_json_object own = oa_json_members(oa_json_get(schema, "properties"));
        if (!limits_other_members(schema))
            continue;
        api_type *holder = type;
        if (is_limited || own.count < type->descriptor.field_count) {
            property_list names = {0};
            for (size_t j = 0; j < own.count; j++)
                OA_APPEND(self->arena, &names, {.name = own.members[j].key});
            holder = schema_add_check(self, type);
            set_fields(self, holder, names);
        }
        is_limited |= holder == type;
        limit_other_members(self, holder, schema);
    }
}

static bool gives_a_type(const oa_json *schema)
{
    static const char *const keywords[] = {"type", "$ref", "const", "enum", "allOf", "oneOf", "anyOf", "properties"};
    for (size_t i = 0; i < OA_COUNT(keywords); i++)
        if (oa_json_get(schema, keywords[i]))
            return true;
    return false;
}

/* Of two schemas for one property, the later is the more specific and shapes the field. The other is still checked. */
static void redefine(api *self, api_type *type, property *known, property later)
{
    if (oa_json_equal(known->schema, later.schema))
        return;
    property other = later;
    if (gives_a_type(later.schema) || !gives_a_type(known->schema)) {
        other = *known;
        *known = later;
    }
    if (other.schema->kind != OA_JSON_OBJECT || keywords_constrain(other.schema, NULL))
        set_fields(self, schema_add_check(self, type), (property_list){.items = &other, .count = 1});
}

static void mark_required(const table *by_name, const oa_json *schema)
{
    oa_json_array names = oa_json_items(oa_json_get(schema, "required"));
    for (size_t i = 0; i < names.count; i++) {
        property *named = table_get(by_name, NULL, oa_json_string(&names.items[i]));
        if (named)
            named->required = true;
    }
}

void objects_fill(api *self, api_type *type, schema_parts parts)
{
    size_t most = 0;
    for (size_t i = 0; i < parts.count; i++)
        most += oa_json_members(sources_get(self->sources, parts.items[i].schema, "properties", OA_JSON_OBJECT)).count;
    property_list properties = {.items = OA_NEW_ARRAY(self->arena, property, most)};
    table by_name = {.arena = self->arena};

    for (size_t i = 0; i < parts.count; i++) {
        oa_json_object own = oa_json_members(oa_json_get(parts.items[i].schema, "properties"));
        for (size_t j = 0; j < own.count; j++) {
            property next = {own.members[j].key, &own.members[j].value, parts.items[i].inherited, false};
            if (table_add(&by_name, NULL, next.name, &properties.items[properties.count]))
                properties.items[properties.count++] = next;
            else
                redefine(self, type, table_get(&by_name, NULL, next.name), next);
        }
    }
    for (size_t i = 0; i < parts.count; i++)
        mark_required(&by_name, parts.items[i].schema);
    set_fields(self, type, properties);
    apply_member_limits(self, type, parts);
}
