/* From a named model to the text of files. Nothing here touches the disk. */
#ifndef CODEGEN_EMIT_EMIT_H
#define CODEGEN_EMIT_EMIT_H

#include "codegen/model/fixtures.h"

typedef struct output_file {
    const char *path; /* within the output folder */
    oa_buf text;
} output_file;

typedef struct emitter {
    api *api;
    oa_arena *arena;
    fixtures fixtures;
    oa_str_list unbuilt; /* operationIds that get no route */
    struct {
        OA_LIST_OF(output_file *);
    } files;
} emitter;

/* Every file that `generate` writes. */
void emit_all(emitter *e);

/* Adds an empty file. */
oa_buf *emit_file(emitter *e, const char *path);

/* The URL of one of the contract's servers, with its variables at their defaults; "/" if there is no such server. */
oa_str emit_server_url(const emitter *e, size_t index);

void emit_types_header(emitter *e);
void emit_types_source(emitter *e);
void emit_operations(emitter *e);
void emit_server(emitter *e);
void emit_client(emitter *e);
void emit_js_client(emitter *e);
void emit_js_types(emitter *e); /* all that a contract without operations has */
void emit_contract_test(emitter *e);
void emit_reference(emitter *e);

/* Appends a handler that answers 501, after the includes if `out` is empty. */
void emit_skeleton(const emitter *e, oa_buf *out, const api_operation *operation);

/* The files of a new project that are its owner's to change. `contract` is a path within contracts/. */
void emit_project(emitter *e, const char *contract);

#endif
