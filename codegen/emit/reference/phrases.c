/* Types and their limits, in words. */
#include "codegen/emit/c.h"
#include "codegen/emit/reference/reference.h"

#include <math.h>

#define MAX_DEFAULT_LENGTH 80

static const char *code_of(const oa_json *value, oa_arena *arena)
{
    return markdown_code(oa_json_text(value, arena), arena);
}

/* Appends the item at `index` of a list that reads "a, b or c". */
static void add_choice(oa_buf *out, size_t index, size_t count, const char *text)
{
    oa_buf_printf(out, "%s%s", index == 0 ? "" : index + 1 < count ? ", " : " or ", text);
}

static void add_kinds(oa_buf *out, unsigned accepts)
{
    static const struct {
        unsigned kind;
        const char *name;
    } kinds[] = {
        {OA_JSON_STRING, "string"}, {OA_JSON_INTEGER, "integer"}, {OA_JSON_NUMBER, "number"}, {OA_JSON_BOOL, "boolean"},
        {OA_JSON_ARRAY, "array"},   {OA_JSON_OBJECT, "object"},   {OA_JSON_NULL, "null"},
    };
    if (accepts == 0 || accepts == OA_JSON_ANY) {
        oa_buf_puts(out, accepts ? "any JSON" : "nothing");
        return;
    }
    if (accepts & OA_JSON_NUMBER)
        accepts &= ~(unsigned)OA_JSON_INTEGER;
    for (size_t i = 0, written = 0; i < OA_COUNT(kinds); i++)
        if (accepts & kinds[i].kind)
            add_choice(out, written++, (size_t)__builtin_popcount(accepts), kinds[i].name);
}

static void add_container(const emitter *e, oa_buf *out, const char *name, oa_ref item)
{
    const char *inner = reference_phrase(e, item);
    if (strcmp(inner, "any JSON") == 0)
        oa_buf_puts(out, name);
    else
        oa_buf_printf(out, strstr(inner, " or ") ? "%s of (%s)" : "%s of %s", name, inner);
}

bool reference_lists_variants(const api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    for (size_t i = 0; i < descriptor->variant_count; i++) {
        const api_type *variant = api_type_of(descriptor->variants[i].ref);
        bool has_more_to_say = !reference_has_section(variant) &&
                               (api_is_struct(&variant->descriptor) || variant->descriptor.rules ||
                                variant->descriptor.item.type || reference_description(variant->schema).len > 0);
        if (has_more_to_say || descriptor->variants[i].tag_count > 0)
            return true;
    }
    return false;
}

oa_str reference_title(const emitter *e, const api_type *type)
{
    return type->title.ptr ? type->title : oa_cstr(type->c_name + strlen(e->api->prefix) + 1);
}

const char *reference_shape(const emitter *e, const api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    oa_json_array values = oa_json_items(type->rules.one_of_values);
    oa_buf out = {.arena = e->arena};
    if (descriptor->kind == OA_KIND_CONST)
        oa_buf_printf(&out, "always %s", code_of(descriptor->constant, e->arena));
    else if (descriptor->kind == OA_KIND_ENUM)
        for (size_t i = 0; i < descriptor->name_count; i++)
            add_choice(&out, i, descriptor->name_count,
                       code_of(&(oa_json){.kind = OA_JSON_STRING, .string = descriptor->names[i]}, e->arena));
    else if (values.count > 0)
        for (size_t i = 0; i < values.count; i++)
            add_choice(&out, i, values.count, code_of(&values.items[i], e->arena));
    else if (reference_lists_variants(type))
        oa_buf_puts(&out, descriptor->exclusive ? "one of these" : "any of these");
    else if (descriptor->kind == OA_KIND_UNION)
        for (size_t i = 0; i < descriptor->variant_count; i++)
            add_choice(&out, i, descriptor->variant_count, reference_phrase(e, descriptor->variants[i].ref));
    else if (descriptor->kind == OA_KIND_LIST)
        add_container(e, &out, "array", descriptor->item);
    else if (descriptor->kind == OA_KIND_OBJECT && descriptor->field_count == 0 && descriptor->extra.type)
        add_container(e, &out, "map", descriptor->extra);
    else if (descriptor->kind == OA_KIND_OBJECT)
        oa_buf_puts(&out, "object");
    else
        add_kinds(&out, descriptor->accepts & ~(descriptor->kind == OA_KIND_ANY ? 0U : OA_JSON_NULL));
    return oa_buf_str(&out).ptr;
}

const char *reference_link(const emitter *e, const api_type *type)
{
    return c_format(e, "[%s](#%s)", markdown_code(reference_title(e, type), e->arena), type->c_name);
}

const char *reference_phrase(const emitter *e, oa_ref ref)
{
    const api_type *type = api_type_of(ref);
    const char *phrase = reference_has_section(type) ? reference_link(e, type) : reference_shape(e, type);
    return ref.nullable ? c_format(e, "%s or null", phrase) : phrase;
}

static void add_bound(oa_buf *out, oa_bound bound, const char *inclusive, const char *exclusive)
{
    bool is_whole = bound.value > -1e20L && bound.value < 1e20L && bound.value == floorl(bound.value);
    if (bound.set)
        oa_buf_printf(out, is_whole ? ", %s %.0Lf" : ", %s %.15Lg", bound.exclusive ? exclusive : inclusive,
                      bound.value);
}

static void add_range(oa_buf *out, oa_range range, const char *unit)
{
    if (range.has_max && range.min == range.max)
        oa_buf_printf(out, ", exactly %zu %s%s", range.max, unit, range.max == 1 ? "" : "s");
    else if (range.has_max && range.min > 0)
        oa_buf_printf(out, ", %zu to %zu %ss", range.min, range.max, unit);
    else if (range.has_max)
        oa_buf_printf(out, ", at most %zu %s%s", range.max, unit, range.max == 1 ? "" : "s");
    else if (range.min > 1)
        oa_buf_printf(out, ", at least %zu %ss", range.min, unit);
    else if (range.min == 1)
        oa_buf_puts(out, ", not empty");
}

void reference_add_limits(oa_buf *out, const api_type *type)
{
    const oa_rules *rules = &type->rules;
    oa_str format = oa_json_string(oa_json_get(type->schema, "format"));
    if (format.len > 0)
        oa_buf_printf(out, ", %s", markdown_line(format, out->arena));
    add_bound(out, rules->minimum, "at least", "above");
    add_bound(out, rules->maximum, "at most", "below");
    add_bound(out, (oa_bound){.set = rules->multiple_of != 0, .value = rules->multiple_of}, "a multiple of", NULL);
    add_range(out, rules->length, "character");
    add_range(out, rules->item_count, "item");
    add_range(out, rules->member_count, "member");
    if (rules->unique_items)
        oa_buf_puts(out, ", no duplicates");
    if (rules->pattern)
        oa_buf_printf(out, ", matching %s", markdown_code(rules->pattern->source, out->arena));
    if (type->descriptor.kind == OA_KIND_OBJECT && !type->descriptor.extra.type)
        oa_buf_puts(out, ", no other members");

    const api_type *item = api_type_of(type->descriptor.item);
    oa_buf each = {.arena = out->arena};
    if (item && !reference_has_section(item))
        reference_add_limits(&each, item);
    if (each.len > 0)
        oa_buf_printf(out, " (each: %s)", oa_buf_str(&each).ptr + strlen(", "));
}

void reference_add_annotations(oa_buf *out, const oa_json *node)
{
    static const char *const flags[][2] = {
        {"readOnly", "in replies only"}, {"writeOnly", "in requests only"}, {"deprecated", "deprecated"}};
    const oa_json *fallback = oa_json_get(node, "default");
    fallback = fallback ? fallback : oa_json_get(oa_json_get(node, "schema"), "default");
    if (fallback && fallback->kind != OA_JSON_NULL && !oa_json_get(node, "const") &&
        oa_json_text(fallback, out->arena).len <= MAX_DEFAULT_LENGTH)
        oa_buf_printf(out, ", default %s", code_of(fallback, out->arena));
    for (size_t i = 0; i < OA_COUNT(flags); i++)
        if (oa_json_is_true(oa_json_get(node, flags[i][0])))
            oa_buf_printf(out, ", %s", flags[i][1]);
}
