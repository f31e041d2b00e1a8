/* The keywords that only accept or refuse a value. */
#include "codegen/diff/differ.h"

#include <math.h>

void diff_report_rule(spot here, const char *rule, const char *before, const char *after, impact found)
{
    if (before && after)
        diff_report(here, found, "%s was %s, and is %s", rule, before, after);
    else if (after)
        diff_report(here, diff_narrowing(here), "%s %s is new", rule, after);
    else if (before)
        diff_report(here, diff_widening(here), "%s %s is gone", rule, before);
}

static const char *spell(spot here, oa_bound bound)
{
    const char *note = bound.exclusive ? " (exclusive)" : "";
    return bound.set ? oa_str_format(here.differ->arena, "%.19Lg%s", bound.value, note).ptr : NULL;
}

/* `sign` is 1 for a lower bound, and -1 for an upper one. */
static void diff_bounds(spot here, const char *rule, oa_bound before, oa_bound after, int sign)
{
    bool is_same_value = before.value == after.value;
    if (before.set == after.set && is_same_value && before.exclusive == after.exclusive)
        return;
    bool is_tighter = is_same_value ? after.exclusive : sign * after.value > sign * before.value;
    diff_report_rule(here, rule, spell(here, before), spell(here, after),
                     is_tighter ? diff_narrowing(here) : diff_widening(here));
}

static void diff_ranges(spot here, const char *min_rule, const char *max_rule, oa_range before, oa_range after)
{
    diff_bounds(here, min_rule, (oa_bound){before.min > 0, false, before.min},
                (oa_bound){after.min > 0, false, after.min}, 1);
    diff_bounds(here, max_rule, (oa_bound){before.has_max, false, before.max},
                (oa_bound){after.has_max, false, after.max}, -1);
}

static void diff_divisors(spot here, long double before, long double after)
{
    if (before == after)
        return;
    impact found = IMPACT_BREAKING;
    if (before > 0 && after > 0 && fmodl(fmaxl(before, after), fminl(before, after)) == 0)
        found = after > before ? diff_narrowing(here) : diff_widening(here);
    diff_report_rule(here, "multipleOf", spell(here, (oa_bound){before > 0, false, before}),
                     spell(here, (oa_bound){after > 0, false, after}), found);
}

static void diff_scalar_rules(spot here, const oa_rules *before, const oa_rules *after)
{
    diff_bounds(here, "the minimum", before->minimum, after->minimum, 1);
    diff_bounds(here, "the maximum", before->maximum, after->maximum, -1);
    diff_divisors(here, before->multiple_of, after->multiple_of);
    diff_ranges(here, "minLength", "maxLength", before->length, after->length);
}

/* A schema that some part of the value must also fit. */
static void diff_checks(spot here, oa_ref before, oa_ref after)
{
    if (before.type && after.type)
        diff_refs(here, before, after);
    else if (after.type)
        diff_report(here, diff_narrowing(here), "a further schema applies now");
    else if (before.type)
        diff_report(here, diff_widening(here), "a further schema no longer applies");
}

static oa_ref nth(oa_ref_array refs, size_t index)
{
    return index < refs.count ? refs.items[index] : (oa_ref){0};
}

static void diff_array_rules(spot here, const oa_rules *before, const oa_rules *after)
{
    diff_ranges(here, "minItems", "maxItems", before->item_count, after->item_count);
    if (before->unique_items != after->unique_items)
        diff_report(here, after->unique_items ? diff_narrowing(here) : diff_widening(here), "items %s",
                    after->unique_items ? "must be unique now" : "may repeat now");
    for (size_t i = 0; i < before->prefix_items.count || i < after->prefix_items.count; i++)
        diff_checks(diff_within(here, NULL, "[%zu]", i), nth(before->prefix_items, i), nth(after->prefix_items, i));
    diff_checks(diff_within(here, NULL, "[]"), before->later_items, after->later_items);
}

/* Reports each of `names` that the other version lacks. One that is a property there is compared as that. */
static void report_required(spot here, const oa_json *names, const oa_json *other_names, const oa_type *other,
                            impact found, const char *when)
{
    table known = {.arena = here.differ->arena};
    for (size_t i = 0; i < oa_json_items(other_names).count; i++)
        table_add(&known, NULL, other_names->array.items[i].string, other);
    for (size_t i = 0; i < other->field_count; i++)
        if (other->fields[i].required)
            table_add(&known, NULL, other->fields[i].name, other);
    for (size_t i = 0; i < oa_json_items(names).count; i++)
        if (!table_get(&known, NULL, names->array.items[i].string))
            diff_report(here, found, "%s is %s required", diff_value(here.differ, &names->array.items[i]), when);
}

static oa_ref rule_for_pattern(const oa_rules *rules, oa_str source)
{
    for (size_t i = 0; i < rules->pattern_rule_count; i++)
        if (oa_str_equal(rules->pattern_rules[i].pattern->source, source))
            return rules->pattern_rules[i].ref;
    return (oa_ref){0};
}

static void diff_object_rules(spot here, const oa_rules *before, const oa_rules *after)
{
    diff_ranges(here, "minProperties", "maxProperties", before->member_count, after->member_count);
    diff_checks(diff_within(here, NULL, " property names"), before->member_names, after->member_names);
    diff_checks(diff_within(here, NULL, ".*"), before->unmatched_members, after->unmatched_members);
    for (size_t i = 0; i < before->pattern_rule_count + after->pattern_rule_count; i++) {
        size_t old_count = before->pattern_rule_count;
        oa_str source =
            (i < old_count ? before->pattern_rules[i] : after->pattern_rules[i - old_count]).pattern->source;
        diff_checks(diff_within(here, NULL, "./%s/", diff_word(here.differ, source)), rule_for_pattern(before, source),
                    rule_for_pattern(after, source));
    }
}

void diff_rules(type_pair pair)
{
    spot here = pair.spot;
    oa_rules before = diff_fold_rules(pair.before, here.differ->arena);
    oa_rules after = diff_fold_rules(pair.after, here.differ->arena);
    diff_scalar_rules(here, &before, &after);
    diff_array_rules(here, &before, &after);
    diff_object_rules(here, &before, &after);
    report_required(here, after.also_required, before.also_required, &pair.before->descriptor, diff_narrowing(here),
                    "now");
    report_required(here, before.also_required, after.also_required, &pair.after->descriptor, diff_widening(here),
                    "no longer");
    for (size_t i = 0; i < before.all_of.count || i < after.all_of.count; i++)
        diff_checks(here, nth(before.all_of, i), nth(after.all_of, i));
    diff_opaque(pair);
}
