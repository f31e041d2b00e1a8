#include "codegen/emit/emit.h"

oa_buf *emit_file(emitter *e, const char *path)
{
    output_file *file = OA_NEW(e->arena, output_file);
    *file = (output_file){.path = path, .text.arena = e->arena};
    OA_APPEND(e->arena, &e->files, file);
    return &file->text;
}

oa_str emit_server_url(const emitter *e, size_t index)
{
    oa_json_array servers = oa_json_items(oa_json_get(e->api->root, "servers"));
    const oa_json *server = index < servers.count ? &servers.items[index] : NULL;
    oa_str rest = oa_json_string(oa_json_get(server, "url"));
    oa_buf url = {.arena = e->arena};
    for (oa_str text, name; oa_str_split(&rest, '{', &text);) {
        oa_buf_add(&url, text);
        if (!oa_str_split(&rest, '}', &name))
            break;
        const oa_json *value = oa_json_get(oa_json_find(oa_json_get(server, "variables"), name), "default");
        oa_buf_add(&url, oa_json_is(value, OA_JSON_NUMERIC) ? oa_json_text(value, e->arena) : oa_json_string(value));
    }
    return url.len > 0 ? oa_buf_str(&url) : OA_STR("/");
}

void emit_all(emitter *e)
{
    emit_types_header(e);
    emit_types_source(e);
    emit_reference(e);
    if (e->api->operations.count == 0) {
        emit_js_types(e);
        return;
    }
    emit_operations(e);
    emit_server(e);
    emit_client(e);
    emit_js_client(e);
    emit_contract_test(e);
}
