#include "codegen/emit/surface.h"

#include "codegen/emit/c.h"
#include "codegen/emit/js/js.h"

typedef struct survey {
    emitter *emitter;
    surface names;
} survey;

OA_PRINTF(3, 4) static void add(survey *s, const oa_json *at, const char *format, ...)
{
    oa_buf line = {.arena = s->emitter->arena};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&line, format, arguments);
    va_end(arguments);
    OA_APPEND(line.arena, &s->names, {.line = oa_buf_str(&line), .at = at});
}

static const char *quoted(const survey *s, oa_str wire_name)
{
    return js_string(wire_name, s->emitter->arena);
}

static const char *held(const survey *s, oa_ref ref)
{
    return ref.type ? api_c_type(s->emitter->api, ref) : "nothing";
}

static void add_fields(survey *s, const api_type *type)
{
    for (size_t i = 0; i < type->descriptor.field_count; i++) {
        const oa_field *field = &type->descriptor.fields[i];
        const api_member *member = &type->members[i];
        if (!field->implied)
            add(s, member->schema, "%s.%s: %s for %s", type->c_name, member->c_name, held(s, field->ref),
                quoted(s, field->name));
        if (member->c_extra)
            add(s, member->schema, "%s.%s: bool for null in %s", type->c_name, member->c_extra, quoted(s, field->name));
    }
    if (type->descriptor.extra.type)
        add(s, type->schema, "%s.extra: %s", type->c_name, type->extra_c_type);
    if (oa_type_has_other(&type->descriptor))
        add(s, type->schema, "%s.other: const oa_json *", type->c_name);
}

static void add_type(survey *s, const api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    add_fields(s, type);
    for (size_t i = 0; i < descriptor->name_count; i++)
        add(s, type->schema, "%s: %s for %s", type->members[i].c_name, type->c_name, quoted(s, descriptor->names[i]));
    for (size_t i = 0; i < descriptor->variant_count; i++)
        add(s, type->members[i].schema, "%s.%s: %s when %s", type->c_name, type->members[i].c_name,
            held(s, descriptor->variants[i].ref), type->members[i].c_extra);
    if (descriptor->kind == OA_KIND_LIST)
        add(s, type->schema, "%s: a list of %s", type->c_name, held(s, descriptor->item));
    else if (type->c_type != type->c_name)
        add(s, type->schema, "%s: %s", type->c_name, type->c_type);
}

static void add_replies(survey *s, const api_operation *operation)
{
    for (size_t i = 0; i < operation->responses.count; i++) {
        const api_response *reply = &operation->responses.items[i];
        oa_content content = reply->response.content;
        add(s, reply->node, "%s: %s, in the member %s", reply->c_name, held(s, content.ref), reply->client_member);
        if (content.media == OA_MEDIA_NDJSON)
            add(s, reply->node, "%s.%s: a callback", operation->client.stream, reply->client_member);
    }
}

static void add_operation(survey *s, const api_operation *operation)
{
    const char *name = operation->c_name;
    add(s, operation->node, "%s: %s %s", name, operation->method, quoted(s, operation->path));
    add(s, operation->node, "%s: gives %s%s", operation->client.call, operation->client.result,
        c_has_stream(operation) ? ", and takes a stream" : "");
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const api_parameter *own = &operation->parameters.items[i];
        const oa_field *field = &own->parameter.field;
        add(s, own->node ? own->node : operation->node, "%s_args.%s: %s for the %s parameter %s", name, own->c_name,
            held(s, field->ref), oa_location_name(own->parameter.in), quoted(s, field->name));
    }
    if (operation->request_node)
        add(s, operation->request_node, "%s_args.body: %s", name, held(s, operation->body.ref));
    add_replies(s, operation);
}

static void add_method(survey *s, const char *class_name, const js_method *method)
{
    const api_operation *operation = method->operation;
    add(s, operation->node, "%s.%s: JavaScript for %s", class_name, method->name, operation->c_name);
    if (method->pager)
        add(s, operation->node, "%s.%s: JavaScript for the pages of %s", class_name, method->pager->name,
            operation->c_name);
    if (method->arguments_type)
        add(s, operation->node, "%s: JavaScript for %s_args", method->arguments_type, operation->c_name);
    for (size_t i = 0; i < operation->parameters.count; i++)
        add(s, operation->node, "%s[%s]: JavaScript for %s", method->arguments_type, quoted(s, method->keys[i]),
            operation->parameters.items[i].c_name);
}

static void add_javascript(survey *s)
{
    const api *contract = s->emitter->api;
    js_client client = js_name(s->emitter);
    for (size_t i = 0; i < contract->types.count; i++) {
        const api_type *type = contract->types.items[i];
        if (js_name_of(&client, type))
            add(s, type->schema, "%s: JavaScript for %s", js_name_of(&client, type), type->c_name);
    }
    for (size_t i = 0; i < contract->schemas.count; i++) {
        const api_schema *alias = &contract->schemas.items[i];
        if (alias->is_alias)
            add(s, alias->schema, "%s: JavaScript for %s", js_name_of(&client, alias), alias->c_name);
    }
    for (size_t i = 0; i < contract->operations.count; i++)
        add_method(s, client.class_name, &client.methods[i]);
}

surface surface_of(emitter *e)
{
    const api *contract = e->api;
    survey s = {.emitter = e};
    for (size_t i = 0; i < contract->schemas.count; i++) {
        const api_schema *named = &contract->schemas.items[i];
        add(&s, named->schema, "%s: the schema %s", named->c_name, quoted(&s, named->name));
        if (named->embedded_c_name)
            add(&s, named->schema, "%s: the text of %s", named->embedded_c_name, named->c_name);
    }
    for (size_t i = 0; i < contract->types.count; i++)
        if (contract->types.items[i]->c_name)
            add_type(&s, contract->types.items[i]);
    for (size_t i = 0; i < contract->operations.count; i++)
        add_operation(&s, &contract->operations.items[i]);
    if (contract->operations.count > 0)
        add_javascript(&s);
    return s.names;
}
