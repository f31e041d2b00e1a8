/* A fixture file that pins a schema must show each variant and enum value that can be reached from it. */
#include "codegen/project/project.h"

typedef struct coverage {
    sources *sources;
    const fixture_pin *pin;
    table shown; /* the api_member of each variant and enum value */
    table reached;
    api_type_list queue;
} coverage;

static void mark(coverage *c, const api_type *type, size_t index)
{
    table_add(&c->shown, &type->members[index], (oa_str){0}, type);
}

static bool is_variant(const coverage *c, const oa_type *type, const oa_variant *variant, const oa_json *value)
{
    oa_str tag = type->tag.ptr ? oa_json_string(oa_json_find(value, type->tag)) : (oa_str){0};
    if (tag.ptr && !oa_str_list_contains((oa_str_list){(oa_str *)variant->tags, variant->tag_count, 0}, tag))
        return false;
    oa_decoder decoder = {.arena = c->sources->arena};
    return oa_decoder_bind(&decoder, variant->ref, value, NULL);
}

static oa_ref member_ref(const oa_type *type, oa_str key)
{
    for (size_t i = 0; i < type->field_count; i++)
        if (oa_str_equal(type->fields[i].name, key))
            return type->fields[i].ref;
    return type->extra;
}

static void show(coverage *c, oa_ref ref, const oa_json *value)
{
    const oa_type *type = ref.type;
    if (!type)
        return;
    int named = value->kind == OA_JSON_STRING ? oa_enum_value(type, value->string) : 0;
    if (named)
        mark(c, api_type_of(ref), (size_t)named - 1);
    for (size_t i = 0; i < type->variant_count; i++) {
        if (is_variant(c, type, &type->variants[i], value)) {
            mark(c, api_type_of(ref), i);
            show(c, type->variants[i].ref, value);
        }
    }
    for (size_t i = 0; i < oa_json_items(value).count; i++)
        show(c, type->item, &value->array.items[i]);
    for (size_t i = 0; i < oa_json_members(value).count; i++)
        show(c, member_ref(type, value->object.members[i].key), &value->object.members[i].value);
}

static void reach(void *context, oa_ref *ref, bool binds)
{
    coverage *c = context;
    if (binds && table_add(&c->reached, ref->type, (oa_str){0}, c))
        OA_APPEND(c->sources->arena, &c->queue, api_type_of(*ref));
}

static void report_unshown(const coverage *c, const api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    for (size_t i = 0; i < descriptor->name_count + descriptor->variant_count; i++) {
        bool is_value = i < descriptor->name_count;
        oa_str name = is_value ? descriptor->names[i] : oa_cstr(descriptor->variants[i].name);
        if (!table_get(&c->shown, &type->members[i], (oa_str){0}))
            sources_error(c->sources, c->pin->node, "no value shows the %s %s of %s; add one to this file's \"values\"",
                          is_value ? "enum value" : "variant", sources_quote(c->sources, name),
                          sources_place(c->sources, type->schema));
    }
}

static void check_pin(const emitter *e, const fixture_pin *pin)
{
    sources *from = e->api->sources;
    coverage c = {.sources = from, .pin = pin, .shown.arena = e->arena, .reached.arena = e->arena};
    for (size_t i = 0; i < e->fixtures.values.count; i++) {
        const fixture_value *value = &e->fixtures.values.items[i];
        if (!value->violations && sources_position(from, value->node).file == sources_position(from, pin->node).file)
            show(&c, value->schema->ref, value->value);
    }
    oa_ref pinned = pin->schema->ref;
    reach(&c, &pinned, true);
    for (size_t i = 0; i < c.queue.count; i++) {
        report_unshown(&c, c.queue.items[i]);
        api_visit_refs(c.queue.items[i], reach, &c);
    }
}

void pins_check(const emitter *e)
{
    for (size_t i = 0; i < e->fixtures.pins.count; i++)
        check_pin(e, &e->fixtures.pins.items[i]);
}
