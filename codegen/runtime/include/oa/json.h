/* The generic JSON value, its strict parser and its writer. */
#ifndef OA_JSON_H
#define OA_JSON_H

#include "oa/buf.h"
#include "oa/error.h"

OA_BEGIN_DECLS

#define OA_JSON_MAX_DEPTH 128

/* Each kind is a bit, so that a set of kinds is their union. */
typedef enum oa_json_kind {
    OA_JSON_NULL = 1 << 0,
    OA_JSON_BOOL = 1 << 1,
    OA_JSON_INTEGER = 1 << 2, /* written without a fraction or exponent, and fits 64 bits */
    OA_JSON_NUMBER = 1 << 3,  /* any other number */
    OA_JSON_STRING = 1 << 4,
    OA_JSON_ARRAY = 1 << 5,
    OA_JSON_OBJECT = 1 << 6,
} oa_json_kind;

#define OA_JSON_NUMERIC (OA_JSON_INTEGER | OA_JSON_NUMBER)
#define OA_JSON_ANY 0x7f

typedef struct oa_json oa_json;
typedef struct oa_json_member oa_json_member;

typedef struct oa_json_number {
    double value;
    const char *text; /* as it was read, so that a round trip loses no digit; may be NULL */
} oa_json_number;

typedef struct oa_json_array {
    const oa_json *items;
    size_t count;
} oa_json_array;

typedef struct oa_json_object {
    const oa_json_member *members; /* in the order they were read; no key repeats */
    size_t count;
} oa_json_object;

struct oa_json {
    oa_json_kind kind;
    uint32_t origin; /* 0, or an index into a table of positions kept by whoever loaded the value from a file */
    union {
        bool boolean;
        int64_t integer;
        oa_json_number number;
        oa_str string;
        oa_json_array array;
        oa_json_object object;
    };
};

struct oa_json_member {
    oa_str key;
    oa_json value;
};

typedef struct oa_json_list {
    OA_LIST_OF(const oa_json *);
} oa_json_list;

/*
 * Parses one RFC 8259 text, after an optional byte order mark. Refuses malformed UTF-8, lone surrogates, repeated keys
 * and nesting past OA_JSON_MAX_DEPTH, naming the line and column. The value does not point into `text`.
 */
const oa_json *oa_json_parse(oa_str text, oa_arena *arena, oa_error *error);

/* The same, but it stops with OA_ERROR_TOO_LARGE past `max_values`, at any depth. Each takes some 100 bytes to read. */
const oa_json *oa_json_parse_up_to(oa_str text, size_t max_values, oa_arena *arena, oa_error *error);

/* The value of a number that is already known to follow JSON's grammar. */
oa_json oa_json_read_number(oa_str text, oa_arena *arena);

/* The accessors take NULL and values of the wrong kind, and then answer false, NULL, absent or empty. */
static inline bool oa_json_is(const oa_json *value, unsigned kinds)
{
    return value && (value->kind & kinds);
}

const oa_json *oa_json_get(const oa_json *object, const char *key);
const oa_json *oa_json_find(const oa_json *object, oa_str key);
oa_str oa_json_string(const oa_json *value);
oa_json_array oa_json_items(const oa_json *value);
oa_json_object oa_json_members(const oa_json *value);
bool oa_json_is_true(const oa_json *value);

/* A number of either kind, in a type that holds both exactly. */
long double oa_json_numeric(const oa_json *value);

/* Equality as JSON Schema defines it: 1 equals 1.0, and the order of members does not count. */
bool oa_json_equal(const oa_json *a, const oa_json *b);

/* Equal values have equal hashes. */
uint64_t oa_json_hash(const oa_json *value);

/* "a string", "a string or null", and so on. */
oa_str oa_json_describe_kinds(unsigned kinds, oa_arena *arena);

/* Appends "/key" to a JSON pointer. */
void oa_json_pointer_add(oa_buf *pointer, oa_str key);

/* The writers always give valid JSON: malformed UTF-8 becomes U+FFFD, and NULL or a non-finite number null. */
void oa_json_write(oa_buf *out, const oa_json *value);
void oa_json_write_indented(oa_buf *out, const oa_json *value);
void oa_json_write_string(oa_buf *out, oa_str text);
void oa_json_write_double(oa_buf *out, double value);
oa_str oa_json_text(const oa_json *value, oa_arena *arena);

OA_END_DECLS

#endif
