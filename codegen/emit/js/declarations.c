/* js/PREFIX.d.ts: the client's methods, their arguments and their failures. */
#include "codegen/emit/c.h"
#include "codegen/emit/js/js.h"

#define NO_CONTENT 204

static const char *arguments_of(const js_client *self, const js_method *method)
{
    const api_operation *operation = method->operation;
    bool is_needed = operation->request_node && operation->body.required;
    for (size_t i = 0; i < operation->parameters.count; i++)
        is_needed |= operation->parameters.items[i].parameter.field.required;
    return c_format(self->emitter, "args%s: %s", is_needed ? "" : "?",
                    method->arguments_type ? method->arguments_type : "oa.NoArguments");
}

static const char *result_of(const js_client *self, const oa_response *response, int indent)
{
    switch (response->content.media) {
    case OA_MEDIA_NONE:
        return response->status == NO_CONTENT ? "undefined" : "unknown";
    case OA_MEDIA_BYTES:
        return "oa.RawReply";
    default:
        return js_type(self, response->content.ref, indent);
    }
}

static const char *return_type(const js_client *self, const api_operation *operation)
{
    bool is_stream = js_is_stream(operation);
    oa_str_list results = {0};
    for (size_t i = 0; i < operation->responses.count; i++) {
        const api_response *response = &operation->responses.items[i];
        if (!js_is_result(operation, response))
            continue;
        const char *type = result_of(self, &response->response, JS_INDENT);
        if (response->response.content.media == OA_MEDIA_NDJSON && !is_stream)
            type = c_format(self->emitter, "oa.Lines<%s>", type);
        OA_APPEND(self->arena, &results, oa_cstr(type));
    }
    return c_format(self->emitter, "%s<%s>", is_stream ? "oa.Stream" : "Promise",
                    results.count > 0 ? js_either(self, results, JS_INDENT) : "unknown");
}

static const char *any_of(const js_client *self, const oa_ref *refs, size_t count)
{
    oa_str_list options = {0};
    for (size_t i = 0; i < count; i++)
        OA_APPEND(self->arena, &options, oa_cstr(js_type(self, refs[i], JS_INDENT)));
    return js_either(self, options, JS_INDENT);
}

static void declare_pager(const js_client *self, oa_buf *out, const js_method *method)
{
    const js_pager *pager = method->pager;
    oa_buf_printf(out, "\n  /** The pages of {@link %s}, one after another. */\n", method->name);
    oa_buf_printf(out, "  %s(args: %s, options?: oa.CallOptions): oa.Pages<%s, %s>;\n", pager->name,
                  method->arguments_type, any_of(self, pager->items.items, pager->items.count),
                  any_of(self, pager->replies.items, pager->replies.count));
}

static void declare_class(const js_client *self, oa_buf *out)
{
    const api *contract = self->emitter->api;
    oa_buf_putc(out, '\n');
    js_doc(out, 0, NULL, oa_json_get(contract->root, "info"));
    oa_buf_printf(out, "export declare class %s {\n  constructor(options?: oa.ClientOptions);\n", self->class_name);
    for (const js_method *method = self->methods; method < self->methods + contract->operations.count; method++) {
        const api_operation *operation = method->operation;
        oa_buf_putc(out, '\n');
        js_doc(out, JS_INDENT, c_format(self->emitter, "`%s %s`", operation->method, operation->path.ptr),
               operation->node);
        oa_buf_printf(out, "  %s(%s, options?: oa.CallOptions): %s;\n", method->name, arguments_of(self, method),
                      return_type(self, operation));
        if (method->pager)
            declare_pager(self, out, method);
    }
    oa_buf_puts(out, "}\n");
}

static const char *or_undefined(const js_client *self, const char *type, bool required)
{
    return required || strcmp(type, "unknown") == 0 ? type : c_format(self->emitter, "%s | undefined", type);
}

static void declare_arguments(const js_client *self, oa_buf *out, const js_method *method)
{
    const api_operation *operation = method->operation;
    oa_buf_printf(out, "\nexport type %s = {\n", method->arguments_type);
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const api_parameter *parameter = &operation->parameters.items[i];
        const oa_field *field = &parameter->parameter.field;
        const char *type = js_type(self, field->ref, JS_INDENT);
        js_doc(out, JS_INDENT, NULL, parameter->node);
        js_member(out, JS_INDENT, method->keys[i], field->required, or_undefined(self, type, field->required));
    }
    if (operation->request_node) {
        bool required = operation->body.required;
        bool is_bytes = operation->request.media == OA_MEDIA_BYTES;
        const char *type = is_bytes ? "oa.Bytes" : js_type(self, operation->request.ref, JS_INDENT);
        js_doc(out, JS_INDENT, NULL, operation->request_node);
        js_member(out, JS_INDENT, OA_STR("body"), required, or_undefined(self, type, required));
    }
    oa_buf_puts(out, "};\n");
}

/* A status with several media types has several responses, with any JSON first. */
static void declare_failures(const js_client *self, oa_buf *out, const js_method *method)
{
    const api_operation *operation = method->operation;
    oa_buf statuses = {.arena = self->arena};
    for (size_t i = 0; i < operation->responses.count; i++) {
        const oa_response *response = &operation->responses.items[i].response;
        if (!js_is_failure(operation, i))
            continue;
        bool is_typed = response->content.media == OA_MEDIA_JSON || response->content.media == OA_MEDIA_TEXT;
        js_doc(&statuses, 2 * JS_INDENT, NULL, operation->responses.items[i].node);
        oa_buf_printf(&statuses, "    %s: %s;\n", js_status(response->status, self->arena),
                      is_typed ? js_type(self, response->content.ref, 2 * JS_INDENT) : "unknown");
    }
    const char *type = statuses.len > 0 ? c_format(self->emitter, "{\n%s  }", oa_buf_str(&statuses).ptr) : "unknown";
    js_member(out, JS_INDENT, oa_cstr(method->name), true, type);
}

void js_emit_declarations(const js_client *self)
{
    size_t count = self->emitter->api->operations.count;
    oa_buf *out = js_begin(self, "d.ts", "The types of the JavaScript client.");
    oa_buf_puts(out, "\nexport { ApiError, ConnectionError, ReplyError, parseJson, stringifyJson } from "
                     "\"./oa/index.js\";\n"
                     "export type { CallOptions, ClientOptions } from \"./oa/index.js\";\n"
                     "export declare const isApiError: oa.ErrorGuard<OperationErrors>;\n");
    declare_class(self, out);
    for (size_t i = 0; i < count; i++)
        if (self->methods[i].arguments_type)
            declare_arguments(self, out, &self->methods[i]);

    oa_buf_puts(out, "\n/** The body of each documented failure, by method and status. */\n"
                     "export type OperationErrors = {\n");
    for (size_t i = 0; i < count; i++)
        declare_failures(self, out, &self->methods[i]);
    oa_buf_puts(out, "};\n");
    js_emit_types(self, out);
}
