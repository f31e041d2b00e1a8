/* Choosing a union's variant: by its tag where the value has one, otherwise by trying each. */
#include "layout.h"
#include "walk.h"

static bool bind_variant(walk *w, const oa_type *type, const oa_variant *variant, const oa_json *value,
                         const walk_path *at, char *slot)
{
    if (slot)
        *(any_enum *)slot = (int)(variant - type->variants) + 1;
    return oa_walk_value(w, variant->ref, value, at, slot ? slot + type->variant_offset : NULL);
}

static bool bind_unrecognized(const oa_type *type, const oa_json *value, char *slot)
{
    if (slot) {
        *(any_enum *)slot = OA_UNRECOGNIZED;
        *(const oa_json **)(slot + type->variant_offset) = value;
    }
    return true;
}

static const oa_variant *find_tagged(const oa_type *type, oa_str tag)
{
    for (size_t i = 0; i < type->variant_count; i++)
        for (size_t j = 0; j < type->variants[i].tag_count; j++)
            if (oa_str_equal(type->variants[i].tags[j], tag))
                return &type->variants[i];
    return NULL;
}

static bool refuse_tag(walk *w, const oa_type *type, const walk_path *at)
{
    oa_str_list tags = {0};
    for (size_t i = 0; i < type->variant_count && oa_walk_is_reporting(w); i++)
        for (size_t j = 0; j < type->variants[i].tag_count; j++)
            OA_APPEND(w->decoder->arena, &tags, type->variants[i].tags[j]);
    return oa_walk_refuse_name(w, &(walk_path){.parent = at, .key = type->tag}, tags.items, tags.count);
}

static bool walk_tagged(walk *w, const oa_type *type, const oa_json *value, const walk_path *at, char *slot)
{
    oa_str tag = oa_json_string(oa_json_find(value, type->tag));
    const oa_variant *variant = tag.ptr ? find_tagged(type, tag) : NULL;
    if (variant)
        return bind_variant(w, type, variant, value, at, slot);
    return w->tolerant && tag.ptr ? bind_unrecognized(type, value, slot) : refuse_tag(w, type, at);
}

static bool could_be(const oa_variant *variant, const oa_json *value)
{
    return oa_walk_accepts(variant->ref.type, value) || (variant->ref.nullable && value->kind == OA_JSON_NULL);
}

/* The first variant from `start` on that the value is valid for. */
static const oa_variant *find_match(walk *w, const oa_type *type, size_t start, const oa_json *value, bool tolerant)
{
    for (size_t i = start; i < type->variant_count; i++)
        if (could_be(&type->variants[i], value) && oa_walk_probe(w, type->variants[i].ref, value, tolerant))
            return &type->variants[i];
    return NULL;
}

/* A cheap guess at how much an object was meant as this type. */
static long resemblance(const oa_type *type, const oa_json *value)
{
    long score = 0;
    for (size_t i = 0; i < type->field_count; i++) {
        const oa_field *field = &type->fields[i];
        const oa_json *member = oa_json_find(value, field->name);
        if (member && field->ref.type->kind == OA_KIND_CONST)
            score += oa_json_equal(member, field->ref.type->constant) ? 100 : -100;
        else
            score += member ? 1 : -(long)field->required;
    }
    return score;
}

/* Says why the value fails the variant that it comes closest to: the faults of all the others would be noise. */
static bool refuse_unmatched(walk *w, const oa_type *type, const oa_json *value, const walk_path *at)
{
    if (!oa_walk_is_reporting(w))
        return false;
    const oa_variant *closest = NULL;
    for (size_t i = 0; i < type->variant_count; i++) {
        const oa_variant *variant = &type->variants[i];
        if (could_be(variant, value) &&
            (!closest || resemblance(variant->ref.type, value) > resemblance(closest->ref.type, value)))
            closest = variant;
    }
    if (closest)
        oa_walk_check(w, closest->ref, value, at);
    return false;
}

static bool walk_by_trial(walk *w, const oa_type *type, const oa_json *value, const walk_path *at, char *slot)
{
    const oa_variant *match = find_match(w, type, 0, value, false);
    if (w->tolerant) {
        match = match ? match : find_match(w, type, 0, value, true);
        if (!match)
            return bind_unrecognized(type, value, slot);
    } else if (!match) {
        return refuse_unmatched(w, type, value, at);
    } else if (type->exclusive) {
        const oa_variant *rival = find_match(w, type, (size_t)(match - type->variants) + 1, value, false);
        if (rival)
            return oa_walk_refuse(w, at, "is ambiguous: it matches both %s and %s", match->name, rival->name);
    }
    return !slot || bind_variant(w, type, match, value, at, slot);
}

bool oa_walk_union(walk *w, const oa_type *type, const oa_json *value, const walk_path *at, char *slot)
{
    if (type->tag.ptr && value->kind == OA_JSON_OBJECT && (type->tag_required || oa_json_find(value, type->tag)))
        return walk_tagged(w, type, value, at, slot);

    const oa_variant *candidate = NULL;
    size_t candidates = 0;
    unsigned accepts = 0;
    for (size_t i = 0; i < type->variant_count; i++) {
        accepts |= type->variants[i].ref.type->accepts;
        if (could_be(&type->variants[i], value)) {
            candidate = &type->variants[i];
            candidates++;
        }
    }
    if (candidates == 1)
        return bind_variant(w, type, candidate, value, at, slot);
    if (candidates == 0 && !w->tolerant)
        return oa_walk_refuse_kind(w, at, accepts, value);
    return walk_by_trial(w, type, value, at, slot);
}
