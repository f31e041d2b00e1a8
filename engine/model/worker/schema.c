#include "engine/model/worker/schema.h"

static unsigned kind_named(const oa_json *name)
{
    static const struct {
        const char *name;
        unsigned kind;
    } kinds[] = {
        {"null", OA_JSON_NULL},     {"boolean", OA_JSON_BOOL}, {"integer", OA_JSON_INTEGER}, {"number", OA_JSON_NUMBER},
        {"string", OA_JSON_STRING}, {"array", OA_JSON_ARRAY},  {"object", OA_JSON_OBJECT},
    };
    for (size_t i = 0; i < OA_COUNT(kinds); i++)
        if (oa_str_is(oa_json_string(name), kinds[i].name))
            return kinds[i].kind;
    return 0;
}

unsigned schema_kinds(const oa_json *schema)
{
    const oa_json *type = oa_json_get(schema, "type");
    unsigned kinds = kind_named(type);
    oa_json_array names = oa_json_items(type);
    for (size_t i = 0; i < names.count; i++)
        kinds |= kind_named(&names.items[i]);
    if (kinds)
        return kinds;
    if (oa_json_get(schema, "properties"))
        return OA_JSON_OBJECT;
    return oa_json_get(schema, "items") ? OA_JSON_ARRAY : OA_JSON_ANY;
}

oa_json_object schema_properties(const oa_json *schema)
{
    return oa_json_members(oa_json_get(schema, "properties"));
}

bool schema_requires(const oa_json *schema, oa_str name)
{
    oa_json_array names = oa_json_items(oa_json_get(schema, "required"));
    for (size_t i = 0; i < names.count; i++)
        if (oa_str_equal(oa_json_string(&names.items[i]), name))
            return true;
    return false;
}

const oa_json *schema_resolve(const oa_json *root, oa_str reference)
{
    oa_str step;
    if (!oa_str_split(&reference, '/', &step) || !oa_str_is(step, "#"))
        return NULL;
    while (oa_str_split(&reference, '/', &step))
        root = oa_json_find(root, step);
    return root;
}
