#include "engine/model/worker/schema.h"

#include "oa/buf.h"

#include <ctype.h>
#include <stdlib.h>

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

const oa_json *schema_unknown_type(const oa_json *schema)
{
    const oa_json *type = oa_json_get(schema, "type");
    if (!oa_json_is(type, OA_JSON_ARRAY))
        return kind_named(type) ? NULL : type;
    for (size_t i = 0; i < type->array.count; i++)
        if (!kind_named(&type->array.items[i]))
            return &type->array.items[i];
    return NULL;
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

/* A JSON pointer writes ~ as ~0 and / as ~1, and a URI may write any byte as %XX. */
static oa_str unescaped(oa_str step, oa_arena *arena)
{
    oa_buf key = {.arena = arena};
    for (size_t i = 0; i < step.len; i++) {
        const unsigned char *at = (const unsigned char *)step.ptr + i;
        if (at[0] == '~' && i + 1 < step.len) {
            oa_buf_putc(&key, at[1] == '1' ? '/' : '~');
            i++;
        } else if (at[0] == '%' && i + 2 < step.len && isxdigit(at[1]) && isxdigit(at[2])) {
            oa_buf_putc(&key, (char)strtol((char[]){step.ptr[i + 1], step.ptr[i + 2], '\0'}, NULL, 16));
            i += 2;
        } else {
            oa_buf_putc(&key, step.ptr[i]);
        }
    }
    return oa_buf_str(&key);
}

static const oa_json *child_of(const oa_json *parent, oa_str step, oa_arena *arena)
{
    oa_json_array items = oa_json_items(parent);
    int64_t index;
    if (oa_str_to_int(step, &index) && index >= 0 && (size_t)index < items.count)
        return &items.items[index];
    return oa_json_find(parent, unescaped(step, arena));
}

const oa_json *schema_resolve(const oa_json *root, oa_str reference, oa_arena *arena)
{
    oa_str step;
    if (!oa_str_split(&reference, '/', &step) || !oa_str_is(step, "#"))
        return NULL;
    while (oa_str_split(&reference, '/', &step))
        root = child_of(root, step, arena);
    return root;
}
