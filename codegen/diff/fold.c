/* allOf spreads a type's rules over several checks. Folded into one set, they compare the same however they are split.
 */
#include "codegen/diff/differ.h"

/* `sign` is 1 for a lower bound, and -1 for an upper one. */
static void fold_bound(oa_bound *all, oa_bound own, int sign)
{
    bool is_tighter = own.value == all->value ? own.exclusive : sign * own.value > sign * all->value;
    if (own.set && (!all->set || is_tighter))
        *all = own;
}

static void fold_range(oa_range *all, oa_range own)
{
    if (own.min > all->min)
        all->min = own.min;
    if (own.has_max && (!all->has_max || own.max < all->max))
        all->max = own.max;
    all->has_max |= own.has_max;
}

static const oa_json *concatenate(const oa_json *first, const oa_json *second, oa_arena *arena)
{
    if (!first || !second)
        return first ? first : second;
    size_t count = first->array.count + second->array.count;
    oa_json *items = OA_NEW_ARRAY(arena, oa_json, count);
    memcpy(items, first->array.items, first->array.count * sizeof *items);
    memcpy(items + first->array.count, second->array.items, second->array.count * sizeof *items);
    return oa_arena_copy(arena, &(oa_json){.kind = OA_JSON_ARRAY, .array = {items, count}}, sizeof(oa_json));
}

static bool limits_items(const oa_rules *rules)
{
    return rules->prefix_items.count > 0 || rules->later_items.type;
}

/* A set of rules has room for only one of each of these. */
static bool has_room(const oa_rules *all, const oa_rules *own)
{
    return !(all->multiple_of > 0 && own->multiple_of > 0) && !(limits_items(all) && limits_items(own)) &&
           !(all->member_names.type && own->member_names.type);
}

static void fold(oa_rules *all, const oa_rules *own, oa_arena *arena)
{
    fold_bound(&all->minimum, own->minimum, 1);
    fold_bound(&all->maximum, own->maximum, -1);
    fold_range(&all->length, own->length);
    fold_range(&all->item_count, own->item_count);
    fold_range(&all->member_count, own->member_count);
    all->unique_items |= own->unique_items;
    all->also_required = concatenate(all->also_required, own->also_required, arena);
    if (!all->one_of_values)
        all->one_of_values = own->one_of_values;
    if (own->multiple_of > 0)
        all->multiple_of = own->multiple_of;
    if (own->member_names.type)
        all->member_names = own->member_names;
    if (limits_items(own)) {
        all->prefix_items = own->prefix_items;
        all->later_items = own->later_items;
    }
}

oa_rules diff_fold_rules(const api_type *type, oa_arena *arena)
{
    oa_ref_array checks = type->rules.all_of;
    oa_ref *kept = OA_NEW_ARRAY(arena, oa_ref, checks.count);
    oa_rules all = type->rules;
    all.all_of = (oa_ref_array){kept, 0};
    for (size_t i = 0; i < checks.count; i++) {
        const api_type *check = api_type_of(checks.items[i]);
        if (check->descriptor.kind == OA_KIND_ANY && has_room(&all, &check->rules))
            fold(&all, &check->rules, arena);
        else
            kept[all.all_of.count++] = checks.items[i];
    }
    return all;
}
