/* PREFIX_server.h and .c: each handler's prototype and replies, and the route table. */
#include "codegen/emit/c.h"

#include <ctype.h>

/* A parameter with a default is never absent, so its handler gets it bare. */
static bool is_unboxed(const oa_parameter *parameter)
{
    oa_kind kind = parameter->field.ref.type->kind;
    return parameter->fallback && (kind == OA_KIND_BOOL || kind == OA_KIND_INTEGER || kind == OA_KIND_NUMBER);
}

static void emit_call(const emitter *e, oa_buf *out, const api_operation *operation)
{
    oa_buf_printf(out, "typedef struct %s_call {\n", operation->c_name);
    oa_buf_puts(out, "    oa_exchange *exchange;\n    oa_arena *arena;\n    void *context;\n    oa_error error;\n");
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const api_parameter *parameter = &operation->parameters.items[i];
        oa_ref ref = parameter->parameter.field.ref;
        ref.boxed &= !is_unboxed(&parameter->parameter);
        c_member(e, out, parameter->node, api_c_type(e->api, ref), parameter->c_name);
    }
    c_body_members(e, out, operation);
    oa_buf_printf(out, "} %s_call;\n\nint %s(%s_call *call);\n", operation->c_name, operation->c_name,
                  operation->c_name);
}

/* The pieces that a response's functions are made of. */
typedef struct reply {
    const char *parameters; /* all but the body */
    const char *arguments;
    const char *body_parameter;
    const char *body_argument;
} reply;

static reply plan_reply(const emitter *e, const api_operation *operation, size_t index)
{
    const oa_response *response = &operation->responses.items[index].response;
    bool is_exact = response->status >= 100;
    reply plan = {
        .parameters = c_format(e, "%s_call *call%s", operation->c_name, is_exact ? "" : ", int status"),
        .arguments = c_format(e, "call->exchange, %s, &%s_operation.responses[%zu].content",
                              is_exact ? c_format(e, "%d", response->status) : "status", operation->c_name, index),
        .body_parameter = "",
        .body_argument = "NULL",
    };
    oa_ref ref = response->content.ref;
    if (!ref.type)
        return plan;
    if (api_is_struct(ref.type) || ref.type->kind == OA_KIND_LIST) {
        plan.body_parameter = c_format(e, ", const %s *body", api_type_of(ref)->c_type);
        plan.body_argument = ref.boxed && api_is_struct(ref.type) ? "&body" : "body";
    } else {
        plan.body_parameter = c_format(e, ", %s", c_declare(e, api_c_type(e->api, ref), "body"));
        plan.body_argument = "&body";
    }
    return plan;
}

static void emit_reply(const emitter *e, oa_buf *out, const api_operation *operation, size_t index)
{
    const api_response *response = &operation->responses.items[index];
    reply plan = plan_reply(e, operation, index);
    oa_buf_putc(out, '\n');
    c_comment(out, 0, response->node != operation->node ? api_prose(response->node) : (oa_str){0});
    if (response->response.content.media != OA_MEDIA_NDJSON) {
        oa_buf_printf(out, "static inline int %s(%s%s)\n{\n    return oa_reply(%s, %s);\n}\n", response->c_name,
                      plan.parameters, plan.body_parameter, plan.arguments, plan.body_argument);
        return;
    }
    oa_buf_printf(out, "static inline bool %s_send(%s%s)\n{\n    return oa_stream_send(%s, %s);\n}\n", response->c_name,
                  plan.parameters, plan.body_parameter, plan.arguments, plan.body_argument);
    oa_buf_printf(out, "\nstatic inline int %s_end(%s)\n{\n    return oa_stream_end(%s);\n}\n", response->c_name,
                  plan.parameters, plan.arguments);
}

/* The function is named for the operationId, so that the linker names it when its handler is missing. */
static const char *thunk_name(const emitter *e, const api_operation *operation)
{
    for (size_t i = 0; i < operation->id.len; i++)
        if (!isascii(operation->id.ptr[i]) || (!isalnum(operation->id.ptr[i]) && operation->id.ptr[i] != '_'))
            return c_format(e, "oa_route_%s", operation->c_name);
    return c_format(e, "oa_route_of_%s", operation->id.ptr);
}

static void emit_thunk(const emitter *e, oa_buf *out, const api_operation *operation)
{
    oa_buf_printf(out, "\nstatic int %s(oa_exchange *exchange, void *bound)\n{\n", thunk_name(e, operation));
    if (c_has_arguments(operation))
        oa_buf_printf(out, "    const %s_args *args = bound;\n", operation->c_name);
    else
        oa_buf_puts(out, "    (void)bound;\n");
    oa_buf_printf(out, "    return %s(&(%s_call){\n", operation->c_name, operation->c_name);
    oa_buf_puts(out, "        .exchange = exchange,\n        .arena = oa_exchange_arena(exchange),\n"
                     "        .context = oa_exchange_context(exchange),\n");
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const api_parameter *parameter = &operation->parameters.items[i];
        oa_buf_printf(out, "        .%s = args->%s%s,\n", parameter->c_name, parameter->c_name,
                      is_unboxed(&parameter->parameter) ? ".value" : "");
    }
    if (operation->other_media_types.count > 0)
        oa_buf_puts(out, "        .bytes = oa_exchange_other_body(exchange),\n");
    if (c_takes_bytes(operation))
        oa_buf_puts(out, "        .media_type = oa_exchange_media_type(exchange),\n");
    oa_buf_printf(out, "%s    });\n}\n", operation->request_node ? "        .body = args->body,\n" : "");
}

static void emit_routes(emitter *e)
{
    oa_buf *out = c_begin_source(e, "server", "The route table, which ties each operation to its handler.",
                                 c_header_name(e, "server"));
    c_braces routes = {.emitter = e};
    for (size_t i = 0; i < e->api->operations.count; i++) {
        const api_operation *operation = &e->api->operations.items[i];
        if (oa_str_list_contains(e->unbuilt, operation->id))
            continue;
        emit_thunk(e, out, operation);
        c_add(&routes, "{.operation = &%s_operation, .serve = %s}", operation->c_name, thunk_name(e, operation));
    }
    c_braces route_table = {.emitter = e};
    c_add(&route_table, ".api = &%s_api", e->api->prefix);
    c_add_array(&route_table, "routes", "route_count", "oa_route", routes);
    c_define(out, c_format(e, "const oa_route_table %s_routes", e->api->prefix), route_table);
}

void emit_server(emitter *e)
{
    const char *includes = c_format(e, "%s\n#include \"oa/exchange.h\"", c_header_name(e, "operations"));
    oa_buf *out = c_begin_header(e, "server",
                                 "A handler for each operation, which is yours to write, and its replies.\n\n"
                                 "A handler's arguments are valid, and live in the call's arena, as may anything else. "
                                 "It frees nothing, and returns what its reply function returned.",
                                 includes);
    oa_buf_printf(out, "\nextern const oa_route_table %s_routes;\n", e->api->prefix);
    for (size_t i = 0; i < e->api->operations.count; i++) {
        const api_operation *operation = &e->api->operations.items[i];
        oa_buf_putc(out, '\n');
        c_comment(out, 0, c_describe_operation(e, operation));
        emit_call(e, out, operation);
        for (size_t j = 0; j < operation->responses.count; j++)
            emit_reply(e, out, operation, j);
    }
    c_end_header(out);
    emit_routes(e);
}
