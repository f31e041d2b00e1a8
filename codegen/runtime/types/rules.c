/* The keywords that only accept or refuse. */
#include "format.h"
#include "walk.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static bool check_range(walk *w, oa_range range, size_t count, const char *unit, const walk_path *at)
{
    if (count < range.min)
        return oa_walk_refuse(w, at, "must have at least %zu %s%s", range.min, unit, range.min == 1 ? "" : "s");
    if (range.has_max && count > range.max)
        return oa_walk_refuse(w, at, "must have at most %zu %s%s", range.max, unit, range.max == 1 ? "" : "s");
    return true;
}

static bool refuse_number(walk *w, const char *relation, long double limit, const walk_path *at)
{
    if (!oa_walk_is_reporting(w))
        return false;
    oa_buf text = {.arena = w->decoder->arena};
    if (limit >= -0x1p63L && limit < 0x1p63L && limit == truncl(limit))
        oa_buf_add_int(&text, (int64_t)limit);
    else
        oa_json_write_double(&text, (double)limit);
    return oa_walk_refuse(w, at, "must be %s %s", relation, oa_buf_str(&text).ptr);
}

static bool is_multiple(long double number, long double divisor)
{
    if (divisor == truncl(divisor))
        return fmodl(number, divisor) == 0;
    /* A decimal fraction has no exact binary form, so allow for the rounding of both numbers. */
    double quotient = (double)number / (double)divisor;
    return isfinite(quotient) && fabs(quotient - round(quotient)) <= 4 * DBL_EPSILON * fabs(quotient);
}

static bool check_number(walk *w, const oa_rules *rules, long double number, const walk_path *at)
{
    oa_bound min = rules->minimum;
    oa_bound max = rules->maximum;
    bool valid = true;
    if (min.set && (min.exclusive ? number <= min.value : number < min.value))
        valid = refuse_number(w, min.exclusive ? "greater than" : "at least", min.value, at);
    if (max.set && (max.exclusive ? number >= max.value : number > max.value))
        valid = refuse_number(w, max.exclusive ? "less than" : "at most", max.value, at);
    if (rules->multiple_of > 0 && !is_multiple(number, rules->multiple_of))
        valid = refuse_number(w, "a multiple of", rules->multiple_of, at);
    return valid;
}

static bool check_string(walk *w, const oa_rules *rules, oa_str text, const walk_path *at)
{
    /* A character has one to four bytes, which settles most lengths without counting. */
    oa_range length = rules->length;
    bool surely_fits = text.len / 4 >= length.min && (!length.has_max || text.len <= length.max);
    bool valid = surely_fits || check_range(w, length, oa_utf8_count(text), "character", at);
    if (rules->pattern && oa_walk_goes_on(w, valid) && !oa_pattern_matches(rules->pattern, text))
        valid = oa_walk_refuse(w, at, "must match %.*s", OA_STR_ARG(rules->pattern->source));
    return valid;
}

typedef struct hashed_item {
    uint64_t hash;
    size_t index;
} hashed_item;

static int compare_hashed(const void *left, const void *right)
{
    const hashed_item *a = left;
    const hashed_item *b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static bool check_unique(walk *w, oa_json_array array, const walk_path *at)
{
    hashed_item *sorted = OA_NEW_ARRAY(w->decoder->arena, hashed_item, array.count);
    for (size_t i = 0; i < array.count; i++)
        sorted[i] = (hashed_item){oa_json_hash(&array.items[i]), i};
    qsort(sorted, array.count, sizeof *sorted, compare_hashed);

    for (size_t i = 0; i < array.count; i++)
        for (size_t j = i + 1; j < array.count && sorted[j].hash == sorted[i].hash; j++)
            if (oa_json_equal(&array.items[sorted[i].index], &array.items[sorted[j].index]))
                return oa_walk_refuse(w, at, "must not repeat an item, but %zu and %zu are equal", sorted[i].index,
                                      sorted[j].index);
    return true;
}

static bool check_array(walk *w, const oa_rules *rules, oa_json_array array, const walk_path *at)
{
    bool valid = check_range(w, rules->item_count, array.count, "item", at);
    if (rules->unique_items && oa_walk_goes_on(w, valid))
        valid &= check_unique(w, array, at);
    for (size_t i = 0; i < array.count && oa_walk_goes_on(w, valid); i++) {
        oa_ref item = i < rules->prefix_items.count ? rules->prefix_items.items[i] : rules->later_items;
        if (!item.type)
            break;
        valid &= oa_walk_check(w, item, &array.items[i], &(walk_path){.parent = at, .index = i});
    }
    return valid;
}

static bool is_field(const oa_type *type, oa_str name)
{
    for (size_t i = 0; i < type->field_count; i++)
        if (oa_str_equal(type->fields[i].name, name))
            return true;
    return false;
}

static bool check_member(walk *w, const oa_type *type, const oa_json_member *member, const walk_path *at)
{
    const oa_rules *rules = type->rules;
    bool valid = true;
    if (rules->member_names.type) {
        /* In the arena, since verdicts are remembered by address. */
        oa_json *name = OA_NEW(w->decoder->arena, oa_json);
        *name = (oa_json){.kind = OA_JSON_STRING, .string = member->key};
        if (!oa_walk_probe(w, rules->member_names, name, false))
            valid = oa_walk_refuse(w, at, "is not an allowed name");
    }

    bool matched = false;
    for (size_t i = 0; i < rules->pattern_rule_count; i++) {
        if (oa_pattern_matches(rules->pattern_rules[i].pattern, member->key)) {
            matched = true;
            valid &= oa_walk_check(w, rules->pattern_rules[i].ref, &member->value, at);
        }
    }
    if (rules->unmatched_members.type && !matched && !is_field(type, member->key))
        valid &= oa_walk_check(w, rules->unmatched_members, &member->value, at);
    return valid;
}

static bool check_object(walk *w, const oa_type *type, const oa_json *value, const walk_path *at)
{
    oa_json_object object = value->object;
    bool valid = check_range(w, type->rules->member_count, object.count, "member", at);

    oa_json_array required = oa_json_items(type->rules->also_required);
    for (size_t i = 0; i < required.count; i++)
        if (!oa_json_find(value, required.items[i].string))
            valid = oa_walk_refuse(w, &(walk_path){.parent = at, .key = required.items[i].string}, "is required");

    for (size_t i = 0; i < object.count && oa_walk_goes_on(w, valid); i++)
        valid &= check_member(w, type, &object.members[i], &(walk_path){.parent = at, .key = object.members[i].key});
    return valid;
}

static bool check_listed(walk *w, const oa_json *allowed, const oa_json *value, const walk_path *at)
{
    for (size_t i = 0; i < allowed->array.count; i++)
        if (oa_json_equal(&allowed->array.items[i], value))
            return true;
    if (!oa_walk_is_reporting(w))
        return false;
    oa_str list = oa_utf8_truncate(oa_json_text(allowed, w->decoder->arena), 400);
    return oa_walk_refuse(w, at, "must be one of %.*s", OA_STR_ARG(list));
}

static bool check_by_kind(walk *w, const oa_type *type, const oa_json *value, const walk_path *at)
{
    switch (value->kind) {
    case OA_JSON_INTEGER:
    case OA_JSON_NUMBER:
        return check_number(w, type->rules, oa_json_numeric(value), at);
    case OA_JSON_STRING:
        return check_string(w, type->rules, value->string, at);
    case OA_JSON_ARRAY:
        return check_array(w, type->rules, value->array, at);
    case OA_JSON_OBJECT:
        return check_object(w, type, value, at);
    default:
        return true;
    }
}

bool oa_walk_rules(walk *w, const oa_type *type, const oa_json *value, const walk_path *at)
{
    const oa_rules *rules = type->rules;
    bool valid = check_by_kind(w, type, value, at);

    const char *fault = rules->format ? oa_format_fault(rules->format, value) : NULL;
    if (fault)
        valid = oa_walk_refuse(w, at, "must be %s", fault);
    if (rules->one_of_values)
        valid &= check_listed(w, rules->one_of_values, value, at);
    for (size_t i = 0; i < rules->all_of.count && oa_walk_goes_on(w, valid); i++)
        valid &= oa_walk_check(w, rules->all_of.items[i], value, at);
    if (rules->must_not.type && oa_walk_goes_on(w, valid) && oa_walk_probe(w, rules->must_not, value, false))
        valid = oa_walk_refuse(w, at, "matches a schema that it must not match");
    return valid;
}
