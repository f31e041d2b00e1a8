/*
 * Descriptors: one constant table for each schema, saying what it allows and where its parts lie in C.
 *
 * The generator writes them and the codec interprets them. Programs only need the first part of this file, which says
 * how a generated struct holds a field:
 *
 *   schema            required       optional or nullable
 *   string            oa_str         oa_str, unset when `ptr` is NULL
 *   integer           int64_t        oa_opt_int
 *   number            double         oa_opt_number
 *   boolean           bool           oa_opt_bool
 *   enum of strings   a C enum       the same, unset when 0
 *   array             a list         the same, unset when `items` is NULL
 *   object or union   a struct       a pointer to it
 *   free-form         const oa_json *
 *   const             no member      bool
 *
 * Unset means absent for an optional field and null for a nullable one. A field that can be either has a companion,
 * `NAME_is_null`. Members that the schema allows but does not name are kept in `extra`.
 */
#ifndef OA_TYPE_H
#define OA_TYPE_H

#include "oa/json.h"

OA_BEGIN_DECLS

typedef struct oa_opt_int {
    bool set;
    int64_t value;
} oa_opt_int;

typedef struct oa_opt_number {
    bool set;
    double value;
} oa_opt_number;

typedef struct oa_opt_bool {
    bool set;
    bool value;
} oa_opt_bool;

static inline oa_opt_int oa_some_int(int64_t value)
{
    oa_opt_int some = {true, value};
    return some;
}

static inline oa_opt_number oa_some_number(double value)
{
    oa_opt_number some = {true, value};
    return some;
}

static inline oa_opt_bool oa_some_bool(bool value)
{
    oa_opt_bool some = {true, value};
    return some;
}

typedef struct oa_int_list {
    OA_LIST_OF(int64_t);
} oa_int_list;

typedef struct oa_number_list {
    OA_LIST_OF(double);
} oa_number_list;

typedef struct oa_bool_list {
    OA_LIST_OF(bool);
} oa_bool_list;

typedef struct oa_json_entry {
    oa_str key;
    const oa_json *value;
} oa_json_entry;

typedef struct oa_json_map {
    OA_LIST_OF(oa_json_entry);
} oa_json_map;

/* Appends the members of `object`, as when one schema's value fills the `extra` of another's. */
void oa_json_map_extend(oa_json_map *map, const oa_json *object, oa_arena *arena);

/* What a tolerant decoder stores for an enum value or a union variant that the contract does not list. */
#define OA_UNRECOGNIZED INT32_MAX

/* C++ lets an enum hold such a value only if it has a stated base. */
#ifdef __cplusplus
#define OA_ENUM_BASE : int
#else
#define OA_ENUM_BASE
#endif

typedef struct oa_type oa_type;

/* How a value is held in C. */
typedef enum oa_kind {
    OA_KIND_ANY,
    OA_KIND_CONST,
    OA_KIND_BOOL,
    OA_KIND_INTEGER,
    OA_KIND_NUMBER,
    OA_KIND_STRING,
    OA_KIND_ENUM,
    OA_KIND_LIST,
    OA_KIND_OBJECT,
    OA_KIND_UNION,
} oa_kind;

/* One use of a type. */
typedef struct oa_ref {
    const oa_type *type;
    bool nullable;
    bool boxed; /* held as in the right-hand column above */
} oa_ref;

typedef struct oa_field {
    oa_str name;
    oa_ref ref;
    bool required;
    bool implied; /* a const that has no member and is always written */
    size_t offset;
    size_t null_offset; /* of `NAME_is_null`, or 0 */
} oa_field;

typedef struct oa_variant {
    const char *name;
    oa_ref ref;
    const oa_str *tags; /* the values of the union's tag that select this variant */
    size_t tag_count;
} oa_variant;

typedef struct oa_bound {
    bool set;
    bool exclusive;
    long double value;
} oa_bound;

/* Limits on a length or a count. */
typedef struct oa_range {
    size_t min;
    size_t max;
    bool has_max;
} oa_range;

/* A regular expression, compiled on first use and kept for the life of the process. */
typedef struct oa_pattern {
    oa_str source;
    void *compiled;
} oa_pattern;

typedef struct oa_pattern_rule {
    oa_pattern *pattern;
    oa_ref ref;
} oa_pattern_rule;

typedef struct oa_ref_array {
    const oa_ref *items;
    size_t count;
} oa_ref_array;

typedef enum oa_format {
    OA_FORMAT_NONE,
    OA_FORMAT_DATE,
    OA_FORMAT_DATE_TIME,
    OA_FORMAT_UUID,
    OA_FORMAT_INT32,
} oa_format;

/* The keywords that only accept or refuse a value, and have no bearing on how it is held. */
typedef struct oa_rules {
    const oa_json *one_of_values; /* an array; for an enum that is not OA_KIND_ENUM */
    oa_format format;

    oa_bound minimum;
    oa_bound maximum;
    long double multiple_of; /* 0 for none */

    oa_range length;
    oa_pattern *pattern;

    oa_range item_count;
    bool unique_items;
    oa_ref_array prefix_items;
    oa_ref later_items; /* after the prefix */

    oa_range member_count;
    const oa_json *also_required; /* an array of names that are not fields */
    oa_ref member_names;
    const oa_pattern_rule *pattern_rules;
    size_t pattern_rule_count;
    oa_ref unmatched_members; /* those that are no field and match no pattern */

    oa_ref_array all_of;
    oa_ref must_not;
} oa_rules;

struct oa_type {
    oa_kind kind;
    unsigned accepts; /* a set of oa_json_kind; OA_JSON_INTEGER alone takes 1.0 too */
    size_t size;      /* of an object's or a union's struct */
    const oa_rules *rules;

    /* OA_KIND_CONST */
    const oa_json *constant;

    /* OA_KIND_ENUM: held as an int, 1 for the first name */
    const oa_str *names;
    size_t name_count;

    /* OA_KIND_LIST */
    oa_ref item;

    /* OA_KIND_OBJECT */
    const oa_field *fields;
    size_t field_count;
    oa_ref extra; /* the members that are no field; without a type they are refused */
    size_t extra_offset;
    size_t other_offset; /* of a `const oa_json *` for values that are no object, where `accepts` has any */

    /* OA_KIND_UNION: held as an int, 1 for the first variant, and then the variant at `variant_offset` */
    const oa_variant *variants;
    size_t variant_count;
    size_t variant_offset;
    bool exclusive; /* oneOf, not anyOf */
    oa_str tag;
    bool tag_required;
};

/* The schemas that only name a type. */
extern const oa_type oa_any_descriptor;
extern const oa_type oa_bool_descriptor;
extern const oa_type oa_integer_descriptor;
extern const oa_type oa_number_descriptor;
extern const oa_type oa_string_descriptor;
extern const oa_type oa_object_descriptor; /* free-form */

/* An enum value's name on the wire; absent when it has none. */
oa_str oa_enum_name(const oa_type *type, int value);

/* The enum value with this name, or 0. */
int oa_enum_value(const oa_type *type, oa_str name);

/* The bytes that one use of a type takes in C. */
size_t oa_ref_size(oa_ref ref);

/* Whether an object type also takes values that are no object, as a schema with `properties` and no `type` does. */
bool oa_type_has_other(const oa_type *type);

/* Compiles a pattern ahead of its first use, to learn whether it is valid. */
bool oa_pattern_compile(oa_pattern *pattern, oa_error *error);

/* Frees what compiling took. Only for patterns that do not live as long as the process. */
void oa_pattern_release(oa_pattern *pattern);

/* Whether the pattern occurs anywhere in `text`. A search that runs out of its step budget does not match. */
bool oa_pattern_matches(oa_pattern *pattern, oa_str text);

OA_END_DECLS

#endif
