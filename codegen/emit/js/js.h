/* Writing JavaScript and its type declarations. A contract's text reaches them through js_doc() and js_string(). */
#ifndef CODEGEN_EMIT_JS_JS_H
#define CODEGEN_EMIT_JS_JS_H

#include "codegen/emit/emit.h"

#define JS_INDENT 2

/* An operation's `x-polylogue-page`. */
typedef struct js_pager {
    const oa_json *rules;
    const char *name;
    struct {
        OA_LIST_OF(oa_ref);
    } replies, items;
} js_pager;

typedef struct js_method {
    const api_operation *operation;
    const char *name;
    const char *arguments_type; /* NULL if it takes none */
    oa_str *keys;               /* of the parameters, among the arguments */
    js_pager *pager;            /* may be NULL */
} js_method;

typedef struct js_client {
    emitter *emitter;
    oa_arena *arena;
    const char *class_name;
    js_method *methods; /* one for each operation */
    table type_names;   /* by the address of an api_type, or of an api_schema that is an alias */
} js_client;

/* Gives everything its JavaScript name. */
js_client js_name(emitter *e);

/* Of an api_type, or of an api_schema that is an alias. NULL for a type that is written where it is used. */
const char *js_name_of(const js_client *self, const void *what);

/* NULL if the operation has no pages, or after reporting what is wrong with them. It has no name yet. */
js_pager *js_read_pager(api *contract, const api_operation *operation);

void js_emit_module(const js_client *self);
void js_emit_declarations(const js_client *self);
void js_emit_types(const js_client *self, oa_buf *out);

/* The type of one use of a schema, for a line that is indented this far. */
const char *js_type(const js_client *self, oa_ref ref, int indent);

/* The union of `options`, each of which is given once. */
const char *js_either(const js_client *self, oa_str_list options, int indent);

/* `name: type;` or `name?: type;` on a line of its own. */
void js_member(oa_buf *out, int indent, oa_str name, bool required, const char *type);

/* Starts js/PREFIX.extension. */
oa_buf *js_begin(const js_client *self, const char *extension, const char *what);

/* A JSDoc comment: what `node` says of itself, and then `footer`, which may be NULL. */
void js_doc(oa_buf *out, int indent, const char *footer, const oa_json *node);

const char *js_string(oa_str text, oa_arena *arena);

/* 404, "4XX" or "default". */
const char *js_status(int status, oa_arena *arena);

/* Whether a response is one that a call returns. */
bool js_is_result(const api_operation *operation, const api_response *response);

/* Whether the response at `index` is the first for a status that a call throws. */
bool js_is_failure(const api_operation *operation, size_t index);

/* Whether all that a call returns is NDJSON. */
bool js_is_stream(const api_operation *operation);

/* The files of codegen/runtime/js, which the build embeds. The last has no name. */
extern const struct js_runtime_file {
    const char *name;
    const char *text;
} js_runtime_files[];

#endif
