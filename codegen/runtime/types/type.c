#include "layout.h"

const oa_type oa_any_descriptor = {.kind = OA_KIND_ANY, .accepts = OA_JSON_ANY};
const oa_type oa_bool_descriptor = {.kind = OA_KIND_BOOL, .accepts = OA_JSON_BOOL};
const oa_type oa_integer_descriptor = {.kind = OA_KIND_INTEGER, .accepts = OA_JSON_INTEGER};
const oa_type oa_number_descriptor = {.kind = OA_KIND_NUMBER, .accepts = OA_JSON_NUMERIC};
const oa_type oa_string_descriptor = {.kind = OA_KIND_STRING, .accepts = OA_JSON_STRING};
const oa_type oa_object_descriptor = {.kind = OA_KIND_ANY, .accepts = OA_JSON_OBJECT};

void oa_json_map_extend(oa_json_map *map, const oa_json *object, oa_arena *arena)
{
    oa_json_object all = oa_json_members(object);
    for (size_t i = 0; i < all.count; i++)
        OA_APPEND(arena, map, (oa_json_entry){all.members[i].key, &all.members[i].value});
}

oa_str oa_enum_name(const oa_type *type, int value)
{
    return value >= 1 && (size_t)value <= type->name_count ? type->names[value - 1] : (oa_str){0};
}

int oa_enum_value(const oa_type *type, oa_str name)
{
    for (size_t i = 0; i < type->name_count; i++)
        if (oa_str_equal(type->names[i], name))
            return (int)i + 1;
    return 0;
}

size_t oa_ref_size(oa_ref ref)
{
    switch (ref.type->kind) {
    case OA_KIND_ANY:
        return sizeof(const oa_json *);
    case OA_KIND_CONST:
        return sizeof(bool);
    case OA_KIND_BOOL:
        return ref.boxed ? sizeof(oa_opt_bool) : sizeof(bool);
    case OA_KIND_INTEGER:
        return ref.boxed ? sizeof(oa_opt_int) : sizeof(int64_t);
    case OA_KIND_NUMBER:
        return ref.boxed ? sizeof(oa_opt_number) : sizeof(double);
    case OA_KIND_STRING:
        return sizeof(oa_str);
    case OA_KIND_ENUM:
        return sizeof(any_enum);
    case OA_KIND_LIST:
        return sizeof(any_list);
    case OA_KIND_OBJECT:
    case OA_KIND_UNION:
        return ref.boxed ? sizeof(any_pointer) : ref.type->size;
    }
    return 0;
}

bool oa_type_has_other(const oa_type *type)
{
    return type->kind == OA_KIND_OBJECT && (type->accepts & ~(unsigned)(OA_JSON_OBJECT | OA_JSON_NULL));
}
