/* The section of one operation. */
#include "codegen/emit/c.h"
#include "codegen/emit/reference/reference.h"

static const char *text_of(const emitter *e, const oa_json *object, const char *key)
{
    return markdown_code(oa_json_string(oa_json_get(object, key)), e->arena);
}

/* Any one of the requirements will do, and each needs all of its schemes. */
void reference_write_security(const emitter *e, oa_buf *out, const char *lead, const oa_json *requirements)
{
    if (!requirements)
        return;
    oa_json_array alternatives = oa_json_items(requirements);
    oa_buf_printf(out, "\n%s: %s", lead, alternatives.count == 0 ? "none" : "");
    for (size_t i = 0; i < alternatives.count; i++) {
        oa_json_object schemes = oa_json_members(&alternatives.items[i]);
        oa_buf_printf(out, "%s%s", i > 0 ? ", or " : "", schemes.count == 0 ? "none" : "");
        for (size_t j = 0; j < schemes.count; j++)
            oa_buf_printf(out, "%s[%s](#credentials)", j > 0 ? " and " : "",
                          markdown_code(schemes.members[j].key, e->arena));
    }
    oa_buf_puts(out, ".\n");
}

static void write_parameter(const emitter *e, oa_buf *out, int indent, const api_parameter *parameter)
{
    const oa_field *field = &parameter->parameter.field;
    reference_entry entry = {
        .label = c_format(e, "**%s**", markdown_code(field->name, e->arena)),
        .ref = field->ref,
        .note =
            c_format(e, "%sin the %s", field->required ? "required, " : "", oa_location_name(parameter->parameter.in)),
        .node = parameter->node,
    };
    reference_write_entry(e, out, indent, entry);
}

/* JSON goes without saying, and bytes have no type to speak of. */
static reference_entry entry_for(const emitter *e, const char *label, oa_content content, const oa_json *node)
{
    reference_entry entry = {.label = label, .node = node};
    if (content.media != OA_MEDIA_BYTES)
        entry.ref = content.ref;
    if (content.media_type && strcmp(content.media_type, "application/json") != 0)
        entry.note = c_format(e, "%sas %s", content.media == OA_MEDIA_NDJSON ? "one to a line, " : "",
                              markdown_code(oa_cstr(content.media_type), e->arena));
    return entry;
}

static void write_request(const emitter *e, oa_buf *out, const api_operation *operation)
{
    if (!c_has_arguments(operation))
        return;
    oa_buf_puts(out, "\n**Request**\n\n");
    for (size_t i = 0; i < operation->parameters.count; i++)
        write_parameter(e, out, 0, &operation->parameters.items[i]);
    const char *label = operation->body.required ? "**Body**" : "**Optional body**";
    if (operation->request_node)
        reference_write_entry(e, out, 0, entry_for(e, label, operation->request, operation->request_node));
}

static const char *status_label(const emitter *e, int status)
{
    if (status == 0)
        return "**Otherwise**";
    return c_format(e, "**%d%s**", status, status < 10 ? "XX" : "");
}

static void write_replies(const emitter *e, oa_buf *out, const api_operation *operation)
{
    oa_buf_puts(out, "\n**Replies**\n\n");
    for (size_t i = 0; i < operation->responses.count; i++) {
        const api_response *reply = &operation->responses.items[i];
        const oa_json *node = reply->node == operation->node ? NULL : reply->node;
        const char *label = status_label(e, reply->response.status);
        reference_write_entry(e, out, 0, entry_for(e, label, reply->response.content, node));
        for (size_t j = 0; j < reply->headers.count; j++)
            write_parameter(e, out, 2, &reply->headers.items[j]);
    }
}

static void write_paging(const emitter *e, oa_buf *out, const oa_json *rules)
{
    if (!rules)
        return;
    bool is_alone = oa_str_is(oa_json_string(oa_json_get(rules, "continuation_request")), "cursor_only");
    oa_buf_printf(out, "\nPages: the items are in %s. For the next page, send the reply's %s as %s, %s.\n",
                  text_of(e, rules, "items_property"), text_of(e, rules, "cursor_property"),
                  text_of(e, rules, "cursor_parameter"), is_alone ? "and nothing else" : "with the same search");
}

void reference_write_operation(const emitter *e, oa_buf *out, const api_operation *operation)
{
    const oa_json *node = operation->node;
    markdown_heading(out, 3, operation->c_name, operation->id);
    oa_buf_printf(out, "\n%s%s\n",
                  markdown_code(oa_str_format(e->arena, "%s %s", operation->method, operation->path.ptr), e->arena),
                  oa_json_is_true(oa_json_get(node, "deprecated")) ? " (deprecated)" : "");
    oa_str description = reference_description(node);
    markdown_paragraph(out, description.len > 0 ? description : oa_json_string(oa_json_get(node, "summary")));
    reference_write_security(e, out, "Credentials", oa_json_get(node, "security"));
    write_paging(e, out, oa_json_get(node, "x-polylogue-page"));
    write_request(e, out, operation);
    write_replies(e, out, operation);
}
