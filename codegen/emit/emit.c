#include "codegen/emit/emit.h"

oa_buf *emit_file(emitter *e, const char *path)
{
    output_file *file = OA_NEW(e->arena, output_file);
    *file = (output_file){.path = path, .text.arena = e->arena};
    OA_APPEND(e->arena, &e->files, file);
    return &file->text;
}

void emit_all(emitter *e)
{
    emit_types_header(e);
    emit_types_source(e);
    if (e->api->operations.count == 0)
        return;
    emit_operations(e);
    emit_server(e);
    emit_client(e);
    emit_contract_test(e);
}
