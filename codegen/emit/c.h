/* Writing C. A contract's text only ever reaches the output through c_comment() and c_string(). */
#ifndef CODEGEN_EMIT_C_H
#define CODEGEN_EMIT_C_H

#include "codegen/emit/emit.h"

#define C_LINE_WIDTH 120

OA_PRINTF(2, 3) const char *c_format(const emitter *e, const char *format, ...);

/* Start PREFIX_part.h or PREFIX_part.c, with a comment that says `what` it holds and an #include of `include`. */
oa_buf *c_begin_header(emitter *e, const char *part, const char *what, const char *include);
oa_buf *c_begin_source(emitter *e, const char *part, const char *what, const char *include);
void c_end_header(oa_buf *out);

/* The quoted name of the generated header PREFIX_part.h. */
const char *c_header_name(const emitter *e, const char *part);

/* Writes nothing for empty text. */
void c_comment(oa_buf *out, int indent, oa_str text);

/* "oa_str name" or "const oa_json *name" */
const char *c_declare(const emitter *e, const char *type, const char *name);

/* A line of a struct, under the prose of `node`, which may be NULL. */
void c_member(const emitter *e, oa_buf *out, const oa_json *node, const char *type, const char *name);

/* A string literal, or NULL for the absent string. */
const char *c_string(const emitter *e, oa_str text);

/* A braced initializer, built from the inside out so that short ones stay on one line. */
typedef struct c_braces {
    const emitter *emitter;
    OA_LIST_OF(const char *);
} c_braces;

OA_PRINTF(2, 3) void c_add(c_braces *braces, const char *format, ...);

/* Adds `.name = true`, or nothing. */
void c_add_flag(c_braces *braces, const char *name, bool value);

/* Adds `.name = (const type[]){...}` and `.count_name = N`, unless there are no elements. */
void c_add_array(c_braces *braces, const char *name, const char *count_name, const char *type, c_braces elements);

/* The initializer after `lead`, which is a cast or empty. */
const char *c_close(c_braces braces, const char *lead);

/* Writes `declaration = {...};` with an item to a line. */
void c_define(oa_buf *out, const char *declaration, c_braces braces);

/* Initializers of the runtime's tables. */
const char *c_json(const emitter *e, const oa_json *value);
const char *c_json_address(const emitter *e, const oa_json *value);
const char *c_ref(const emitter *e, oa_ref ref);
c_braces c_descriptor(const emitter *e, const api_type *type);

/* `member` says where the field lies in the struct `owner`, unless `owner` is NULL. */
const char *c_field(const emitter *e, const oa_field *field, const char *owner, api_member member);

/* "GET /path", and then what the contract says of the operation. */
oa_str c_describe_operation(const emitter *e, const api_operation *operation);

/* Whether the operation has an arguments struct. */
bool c_has_arguments(const api_operation *operation);
bool c_has_stream(const api_operation *operation);

/* Whether its body can be bytes, which come with their media type. */
bool c_takes_bytes(const api_operation *operation);

/* The members of a struct that hold a request's body. */
void c_body_members(const emitter *e, oa_buf *out, const api_operation *operation);

#endif
