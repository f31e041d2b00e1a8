/* Fixtures against their schemas. The generated contract test also routes and binds each exchange's request. */
#include "codegen/project/project.h"

#define MEND "correct the fixture, or the contract"

typedef struct decoded {
    oa_violation_list violations;
    const oa_json *again; /* a valid value, encoded */
} decoded;

static decoded decode(oa_ref ref, const oa_json *value, oa_arena *arena)
{
    oa_decoder decoder = {.arena = arena};
    void *slot = oa_arena_array(arena, 1, oa_ref_size(ref));
    if (!oa_decoder_bind(&decoder, ref, value, slot))
        return (decoded){.violations = decoder.violations};
    oa_buf text = {.arena = arena};
    oa_encode_ref(ref, slot, &text);
    oa_error ignored;
    return (decoded){.again = oa_json_parse(oa_buf_str(&text), arena, &ignored)};
}

/* As much of `pointer` as exists within `value`. */
static const oa_json *nearest(const oa_json *value, oa_str pointer)
{
    oa_str rest = oa_str_slice(pointer, 1, pointer.len);
    for (oa_str token; pointer.len > 0 && oa_str_split(&rest, '/', &token);) {
        int64_t index;
        bool is_item = oa_str_to_int(token, &index) && (uint64_t)index < oa_json_items(value).count;
        const oa_json *inner = is_item ? &value->array.items[index] : oa_json_find(value, token);
        if (!inner)
            break;
        value = inner;
    }
    return value;
}

static void check_valid(sources *from, oa_ref ref, const oa_json *value)
{
    decoded result = decode(ref, value, from->arena);
    for (size_t i = 0; i < result.violations.count; i++) {
        oa_violation found = result.violations.items[i];
        sources_error(from, nearest(value, found.path), "%s %s; " MEND,
                      found.path.len ? sources_quote(from, found.path) : "the value", found.message.ptr);
    }
    if (result.again && !oa_json_equal(result.again, value))
        sources_error(from, value, "this value does not round-trip; write it as it is encoded: %s",
                      oa_json_text(result.again, from->arena).ptr);
}

static void check_invalid(sources *from, oa_ref ref, const oa_json *value, const oa_json *pointers)
{
    oa_violation_list violations = decode(ref, value, from->arena).violations;
    oa_str_list found = {0};
    oa_str_list listed = {0};
    for (size_t i = 0; i < violations.count; i++)
        OA_APPEND(from->arena, &found, violations.items[i].path);
    for (size_t i = 0; i < pointers->array.count; i++) {
        oa_str pointer = pointers->array.items[i].string;
        OA_APPEND(from->arena, &listed, pointer);
        if (!oa_str_list_contains(found, pointer))
            sources_error(from, &pointers->array.items[i], "the value does not fail at %s; " MEND,
                          sources_quote(from, pointer));
    }
    for (size_t i = 0; i < violations.count; i++)
        if (!oa_str_list_contains(listed, violations.items[i].path))
            sources_error(from, pointers, "the value also fails at %s, which %s; list that here, or mend the value",
                          sources_quote(from, violations.items[i].path), violations.items[i].message.ptr);
}

static void check_reply(sources *from, const fixture_exchange *exchange)
{
    const oa_json *reply = oa_json_get(exchange->node, "reply");
    if (!exchange->response) {
        sources_error(from, reply, "%s documents no status %d; " MEND, sources_quote(from, exchange->operation->id),
                      exchange->status);
        return;
    }
    oa_content content = exchange->response->response.content;
    if ((content.media == OA_MEDIA_NONE) != !exchange->reply)
        sources_error(from, reply, "the contract gives this reply %s body; " MEND, exchange->reply ? "no" : "a");
    else if (content.media == OA_MEDIA_NDJSON)
        for (size_t i = 0; i < oa_json_items(exchange->reply).count; i++)
            check_valid(from, content.ref, &exchange->reply->array.items[i]);
    else if (exchange->reply)
        check_valid(from, content.ref, exchange->reply);
}

static void check_exchange(sources *from, const fixture_exchange *exchange)
{
    const api_operation *operation = exchange->operation;
    oa_violation_list violations = {0};
    if (exchange->request && operation->request.ref.type && !exchange->violations)
        violations = decode(operation->request.ref, exchange->request, from->arena).violations;
    if (violations.count > 0)
        check_valid(from, operation->request.ref, exchange->request);
    if (!exchange->request && operation->body.required && !exchange->violations)
        sources_error(from, oa_json_get(exchange->node, "request"), "the contract requires a body here; " MEND);
    check_reply(from, exchange);
}

static void check_owner(const project *self, const char *path)
{
    const oa_json *owner = oa_json_get(sources_load(self->sources, path), "contract");
    for (size_t i = 0; i < self->contracts.count; i++)
        if (oa_str_is(oa_json_string(owner), self->contracts.items[i].emitter.api->file_name))
            return;
    if (owner)
        sources_error(self->sources, owner, "%s has no such contract, so nothing tests this file; name one that it has",
                      PROJECT_INDEX);
}

void fixtures_check(const project *self)
{
    for (size_t i = 0; i < self->contracts.count; i++) {
        const emitter *e = &self->contracts.items[i].emitter;
        for (size_t j = 0; j < e->fixtures.values.count; j++) {
            const fixture_value *value = &e->fixtures.values.items[j];
            if (value->violations)
                check_invalid(self->sources, value->schema->ref, value->value, value->violations);
            else
                check_valid(self->sources, value->schema->ref, value->value);
        }
        for (size_t j = 0; j < e->fixtures.exchanges.count; j++)
            check_exchange(self->sources, &e->fixtures.exchanges.items[j]);
        pins_check(e);
    }
    oa_str_list paths = project_find_files(self, PROJECT_FIXTURES, ".json");
    for (size_t i = 0; i < paths.count; i++)
        check_owner(self, paths.items[i].ptr);
}
