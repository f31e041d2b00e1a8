/* js/PREFIX.js: a table of the operations, and a class with a method for each. */
#include "codegen/emit/c.h"
#include "codegen/emit/js/js.h"

static const char *const media_names[] = {
    [OA_MEDIA_NONE] = "\"any\"",  [OA_MEDIA_JSON] = "\"json\"",   [OA_MEDIA_NDJSON] = "\"ndjson\"",
    [OA_MEDIA_TEXT] = "\"text\"", [OA_MEDIA_BYTES] = "\"bytes\"",
};

static const char *const style_names[] = {
    [OA_STYLE_JSON] = "json",   [OA_STYLE_SPREAD] = "spread", [OA_STYLE_DEEP] = "deep",
    [OA_STYLE_LABEL] = "label", [OA_STYLE_MATRIX] = "matrix",
};

static void write_parameter(oa_buf *out, const oa_parameter *parameter, oa_str key)
{
    oa_buf_printf(out, "      { name: %s", js_string(parameter->field.name, out->arena));
    if (!oa_str_equal(key, parameter->field.name))
        oa_buf_printf(out, ", key: %s", js_string(key, out->arena));
    oa_buf_printf(out, ", in: \"%s\"", oa_location_name(parameter->in));
    if (parameter->field.required)
        oa_buf_puts(out, ", required: true");
    if (parameter->style != OA_STYLE_PLAIN)
        oa_buf_printf(out, ", style: \"%s\"", style_names[parameter->style]);
    if (parameter->delimiter && (parameter->field.ref.type->accepts & OA_JSON_ARRAY) &&
        (parameter->in == OA_IN_QUERY || parameter->delimiter != ','))
        oa_buf_printf(out, ", delimiter: \"%c\"", parameter->delimiter);
    oa_buf_puts(out, " },\n");
}

static void add_item(oa_buf *list, const char *item)
{
    oa_buf_printf(list, "%s%s", list->len > 0 ? ", " : "", item);
}

static void write_replies(oa_buf *out, const api_operation *operation)
{
    oa_buf reads = {.arena = out->arena};
    oa_buf failures = {.arena = out->arena};
    for (size_t i = 0; i < operation->responses.count; i++) {
        const api_response *response = &operation->responses.items[i];
        const char *media = media_names[response->response.content.media];
        if (js_is_result(operation, response) && !strstr(oa_buf_str(&reads).ptr, media))
            add_item(&reads, media);
        if (js_is_failure(operation, i))
            add_item(&failures, js_status(response->response.status, out->arena));
    }
    oa_buf_printf(out, "    reads: [%s],\n", reads.len > 0 ? oa_buf_str(&reads).ptr : media_names[OA_MEDIA_NONE]);
    if (failures.len > 0)
        oa_buf_printf(out, "    failures: [%s],\n", oa_buf_str(&failures).ptr);
}

static void write_operation(oa_buf *out, const js_method *method)
{
    const api_operation *operation = method->operation;
    oa_buf_printf(out, "  %s: {\n    name: \"%s\",\n    method: \"%s\",\n    path: %s,\n", method->name, method->name,
                  operation->method, js_string(operation->path, out->arena));
    if (operation->parameters.count > 0) {
        oa_buf_puts(out, "    parameters: [\n");
        for (size_t i = 0; i < operation->parameters.count; i++)
            write_parameter(out, &operation->parameters.items[i].parameter, method->keys[i]);
        oa_buf_puts(out, "    ],\n");
    }
    if (operation->request_node)
        oa_buf_printf(out, "    body: { media: %s, type: %s%s },\n", media_names[operation->request.media],
                      js_string(oa_cstr(operation->request.media_type), out->arena),
                      operation->body.required ? ", required: true" : "");
    write_replies(out, operation);
    oa_buf_puts(out, "  },\n");
}

static void write_paging(oa_buf *out, const js_pager *pager)
{
    oa_buf_printf(out, "\nconst %sPaging = ", pager->name);
    oa_json_write_indented(out, pager->rules);
    oa_buf_puts(out, ";\n");
}

static void write_method(oa_buf *out, const js_method *method)
{
    oa_buf_printf(out, "\n  %s(args, options) {\n    return this.#transport.%s(operations.%s, args, options);\n  }\n",
                  method->name, js_is_stream(method->operation) ? "stream" : "call", method->name);
    if (method->pager)
        oa_buf_printf(out,
                      "\n  %s(args, options) {\n"
                      "    return oa.paginate(%sPaging, (page) => this.%s(page, options), args);\n  }\n",
                      method->pager->name, method->pager->name, method->name);
}

void js_emit_module(const js_client *self)
{
    const api *contract = self->emitter->api;
    const js_method *end = self->methods + contract->operations.count;
    oa_buf *out = js_begin(self, "js", "The JavaScript client. Its methods are described in the .d.ts file beside it.");
    oa_buf_puts(out, "\nexport { ApiError, ConnectionError, ReplyError, isApiError, parseJson, stringifyJson } from "
                     "\"./oa/index.js\";\n\nconst operations = {\n");
    for (const js_method *method = self->methods; method < end; method++)
        write_operation(out, method);
    oa_buf_puts(out, "};\n");
    for (const js_method *method = self->methods; method < end; method++)
        if (method->pager)
            write_paging(out, method->pager);

    oa_buf_printf(out,
                  "\nexport class %s {\n  #transport;\n\n"
                  "  constructor(options) {\n    this.#transport = new oa.Transport(%s, options);\n  }\n",
                  self->class_name, js_string(emit_server_url(self->emitter, 0), self->arena));
    for (const js_method *method = self->methods; method < end; method++)
        write_method(out, method);
    oa_buf_puts(out, "}\n");
}
