#include "layout.h"
#include "oa/codec.h"

static bool is_set(oa_ref ref, const void *slot)
{
    if (!ref.boxed)
        return true;
    switch (ref.type->kind) {
    case OA_KIND_CONST:
        return *(const bool *)slot;
    case OA_KIND_BOOL:
        return ((const oa_opt_bool *)slot)->set;
    case OA_KIND_INTEGER:
        return ((const oa_opt_int *)slot)->set;
    case OA_KIND_NUMBER:
        return ((const oa_opt_number *)slot)->set;
    case OA_KIND_STRING:
        return ((const oa_str *)slot)->ptr;
    case OA_KIND_ENUM:
        return *(const any_enum *)slot != 0;
    case OA_KIND_LIST:
        return ((const any_list *)slot)->items;
    case OA_KIND_ANY:
    case OA_KIND_OBJECT:
    case OA_KIND_UNION:
        return *(const any_pointer *)slot;
    }
    return false;
}

static void encode_any(const oa_type *type, const oa_json *value, oa_buf *out)
{
    if (!value && type->accepts == OA_JSON_OBJECT)
        oa_buf_puts(out, "{}");
    else
        oa_json_write(out, value);
}

/* An enum with one value needs no setting. */
static void encode_enum(const oa_type *type, int value, oa_buf *out)
{
    oa_str name = oa_enum_name(type, value == 0 && type->name_count == 1 ? 1 : value);
    if (name.ptr)
        oa_json_write_string(out, name);
    else
        oa_buf_puts(out, "null");
}

static void encode_list(const oa_type *type, const any_list *list, oa_buf *out)
{
    size_t size = oa_ref_size(type->item);
    oa_buf_putc(out, '[');
    for (size_t i = 0; i < list->count; i++) {
        if (i > 0)
            oa_buf_putc(out, ',');
        oa_encode_ref(type->item, list->items + i * size, out);
    }
    oa_buf_putc(out, ']');
}

bool oa_field_is_present(const oa_field *field, const void *object)
{
    const char *base = object;
    if (field->implied)
        return true;
    if (field->ref.type->kind == OA_KIND_ENUM && *(const any_enum *)(base + field->offset) == OA_UNRECOGNIZED)
        return false;
    return field->required || is_set(field->ref, base + field->offset) ||
           (field->null_offset && *(const bool *)(base + field->null_offset));
}

void oa_encode_field(const oa_field *field, const void *object, oa_buf *out)
{
    oa_encode_ref(field->ref, (const char *)object + field->offset, out);
}

static void begin_member(oa_buf *out, oa_str key)
{
    if (out->data[out->len - 1] != '{')
        oa_buf_putc(out, ',');
    oa_json_write_string(out, key);
    oa_buf_putc(out, ':');
}

static void encode_extra(const oa_type *type, const any_list *map, oa_buf *out)
{
    for (size_t i = 0; i < map->count; i++) {
        const char *entry = map->items + i * entry_size(type->extra);
        begin_member(out, *(const oa_str *)entry);
        oa_encode_ref(type->extra, entry + offsetof(entry_head, value), out);
    }
}

static void encode_object(const oa_type *type, const char *object, oa_buf *out)
{
    const oa_json *other = oa_type_has_other(type) ? *(const oa_json *const *)(object + type->other_offset) : NULL;
    if (other) {
        oa_json_write(out, other);
        return;
    }
    oa_buf_putc(out, '{');
    for (size_t i = 0; i < type->field_count; i++) {
        if (oa_field_is_present(&type->fields[i], object)) {
            begin_member(out, type->fields[i].name);
            oa_encode_field(&type->fields[i], object, out);
        }
    }
    if (type->extra.type)
        encode_extra(type, (const any_list *)(object + type->extra_offset), out);
    oa_buf_putc(out, '}');
}

static void encode_union(const oa_type *type, const char *slot, oa_buf *out)
{
    int which = *(const any_enum *)slot;
    const char *variant = slot + type->variant_offset;
    if (which >= 1 && (size_t)which <= type->variant_count)
        oa_encode_ref(type->variants[which - 1].ref, variant, out);
    else
        oa_json_write(out, which == OA_UNRECOGNIZED ? *(const oa_json *const *)variant : NULL);
}

void oa_encode_ref(oa_ref ref, const void *slot, oa_buf *out)
{
    const oa_type *type = ref.type;
    if (!is_set(ref, slot)) {
        oa_buf_puts(out, "null");
        return;
    }
    switch (type->kind) {
    case OA_KIND_ANY:
        encode_any(type, *(const oa_json *const *)slot, out);
        break;
    case OA_KIND_CONST:
        oa_json_write(out, type->constant);
        break;
    case OA_KIND_BOOL:
        oa_buf_puts(out, (ref.boxed ? ((const oa_opt_bool *)slot)->value : *(const bool *)slot) ? "true" : "false");
        break;
    case OA_KIND_INTEGER:
        oa_buf_add_int(out, ref.boxed ? ((const oa_opt_int *)slot)->value : *(const int64_t *)slot);
        break;
    case OA_KIND_NUMBER:
        oa_json_write_double(out, ref.boxed ? ((const oa_opt_number *)slot)->value : *(const double *)slot);
        break;
    case OA_KIND_STRING:
        oa_json_write_string(out, *(const oa_str *)slot);
        break;
    case OA_KIND_ENUM:
        encode_enum(type, *(const any_enum *)slot, out);
        break;
    case OA_KIND_LIST:
        encode_list(type, slot, out);
        break;
    case OA_KIND_OBJECT:
        encode_object(type, ref.boxed ? *(const any_pointer *)slot : slot, out);
        break;
    case OA_KIND_UNION:
        encode_union(type, ref.boxed ? *(const any_pointer *)slot : slot, out);
        break;
    }
}

void oa_encode(const oa_type *type, const void *value, oa_buf *out)
{
    oa_encode_ref((oa_ref){.type = type}, value, out);
}

oa_str oa_encode_text(const oa_type *type, const void *value, oa_arena *arena)
{
    oa_buf out = {.arena = arena};
    oa_encode(type, value, &out);
    return oa_buf_str(&out);
}

const oa_json *oa_encode_json(const oa_type *type, const void *value, oa_arena *arena)
{
    oa_arena scratch = {0};
    oa_error error;
    const oa_json *json = oa_json_parse(oa_encode_text(type, value, &scratch), arena, &error);
    oa_arena_free(&scratch);
    return json;
}
