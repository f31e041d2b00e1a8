/* reference.md: the contract, for people. A C name serves as the anchor of what it names. */
#ifndef CODEGEN_EMIT_REFERENCE_REFERENCE_H
#define CODEGEN_EMIT_REFERENCE_REFERENCE_H

#include "codegen/emit/emit.h"
#include "codegen/emit/reference/markdown.h"

/* One line of a list: a field, a parameter, a variant or a reply. */
typedef struct reference_entry {
    const char *label;   /* Markdown */
    oa_ref ref;          /* its type may be NULL */
    const char *note;    /* such as "required"; may be NULL */
    const oa_json *node; /* where its description is */
} reference_entry;

/* Writes the entry, and under it the members of its type if that has no section of its own. */
void reference_write_entry(const emitter *e, oa_buf *out, int indent, reference_entry entry);

void reference_write_operation(const emitter *e, oa_buf *out, const api_operation *operation);
void reference_write_security(const emitter *e, oa_buf *out, const char *lead, const oa_json *requirements);
void reference_write_schemas(const emitter *e, oa_buf *out);

/* A type in a few words, such as "array of [Pet](#pet) or null". Its shape is spelled out even if it is named. */
const char *reference_phrase(const emitter *e, oa_ref ref);
const char *reference_shape(const emitter *e, const api_type *type);

/* Appends ", at most 100" and the like: the limits of a type, and the annotations of `node`. */
void reference_add_limits(oa_buf *out, const api_type *type);
void reference_add_annotations(oa_buf *out, const oa_json *node);

/* Whether a union's variants need a line each. */
bool reference_lists_variants(const api_type *type);

/* The heading of a type's section, and a link to it. */
oa_str reference_title(const emitter *e, const api_type *type);
const char *reference_link(const emitter *e, const api_type *type);

/* A derived type can lead back to itself, so it has a section like those that the contract names. */
static inline bool reference_has_section(const api_type *type)
{
    return type->c_name && (type->title.ptr || type->is_derived);
}

static inline oa_str reference_description(const oa_json *node)
{
    return oa_str_trim(oa_json_string(oa_json_get(node, "description")));
}

#endif
