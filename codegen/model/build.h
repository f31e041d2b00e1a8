/*
 * What the files that build the model share.
 *
 *   schema.c      which type a schema is, and its parts     objects.c      properties, merged across allOf
 *   keywords.c    the keywords that only check              unions.c       oneOf, anyOf and their tags
 *   operations.c  paths, parameters, bodies and responses   settle.c       null, boxing, cycles and layout
 */
#ifndef CODEGEN_MODEL_BUILD_H
#define CODEGEN_MODEL_BUILD_H

#include "codegen/model/api.h"

/* A use of the type for `schema`, which is filled in later. NULL stands for the schema that allows anything. */
oa_ref schema_use(api *self, const oa_json *schema);

/* As schema_use(), for a named schema. */
void schema_declare(api *self, api_schema *named);

/* A use of a new type that has only a kind and what it accepts. */
oa_ref schema_plain(api *self, oa_kind kind, unsigned accepts);

/* Fills in every type that is in use, and those that they use. */
void schema_fill_all(api *self);

/* A new type that checks the same values as `owner`, for keywords that `owner` has no room for. */
api_type *schema_add_check(api *self, api_type *owner);

/* Whether a schema has a keyword, other than the words of `except`, that refuses any value. */
bool keywords_constrain(const oa_json *schema, const char *except);

/* Warns of a schema's unknown keys, and of keywords that are not enforced. */
void keywords_review(api *self, const oa_json *schema);

/* The kinds of value that a schema's `type` and `enum` leave. */
unsigned keywords_accepts(api *self, const oa_json *schema);

/* Adds a part's checks to the type. `bound_by` is the keyword, if any, that the type's kind already enforces. */
void keywords_apply(api *self, api_type *type, const oa_json *schema, const oa_json *bound_by);

oa_pattern *keywords_pattern(api *self, const oa_json *at, oa_str source);

/* Whether any part says something about an object's members. */
bool objects_described(schema_parts parts);
void objects_fill(api *self, api_type *type, schema_parts parts);

/* `list` is the array of a oneOf or an anyOf in `schema`. */
void unions_fill(api *self, api_type *type, const oa_json *schema, const oa_json *list);

/* Finds the member that tells a union's variants apart, and names them. All types must be filled. */
void unions_settle(api *self, api_type *type);

/* Whether a schema allows null and nothing else. */
bool unions_is_null(const oa_json *schema);

void operations_read(api *self, oa_json_object paths);
void operations_read_parameters(api *self, api_operation *operation, const oa_json *path_item);
api_parameter_list operations_read_headers(api *self, const oa_json *response);
void operations_read_bodies(api *self, api_operation *operation);

/* Drops the parameters' defaults that their own schemas refuse. All types must be settled. */
void operations_review_defaults(api *self, api_operation *operation);

/* Completes the uses and the layout of all types. */
void settle_types(api *self);

#endif
