#include "layout.h"
#include "walk.h"

#include <math.h>

bool oa_walk_accepts(const oa_type *type, const oa_json *value)
{
    if (type->accepts & value->kind)
        return true;
    return value->kind == OA_JSON_NUMBER && (type->accepts & OA_JSON_INTEGER) &&
           value->number.value == trunc(value->number.value);
}

static bool walk_const(walk *w, const oa_type *type, const oa_json *value, const walk_path *at, bool *slot)
{
    if (slot)
        *slot = true;
    if (oa_json_equal(type->constant, value))
        return true;
    return oa_walk_is_reporting(w) &&
           oa_walk_refuse(w, at, "must be %s", oa_json_text(type->constant, w->decoder->arena).ptr);
}

static bool walk_bool(oa_ref ref, const oa_json *value, void *slot)
{
    if (slot && ref.boxed)
        *(oa_opt_bool *)slot = oa_some_bool(value->boolean);
    else if (slot)
        *(bool *)slot = value->boolean;
    return true;
}

static bool walk_integer(walk *w, oa_ref ref, const oa_json *value, const walk_path *at, void *slot)
{
    /* Written as 1.0 or 1e3, it came through a double, which is exact only this far. */
    if (value->kind == OA_JSON_NUMBER && fabs(value->number.value) >= 0x1p53)
        return oa_walk_refuse(w, at, "must be an integer that fits 64 bits, written in plain digits");
    int64_t integer = value->kind == OA_JSON_INTEGER ? value->integer : (int64_t)value->number.value;
    if (slot && ref.boxed)
        *(oa_opt_int *)slot = oa_some_int(integer);
    else if (slot)
        *(int64_t *)slot = integer;
    return true;
}

static bool walk_number(walk *w, oa_ref ref, const oa_json *value, const walk_path *at, void *slot)
{
    double number = (double)oa_json_numeric(value);
    if (!isfinite(number))
        return oa_walk_refuse(w, at, "must be a number that fits a double");
    if (slot && ref.boxed)
        *(oa_opt_number *)slot = oa_some_number(number);
    else if (slot)
        *(double *)slot = number;
    return true;
}

static bool walk_enum(walk *w, const oa_type *type, const oa_json *value, const walk_path *at, any_enum *slot)
{
    int known = oa_enum_value(type, value->string);
    if (!known && !w->tolerant)
        return oa_walk_refuse_name(w, at, type->names, type->name_count);
    if (slot)
        *slot = known ? known : OA_UNRECOGNIZED;
    return true;
}

static bool walk_list(walk *w, const oa_type *type, oa_json_array array, const walk_path *at, any_list *slot)
{
    size_t size = oa_ref_size(type->item);
    char *items = slot ? oa_arena_array(w->decoder->arena, array.count, size) : NULL;
    if (slot)
        *slot = (any_list){.items = items, .count = array.count};

    bool valid = true;
    for (size_t i = 0; i < array.count && oa_walk_goes_on(w, valid); i++) {
        walk_path here = {.parent = at, .index = i};
        valid &= oa_walk_value(w, type->item, &array.items[i], &here, items ? items + i * size : NULL);
    }
    return valid;
}

/* Members mostly come in the contract's order, so the search starts after the last hit. */
static const oa_field *find_field(const oa_type *type, oa_str name, size_t *next)
{
    for (size_t tried = 0, i = *next; tried < type->field_count; tried++, i++) {
        if (i == type->field_count)
            i = 0;
        if (oa_str_equal(type->fields[i].name, name)) {
            *next = i + 1;
            return &type->fields[i];
        }
    }
    return NULL;
}

static bool walk_field(walk *w, const oa_field *field, const oa_json *value, const walk_path *at, char *object)
{
    if (object && field->null_offset && value->kind == OA_JSON_NULL)
        *(bool *)(object + field->null_offset) = true;
    return oa_walk_value(w, field->ref, value, at, object && !field->implied ? object + field->offset : NULL);
}

static bool walk_extra(walk *w, const oa_type *type, const oa_json_member *member, const walk_path *at, char *object)
{
    if (!type->extra.type)
        return w->tolerant || oa_walk_refuse(w, at, "is not a known member");
    if (!object)
        return oa_walk_value(w, type->extra, &member->value, at, NULL);

    any_list *map = (any_list *)(object + type->extra_offset);
    size_t size = entry_size(type->extra);
    map->items = oa_list_make_room(w->decoder->arena, map->items, map->count, &map->capacity, size);
    char *entry = map->items + map->count++ * size;
    *(oa_str *)entry = member->key;
    return oa_walk_value(w, type->extra, &member->value, at, entry + offsetof(entry_head, value));
}

/* An enum value that has no number here stays in `extra`, so that encoding the struct again gives it back. */
static bool keeps_in_extra(const walk *w, const oa_type *type, const oa_field *field, const char *object)
{
    return w->tolerant && object && field->ref.type->kind == OA_KIND_ENUM && type->extra.type &&
           type->extra.type->kind == OA_KIND_ANY && *(const any_enum *)(object + field->offset) == OA_UNRECOGNIZED;
}

static bool check_required(walk *w, const oa_type *type, const oa_json *value, size_t seen, const walk_path *at)
{
    size_t required = 0;
    for (size_t i = 0; i < type->field_count; i++)
        required += type->fields[i].required;
    for (size_t i = 0; i < type->field_count && seen < required && oa_walk_is_reporting(w); i++)
        if (type->fields[i].required && !oa_json_find(value, type->fields[i].name))
            oa_walk_refuse(w, &(walk_path){.parent = at, .key = type->fields[i].name}, "is required");
    return seen >= required;
}

static bool walk_object(walk *w, const oa_type *type, const oa_json *value, const walk_path *at, char *object)
{
    if (value->kind != OA_JSON_OBJECT) {
        if (object)
            *(const oa_json **)(object + type->other_offset) = value;
        return true;
    }

    bool valid = true;
    size_t next_field = 0;
    size_t required_seen = 0;
    for (size_t i = 0; i < value->object.count && oa_walk_goes_on(w, valid); i++) {
        const oa_json_member *member = &value->object.members[i];
        walk_path here = {.parent = at, .key = member->key};
        const oa_field *field = find_field(type, member->key, &next_field);
        if (field) {
            required_seen += field->required;
            valid &= walk_field(w, field, &member->value, &here, object);
        }
        if (!field || keeps_in_extra(w, type, field, object))
            valid &= walk_extra(w, type, member, &here, object);
    }
    return check_required(w, type, value, required_seen, at) && valid;
}

static bool walk_kind(walk *w, oa_ref ref, const oa_json *value, const walk_path *at, void *slot)
{
    const oa_type *type = ref.type;
    if (slot && ref.boxed && is_struct(type))
        slot = *(any_pointer *)slot = oa_arena_array(w->decoder->arena, 1, type->size);

    switch (type->kind) {
    case OA_KIND_ANY:
        if (slot)
            *(const oa_json **)slot = value;
        return true;
    case OA_KIND_CONST:
        return walk_const(w, type, value, at, slot);
    case OA_KIND_BOOL:
        return walk_bool(ref, value, slot);
    case OA_KIND_INTEGER:
        return walk_integer(w, ref, value, at, slot);
    case OA_KIND_NUMBER:
        return walk_number(w, ref, value, at, slot);
    case OA_KIND_STRING:
        if (slot)
            *(oa_str *)slot = value->string;
        return true;
    case OA_KIND_ENUM:
        return walk_enum(w, type, value, at, slot);
    case OA_KIND_LIST:
        return walk_list(w, type, value->array, at, slot);
    case OA_KIND_OBJECT:
        return walk_object(w, type, value, at, slot);
    case OA_KIND_UNION:
        return oa_walk_union(w, type, value, at, slot);
    }
    return false;
}

/* For the other kinds, null leaves the slot unset. */
static bool holds_null(const oa_type *type)
{
    return type->kind == OA_KIND_ANY || type->kind == OA_KIND_CONST || type->kind == OA_KIND_UNION ||
           oa_type_has_other(type);
}

bool oa_walk_value(walk *w, oa_ref ref, const oa_json *value, const walk_path *at, void *slot)
{
    const oa_type *type = ref.type;
    bool is_null = value->kind == OA_JSON_NULL;
    w->steps++;
    if (is_null && ref.nullable)
        return type->kind != OA_KIND_ANY || walk_kind(w, ref, value, at, slot);
    if (!oa_walk_accepts(type, value))
        return oa_walk_refuse_kind(w, at, type->accepts | (ref.nullable ? OA_JSON_NULL : 0), value);

    bool valid = (is_null && !holds_null(type)) || walk_kind(w, ref, value, at, slot);
    if (type->rules && !w->tolerant && oa_walk_goes_on(w, valid))
        valid &= oa_walk_rules(w, type, value, at);
    return valid;
}

bool oa_decoder_bind(oa_decoder *decoder, oa_ref ref, const oa_json *value, void *slot)
{
    walk w = {.decoder = decoder, .tolerant = decoder->tolerant};
    return value ? oa_walk_value(&w, ref, value, NULL, slot) : oa_walk_refuse(&w, NULL, "is required");
}

bool oa_decoder_bind_field(oa_decoder *decoder, const oa_field *field, const oa_json *value, void *object)
{
    walk w = {.decoder = decoder, .tolerant = decoder->tolerant};
    if (!value)
        return !field->required || oa_walk_refuse(&w, NULL, "is required");
    return walk_field(&w, field, value, NULL, object);
}

bool oa_decoder_finish(const oa_decoder *decoder, oa_error *error)
{
    if (decoder->violations.count == 0)
        return true;
    oa_error_set_violations(error, decoder->violations);
    return false;
}

bool oa_decode(const oa_type *type, const oa_json *value, oa_arena *arena, void *out, oa_error *error)
{
    oa_ref ref = {.type = type};
    oa_decoder decoder = {.arena = arena};
    if (out)
        memset(out, 0, oa_ref_size(ref));
    oa_decoder_bind(&decoder, ref, value, out);
    return oa_decoder_finish(&decoder, error);
}

bool oa_decode_text(const oa_type *type, oa_str text, oa_arena *arena, void *out, oa_error *error)
{
    const oa_json *value = oa_json_parse(text, arena, error);
    return value && oa_decode(type, value, arena, out, error);
}

bool oa_validate(const oa_type *type, const oa_json *value, oa_arena *arena, oa_error *error)
{
    return oa_decode(type, value, arena, NULL, error);
}
