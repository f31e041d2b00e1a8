/* Lists of members, and the section of each named schema. */
#include "codegen/emit/c.h"
#include "codegen/emit/reference/reference.h"

#include <stdlib.h>

#define LIST_INDENT 2

static const char *variant_label(const emitter *e, const oa_type *type, const oa_variant *variant)
{
    oa_buf label = {.arena = e->arena};
    for (size_t i = 0; i < variant->tag_count; i++) {
        oa_str value = oa_json_text(&(oa_json){.kind = OA_JSON_STRING, .string = variant->tags[i]}, e->arena);
        oa_str pair = oa_str_format(e->arena, "%.*s: %s", OA_STR_ARG(type->tag), value.ptr);
        oa_buf_printf(&label, "%s%s", i > 0 ? " or " : "", markdown_code(pair, e->arena));
    }
    return variant->tag_count > 0 ? oa_buf_str(&label).ptr : NULL;
}

static void write_members(const emitter *e, oa_buf *out, int indent, const api_type *type);

static void write_unless_named(const emitter *e, oa_buf *out, int indent, oa_ref ref)
{
    if (ref.type && !reference_has_section(api_type_of(ref)))
        write_members(e, out, indent, api_type_of(ref));
}

static void write_variants(const emitter *e, oa_buf *out, int indent, const api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    for (size_t i = 0; i < descriptor->variant_count; i++) {
        const oa_variant *variant = &descriptor->variants[i];
        reference_entry entry = {variant_label(e, descriptor, variant), variant->ref, .node = type->members[i].schema};
        reference_write_entry(e, out, indent, entry);
    }
}

/* Of a schema with both properties and alternatives, the model holds one as the shape and the other as a check. */
static void write_other_half(const emitter *e, oa_buf *out, int indent, const api_type *type)
{
    for (size_t i = 0; i < type->rules.all_of.count && api_is_struct(&type->descriptor); i++) {
        oa_ref check = type->rules.all_of.items[i];
        bool says_more = api_is_struct(check.type) && check.type->kind != type->descriptor.kind;
        if (says_more && !strstr(reference_phrase(e, check), "any JSON"))
            reference_write_entry(e, out, indent, (reference_entry){.label = "And also", .ref = check});
    }
}

static void write_members(const emitter *e, oa_buf *out, int indent, const api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    for (size_t i = 0; i < descriptor->field_count; i++) {
        const oa_field *field = &descriptor->fields[i];
        reference_entry entry = {
            .label = c_format(e, "**%s**", markdown_code(field->name, e->arena)),
            .ref = field->ref,
            .note = field->required ? "required" : NULL,
            .node = type->members[i].schema,
        };
        reference_write_entry(e, out, indent, entry);
    }
    if (reference_lists_variants(type))
        write_variants(e, out, indent, type);
    if (descriptor->field_count == 0)
        write_unless_named(e, out, indent, descriptor->kind == OA_KIND_LIST ? descriptor->item : descriptor->extra);
    else if (descriptor->extra.type && descriptor->extra.type->accepts != OA_JSON_ANY)
        reference_write_entry(e, out, indent, (reference_entry){.label = "Any other member", .ref = descriptor->extra});
    write_other_half(e, out, indent, type);
}

static const char *facts_of(const emitter *e, reference_entry entry)
{
    oa_buf facts = {.arena = e->arena};
    if (entry.ref.type)
        oa_buf_printf(&facts, ", %s", reference_phrase(e, entry.ref));
    if (entry.note)
        oa_buf_printf(&facts, ", %s", entry.note);
    if (entry.ref.type && !reference_has_section(api_type_of(entry.ref)))
        reference_add_limits(&facts, api_type_of(entry.ref));
    reference_add_annotations(&facts, entry.node);
    return facts.len > 0 ? oa_buf_str(&facts).ptr + strlen(", ") : NULL;
}

void reference_write_entry(const emitter *e, oa_buf *out, int indent, reference_entry entry)
{
    const char *facts = facts_of(e, entry);
    oa_str description = reference_description(entry.node);
    oa_buf_printf(out, "%*s- ", indent, "");
    if (entry.label && facts)
        oa_buf_printf(out, "%s (%s)", entry.label, facts);
    else
        oa_buf_puts(out, entry.label ? entry.label : facts);
    oa_buf_puts(out, description.len > 0 ? ": " : "");
    markdown_prose(out, indent + LIST_INDENT, description);
    oa_buf_putc(out, '\n');
    write_unless_named(e, out, indent + LIST_INDENT, entry.ref);
}

static void write_schema(const emitter *e, oa_buf *out, const api_type *type)
{
    markdown_heading(out, 3, type->c_name, reference_title(e, type));
    markdown_paragraph(out, reference_description(type->schema));
    oa_buf_printf(out, "\nType: %s", reference_shape(e, type));
    reference_add_limits(out, type);
    reference_add_annotations(out, type->schema);
    oa_buf_puts(out, ".\n");
    oa_buf members = {.arena = e->arena};
    write_members(e, &members, 0, type);
    if (members.len > 0)
        oa_buf_printf(out, "\n%s", oa_buf_str(&members).ptr);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const api_type *const *)a)->c_name, (*(const api_type *const *)b)->c_name);
}

void reference_write_schemas(const emitter *e, oa_buf *out)
{
    api_type_list named = {0};
    for (size_t i = 0; i < e->api->types.count; i++)
        if (reference_has_section(e->api->types.items[i]))
            OA_APPEND(e->arena, &named, e->api->types.items[i]);
    if (named.count == 0)
        return;
    qsort(named.items, named.count, sizeof *named.items, by_name);

    markdown_heading(out, 2, NULL, OA_STR("Schemas"));
    for (size_t i = 0; i < named.count; i++)
        oa_buf_printf(out, "\n%s%s", reference_link(e, named.items[i]), i + 1 < named.count ? "," : ".\n");
    for (size_t i = 0; i < named.count; i++)
        write_schema(e, out, named.items[i]);
    for (size_t i = 0; i < e->api->schemas.count; i++) {
        const api_schema *alias = &e->api->schemas.items[i];
        if (!alias->is_alias)
            continue;
        markdown_heading(out, 3, alias->c_name, alias->name);
        markdown_paragraph(out, reference_description(alias->schema));
        oa_buf_printf(out, "\nType: %s.\n", reference_phrase(e, alias->ref));
    }
}
