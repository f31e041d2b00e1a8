#include "handlers/recorder/credentials.h"

static bool is_credential(oa_str key)
{
    static const oa_str names[] = {OA_STR_INIT("authorization"), OA_STR_INIT("proxy-authorization"),
                                   OA_STR_INIT("x-api-key"), OA_STR_INIT("cookie"), OA_STR_INIT("set-cookie")};
    for (size_t i = 0; i < OA_COUNT(names); i++) {
        if (key.len == names[i].len && oa_str_is_nocase(key, names[i].ptr))
            return true;
    }
    return false;
}

/* Collects the way to it, from the key outwards. */
static bool search(const oa_json *value, oa_arena *arena, oa_str_list *steps)
{
    oa_json_object object = oa_json_members(value);
    for (size_t i = 0; i < object.count; i++) {
        if (is_credential(object.members[i].key) || search(&object.members[i].value, arena, steps)) {
            OA_APPEND(arena, steps, object.members[i].key);
            return true;
        }
    }
    oa_json_array array = oa_json_items(value);
    for (size_t i = 0; i < array.count; i++) {
        if (search(&array.items[i], arena, steps)) {
            OA_APPEND(arena, steps, oa_str_format(arena, "%zu", i));
            return true;
        }
    }
    return false;
}

bool credentials_find(const oa_json *body, oa_arena *arena, oa_violation_list *violations)
{
    oa_str_list steps = {0};
    if (!search(body, arena, &steps))
        return false;
    oa_buf pointer = {.arena = arena};
    for (size_t i = steps.count; i-- > 0;)
        oa_json_pointer_add(&pointer, steps.items[i]);
    OA_APPEND(arena, violations,
              (oa_violation){oa_buf_str(&pointer), OA_STR("is the name of a credential, which must never be sent")});
    return true;
}
