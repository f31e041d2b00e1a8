#include "oa/json.h"

#include <stdlib.h>

const oa_json *oa_json_find(const oa_json *object, oa_str key)
{
    oa_json_object all = oa_json_members(object);
    for (size_t i = 0; i < all.count; i++)
        if (oa_str_equal(all.members[i].key, key))
            return &all.members[i].value;
    return NULL;
}

const oa_json *oa_json_get(const oa_json *object, const char *key)
{
    return oa_json_find(object, oa_cstr(key));
}

oa_str oa_json_string(const oa_json *value)
{
    return oa_json_is(value, OA_JSON_STRING) ? value->string : (oa_str){0};
}

oa_json_array oa_json_items(const oa_json *value)
{
    return oa_json_is(value, OA_JSON_ARRAY) ? value->array : (oa_json_array){0};
}

oa_json_object oa_json_members(const oa_json *value)
{
    return oa_json_is(value, OA_JSON_OBJECT) ? value->object : (oa_json_object){0};
}

bool oa_json_is_true(const oa_json *value)
{
    return oa_json_is(value, OA_JSON_BOOL) && value->boolean;
}

long double oa_json_numeric(const oa_json *value)
{
    if (oa_json_is(value, OA_JSON_INTEGER))
        return (long double)value->integer;
    return oa_json_is(value, OA_JSON_NUMBER) ? value->number.value : 0;
}

static int compare_keys(const void *a, const void *b)
{
    return oa_str_compare(((const oa_json_member *)a)->key, ((const oa_json_member *)b)->key);
}

static const oa_json_member *sorted_members(oa_json_object object, oa_arena *arena)
{
    oa_json_member *members = oa_arena_copy(arena, object.members, object.count * sizeof *members);
    qsort(members, object.count, sizeof *members, compare_keys);
    return members;
}

static bool objects_equal(oa_json_object a, oa_json_object b)
{
    if (a.count != b.count)
        return false;
    oa_arena scratch = {0};
    const oa_json_member *left = sorted_members(a, &scratch);
    const oa_json_member *right = sorted_members(b, &scratch);
    size_t i = 0;
    while (i < a.count && oa_str_equal(left[i].key, right[i].key) && oa_json_equal(&left[i].value, &right[i].value))
        i++;
    oa_arena_free(&scratch);
    return i == a.count;
}

static bool arrays_equal(oa_json_array a, oa_json_array b)
{
    if (a.count != b.count)
        return false;
    for (size_t i = 0; i < a.count; i++)
        if (!oa_json_equal(&a.items[i], &b.items[i]))
            return false;
    return true;
}

bool oa_json_equal(const oa_json *a, const oa_json *b)
{
    if (!a || !b)
        return a == b;
    if (oa_json_is(a, OA_JSON_NUMERIC) && oa_json_is(b, OA_JSON_NUMERIC))
        return oa_json_numeric(a) == oa_json_numeric(b);
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case OA_JSON_BOOL:
        return a->boolean == b->boolean;
    case OA_JSON_STRING:
        return oa_str_equal(a->string, b->string);
    case OA_JSON_ARRAY:
        return arrays_equal(a->array, b->array);
    case OA_JSON_OBJECT:
        return objects_equal(a->object, b->object);
    default:
        return true;
    }
}

/* FNV-1a. */
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    return hash;
}

uint64_t oa_json_hash(const oa_json *value)
{
    uint64_t hash = 0xcbf29ce484222325;
    switch (value->kind) {
    case OA_JSON_NULL:
        return hash;
    case OA_JSON_BOOL:
        return value->boolean;
    case OA_JSON_INTEGER:
    case OA_JSON_NUMBER: {
        /* A whole number hashes as an integer however it was written, and so does -0. */
        long double number = oa_json_numeric(value);
        if (number >= -0x1p63L && number < 0x1p63L && number == (long double)(int64_t)number)
            return hash_bytes(hash, &(int64_t){(int64_t)number}, sizeof(int64_t));
        return hash_bytes(hash, &value->number.value, sizeof value->number.value);
    }
    case OA_JSON_STRING:
        return hash_bytes(hash + 1, value->string.ptr, value->string.len);
    case OA_JSON_ARRAY:
        hash += 2;
        for (size_t i = 0; i < value->array.count; i++)
            hash = hash_bytes(hash, &(uint64_t){oa_json_hash(&value->array.items[i])}, sizeof hash);
        return hash;
    case OA_JSON_OBJECT:
        /* A sum, since order does not count. */
        for (size_t i = 0; i < value->object.count; i++) {
            const oa_json_member *member = &value->object.members[i];
            hash += hash_bytes(oa_json_hash(&member->value) * 31, member->key.ptr, member->key.len);
        }
        return hash + 3;
    }
    return hash;
}

oa_str oa_json_describe_kinds(unsigned kinds, oa_arena *arena)
{
    static const struct {
        oa_json_kind kind;
        const char *words;
    } names[] = {
        {OA_JSON_STRING, "a string"}, {OA_JSON_INTEGER, "an integer"}, {OA_JSON_NUMBER, "a number"},
        {OA_JSON_BOOL, "a boolean"},  {OA_JSON_ARRAY, "an array"},     {OA_JSON_OBJECT, "an object"},
        {OA_JSON_NULL, "null"},
    };
    if (kinds & OA_JSON_NUMBER)
        kinds &= ~(unsigned)OA_JSON_INTEGER;

    oa_buf text = {.arena = arena};
    for (size_t i = 0; i < OA_COUNT(names); i++) {
        if (!(kinds & names[i].kind))
            continue;
        kinds &= ~(unsigned)names[i].kind;
        oa_buf_printf(&text, "%s%s", text.len == 0 ? "" : kinds ? ", " : " or ", names[i].words);
    }
    return oa_buf_str(&text);
}

void oa_json_pointer_add(oa_buf *pointer, oa_str key)
{
    oa_buf_putc(pointer, '/');
    for (size_t i = 0; i < key.len; i++) {
        if (key.ptr[i] == '~' || key.ptr[i] == '/')
            oa_buf_puts(pointer, key.ptr[i] == '~' ? "~0" : "~1");
        else
            oa_buf_putc(pointer, key.ptr[i]);
    }
}
