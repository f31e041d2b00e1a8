#include "codegen/model/wire.h"

#define PROSE \
    "description summary title example examples externalDocs $comment notes tags contact license termsOfService"
#define HOLDS_DATA "enum const default required security"
#define HOLDS_NAMES                                                                                                   \
    "paths schemas properties patternProperties $defs definitions dependentSchemas dependentRequired responses "      \
    "parameters requestBodies headers content encoding securitySchemes variables mapping scopes pathItems callbacks " \
    "webhooks"

typedef enum keys {
    KEYS_ARE_KEYWORDS,
    KEYS_ARE_NAMES,
    KEYS_ARE_TAGS, /* of a discriminator's mapping, whose values may be references */
} keys;

typedef struct member_list {
    OA_LIST_OF(oa_json_member);
} member_list;

typedef struct stripper {
    oa_arena *arena;
    sources *sources; /* NULL to leave references as they are */
    const source_file *home;
    member_list bundled; /* each part under its own name, within an object of its own */
    table references;    /* the new reference to a part */
} stripper;

static oa_json object_of(member_list members)
{
    return (oa_json){.kind = OA_JSON_OBJECT, .object = {members.items, members.count}};
}

/* The end of a reference names generated types, so the new one keeps it. */
static oa_str bundle(stripper *s, const oa_json *ref, const oa_json *target)
{
    oa_str name = oa_cstr(basename(ref->string.ptr));
    if (!strchr(ref->string.ptr, '#'))
        name = oa_str_copy(s->arena, (oa_str){name.ptr, strcspn(name.ptr, ".")});
    oa_str index = oa_str_format(s->arena, "%zu", s->bundled.count);
    member_list holder = {0};
    OA_APPEND(s->arena, &holder, {strpbrk(name.ptr, "~%#") ? OA_STR("part") : name, *target});
    OA_APPEND(s->arena, &s->bundled, {index, object_of(holder)});
    oa_str moved = oa_str_format(s->arena, "#/" WIRE_BUNDLE_KEY "/%s/%s", index.ptr, holder.items[0].key.ptr);
    table_add(&s->references, target, (oa_str){0}, moved.ptr);
    return moved;
}

static oa_json relocate(stripper *s, const oa_json *ref)
{
    const oa_json *target = s->sources ? sources_resolve_or_warn(s->sources, ref) : NULL;
    if (!target)
        return *ref;
    const char *known = table_get(&s->references, target, (oa_str){0});
    if (sources_position(s->sources, target).file == s->home)
        known = strchr(ref->string.ptr, '#') ? strchr(ref->string.ptr, '#') : "#";
    return (oa_json){.kind = OA_JSON_STRING, .string = known ? oa_cstr(known) : bundle(s, ref, target)};
}

static oa_json strip(stripper *s, const oa_json *value, keys kind);

static oa_json strip_member(stripper *s, const oa_json_member *member, keys kind)
{
    oa_str text = oa_json_string(&member->value);
    if (text.ptr && (oa_str_is(member->key, "$ref") || (kind == KEYS_ARE_TAGS && strchr(text.ptr, '/'))))
        return relocate(s, &member->value);
    if (kind != KEYS_ARE_KEYWORDS)
        return strip(s, &member->value, KEYS_ARE_KEYWORDS);
    if (is_one_of_words(member->key, HOLDS_DATA))
        return member->value;
    if (oa_str_is(member->key, "mapping"))
        return strip(s, &member->value, KEYS_ARE_TAGS);
    return strip(s, &member->value, is_one_of_words(member->key, HOLDS_NAMES) ? KEYS_ARE_NAMES : KEYS_ARE_KEYWORDS);
}

static oa_json strip(stripper *s, const oa_json *value, keys kind)
{
    if (value->kind == OA_JSON_ARRAY) {
        oa_json *items = OA_NEW_ARRAY(s->arena, oa_json, value->array.count);
        for (size_t i = 0; i < value->array.count; i++)
            items[i] = strip(s, &value->array.items[i], KEYS_ARE_KEYWORDS);
        return (oa_json){.kind = OA_JSON_ARRAY, .array = {items, value->array.count}};
    }
    if (value->kind != OA_JSON_OBJECT)
        return *value;
    member_list kept = {0};
    for (size_t i = 0; i < value->object.count; i++) {
        const oa_json_member *member = &value->object.members[i];
        if (kind != KEYS_ARE_KEYWORDS || !is_one_of_words(member->key, PROSE))
            OA_APPEND(s->arena, &kept, {member->key, strip_member(s, member, kind)});
    }
    return object_of(kept);
}

static oa_json bundle_all(stripper *s, const oa_json *root)
{
    oa_json wire = strip(s, root, KEYS_ARE_KEYWORDS);
    if (s->bundled.count == 0)
        return wire;

    /* Stripping one part can bundle more. */
    for (size_t i = 0; i < s->bundled.count; i++) {
        oa_json_member *part = (oa_json_member *)s->bundled.items[i].value.object.members;
        part->value = strip(s, &part->value, KEYS_ARE_KEYWORDS);
    }
    member_list members = {(oa_json_member *)wire.object.members, wire.object.count, 0};
    OA_APPEND(s->arena, &members, {OA_STR(WIRE_BUNDLE_KEY), object_of(s->bundled)});
    return object_of(members);
}

oa_json wire_of_contract(sources *from, const oa_json *root)
{
    stripper s = {from->arena, from, sources_position(from, root).file, .references.arena = from->arena};
    return bundle_all(&s, root);
}

oa_json wire_of_keyword(sources *from, oa_json_member keyword)
{
    stripper s = {from->arena, from, .references.arena = from->arena};
    return bundle_all(&s, &(oa_json){.kind = OA_JSON_OBJECT, .object = {&keyword, 1}});
}

oa_json wire_of_part(const oa_json *part, oa_arena *arena)
{
    return strip(&(stripper){.arena = arena}, part, KEYS_ARE_KEYWORDS);
}

bool wire_equal(const oa_json *a, const oa_json *b, oa_arena *arena)
{
    if (!a || !b)
        return a == b;
    oa_json first = wire_of_part(a, arena);
    oa_json second = wire_of_part(b, arena);
    return oa_json_equal(&first, &second);
}
