/* The keywords that accept or refuse a value without shaping its C type. */
#include "codegen/model/build.h"

#include <math.h>

#define CHECKS                                                                                                    \
    "enum const format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern " \
    "items prefixItems minItems maxItems uniqueItems required minProperties maxProperties propertyNames not"
#define STRUCTURE "type $ref allOf anyOf oneOf properties additionalProperties patternProperties"
#define ANNOTATIONS                                                                                                   \
    "title description default example examples deprecated externalDocs xml nullable discriminator $comment $schema " \
    "$defs definitions"
#define UNENFORCED                                                                                                  \
    API_UNENFORCED_CHECKS " contentEncoding contentMediaType contentSchema $id $anchor $dynamicAnchor $dynamicRef " \
                          "$recursiveAnchor $recursiveRef $vocabulary readOnly writeOnly"

bool keywords_constrain(const oa_json *schema, const char *except)
{
    oa_json_object keywords = oa_json_members(schema);
    for (size_t i = 0; i < keywords.count; i++)
        if (!is_one_of_words(keywords.members[i].key, except) &&
            is_one_of_words(keywords.members[i].key, STRUCTURE " " CHECKS " " API_UNENFORCED_CHECKS))
            return true;
    return false;
}

void keywords_review(api *self, const oa_json *schema)
{
    if (!oa_json_is(schema, OA_JSON_OBJECT | OA_JSON_BOOL)) {
        sources_error(self->sources, schema, "a schema must be an object, not %s",
                      oa_json_describe_kinds(schema->kind, self->arena).ptr);
        return;
    }
    if (self->sources->quiet || !table_add(&self->types_by_schema, schema, OA_STR("reviewed"), schema))
        return;
    sources_warn_of_strays(self->sources, schema, "a schema", STRUCTURE " " ANNOTATIONS " " CHECKS " " UNENFORCED);
    for (size_t i = 0; i < oa_json_members(schema).count; i++) {
        const oa_json_member *keyword = &schema->object.members[i];
        bool is_off = keyword->value.kind == OA_JSON_BOOL && !keyword->value.boolean &&
                      is_one_of_words(keyword->key, "readOnly writeOnly");
        if (!is_off && is_one_of_words(keyword->key, UNENFORCED))
            sources_warn(self->sources, &keyword->value, "\"%s\" is not enforced", keyword->key.ptr);
    }
    const oa_json *discriminator = oa_json_get(schema, "discriminator");
    if (discriminator && !oa_json_get(schema, "oneOf") && !oa_json_get(schema, "anyOf"))
        sources_warn(self->sources, discriminator,
                     "\"discriminator\" is only enforced where a oneOf or anyOf lists the heirs");
}

static unsigned kinds_named(api *self, const oa_json *name)
{
    static const struct {
        const char *name;
        unsigned kinds;
    } types[] = {
        {"null", OA_JSON_NULL},      {"boolean", OA_JSON_BOOL},  {"integer", OA_JSON_INTEGER},
        {"number", OA_JSON_NUMERIC}, {"string", OA_JSON_STRING}, {"array", OA_JSON_ARRAY},
        {"object", OA_JSON_OBJECT},
    };
    /* In YAML, an unquoted null is not the word. */
    if (name->kind == OA_JSON_NULL)
        return OA_JSON_NULL;
    if (oa_str_is(oa_json_string(name), "file")) {
        sources_warn(self->sources, name, "the type \"file\" is Swagger's, and is read as a string");
        return OA_JSON_STRING;
    }
    for (size_t i = 0; i < OA_COUNT(types); i++)
        if (oa_str_is(oa_json_string(name), types[i].name))
            return types[i].kinds;
    sources_error(self->sources, name, "%s is no type; use string, integer, number, boolean, array, object or null",
                  oa_utf8_truncate(oa_json_text(name, self->arena), 80).ptr);
    return OA_JSON_ANY;
}

static unsigned kinds_of_type(api *self, const oa_json *type)
{
    if (type->kind != OA_JSON_ARRAY)
        return kinds_named(self, type);
    unsigned kinds = 0;
    for (size_t i = 0; i < type->array.count; i++)
        kinds |= kinds_named(self, &type->array.items[i]);
    return kinds;
}

static unsigned kinds_of_values(oa_json_array values)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < values.count; i++)
        kinds |= values.items[i].kind == OA_JSON_NUMBER ? OA_JSON_NUMERIC : values.items[i].kind;
    return kinds;
}

/* YAML makes a number of an unquoted 200, and a boolean of true. */
static void warn_of_misfits(api *self, oa_json_array values, unsigned kinds)
{
    for (const oa_json *value = values.items; value < values.items + values.count; value++)
        if (!(kinds_of_values((oa_json_array){value, 1}) & (kinds | OA_JSON_NULL)))
            sources_warn(self->sources, value, "this value is %s, so the schema's type refuses it%s",
                         oa_json_describe_kinds(value->kind, self->arena).ptr,
                         kinds & OA_JSON_STRING ? "; put it in quotes if it is text" : "");
}

unsigned keywords_accepts(api *self, const oa_json *schema)
{
    if (schema->kind == OA_JSON_BOOL)
        return schema->boolean ? OA_JSON_ANY : 0;
    const oa_json *type = oa_json_get(schema, "type");
    const oa_json *values = sources_get(self->sources, schema, "enum", OA_JSON_ARRAY);
    unsigned kinds = type ? kinds_of_type(self, type) : OA_JSON_ANY;
    if (values && !type)
        kinds = kinds_of_values(values->array);
    if (values && type)
        warn_of_misfits(self, values->array, kinds);
    return kinds | (oa_json_is_true(oa_json_get(schema, "nullable")) ? OA_JSON_NULL : 0);
}

oa_pattern *keywords_pattern(api *self, const oa_json *at, oa_str source)
{
    oa_pattern *pattern = OA_NEW(self->arena, oa_pattern);
    pattern->source = source;
    oa_error error;
    if (!oa_pattern_compile(pattern, &error)) {
        sources_warn(self->sources, at, "this pattern is not enforced, since it does not compile: %s", error.message);
        return NULL;
    }
    OA_APPEND(self->arena, &self->patterns, pattern);
    return pattern;
}

/* OpenAPI 3.0 makes a bound exclusive with a boolean; 3.1 gives a second bound, and the tighter one counts. */
static oa_bound read_bound(api *self, const oa_json *schema, const char *keyword, const char *exclusive, int sign)
{
    const oa_json *plain = sources_get(self->sources, schema, keyword, OA_JSON_NUMERIC);
    const oa_json *strict = sources_get(self->sources, schema, exclusive, OA_JSON_NUMERIC | OA_JSON_BOOL);
    oa_bound bound = {0};
    if (plain)
        bound = (oa_bound){.set = true, .exclusive = oa_json_is_true(strict), .value = oa_json_numeric(plain)};
    if (oa_json_is(strict, OA_JSON_NUMERIC) && (!plain || sign * oa_json_numeric(strict) >= sign * bound.value))
        bound = (oa_bound){.set = true, .exclusive = true, .value = oa_json_numeric(strict)};
    if (!isfinite(bound.value))
        sources_error(self->sources, plain ? plain : strict, "this bound does not fit a double");
    return bound;
}

static size_t read_count(api *self, const oa_json *value)
{
    long double count = value ? oa_json_numeric(value) : 0;
    if (count < 0 || count != truncl(count))
        return sources_error(self->sources, value, "a limit on a length or a count must be a whole number, 0 or more");
    return count < INT32_MAX ? (size_t)count : INT32_MAX;
}

static oa_range read_range(api *self, const oa_json *schema, const char *min_keyword, const char *max_keyword)
{
    const oa_json *max = sources_get(self->sources, schema, max_keyword, OA_JSON_NUMERIC);
    return (oa_range){
        .min = read_count(self, sources_get(self->sources, schema, min_keyword, OA_JSON_NUMERIC)),
        .max = read_count(self, max),
        .has_max = max != NULL,
    };
}

static oa_format read_format(api *self, const oa_json *schema)
{
    static const char *const names[] = {
        [OA_FORMAT_DATE] = "date",
        [OA_FORMAT_DATE_TIME] = "date-time",
        [OA_FORMAT_UUID] = "uuid",
        [OA_FORMAT_INT32] = "int32",
    };
    const oa_json *format = sources_get(self->sources, schema, "format", OA_JSON_STRING);
    for (size_t i = OA_FORMAT_NONE + 1; format && i < OA_COUNT(names); i++)
        if (oa_str_is(format->string, names[i]))
            return (oa_format)i;
    if (format && !is_one_of_words(format->string, "int64 double float binary password"))
        sources_warn(self->sources, format, "the format %s is not enforced",
                     sources_quote(self->sources, format->string));
    return OA_FORMAT_NONE;
}

static void read_scalar_rules(api *self, const oa_json *schema, oa_rules *rules)
{
    rules->format = read_format(self, schema);
    rules->minimum = read_bound(self, schema, "minimum", "exclusiveMinimum", 1);
    rules->maximum = read_bound(self, schema, "maximum", "exclusiveMaximum", -1);
    rules->length = read_range(self, schema, "minLength", "maxLength");

    const oa_json *divisor = sources_get(self->sources, schema, "multipleOf", OA_JSON_NUMERIC);
    rules->multiple_of = divisor ? oa_json_numeric(divisor) : 0;
    if (divisor && !(rules->multiple_of > 0 && isfinite(rules->multiple_of)))
        sources_error(self->sources, divisor, "\"multipleOf\" must be greater than 0");
    const oa_json *pattern = sources_get(self->sources, schema, "pattern", OA_JSON_STRING);
    rules->pattern = pattern ? keywords_pattern(self, pattern, pattern->string) : NULL;
}

/* Older drafts spell prefixItems as an array of `items`. */
static void read_array_rules(api *self, const oa_json *schema, const oa_json *bound_by, oa_rules *rules)
{
    rules->item_count = read_range(self, schema, "minItems", "maxItems");
    rules->unique_items = oa_json_is_true(sources_get(self->sources, schema, "uniqueItems", OA_JSON_BOOL));

    const oa_json *items = oa_json_get(schema, "items");
    bool is_tuple = oa_json_is(items, OA_JSON_ARRAY);
    oa_json_array prefix =
        oa_json_items(is_tuple ? items : sources_get(self->sources, schema, "prefixItems", OA_JSON_ARRAY));
    oa_ref *refs = OA_NEW_ARRAY(self->arena, oa_ref, prefix.count);
    for (size_t i = 0; i < prefix.count; i++)
        refs[i] = schema_use(self, &prefix.items[i]);
    rules->prefix_items = (oa_ref_array){refs, prefix.count};
    if (items && !is_tuple && items != bound_by)
        rules->later_items = schema_use(self, items);
}

/* The required names that no field of the type stands for. */
static const oa_json *read_also_required(api *self, const oa_type *type, const oa_json *schema)
{
    const oa_json *required = oa_json_get(schema, "required");
    if (required && required->kind != OA_JSON_ARRAY)
        sources_warn(self->sources, required,
                     "this is ignored: \"required\" is a list of names, beside \"properties\"");
    struct {
        OA_LIST_OF(oa_json);
    } names = {0};
    oa_json_array listed = oa_json_items(required);
    for (size_t i = 0; i < listed.count; i++) {
        const oa_json *name = &listed.items[i];
        if (name->kind != OA_JSON_STRING)
            sources_error(self->sources, name, "a required name must be a string");
        else if (!api_find_field(self, type, name->string))
            OA_APPEND(self->arena, &names, *name);
    }
    oa_json list = {.kind = OA_JSON_ARRAY, .array = {names.items, names.count}};
    return names.count > 0 ? oa_arena_copy(self->arena, &list, sizeof list) : NULL;
}

static oa_ref use_keyword(api *self, const oa_json *schema, const char *keyword)
{
    const oa_json *value = oa_json_get(schema, keyword);
    return value ? schema_use(self, value) : (oa_ref){0};
}

static bool is_limited(oa_range range)
{
    return range.min > 0 || range.has_max;
}

/* Whether the rules hold any of what one part's keywords can set. */
static bool has_own_checks(const oa_rules *rules)
{
    return rules->one_of_values || rules->format || rules->minimum.set || rules->maximum.set ||
           rules->multiple_of > 0 || is_limited(rules->length) || rules->pattern || is_limited(rules->item_count) ||
           rules->unique_items || rules->prefix_items.count > 0 || rules->later_items.type ||
           is_limited(rules->member_count) || rules->also_required || rules->member_names.type || rules->must_not.type;
}

void keywords_apply(api *self, api_type *type, const oa_json *schema, const oa_json *bound_by)
{
    const oa_json *constant = oa_json_get(schema, "const");
    if (constant && constant != bound_by) {
        oa_type *check = &schema_add_check(self, type)->descriptor;
        check->kind = OA_KIND_CONST;
        check->constant = constant;
    }

    const oa_json *values = sources_get(self->sources, schema, "enum", OA_JSON_ARRAY);
    oa_rules rules = {
        .one_of_values = values != bound_by ? values : NULL,
        .member_count = read_range(self, schema, "minProperties", "maxProperties"),
        .also_required = read_also_required(self, &type->descriptor, schema),
        .member_names = use_keyword(self, schema, "propertyNames"),
        .must_not = use_keyword(self, schema, "not"),
    };
    read_scalar_rules(self, schema, &rules);
    read_array_rules(self, schema, bound_by, &rules);
    if (!has_own_checks(&rules))
        return;

    api_type *holder = has_own_checks(&type->rules) ? schema_add_check(self, type) : type;
    rules.all_of = holder->rules.all_of;
    rules.pattern_rules = holder->rules.pattern_rules;
    rules.pattern_rule_count = holder->rules.pattern_rule_count;
    rules.unmatched_members = holder->rules.unmatched_members;
    holder->rules = rules;
    holder->descriptor.rules = &holder->rules;
}
