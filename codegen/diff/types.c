/* Two types: what kinds of value they take, which values, and their properties. */
#include "codegen/diff/differ.h"

#define NOT_NULL (OA_JSON_ANY & ~(unsigned)OA_JSON_NULL)

typedef struct value_list {
    OA_LIST_OF(oa_json);
} value_list;

static bool takes_null(const differ *d, oa_ref ref)
{
    static const oa_json null = {.kind = OA_JSON_NULL};
    oa_decoder decoder = {.arena = d->arena};
    return oa_decoder_bind(&decoder, ref, &null, NULL);
}

void diff_refs(spot here, oa_ref before, oa_ref after)
{
    differ *d = here.differ;
    bool takes = takes_null(d, after);
    if (takes != takes_null(d, before))
        diff_report(here, takes ? diff_widening(here) : diff_narrowing(here), "null is %s allowed",
                    takes ? "now" : "no longer");

    type_pair pair = {here, api_type_of(before), api_type_of(after)};
    if (!table_add(&d->queued, pair.before, oa_str_format(d->arena, "%p %u", (void *)after.type, here.side), d))
        return;
    for (size_t i = 0; i < pair.before->parts.count; i++)
        *diff_sides_of(d, pair.before->parts.items[i].schema) |= here.side;
    if (pair.after->title.ptr && oa_str_equal(pair.before->title, pair.after->title)) {
        pair.spot.place = diff_word(d, pair.after->title);
        pair.spot.at = pair.after->schema;
    }
    OA_APPEND(d->arena, &d->queue, pair);
}

/* Adds the values other than null that a type lists. False if it takes any value of its kind. */
static bool list_values(const api_type *model, oa_arena *arena, value_list *values)
{
    const oa_type *type = &model->descriptor;
    oa_json_array listed = oa_json_items(diff_fold_rules(model, arena).one_of_values);
    if (type->constant)
        listed = (oa_json_array){type->constant, 1};
    for (size_t i = 0; i < type->name_count; i++)
        OA_APPEND(arena, values, {.kind = OA_JSON_STRING, .string = type->names[i]});
    for (size_t i = 0; i < listed.count && type->name_count == 0; i++)
        if (listed.items[i].kind != OA_JSON_NULL)
            OA_APPEND(arena, values, listed.items[i]);
    for (size_t i = 0; i < type->variant_count; i++)
        if (type->variants[i].ref.type->kind == OA_KIND_UNION ||
            !list_values(api_type_of(type->variants[i].ref), arena, values))
            return false;
    return type->name_count > 0 || listed.count > 0 || type->variant_count > 0;
}

static const oa_json *values_of(const differ *d, const api_type *type)
{
    value_list values = {0};
    if (!list_values(type, d->arena, &values))
        return NULL;
    /* What one part of an allOf lists, another may refuse. */
    size_t count = 0;
    oa_error ignored;
    for (size_t i = 0; i < values.count; i++)
        if (type->parts.count < 2 || oa_validate(&type->descriptor, &values.items[i], d->arena, &ignored))
            values.items[count++] = values.items[i];
    oa_json array = {.kind = OA_JSON_ARRAY, .array = {values.items, count}};
    return oa_arena_copy(d->arena, &array, sizeof array);
}

/* Reports each of `values` that `others` lacks, and returns how many those are. */
static size_t report_missing(spot here, const oa_json *values, const oa_json *others, impact found, const char *fate)
{
    oa_arena *arena = here.differ->arena;
    table known = {.arena = arena};
    for (size_t i = 0; i < others->array.count; i++)
        table_add(&known, NULL, oa_str_format(arena, "%jx", (uintmax_t)oa_json_hash(&others->array.items[i])), others);
    size_t count = 0;
    for (const oa_json *value = values->array.items; value < values->array.items + values->array.count; value++) {
        if (table_get(&known, NULL, oa_str_format(arena, "%jx", (uintmax_t)oa_json_hash(value))))
            continue;
        diff_report(here, found, "the value %s is %s", diff_value(here.differ, value), fate);
        count++;
    }
    return count;
}

void diff_values(spot here, const oa_json *before, const oa_json *after)
{
    if (before && after) {
        size_t gone = report_missing(here, before, after, diff_narrowing(here), "gone");
        bool is_replaced = gone > 0 && gone == before->array.count;
        report_missing(here, after, before, is_replaced ? diff_widening(here) : diff_new_choice(here), "new");
    } else if (after) {
        diff_report(here, diff_narrowing(here), "only %s is allowed now", diff_value(here.differ, after));
    } else if (before) {
        diff_report(here, diff_new_choice(here), "more than %s is allowed now", diff_value(here.differ, before));
    }
}

/* A type that lists its values has their kinds, whether or not it says so. */
static unsigned kinds_of(const api_type *type, const oa_json *values)
{
    unsigned kinds = type->descriptor.accepts & NOT_NULL;
    if (!values || kinds != NOT_NULL)
        return kinds;
    kinds = 0;
    for (size_t i = 0; i < values->array.count; i++)
        kinds |= values->array.items[i].kind == OA_JSON_NUMBER ? OA_JSON_NUMERIC : values->array.items[i].kind;
    return kinds;
}

static const char *name_kinds(const differ *d, unsigned kinds)
{
    return kinds == NOT_NULL ? "anything" : kinds == 0 ? "nothing" : oa_json_describe_kinds(kinds, d->arena).ptr;
}

/* Whether the two still have enough in common to be compared further. */
static bool diff_kinds(spot here, unsigned before, unsigned after)
{
    if (before == after)
        return true;
    /* A client holds an integer and a number in different types, so one is no subset of the other. */
    bool is_retyped = ((before ^ after) & OA_JSON_NUMERIC) == OA_JSON_NUMBER && before != NOT_NULL && after != NOT_NULL;
    impact found = IMPACT_BREAKING;
    if (!is_retyped && !(before & ~after))
        found = diff_widening(here);
    else if (!is_retyped && !(after & ~before))
        found = diff_narrowing(here);
    diff_report(here, found, "the type was %s, and is %s", name_kinds(here.differ, before),
                name_kinds(here.differ, after));
    return before & after;
}

void diff_defaults(spot here, const oa_json *before, const oa_json *after)
{
    const differ *d = here.differ;
    before = oa_json_is(before, OA_JSON_NULL) ? NULL : before;
    after = oa_json_is(after, OA_JSON_NULL) ? NULL : after;
    if (before && !after)
        diff_report(here, IMPACT_BREAKING, "the default %s is gone", diff_value(d, before));
    else if (!before && after)
        diff_report(here, IMPACT_ADDITIVE, "the default %s is new", diff_value(d, after));
    else if (before && !oa_json_equal(before, after))
        diff_report(here, IMPACT_BREAKING, "the default was %s, and is %s", diff_value(d, before),
                    diff_value(d, after));
}

void diff_fields(spot here, const char *noun, const oa_field *before, const oa_field *after)
{
    if (before && after) {
        if (before->required != after->required)
            diff_report(here, after->required ? diff_narrowing(here) : diff_widening(here), "the %s is %s required",
                        noun, after->required ? "now" : "no longer");
        diff_refs(here, before->ref, after->ref);
    } else if (after) {
        diff_report(here, after->required ? diff_narrowing(here) : IMPACT_ADDITIVE, "the %s is new, and %s", noun,
                    after->required ? "required" : "optional");
    } else if (before) {
        diff_report(here, IMPACT_BREAKING, "the %s is gone", noun);
    }
}

/* A property as one side sees it. */
typedef struct property {
    oa_field field;
    const oa_json *schema;
    const oa_json *fallback;
} property;

typedef struct properties {
    OA_LIST_OF(property);
    table by_name;
} properties;

static properties properties_of(spot here, const api_type *type)
{
    oa_arena *arena = here.differ->arena;
    const oa_type *descriptor = &type->descriptor;
    properties all = {.items = OA_NEW_ARRAY(arena, property, descriptor->field_count), .by_name.arena = arena};
    for (size_t i = 0; i < descriptor->field_count; i++) {
        const api_member *member = &type->members[i];
        if (here.side == SIDE_REQUEST ? member->read_only : member->write_only)
            continue;
        property *next = &all.items[all.count++];
        *next = (property){descriptor->fields[i], member->schema, oa_json_get(member->schema, "default")};
        next->field.required = member->listed;
        if (!next->fallback)
            next->fallback = oa_json_get(api_type_of(next->field.ref)->schema, "default");
        table_add(&all.by_name, NULL, next->field.name, next);
    }
    return all;
}

static void diff_property(spot object, const property *before, const property *after)
{
    const property *named = after ? after : before;
    spot here = diff_within(object, named->schema, ".%s", diff_word(object.differ, named->field.name));
    diff_fields(here, "property", before ? &before->field : NULL, after ? &after->field : NULL);
    if (before && after && here.side == SIDE_REQUEST && !before->field.required && !after->field.required)
        diff_defaults(here, before->fallback, after->fallback);
}

static void diff_properties(type_pair pair)
{
    properties before = properties_of(pair.spot, pair.before);
    properties after = properties_of(pair.spot, pair.after);
    for (const property *own = before.items; own < before.items + before.count; own++)
        diff_property(pair.spot, own, table_get(&after.by_name, NULL, own->field.name));
    for (const property *own = after.items; own < after.items + after.count; own++)
        if (!table_get(&before.by_name, NULL, own->field.name))
            diff_property(pair.spot, NULL, own);
}

/* What a type has inside when it says nothing of that. */
static oa_ref or_anything(const api_type *type, oa_kind kind, oa_ref ref)
{
    static const api_type anything = {.descriptor = {.kind = OA_KIND_ANY, .accepts = OA_JSON_ANY}};
    return type->descriptor.kind == kind ? ref : (oa_ref){.type = &anything.descriptor};
}

static bool has_kind(type_pair pair, oa_kind kind)
{
    return pair.before->descriptor.kind == kind || pair.after->descriptor.kind == kind;
}

static void diff_other_members(type_pair pair)
{
    oa_ref before = or_anything(pair.before, OA_KIND_OBJECT, pair.before->descriptor.extra);
    oa_ref after = or_anything(pair.after, OA_KIND_OBJECT, pair.after->descriptor.extra);
    if (before.type && after.type)
        diff_refs(diff_within(pair.spot, NULL, ".*"), before, after);
    else if (before.type)
        diff_report(pair.spot, diff_narrowing(pair.spot), "other properties are no longer allowed");
    else if (after.type)
        diff_report(pair.spot, IMPACT_ADDITIVE, "other properties are now allowed");
}

void diff_types(type_pair pair)
{
    const oa_json *before = values_of(pair.spot.differ, pair.before);
    const oa_json *after = values_of(pair.spot.differ, pair.after);
    if (has_kind(pair, OA_KIND_UNION) && !(before && after)) {
        diff_variants(pair);
        return;
    }
    if (!diff_kinds(pair.spot, kinds_of(pair.before, before), kinds_of(pair.after, after)))
        return;
    diff_values(pair.spot, before, after);
    if (has_kind(pair, OA_KIND_LIST))
        diff_refs(diff_within(pair.spot, NULL, "[]"),
                  or_anything(pair.before, OA_KIND_LIST, pair.before->descriptor.item),
                  or_anything(pair.after, OA_KIND_LIST, pair.after->descriptor.item));
    if (has_kind(pair, OA_KIND_OBJECT)) {
        diff_properties(pair);
        diff_other_members(pair);
    }
    diff_rules(pair);
}
