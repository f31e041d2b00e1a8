/* What can only be decided once every type is filled: where null goes, what is boxed, and where members lie. */
#include "codegen/model/build.h"

#include "oa/codec.h"

/* Bounds the stack, here and in the codec. */
#define MAX_CHAIN 200

enum {
    UNSEEN,
    OPEN,
    DONE
};

static void visit_if_set(const oa_ref *ref, bool binds, api_ref_visitor *visit, void *context)
{
    if (ref->type)
        visit(context, (oa_ref *)ref, binds);
}

void api_visit_refs(api_type *type, api_ref_visitor *visit, void *context)
{
    const oa_type *descriptor = &type->descriptor;
    const oa_rules *rules = &type->rules;
    for (size_t i = 0; i < descriptor->field_count; i++)
        visit_if_set(&descriptor->fields[i].ref, true, visit, context);
    for (size_t i = 0; i < descriptor->variant_count; i++)
        visit_if_set(&descriptor->variants[i].ref, true, visit, context);
    visit_if_set(&descriptor->item, true, visit, context);
    visit_if_set(&descriptor->extra, true, visit, context);

    for (size_t i = 0; i < rules->prefix_items.count; i++)
        visit_if_set(&rules->prefix_items.items[i], false, visit, context);
    for (size_t i = 0; i < rules->pattern_rule_count; i++)
        visit_if_set(&rules->pattern_rules[i].ref, false, visit, context);
    for (size_t i = 0; i < rules->all_of.count; i++)
        visit_if_set(&rules->all_of.items[i], false, visit, context);
    visit_if_set(&rules->later_items, false, visit, context);
    visit_if_set(&rules->member_names, false, visit, context);
    visit_if_set(&rules->unmatched_members, false, visit, context);
    visit_if_set(&rules->must_not, false, visit, context);
}

static void forget_visits(api *self)
{
    for (size_t i = 0; i < self->types.count; i++)
        self->types.items[i]->visit = UNSEEN;
}

/* A type that reaches itself without stepping into a member or an item would be checked for ever. */
static void refuse_loops(api *self, api_type *type, const oa_json *at, int depth)
{
    at = type->schema ? type->schema : at;
    if (type->visit == OPEN || depth > MAX_CHAIN)
        sources_error(self->sources, at, "this schema includes itself through oneOf, anyOf or not");
    if (type->visit != UNSEEN || depth > MAX_CHAIN)
        return;
    type->visit = OPEN;
    for (size_t i = 0; i < type->descriptor.variant_count; i++)
        refuse_loops(self, api_type_of(type->descriptor.variants[i].ref), at, depth + 1);
    for (size_t i = 0; i < type->rules.all_of.count; i++)
        refuse_loops(self, api_type_of(type->rules.all_of.items[i]), at, depth + 1);
    if (type->rules.must_not.type)
        refuse_loops(self, api_type_of(type->rules.must_not), at, depth + 1);
    type->visit = DONE;
}

static void inherit_null(void *context, oa_ref *ref, bool binds)
{
    (void)context;
    (void)binds;
    ref->nullable |= api_type_of(*ref)->nullable;
    ref->boxed = ref->nullable;
}

/* These kinds have a way of their own to hold null. For the others, it must be known of each use. */
static void settle_null(api *self, api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    oa_kind kind = descriptor->kind;
    if (kind == OA_KIND_ANY || kind == OA_KIND_CONST || kind == OA_KIND_UNION || oa_type_has_other(descriptor))
        return;
    static const oa_json null = {.kind = OA_JSON_NULL};
    oa_error error;
    type->nullable = (descriptor->accepts & OA_JSON_NULL) && oa_validate(descriptor, &null, self->arena, &error);
}

static void settle_field(oa_field *field, const oa_json *schema)
{
    const api_type *type = api_type_of(field->ref);
    bool has_default = oa_json_get(schema, "default") || oa_json_get(type->schema, "default");
    field->implied = type->descriptor.kind == OA_KIND_CONST && !field->ref.nullable && (field->required || has_default);
    field->ref.boxed = !field->implied && (field->ref.nullable || !field->required);
}

static void settle_operation(api *self, api_operation *operation)
{
    operations_review_defaults(self, operation);
    for (size_t i = 0; i < operation->parameters.count; i++) {
        oa_field *field = &operation->parameters.items[i].parameter.field;
        field->ref.nullable = false;
        field->ref.boxed = !field->required;
    }
    if (operation->request.ref.type) {
        inherit_null(NULL, &operation->request.ref, true);
        operation->body.ref = operation->request.ref;
        operation->body.ref.boxed |= !operation->body.required || operation->other_media_types.count > 0;
    }
    for (size_t i = 0; i < operation->responses.count; i++)
        visit_if_set(&operation->responses.items[i].response.content.ref, true, inherit_null, NULL);
}

/* Only `validate` uses these offsets, and any aligned ones will do. Generated code asks the compiler. */
static size_t place(size_t *size, size_t bytes)
{
    size_t offset = *size;
    *size += (bytes + sizeof(int64_t) - 1) / sizeof(int64_t) * sizeof(int64_t);
    return offset;
}

static void lay_out(oa_type *type)
{
    size_t size = sizeof(int64_t);
    for (oa_field *field = (oa_field *)type->fields; field < type->fields + type->field_count; field++) {
        field->offset = place(&size, oa_ref_size(field->ref));
        if (field->ref.nullable && !field->required && field->ref.type->kind != OA_KIND_ANY)
            field->null_offset = place(&size, sizeof(bool));
    }
    type->extra_offset = place(&size, sizeof(oa_json_map));
    type->other_offset = place(&size, sizeof(void *));
    type->variant_offset = size;
    size_t largest = sizeof(void *);
    for (size_t i = 0; i < type->variant_count; i++)
        if (oa_ref_size(type->variants[i].ref) > largest)
            largest = oa_ref_size(type->variants[i].ref);
    place(&size, largest);
    type->size = size;
}

static void order_struct(api *self, api_type *type, int depth);

/* A struct that would hold itself is held through a pointer, and so is one too large to copy about. */
static void hold_by_value(api *self, const oa_ref *held, int depth)
{
    static const size_t too_large = 16384;
    api_type *type = api_type_of(*held);
    if (held->boxed || !api_is_struct(held->type))
        return;
    if (depth < MAX_CHAIN)
        order_struct(self, type, depth + 1);
    ((oa_ref *)held)->boxed = type->visit != DONE || type->descriptor.size > too_large;
}

static void order_struct(api *self, api_type *type, int depth)
{
    if (type->visit != UNSEEN || !api_is_struct(&type->descriptor))
        return;
    type->visit = OPEN;
    for (size_t i = 0; i < type->descriptor.field_count; i++)
        hold_by_value(self, &type->descriptor.fields[i].ref, depth);
    for (size_t i = 0; i < type->descriptor.variant_count; i++)
        hold_by_value(self, &type->descriptor.variants[i].ref, depth);
    lay_out(&type->descriptor);
    OA_APPEND(self->arena, &self->structs, type);
    type->visit = DONE;
}

static void settle_uses(api *self)
{
    for (size_t i = 0; i < self->types.count; i++) {
        api_type *type = self->types.items[i];
        api_visit_refs(type, inherit_null, NULL);
        for (size_t j = 0; j < type->descriptor.field_count; j++)
            settle_field((oa_field *)&type->descriptor.fields[j], type->members[j].schema);
    }
    for (size_t i = 0; i < self->schemas.count; i++)
        inherit_null(NULL, &self->schemas.items[i].ref, true);
    for (size_t i = 0; i < self->operations.count; i++)
        settle_operation(self, &self->operations.items[i]);
}

void settle_types(api *self)
{
    api_type_list types = self->types;
    for (size_t i = 0; i < types.count; i++)
        refuse_loops(self, types.items[i], self->root, 0);
    if (self->sources->error_count > 0)
        return;

    for (size_t i = 0; i < types.count; i++)
        if (types.items[i]->descriptor.kind == OA_KIND_UNION)
            unions_settle(self, types.items[i]);
    for (size_t i = 0; i < types.count; i++)
        api_visit_refs(types.items[i], inherit_null, NULL);
    for (size_t i = 0; i < types.count; i++)
        settle_null(self, types.items[i]);
    settle_uses(self);

    forget_visits(self);
    for (size_t i = 0; i < types.count; i++)
        order_struct(self, types.items[i], 0);
    forget_visits(self);
}
