/* PREFIX_types.c: the model's descriptors, printed as constant initializers. */
#include "codegen/emit/c.h"

#include <math.h>

static const char *c_double(const emitter *e, double value)
{
    if (isinf(value))
        return value > 0 ? "__builtin_inf()" : "-__builtin_inf()";
    oa_buf text = {.arena = e->arena};
    oa_json_write_double(&text, value);
    const char *digits = oa_buf_str(&text).ptr;
    return strpbrk(digits, ".e") ? digits : c_format(e, "%s.0", digits);
}

static const char *c_integer(const emitter *e, int64_t value)
{
    return value == INT64_MIN ? "INT64_MIN" : c_format(e, "%lld", (long long)value);
}

static const char *c_limit(const emitter *e, long double value)
{
    bool is_integer = value >= -0x1p63L && value < 0x1p63L && value == truncl(value);
    return is_integer ? c_integer(e, (int64_t)value) : c_double(e, (double)value);
}

static const char *c_str_init(const emitter *e, oa_str text)
{
    return c_format(e, "OA_STR_INIT(%s)", c_string(e, text));
}

static const char *c_kinds(const emitter *e, unsigned kinds)
{
    static const char *const names[] = {"NULL", "BOOL", "INTEGER", "NUMBER", "STRING", "ARRAY", "OBJECT"};
    if (kinds == 0 || kinds == OA_JSON_ANY)
        return kinds ? "OA_JSON_ANY" : "0";
    oa_buf text = {.arena = e->arena};
    for (size_t bit = 0; bit < OA_COUNT(names); bit++)
        if (kinds & 1U << bit)
            oa_buf_printf(&text, "%sOA_JSON_%s", text.len > 0 ? " | " : "", names[bit]);
    return oa_buf_str(&text).ptr;
}

static c_braces json_braces(const emitter *e, const oa_json *value)
{
    c_braces json = {.emitter = e};
    c_braces parts = {.emitter = e};
    c_add(&json, ".kind = %s", c_kinds(e, value->kind));
    if (value->kind == OA_JSON_BOOL)
        c_add_flag(&json, "boolean", value->boolean);
    else if (value->kind == OA_JSON_INTEGER)
        c_add(&json, ".integer = %s", c_integer(e, value->integer));
    else if (value->kind == OA_JSON_NUMBER)
        c_add(&json, ".number = {.value = %s}", c_double(e, value->number.value));
    else if (value->kind == OA_JSON_STRING)
        c_add(&json, ".string = %s", c_str_init(e, value->string));

    for (size_t i = 0; i < oa_json_items(value).count; i++)
        c_add(&parts, "%s", c_json(e, &value->array.items[i]));
    for (size_t i = 0; i < oa_json_members(value).count; i++) {
        c_braces member = {.emitter = e};
        c_add(&member, ".key = %s", c_str_init(e, value->object.members[i].key));
        c_add(&member, ".value = %s", c_json(e, &value->object.members[i].value));
        c_add(&parts, "%s", c_close(member, ""));
    }
    if (value->kind == OA_JSON_ARRAY)
        c_add_array(&json, "array.items", "array.count", "oa_json", parts);
    else
        c_add_array(&json, "object.members", "object.count", "oa_json_member", parts);
    return json;
}

const char *c_json(const emitter *e, const oa_json *value)
{
    return c_close(json_braces(e, value), "");
}

const char *c_json_address(const emitter *e, const oa_json *value)
{
    return c_close(json_braces(e, value), "&(const oa_json)");
}

/* The runtime's own descriptor that does the same job in this use, if there is one. */
static const char *builtin_for(oa_ref ref)
{
    static const struct {
        const oa_type *type;
        const char *name;
    } builtins[] = {
        {&oa_any_descriptor, "oa_any"},         {&oa_bool_descriptor, "oa_bool"},
        {&oa_integer_descriptor, "oa_integer"}, {&oa_number_descriptor, "oa_number"},
        {&oa_string_descriptor, "oa_string"},   {&oa_object_descriptor, "oa_object"},
    };
    unsigned either_way = ref.nullable ? OA_JSON_NULL : 0;
    for (size_t i = 0; i < OA_COUNT(builtins) && !ref.type->rules; i++)
        if (builtins[i].type->kind == ref.type->kind &&
            (builtins[i].type->accepts | either_way) == (ref.type->accepts | either_way))
            return builtins[i].name;
    return NULL;
}

const char *c_ref(const emitter *e, oa_ref ref)
{
    const api_type *type = api_type_of(ref);
    const char *name = type->c_name ? type->c_name : builtin_for(ref);
    c_braces braces = {.emitter = e};
    if (name)
        c_add(&braces, ".type = &%s_descriptor", name);
    else
        c_add(&braces, ".type = %s", c_close(c_descriptor(e, type), "&(const oa_type)"));
    c_add_flag(&braces, "nullable", ref.nullable);
    c_add_flag(&braces, "boxed", ref.boxed);
    return c_close(braces, "");
}

static void add_ref(c_braces *braces, const char *name, oa_ref ref)
{
    if (ref.type)
        c_add(braces, ".%s = %s", name, c_ref(braces->emitter, ref));
}

static void add_json(c_braces *braces, const char *name, const oa_json *value)
{
    if (value)
        c_add(braces, ".%s = %s", name, c_json_address(braces->emitter, value));
}

static void add_refs(c_braces *braces, const char *name, oa_ref_array refs)
{
    const emitter *e = braces->emitter;
    c_braces elements = {.emitter = e};
    for (size_t i = 0; i < refs.count; i++)
        c_add(&elements, "%s", c_ref(e, refs.items[i]));
    c_add_array(braces, c_format(e, "%s.items", name), c_format(e, "%s.count", name), "oa_ref", elements);
}

static void add_bound(c_braces *braces, const char *name, oa_bound bound)
{
    if (bound.set)
        c_add(braces, ".%s = {.set = true, %s.value = %s}", name, bound.exclusive ? ".exclusive = true, " : "",
              c_limit(braces->emitter, bound.value));
}

static void add_range(c_braces *braces, const char *name, oa_range range)
{
    if (range.has_max)
        c_add(braces, ".%s = {.min = %zu, .max = %zu, .has_max = true}", name, range.min, range.max);
    else if (range.min > 0)
        c_add(braces, ".%s = {.min = %zu}", name, range.min);
}

static void add_pattern(c_braces *braces, const oa_pattern *pattern)
{
    if (pattern)
        c_add(braces, ".pattern = &(oa_pattern){.source = %s}", c_str_init(braces->emitter, pattern->source));
}

static void add_member_rules(c_braces *braces, const oa_rules *rules)
{
    c_braces elements = {.emitter = braces->emitter};
    for (size_t i = 0; i < rules->pattern_rule_count; i++) {
        c_braces rule = {.emitter = braces->emitter};
        add_pattern(&rule, rules->pattern_rules[i].pattern);
        add_ref(&rule, "ref", rules->pattern_rules[i].ref);
        c_add(&elements, "%s", c_close(rule, ""));
    }
    add_range(braces, "member_count", rules->member_count);
    add_json(braces, "also_required", rules->also_required);
    add_ref(braces, "member_names", rules->member_names);
    c_add_array(braces, "pattern_rules", "pattern_rule_count", "oa_pattern_rule", elements);
    add_ref(braces, "unmatched_members", rules->unmatched_members);
}

static const char *c_rules(const emitter *e, const oa_rules *rules)
{
    static const char *const formats[] = {
        [OA_FORMAT_DATE] = "DATE",
        [OA_FORMAT_DATE_TIME] = "DATE_TIME",
        [OA_FORMAT_UUID] = "UUID",
        [OA_FORMAT_INT32] = "INT32",
    };
    c_braces braces = {.emitter = e};
    add_json(&braces, "one_of_values", rules->one_of_values);
    if (rules->format)
        c_add(&braces, ".format = OA_FORMAT_%s", formats[rules->format]);
    add_bound(&braces, "minimum", rules->minimum);
    add_bound(&braces, "maximum", rules->maximum);
    if (rules->multiple_of > 0)
        c_add(&braces, ".multiple_of = %s", c_limit(e, rules->multiple_of));
    add_range(&braces, "length", rules->length);
    add_pattern(&braces, rules->pattern);
    add_range(&braces, "item_count", rules->item_count);
    c_add_flag(&braces, "unique_items", rules->unique_items);
    add_refs(&braces, "prefix_items", rules->prefix_items);
    add_ref(&braces, "later_items", rules->later_items);
    add_member_rules(&braces, rules);
    add_refs(&braces, "all_of", rules->all_of);
    add_ref(&braces, "must_not", rules->must_not);
    return c_close(braces, "&(const oa_rules)");
}

static void add_offset(c_braces *braces, const char *name, const char *owner, const char *member)
{
    if (owner && member)
        c_add(braces, ".%s = offsetof(%s, %s)", name, owner, member);
}

const char *c_field(const emitter *e, const oa_field *field, const char *owner, api_member member)
{
    c_braces braces = {.emitter = e};
    c_add(&braces, ".name = %s", c_str_init(e, field->name));
    add_ref(&braces, "ref", field->ref);
    c_add_flag(&braces, "required", field->required);
    c_add_flag(&braces, "implied", field->implied);
    add_offset(&braces, "offset", owner, field->implied ? NULL : member.c_name);
    add_offset(&braces, "null_offset", owner, member.c_extra);
    return c_close(braces, "");
}

static void add_strings(c_braces *braces, const char *name, const char *count_name, const oa_str *strings, size_t count)
{
    c_braces elements = {.emitter = braces->emitter};
    for (size_t i = 0; i < count; i++)
        c_add(&elements, "%s", c_str_init(braces->emitter, strings[i]));
    c_add_array(braces, name, count_name, "oa_str", elements);
}

static void add_object(c_braces *braces, const api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    c_braces fields = {.emitter = braces->emitter};
    for (size_t i = 0; i < descriptor->field_count; i++)
        c_add(&fields, "%s", c_field(braces->emitter, &descriptor->fields[i], type->c_name, type->members[i]));
    c_add_array(braces, "fields", "field_count", "oa_field", fields);
    add_ref(braces, "extra", descriptor->extra);
    add_offset(braces, "extra_offset", type->c_name, descriptor->extra.type ? "extra" : NULL);
    add_offset(braces, "other_offset", type->c_name, oa_type_has_other(descriptor) ? "other" : NULL);
}

static void add_union(c_braces *braces, const api_type *type)
{
    const emitter *e = braces->emitter;
    const oa_type *descriptor = &type->descriptor;
    c_braces variants = {.emitter = e};
    for (size_t i = 0; i < descriptor->variant_count; i++) {
        const oa_variant *variant = &descriptor->variants[i];
        c_braces one = {.emitter = e};
        c_add(&one, ".name = %s", c_string(e, oa_cstr(variant->name)));
        add_ref(&one, "ref", variant->ref);
        add_strings(&one, "tags", "tag_count", variant->tags, variant->tag_count);
        c_add(&variants, "%s", c_close(one, ""));
    }
    c_add_array(braces, "variants", "variant_count", "oa_variant", variants);
    add_offset(braces, "variant_offset", type->c_name, "unrecognized");
    c_add_flag(braces, "exclusive", descriptor->exclusive);
    if (descriptor->tag.ptr)
        c_add(braces, ".tag = %s", c_str_init(e, descriptor->tag));
    c_add_flag(braces, "tag_required", descriptor->tag_required);
}

c_braces c_descriptor(const emitter *e, const api_type *type)
{
    static const char *const kinds[] = {
        [OA_KIND_ANY] = "ANY",         [OA_KIND_CONST] = "CONST",   [OA_KIND_BOOL] = "BOOL",
        [OA_KIND_INTEGER] = "INTEGER", [OA_KIND_NUMBER] = "NUMBER", [OA_KIND_STRING] = "STRING",
        [OA_KIND_ENUM] = "ENUM",       [OA_KIND_LIST] = "LIST",     [OA_KIND_OBJECT] = "OBJECT",
        [OA_KIND_UNION] = "UNION",
    };
    const oa_type *descriptor = &type->descriptor;
    c_braces braces = {.emitter = e};
    c_add(&braces, ".kind = OA_KIND_%s", kinds[descriptor->kind]);
    c_add(&braces, ".accepts = %s", c_kinds(e, descriptor->accepts));
    if (type->c_name && api_is_struct(descriptor))
        c_add(&braces, ".size = sizeof(%s)", type->c_name);
    add_json(&braces, "constant", descriptor->constant);
    add_strings(&braces, "names", "name_count", descriptor->names, descriptor->name_count);
    add_ref(&braces, "item", descriptor->item);
    if (descriptor->kind == OA_KIND_OBJECT)
        add_object(&braces, type);
    if (descriptor->kind == OA_KIND_UNION)
        add_union(&braces, type);
    if (descriptor->rules)
        c_add(&braces, ".rules = %s", c_rules(e, descriptor->rules));
    return braces;
}

void emit_types_source(emitter *e)
{
    oa_buf *out =
        c_begin_source(e, "types", "What each type allows, and where its parts lie.", c_header_name(e, "types"));
    for (size_t i = 0; i < e->api->types.count; i++) {
        const api_type *type = e->api->types.items[i];
        if (type->c_name)
            c_define(out, c_format(e, "const oa_type %s_descriptor", type->c_name), c_descriptor(e, type));
    }
    for (size_t i = 0; i < e->api->schemas.count; i++) {
        const api_schema *schema = &e->api->schemas.items[i];
        if (!schema->embedded_c_name)
            continue;
        oa_json whole = api_inline_schema(e->api, schema->schema);
        c_define(out, c_format(e, "const oa_json %s", schema->embedded_c_name), json_braces(e, &whole));
    }
}
