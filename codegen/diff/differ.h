/*
 * What the files of the comparison share.
 *
 *   operations.c  routes, parameters, bodies and replies     types.c     kinds, values and properties
 *   security.c    who may call                               variants.c  which variant became which
 *   rules.c       bounds, patterns and the other checks      diff.c      the whole, and the record of changes
 *   fold.c        the checks of several parts as one         opaque.c    keywords that are compared as text
 */
#ifndef CODEGEN_DIFF_DIFFER_H
#define CODEGEN_DIFF_DIFFER_H

#include "codegen/diff/diff.h"

typedef struct differ differ;

/* Where a comparison stands. */
typedef struct spot {
    differ *differ;
    unsigned side; /* one side, or none */
    const char *place;
    const oa_json *at;
} spot;

typedef struct type_pair {
    spot spot;
    const api_type *before;
    const api_type *after;
} type_pair;

struct differ {
    oa_arena *arena;
    sources *sources;
    const api *before;
    const api *after;
    change_list changes;
    table changes_by_text;
    struct {
        OA_LIST_OF(type_pair);
    } queue; /* so that neither depth nor recursion takes any stack */
    table queued;
    table sides_by_schema; /* on which each part of the old contract has been compared */
};

/* A spot within another. `format` continues its place, and `at` may be NULL. */
OA_PRINTF(3, 4) spot diff_within(spot outer, const oa_json *at, const char *format, ...);

OA_PRINTF(3, 4) void diff_report(spot here, impact found, const char *format, ...);

/* The impact of allowing fewer values at a spot, and of allowing more. */
impact diff_narrowing(spot here);
impact diff_widening(spot here);

/* The same for a new enum value or variant, which clients are expected to tolerate. */
impact diff_new_choice(spot here);

/* Text from a contract that is safe to print, quoted only if it has to be. */
const char *diff_word(const differ *d, oa_str text);

/* A value as short JSON. */
const char *diff_value(const differ *d, const oa_json *value);

void diff_operations(differ *d);
void diff_security(spot here, const api_operation *before, const api_operation *after);

/* The `x-` keys of two objects. */
void diff_extensions(spot here, const oa_json *before, const oa_json *after);

/* Compares two uses of a type. The types themselves are queued, once for each side. */
void diff_refs(spot here, oa_ref before, oa_ref after);
void diff_types(type_pair pair);

/* A property, a parameter or a header, which `noun` names. Either may be NULL. */
void diff_fields(spot here, const char *noun, const oa_field *before, const oa_field *after);

/* What stands in for an absent value. Either may be NULL. */
void diff_defaults(spot here, const oa_json *before, const oa_json *after);

/* Two sets of allowed values, as arrays; NULL where any value is allowed. */
void diff_values(spot here, const oa_json *before, const oa_json *after);

/* At least one of the two is a union; the other then counts as a union of itself alone. */
void diff_variants(type_pair pair);

/* The sides on which a schema object of the old contract has been compared, alone or as a part of another. */
unsigned *diff_sides_of(differ *d, const oa_json *schema);

/* A type's rules with those of its plain checks folded in, but for the keywords that are compared as text. */
oa_rules diff_fold_rules(const api_type *type, oa_arena *arena);
void diff_rules(type_pair pair);
void diff_opaque(type_pair pair);

/* `before` and `after` say what a rule was and is, or are NULL where there is none. `found` is for a change between
 * two. */
void diff_report_rule(spot here, const char *rule, const char *before, const char *after, impact found);

#endif
