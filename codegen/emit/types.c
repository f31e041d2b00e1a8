/* PREFIX_types.h: a C type for each schema. */
#include "codegen/emit/c.h"

static void begin_type(oa_buf *out, const oa_json *schema)
{
    oa_buf_putc(out, '\n');
    c_comment(out, 0, api_prose(schema));
}

static void declare_codec(oa_buf *out, const char *name)
{
    oa_buf_printf(out, "OA_DECLARE_CODEC(%s)\n", name);
}

static void declare_struct(oa_buf *out, const char *name)
{
    if (name)
        oa_buf_printf(out, "typedef struct %s %s;\n", name, name);
}

static void emit_forward_declarations(const emitter *e, oa_buf *out)
{
    oa_buf_putc(out, '\n');
    for (size_t i = 0; i < e->api->types.count; i++) {
        const api_type *type = e->api->types.items[i];
        if (api_is_struct(&type->descriptor) || type->descriptor.kind == OA_KIND_LIST)
            declare_struct(out, type->c_name);
    }
    for (size_t i = 0; i < e->api->collections.count; i++) {
        declare_struct(out, e->api->collections.items[i].c_name);
        declare_struct(out, e->api->collections.items[i].entry_c_name);
    }
}

static void emit_enum(oa_buf *out, const api_type *type)
{
    begin_type(out, type->schema);
    oa_buf_printf(out, "typedef enum %s OA_ENUM_BASE {\n", type->c_name);
    for (size_t i = 0; i < type->descriptor.name_count; i++)
        oa_buf_printf(out, "    %s%s,\n", type->members[i].c_name, i == 0 ? " = 1" : "");
    oa_buf_printf(out, "} %s;\nOA_DECLARE_ENUM(%s)\n", type->c_name, type->c_name);
}

static void emit_list(const emitter *e, oa_buf *out, const api_type *type)
{
    begin_type(out, type->schema);
    oa_buf_printf(out, "struct %s {\n    OA_LIST_OF(%s);\n};\n", type->c_name,
                  api_c_type(e->api, type->descriptor.item));
    declare_codec(out, type->c_name);
}

static void emit_scalar(const emitter *e, oa_buf *out, const api_type *type)
{
    begin_type(out, type->schema);
    oa_buf_printf(out, "typedef %s;\n", c_declare(e, type->c_type, type->c_name));
    declare_codec(out, type->c_name);
}

static void emit_collections(const emitter *e, oa_buf *out)
{
    for (size_t i = 0; i < e->api->collections.count; i++) {
        const api_collection *collection = &e->api->collections.items[i];
        const char *item = collection->entry_c_name ? collection->entry_c_name : api_c_type(e->api, collection->item);
        oa_buf_printf(out, "\nstruct %s {\n    OA_LIST_OF(%s);\n};\n", collection->c_name, item);
    }
}

static void emit_entries(const emitter *e, oa_buf *out)
{
    for (size_t i = 0; i < e->api->collections.count; i++) {
        const api_collection *map = &e->api->collections.items[i];
        if (map->entry_c_name)
            oa_buf_printf(out, "\nstruct %s {\n    oa_str key;\n    %s;\n};\n", map->entry_c_name,
                          c_declare(e, api_c_type(e->api, map->item), "value"));
    }
}

/* How the field is unset, where its C type does not tell. */
static const char *presence_note(const oa_field *field)
{
    if (!field->required)
        return " /* optional */";
    return field->ref.nullable ? " /* null when unset */" : "";
}

/* Returns whether the field has a member. */
static bool emit_field(const emitter *e, oa_buf *out, const oa_field *field, const api_member *member)
{
    if (field->implied) {
        c_comment(out, 4,
                  oa_cstr(c_format(e, "%s is always %s.", field->name.ptr,
                                   oa_json_text(field->ref.type->constant, e->arena).ptr)));
        return false;
    }
    c_comment(out, 4, api_prose(member->schema));
    oa_buf_printf(out, "    %s;%s\n", c_declare(e, api_c_type(e->api, field->ref), member->c_name),
                  presence_note(field));
    if (member->c_extra)
        c_member(e, out, NULL, "bool", member->c_extra);
    return true;
}

static void emit_object(const emitter *e, oa_buf *out, const api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    bool has_members = descriptor->extra.type || oa_type_has_other(descriptor);
    begin_type(out, type->schema);
    oa_buf_printf(out, "struct %s {\n", type->c_name);
    for (size_t i = 0; i < descriptor->field_count; i++)
        has_members |= emit_field(e, out, &descriptor->fields[i], &type->members[i]);
    if (descriptor->extra.type)
        c_member(e, out, NULL, type->extra_c_type, "extra");
    if (oa_type_has_other(descriptor))
        oa_buf_puts(out, "    const oa_json *other; /* the value, if it is no object */\n");
    oa_buf_puts(out, has_members ? "};\n" : "    char unused;\n};\n");
}

static void emit_union(const emitter *e, oa_buf *out, const api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    oa_buf_printf(out, "\ntypedef enum %s_which OA_ENUM_BASE {\n", type->c_name);
    for (size_t i = 0; i < descriptor->variant_count; i++)
        oa_buf_printf(out, "    %s%s,\n", type->members[i].c_extra, i == 0 ? " = 1" : "");
    oa_buf_printf(out, "} %s_which;\n", type->c_name);

    begin_type(out, type->schema);
    oa_buf_printf(out, "struct %s {\n    %s_which which;\n    union {\n", type->c_name, type->c_name);
    for (size_t i = 0; i < descriptor->variant_count; i++)
        oa_buf_printf(out, "        %s;\n",
                      c_declare(e, api_c_type(e->api, descriptor->variants[i].ref), type->members[i].c_name));
    oa_buf_puts(out, "        const oa_json *unrecognized;\n    };\n};\n");
}

static void emit_structs(const emitter *e, oa_buf *out)
{
    for (size_t i = 0; i < e->api->structs.count; i++) {
        const api_type *type = e->api->structs.items[i];
        if (!type->c_name)
            continue;
        if (type->descriptor.kind == OA_KIND_OBJECT)
            emit_object(e, out, type);
        else
            emit_union(e, out, type);
        declare_codec(out, type->c_name);
    }
}

static void emit_named_schema(oa_buf *out, const api_schema *schema)
{
    if (schema->is_alias) {
        const char *target = api_type_of(schema->ref)->c_name;
        begin_type(out, schema->schema);
        oa_buf_printf(out, "typedef %s %s;\n#define %s_descriptor %s_descriptor\nOA_DECLARE_CODEC(%s)\n", target,
                      schema->c_name, schema->c_name, target, schema->c_name);
    }
    if (schema->embedded_c_name)
        oa_buf_printf(out, "\n/* The JSON Schema of %s. */\nextern const oa_json %s;\n", schema->c_name,
                      schema->embedded_c_name);
}

void emit_types_header(emitter *e)
{
    oa_buf *out =
        c_begin_header(e, "types", "The contract's schemas. oa/type.h says how a field is held.", "\"oa/codec.h\"");
    api_type_list types = e->api->types;
    emit_forward_declarations(e, out);
    for (size_t i = 0; i < types.count; i++)
        if (types.items[i]->c_name && types.items[i]->descriptor.kind == OA_KIND_ENUM)
            emit_enum(out, types.items[i]);
    for (size_t i = 0; i < types.count; i++) {
        const api_type *type = types.items[i];
        if (type->c_name && type->descriptor.kind == OA_KIND_LIST)
            emit_list(e, out, type);
        else if (type->c_name && type->c_type != type->c_name)
            emit_scalar(e, out, type);
    }
    emit_collections(e, out);
    emit_structs(e, out);
    emit_entries(e, out);
    for (size_t i = 0; i < e->api->schemas.count; i++)
        emit_named_schema(out, &e->api->schemas.items[i]);
    c_end_header(out);
}
