/* TOML, to and from the generic JSON value. */
#ifndef ENGINE_BASE_TOML_H
#define ENGINE_BASE_TOML_H

#include "oa/codec.h"

OA_BEGIN_DECLS

#define TOML_MAX_BYTES ((size_t)1 << 20)

/* Both count from 1, the column in characters. */
typedef struct toml_position {
    int line;
    int column;
} toml_position;

/* Where a value and its key begin. An item of an array has no key, so both are the item's. */
typedef struct toml_place {
    toml_position key;
    toml_position value;
} toml_place;

typedef struct toml_document {
    const oa_json *root; /* members are in the file's order; dates and times are RFC 3339 strings */
    struct {
        OA_LIST_OF(toml_place);
    } places;            /* by each value's `origin` */
    toml_position fault; /* after a failed parse */
} toml_document;

/*
 * Takes a byte order mark, and CRLF as LF. Refuses more than TOML_MAX_BYTES (OA_ERROR_TOO_LARGE), nesting past
 * OA_JSON_MAX_DEPTH, inf and nan. The error's sentence holds no position: that is `document->fault`.
 */
bool toml_parse(oa_str text, oa_arena *arena, toml_document *document, oa_error *error);

/* Line 1, column 1 for NULL and for a value from elsewhere. */
toml_place toml_place_of(const toml_document *document, const oa_json *value);

/* The place of the value at a JSON pointer, such as a violation's, or else of the nearest value above it. */
toml_place toml_place_at(const toml_document *document, oa_str pointer);

/* Parses and decodes into a generated type. The error reads "name:line:column: ...", and keeps its violations. */
bool toml_decode(const oa_type *type, oa_str text, const char *name, oa_arena *arena, void *out, oa_error *error);

/* Writes an object as a document. TOML has no null: a null member is left out, and a null item is an error. */
bool toml_write(oa_buf *out, const oa_json *object, oa_error *error);

/* Writes a quoted string, on one line. */
void toml_write_string(oa_buf *out, oa_str text);

OA_END_DECLS

#endif
