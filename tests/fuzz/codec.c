/* Round trips. Whatever a type of the frozen contracts decodes, it encodes as text that decodes to the same again. */
#include "host_operations.h"
#include "search_operations.h"
#include "tests/fuzz/fuzz.h"

static struct {
    OA_LIST_OF(const oa_type *);
} types;

static void add_type(oa_ref ref, oa_arena *arena)
{
    for (size_t i = 0; i < types.count; i++)
        if (types.items[i] == ref.type)
            return;
    if (ref.type && ref.type->size)
        OA_APPEND(arena, &types, ref.type);
}

static void add_types_of(const oa_api *api, oa_arena *arena)
{
    for (size_t i = 0; i < api->operation_count; i++) {
        const oa_operation *operation = api->operations[i];
        add_type(operation->request.ref, arena);
        for (size_t j = 0; j < operation->response_count; j++)
            add_type(operation->responses[j].content.ref, arena);
    }
}

void fuzz_open(oa_arena *arena)
{
    add_types_of(&host_api, arena);
    add_types_of(&search_api, arena);
}

static bool round_trips(const oa_type *type, const oa_json *value, oa_arena *arena)
{
    oa_error error;
    void *first = oa_arena_array(arena, 1, type->size);
    void *second = oa_arena_array(arena, 1, type->size);
    bool decodes = oa_decode(type, value, arena, first, &error);
    fuzz_require(decodes == oa_validate(type, value, arena, &error), "validating and decoding agree");
    if (!decodes)
        return false;
    oa_str text = oa_encode_text(type, first, arena);
    fuzz_require(oa_decode_text(type, text, arena, second, &error), error.message);
    fuzz_require(oa_str_equal(text, oa_encode_text(type, second, arena)), text.ptr);
    return true;
}

bool fuzz_one(oa_str input, oa_arena *arena)
{
    oa_error error;
    const oa_json *value = oa_json_parse(input, arena, &error);
    if (!value)
        return false;
    const oa_json *again = oa_json_parse(oa_json_text(value, arena), arena, &error);
    fuzz_require(again && oa_json_equal(value, again), "a generic value survives printing");
    bool fits = false;
    for (size_t i = 0; i < types.count; i++)
        fits |= round_trips(types.items[i], value, arena);
    return fits;
}
