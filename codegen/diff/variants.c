/* Variants have no identity on the wire, so each old one is paired with the new one that is most like it. */
#include "codegen/diff/differ.h"
#include "codegen/model/wire.h"

#include <stdlib.h>

enum {
    SAME_KIND = 1,
    SHARED_PART = 4,
    SAME_TITLE = 1 << 16,
    SHARED_TAG = 1 << 20,
};

typedef struct choice {
    oa_variant variant;
    const oa_json *schema;
    bool is_paired;
} choice;

typedef struct choices {
    OA_LIST_OF(choice);
} choices;

typedef struct candidate {
    int likeness;
    choice *before;
    choice *after;
} candidate;

static choices choices_of(const differ *d, const api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    choices all = {0};
    for (size_t i = 0; i < descriptor->variant_count; i++)
        OA_APPEND(d->arena, &all, {descriptor->variants[i], type->members[i].schema, false});
    if (all.count == 0)
        OA_APPEND(d->arena, &all, {{.name = "that it had alone", .ref.type = descriptor}, type->schema, false});
    for (size_t i = 0; i < all.count; i++)
        all.items[i].variant.ref.nullable = false;
    return all;
}

static int count_shared(const oa_str *a, size_t a_count, const oa_str *b, size_t b_count)
{
    int count = 0;
    for (size_t i = 0; i < a_count; i++)
        count += oa_str_list_contains((oa_str_list){(oa_str *)b, b_count, 0}, a[i]);
    return count;
}

static int count_shared_parts(const oa_type *a, const oa_type *b)
{
    int count = count_shared(a->names, a->name_count, b->names, b->name_count);
    for (size_t i = 0; i < a->field_count; i++)
        for (size_t j = 0; j < b->field_count; j++)
            count += oa_str_equal(a->fields[i].name, b->fields[j].name);
    if (a->constant && b->constant)
        count += oa_json_equal(a->constant, b->constant);
    if (a->item.type && b->item.type)
        count += a->item.type->accepts == b->item.type->accepts &&
                 oa_str_equal(api_type_of(a->item)->title, api_type_of(b->item)->title);
    return count;
}

static bool has_parts(const oa_type *type)
{
    return type->field_count > 0 || type->name_count > 0 || type->constant;
}

/* 0 if one is no version of the other. */
static int likeness_of(const oa_variant *before, const oa_variant *after)
{
    const oa_type *a = before->ref.type;
    const oa_type *b = after->ref.type;
    oa_str title = api_type_of(before->ref)->title;
    int tags = count_shared(before->tags, before->tag_count, after->tags, after->tag_count);
    int likeness = tags > 0 ? SHARED_TAG : 0;
    if (title.ptr && oa_str_equal(title, api_type_of(after->ref)->title))
        likeness += SAME_TITLE;
    bool is_retagged = before->tag_count > 0 && after->tag_count > 0 && tags == 0;
    if (likeness == 0 && (is_retagged || !(a->accepts & b->accepts & ~(unsigned)OA_JSON_NULL)))
        return 0;
    int parts = count_shared_parts(a, b);
    if (likeness == 0 && parts == 0 && has_parts(a) && has_parts(b))
        return 0;
    return likeness + parts * SHARED_PART + SAME_KIND + (a->accepts == b->accepts) + (a->field_count == b->field_count);
}

/* Equally alike variants pair up in the order in which they are written. */
static int by_likeness(const void *first, const void *second)
{
    const candidate *a = first;
    const candidate *b = second;
    if (a->likeness != b->likeness)
        return a->likeness > b->likeness ? -1 : 1;
    return a->before != b->before ? (a->before < b->before ? -1 : 1) : a->after < b->after ? -1 : 1;
}

static const oa_json *tags_of(const differ *d, const oa_variant *variant)
{
    oa_json *tags = OA_NEW_ARRAY(d->arena, oa_json, variant->tag_count + 1);
    tags[0] = (oa_json){.kind = OA_JSON_ARRAY, .array = {tags + 1, variant->tag_count}};
    for (size_t i = 0; i < variant->tag_count; i++)
        tags[i + 1] = (oa_json){.kind = OA_JSON_STRING, .string = variant->tags[i]};
    return tags;
}

static void join(type_pair unions, choice *before, choice *after)
{
    differ *d = unions.spot.differ;
    before->is_paired = after->is_paired = true;
    const choice *named = unions.after->descriptor.kind == OA_KIND_UNION ? after : before;
    spot here = diff_within(unions.spot, after->schema, "<%s>", diff_word(d, oa_cstr(named->variant.name)));
    diff_refs(here, before->variant.ref, after->variant.ref);
    if (unions.after->discriminator && before->variant.tag_count > 0 && after->variant.tag_count > 0)
        diff_values(diff_within(here, NULL, ".%s", diff_word(d, unions.after->descriptor.tag)),
                    tags_of(d, &before->variant), tags_of(d, &after->variant));
}

static oa_str first_tag_of(const choice *own, oa_arena *arena)
{
    (void)arena;
    return own->variant.tag_count > 0 ? own->variant.tags[0] : (oa_str){0};
}

static oa_str text_of(const choice *own, oa_arena *arena)
{
    if (!own->schema)
        return (oa_str){0};
    oa_json wire = wire_of_part(own->schema, arena);
    return oa_json_text(&wire, arena);
}

/* Most variants have kept their tag or their text, and need not be weighed against all the others. */
static void pair_by(oa_str (*key_of)(const choice *, oa_arena *), type_pair unions, choices before, choices after)
{
    table waiting = {.arena = unions.spot.differ->arena};
    for (choice *next = after.items; next < after.items + after.count; next++)
        if (!next->is_paired)
            table_add(&waiting, NULL, key_of(next, waiting.arena), next);
    for (choice *old = before.items; old < before.items + before.count; old++) {
        oa_str key = old->is_paired ? (oa_str){0} : key_of(old, waiting.arena);
        choice *next = key.len > 0 ? table_get(&waiting, NULL, key) : NULL;
        if (next && !next->is_paired)
            join(unions, old, next);
    }
}

static void pair_by_likeness(type_pair unions, choices before, choices after)
{
    struct {
        OA_LIST_OF(candidate);
    } candidates = {0};
    for (choice *old = before.items; old < before.items + before.count; old++) {
        for (choice *next = after.items; next < after.items + after.count && !old->is_paired; next++) {
            int likeness = next->is_paired ? 0 : likeness_of(&old->variant, &next->variant);
            if (likeness > 0)
                OA_APPEND(unions.spot.differ->arena, &candidates, {likeness, old, next});
        }
    }
    if (candidates.count > 0)
        qsort(candidates.items, candidates.count, sizeof *candidates.items, by_likeness);
    for (size_t i = 0; i < candidates.count; i++)
        if (!candidates.items[i].before->is_paired && !candidates.items[i].after->is_paired)
            join(unions, candidates.items[i].before, candidates.items[i].after);
}

/* Returns whether there is any pair. */
static bool pair_up(type_pair unions, choices before, choices after)
{
    pair_by(first_tag_of, unions, before, after);
    pair_by(text_of, unions, before, after);
    pair_by_likeness(unions, before, after);
    for (size_t i = 0; i < before.count; i++)
        if (before.items[i].is_paired)
            return true;
    return false;
}

static void report_unpaired(spot here, choices all, impact found, const char *fate)
{
    for (const choice *own = all.items; own < all.items + all.count; own++) {
        here.at = own->schema ? own->schema : here.at;
        if (!own->is_paired)
            diff_report(here, found, "the variant %s is %s", diff_word(here.differ, oa_cstr(own->variant.name)), fate);
    }
}

static void diff_selection(type_pair unions)
{
    const oa_type *before = &unions.before->descriptor;
    const oa_type *after = &unions.after->descriptor;
    spot here = unions.spot;
    if ((unions.before->discriminator || unions.after->discriminator) && !oa_str_equal(before->tag, after->tag))
        diff_report_rule(here, "the discriminator", before->tag.ptr ? diff_word(here.differ, before->tag) : NULL,
                         after->tag.ptr ? diff_word(here.differ, after->tag) : NULL, IMPACT_BREAKING);
    if (before->exclusive != after->exclusive && !(before->tag.ptr && after->tag.ptr))
        diff_report(here, after->exclusive ? diff_narrowing(here) : diff_widening(here),
                    "a value that fits several variants is %s allowed", after->exclusive ? "no longer" : "now");
}

void diff_variants(type_pair pair)
{
    static const api_type unruled = {0};
    spot here = pair.spot;
    choices before = choices_of(here.differ, pair.before);
    choices after = choices_of(here.differ, pair.after);
    bool was_union = pair.before->descriptor.kind == OA_KIND_UNION;
    bool is_union = pair.after->descriptor.kind == OA_KIND_UNION;
    if (!pair_up(pair, before, after)) {
        diff_report(here, IMPACT_BREAKING, "the type has changed, and has none of its variants left");
        return;
    }
    report_unpaired(here, before, diff_narrowing(here), "gone");
    /* The client of a plain type has no place for another variant. */
    report_unpaired(here, after, was_union ? diff_new_choice(here) : diff_widening(here), "new");
    if (was_union && is_union)
        diff_selection(pair);
    diff_rules((type_pair){here, was_union ? pair.before : &unruled, is_union ? pair.after : &unruled});
}
