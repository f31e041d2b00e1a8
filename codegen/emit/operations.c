/* PREFIX_operations.h and .c: each operation's arguments, and the tables that servers and clients share. */
#include "codegen/emit/c.h"

#include "codegen/model/words.h"

oa_str c_describe_operation(const emitter *e, const api_operation *operation)
{
    return oa_str_format(e->arena, "%s: %s %s\n\n%.*s", operation->id.ptr, operation->method, operation->path.ptr,
                         OA_STR_ARG(api_prose(operation->node)));
}

bool c_has_arguments(const api_operation *operation)
{
    return operation->parameters.count > 0 || operation->request_node;
}

bool c_takes_bytes(const api_operation *operation)
{
    return operation->request.media == OA_MEDIA_BYTES || operation->other_media_types.count > 0;
}

void c_body_members(const emitter *e, oa_buf *out, const api_operation *operation)
{
    if (operation->request_node)
        c_member(e, out, operation->request_node, api_c_type(e->api, operation->body.ref), "body");
    if (operation->other_media_types.count > 0)
        oa_buf_puts(out, "    /* In place of `body`, for a body of another media type. */\n    oa_str bytes;\n");
    if (c_takes_bytes(operation))
        oa_buf_puts(out, "    oa_str media_type;\n");
}

static void declare_operation(const emitter *e, oa_buf *out, const api_operation *operation)
{
    oa_buf_putc(out, '\n');
    c_comment(out, 0, c_describe_operation(e, operation));
    oa_buf_printf(out, "extern const oa_operation %s_operation;\n", operation->c_name);
    if (!c_has_arguments(operation)) {
        oa_buf_printf(out, "typedef struct %s_args %s_args; /* It has none: pass NULL. */\n", operation->c_name,
                      operation->c_name);
        return;
    }
    oa_buf_printf(out, "typedef struct %s_args {\n", operation->c_name);
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const api_parameter *parameter = &operation->parameters.items[i];
        c_member(e, out, parameter->node, api_c_type(e->api, parameter->parameter.field.ref), parameter->c_name);
    }
    c_body_members(e, out, operation);
    oa_buf_printf(out, "} %s_args;\n", operation->c_name);
}

static const char *c_content(const emitter *e, oa_content content)
{
    static const char *const media[] = {
        [OA_MEDIA_JSON] = "JSON",
        [OA_MEDIA_NDJSON] = "NDJSON",
        [OA_MEDIA_TEXT] = "TEXT",
        [OA_MEDIA_BYTES] = "BYTES",
    };
    c_braces braces = {.emitter = e};
    c_add(&braces, ".media = OA_MEDIA_%s", media[content.media]);
    c_add(&braces, ".media_type = %s", c_string(e, oa_cstr(content.media_type)));
    c_add(&braces, ".ref = %s", c_ref(e, content.ref));
    return c_close(braces, "");
}

static const char *c_parameter(const emitter *e, const api_parameter *model, const char *owner)
{
    static const char *const styles[] = {
        [OA_STYLE_JSON] = "JSON",   [OA_STYLE_SPREAD] = "SPREAD", [OA_STYLE_DEEP] = "DEEP",
        [OA_STYLE_LABEL] = "LABEL", [OA_STYLE_MATRIX] = "MATRIX",
    };
    const oa_parameter *parameter = &model->parameter;
    c_braces braces = {.emitter = e};
    c_add(&braces, ".in = OA_IN_%s", words_upper(oa_location_name(parameter->in), e->arena));
    if (parameter->style != OA_STYLE_PLAIN)
        c_add(&braces, ".style = OA_STYLE_%s", styles[parameter->style]);
    c_add(&braces, ".field = %s", c_field(e, &parameter->field, owner, (api_member){.c_name = model->c_name}));
    if (parameter->delimiter && (parameter->field.ref.type->accepts & OA_JSON_ARRAY))
        c_add(&braces, ".delimiter = '%c'", parameter->delimiter);
    if (parameter->fallback)
        c_add(&braces, ".fallback = %s", c_json_address(e, parameter->fallback));
    return c_close(braces, "");
}

static void add_arguments(c_braces *braces, const api_operation *operation)
{
    const emitter *e = braces->emitter;
    const char *args = c_format(e, "%s_args", operation->c_name);
    c_braces parameters = {.emitter = e};
    for (size_t i = 0; i < operation->parameters.count; i++)
        c_add(&parameters, "%s", c_parameter(e, &operation->parameters.items[i], args));
    c_add(braces, ".args_size = sizeof(%s)", args);
    c_add_array(braces, "parameters", "parameter_count", "oa_parameter", parameters);
    if (operation->request_node) {
        c_add(braces, ".request = %s", c_content(e, operation->request));
        c_add(braces, ".body = %s", c_field(e, &operation->body, args, (api_member){.c_name = "body"}));
    }
    c_braces others = {.emitter = e};
    for (size_t i = 0; i < operation->other_media_types.count; i++)
        c_add(&others, "%s", c_string(e, operation->other_media_types.items[i]));
    c_add_array(braces, "other_media_types", "other_media_type_count", "char *const", others);
}

static void define_operation(const emitter *e, oa_buf *out, const api_operation *operation)
{
    c_braces responses = {.emitter = e};
    for (size_t i = 0; i < operation->responses.count; i++) {
        const oa_response *response = &operation->responses.items[i].response;
        c_braces one = {.emitter = e};
        c_add(&one, ".status = %d", response->status);
        if (response->content.media != OA_MEDIA_NONE)
            c_add(&one, ".content = %s", c_content(e, response->content));
        c_add(&responses, "%s", c_close(one, ""));
    }

    c_braces braces = {.emitter = e};
    c_add(&braces, ".id = %s", c_string(e, operation->id));
    c_add(&braces, ".method = \"%s\"", operation->method);
    c_add(&braces, ".path = %s", c_string(e, operation->path));
    if (c_has_arguments(operation))
        add_arguments(&braces, operation);
    c_add_array(&braces, "responses", "response_count", "oa_response", responses);
    c_define(out, c_format(e, "const oa_operation %s_operation", operation->c_name), braces);
}

static void define_api(const emitter *e, oa_buf *out)
{
    c_braces operations = {.emitter = e};
    for (size_t i = 0; i < e->api->operations.count; i++)
        c_add(&operations, "&%s_operation", e->api->operations.items[i].c_name);
    c_braces braces = {.emitter = e};
    c_add(&braces, ".title = %s", c_string(e, e->api->title.ptr ? e->api->title : OA_STR("")));
    c_add(&braces, ".version = %s", c_string(e, e->api->version.ptr ? e->api->version : OA_STR("")));
    c_add_array(&braces, "operations", "operation_count", "oa_operation *const", operations);
    c_define(out, c_format(e, "const oa_api %s_api", e->api->prefix), braces);
}

void emit_operations(emitter *e)
{
    const char *includes = c_format(e, "%s\n#include \"oa/operation.h\"", c_header_name(e, "types"));
    oa_buf *header = c_begin_header(e, "operations", "The contract's operations, and their arguments.", includes);
    oa_buf *source =
        c_begin_source(e, "operations", "What each operation takes and answers.", c_header_name(e, "operations"));
    oa_buf_printf(header, "\nextern const oa_api %s_api;\n", e->api->prefix);
    for (size_t i = 0; i < e->api->operations.count; i++) {
        declare_operation(e, header, &e->api->operations.items[i]);
        define_operation(e, source, &e->api->operations.items[i]);
    }
    define_api(e, source);
    c_end_header(header);
}
