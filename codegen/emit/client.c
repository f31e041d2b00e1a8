/* PREFIX_client.h and .c: a typed call for each operation, over the runtime's oa_client_call(). */
#include "codegen/emit/c.h"

static bool is_stream(const api_response *response)
{
    return response->response.content.media == OA_MEDIA_NDJSON;
}

bool c_has_stream(const api_operation *operation)
{
    for (size_t i = 0; i < operation->responses.count; i++)
        if (is_stream(&operation->responses.items[i]))
            return true;
    return false;
}

/* A body, or a line of one, is held as an optional field is. */
static const char *held_type(const emitter *e, const api_response *response)
{
    oa_ref ref = response->response.content.ref;
    ref.boxed = true;
    return api_c_type(e->api, ref);
}

static const oa_json *prose_node(const api_operation *operation, const api_response *response)
{
    return response->node != operation->node ? response->node : NULL;
}

static void declare_result(const emitter *e, oa_buf *out, const api_operation *operation)
{
    oa_buf_printf(out, "typedef struct %s {\n    oa_http_reply http;\n", operation->client.result);
    for (size_t i = 0; i < operation->responses.count; i++) {
        const api_response *response = &operation->responses.items[i];
        bool has_body = response->response.content.ref.type && !is_stream(response);
        c_member(e, out, prose_node(operation, response), has_body ? held_type(e, response) : "bool",
                 response->client_member);
    }
    oa_buf_printf(out, "} %s;\n\n", operation->client.result);
}

static void declare_stream(const emitter *e, oa_buf *out, const api_operation *operation)
{
    oa_buf_printf(out, "typedef struct %s {\n    void *context;\n", operation->client.stream);
    for (size_t i = 0; i < operation->responses.count; i++) {
        const api_response *response = &operation->responses.items[i];
        if (is_stream(response))
            oa_buf_printf(out, "    bool (*%s)(void *context, %s%s, oa_error *error);\n", response->client_member,
                          api_is_struct(response->response.content.ref.type) ? "const " : "",
                          c_declare(e, held_type(e, response), "line"));
    }
    oa_buf_printf(out, "} %s;\n\n", operation->client.stream);
}

/* Every call has `args`, so that an operation's first parameter changes no caller. */
static const char *signature(const emitter *e, const api_operation *operation)
{
    const char *stream = c_has_stream(operation) ? c_format(e, " const %s *stream,", operation->client.stream) : "";
    return c_format(e,
                    "bool %s(\n    const oa_client *client, const %s_args *args,%s\n    oa_arena *arena, %s *result, "
                    "oa_error *error)",
                    operation->client.call, operation->c_name, stream, operation->client.result);
}

static const char *define_line_taker(const emitter *e, oa_buf *out, const api_operation *operation,
                                     const api_response *response)
{
    const char *name = c_format(e, "oa_line_of_%s", response->c_name);
    const char *member = response->client_member;
    oa_buf_printf(out, "\nstatic bool %s(const void *callbacks, const void *slot, oa_error *error)\n{\n", name);
    oa_buf_printf(out, "    const %s *stream = callbacks;\n", operation->client.stream);
    oa_buf_printf(out, "    return !stream->%s || stream->%s(stream->context, *(%s *)slot, error);\n}\n", member,
                  member, c_declare(e, held_type(e, response), "const"));
    return name;
}

static c_braces plan_outlets(const emitter *e, oa_buf *out, const api_operation *operation)
{
    c_braces outlets = {.emitter = e};
    for (size_t i = 0; i < operation->responses.count; i++) {
        const api_response *response = &operation->responses.items[i];
        c_braces outlet = {.emitter = e};
        c_add(&outlet, ".offset = offsetof(%s, %s)", operation->client.result, response->client_member);
        if (is_stream(response))
            c_add(&outlet, ".take_line = %s", define_line_taker(e, out, operation, response));
        c_add(&outlets, "%s", c_close(outlet, ""));
    }
    return outlets;
}

static void define_call(const emitter *e, oa_buf *out, const api_operation *operation)
{
    const char *outlets = c_format(e, "oa_outlets_of_%s", operation->c_name);
    c_define(out, c_format(e, "static const oa_outlet %s[]", outlets), plan_outlets(e, out, operation));
    oa_buf_printf(out, "\n%s\n{\n    oa_call call = {\n", signature(e, operation));
    oa_buf_printf(out, "        .operation = &%s_operation,\n        .outlets = %s,\n", operation->c_name, outlets);
    oa_buf_puts(out, "        .args = args,\n");
    if (operation->other_media_types.count > 0)
        oa_buf_puts(out, "        .bytes = args ? args->bytes : (oa_str){0},\n");
    if (c_takes_bytes(operation))
        oa_buf_puts(out, "        .media_type = args ? args->media_type : (oa_str){0},\n");
    if (c_has_stream(operation))
        oa_buf_puts(out, "        .stream = stream,\n");
    oa_buf_puts(out, "        .result = result,\n        .result_size = sizeof *result,\n    };\n"
                     "    return oa_client_call(client, &call, arena, error);\n}\n");
}

void emit_client(emitter *e)
{
    const char *includes = c_format(e, "%s\n#include \"oa/client.h\"", c_header_name(e, "operations"));
    oa_buf *header = c_begin_header(e, "client",
                                    "A call for each operation, and its result.\n\n"
                                    "A result has a member for each documented reply, and only the one that came is "
                                    "set. A stream's line lasts until its callback returns, and false from the "
                                    "callback hangs up. See oa/client.h.",
                                    includes);
    oa_buf *source = c_begin_source(e, "client", "Where each call puts its reply.", c_header_name(e, "client"));
    for (size_t i = 0; i < e->api->operations.count; i++) {
        const api_operation *operation = &e->api->operations.items[i];
        oa_buf_putc(header, '\n');
        declare_result(e, header, operation);
        if (c_has_stream(operation))
            declare_stream(e, header, operation);
        c_comment(header, 0, c_describe_operation(e, operation));
        oa_buf_printf(header, "%s;\n", signature(e, operation));
        define_call(e, source, operation);
    }
    c_end_header(header);
}
