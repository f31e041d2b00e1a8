/*
 * A contract as the emitters see it.
 *
 * The model is built out of the runtime's own descriptors, with the names and prose that C needs beside them. So the
 * emitters print the very tables that `validate` interprets.
 */
#ifndef CODEGEN_MODEL_API_H
#define CODEGEN_MODEL_API_H

#include "codegen/load/sources.h"
#include "oa/operation.h"

/* The keywords that refuse some values, but have no place in a descriptor. */
#define API_UNENFORCED_CHECKS                                                                                        \
    "if then else contains minContains maxContains dependentRequired dependentSchemas dependencies additionalItems " \
    "unevaluatedItems unevaluatedProperties"

typedef struct api_type api_type;

/* What goes with a field, a variant or an enum value. */
typedef struct api_member {
    const char *c_name;    /* in the struct; for an enum value, the enumerator */
    const char *c_extra;   /* a field's `NAME_is_null`, or a variant's enumerator */
    const oa_json *schema; /* of a field or a variant, as it is written there */
    bool inherited;        /* a field that comes through allOf from another named schema */
    bool listed;           /* in `required`, which does not make a field required that goes only one way */
    bool read_only;
    bool write_only;
} api_member;

/* A schema object whose keywords all apply to a type: its own, or one that it takes in through `$ref` or allOf. */
typedef struct schema_part {
    const oa_json *schema;
    bool inherited;
} schema_part;

/* From the most general to the type's own. */
typedef struct schema_parts {
    OA_LIST_OF(schema_part);
} schema_parts;

/* A list or a map of one C type, shared by every schema that needs it. */
typedef struct api_collection {
    const char *c_name;
    const char *entry_c_name; /* for a map */
    oa_ref item;
} api_collection;

struct api_type {
    oa_type descriptor; /* first, so that api_type_of() is a cast */
    oa_rules rules;
    api_member *members; /* one for each field, variant or enum value */
    const oa_json *schema;
    schema_parts parts;
    oa_str title;    /* the key of a schema that is named or referred to; absent for one that is inline */
    bool nullable;   /* whatever uses it also takes null */
    bool is_derived; /* it takes keywords from a schema that it refers to */
    const oa_json *discriminator;

    /* Set by naming. */
    const char *c_name;       /* of its own C type; without one, its descriptor is written where it is used */
    const char *c_type;       /* what holds it, when it is not boxed; NULL if it is only ever checked against */
    const char *extra_c_type; /* of an object's `extra` */

    int visit; /* for whichever pass is walking the types */
};

static inline api_type *api_type_of(oa_ref ref)
{
    return (api_type *)ref.type;
}

static inline bool api_is_struct(const oa_type *type)
{
    return type->kind == OA_KIND_OBJECT || type->kind == OA_KIND_UNION;
}

/* An entry of components/schemas. */
typedef struct api_schema {
    oa_str name;
    const oa_json *schema;
    oa_ref ref;
    bool is_alias; /* it only refers to another */
    const char *c_name;
    const char *embedded_c_name; /* with `x-embed` */
} api_schema;

typedef struct api_parameter {
    oa_parameter parameter;
    const oa_json *node;
    const char *c_name;
} api_parameter;

typedef struct api_parameter_list {
    OA_LIST_OF(api_parameter);
} api_parameter_list;

typedef struct api_response {
    oa_response response;
    const oa_json *node;
    api_parameter_list headers; /* which get no C */
    const char *word;           /* "ok", "not_found"; unique within the operation */
    const char *c_name;         /* of the function that sends it */
    const char *client_member;  /* in the client's result */
} api_response;

typedef struct api_operation {
    oa_str id;
    const char *method; /* upper case */
    oa_str path;
    const oa_json *node;
    api_parameter_list parameters;
    const oa_json *request_node; /* NULL without a body */
    oa_content request;
    oa_str_list other_media_types; /* of the request */
    oa_field body;
    struct {
        OA_LIST_OF(api_response);
    } responses;
    const char *c_name;
    struct {
        const char *call;
        const char *result;
        const char *stream;
    } client; /* C names */
} api_operation;

typedef struct api_type_list {
    OA_LIST_OF(api_type *);
} api_type_list;

typedef struct api {
    oa_arena *arena;
    sources *sources;
    const oa_json *root;
    const char *file_name; /* without its folder */
    const char *prefix;
    oa_str title;
    oa_str version;
    struct {
        OA_LIST_OF(api_schema);
    } schemas;
    struct {
        OA_LIST_OF(api_operation);
    } operations;
    api_type_list types;   /* all of them */
    api_type_list structs; /* objects and unions, each after those that it holds by value */
    struct {
        OA_LIST_OF(api_collection);
    } collections;

    table types_by_schema;
    table schemas_by_name;
    table fields_by_name;
    table operations_by_id;
    table operations_by_route;
    bool types_every_media;
    table refs_by_media;
    struct {
        OA_LIST_OF(oa_pattern *);
    } patterns;
} api;

/* Reads an OpenAPI 3.0 or 3.1 contract. NULL after reporting errors. */
api *api_load(sources *from, const char *path);

/* The same, and makes types too of the schemas of media that C only sees as bytes. */
api *api_load_whole(sources *from, const char *path);

/* For a contract that was loaded whole: the schema of an entry of some `content`. */
oa_ref api_content_ref(const api *self, const oa_json *media);

/* Reads a file that is one JSON Schema, as a contract whose only schema has the empty name. */
api *api_load_schema(sources *from, const char *path);

/* Frees what is not in the arena. Takes NULL. */
void api_release(api *self);

/* Gives everything its C name. `prefix` is an identifier; NULL makes one from the file's name. */
void api_name(api *self, const char *prefix);

/* NULL if there is none. */
const api_schema *api_find_schema(const api *self, oa_str name);
const oa_field *api_find_field(const api *self, const oa_type *object, oa_str name);
const api_operation *api_find_operation(const api *self, oa_str id);

/* The same by method, in upper case, and path template. The names of the path's parameters do not count. */
const api_operation *api_find_route(const api *self, const char *method, oa_str path);

/* The C type of one use of a type, after naming. A pointer ends in `*`. */
const char *api_c_type(const api *self, oa_ref ref);

/* The `summary`, else the `description`, else the `title` of a part of the contract. */
oa_str api_prose(const oa_json *node);

/* Calls `visit` for each use that a type makes of another. `binds` is false for those that only check. */
typedef void api_ref_visitor(void *context, oa_ref *ref, bool binds);
void api_visit_refs(api_type *type, api_ref_visitor *visit, void *context);

/* A schema that stands alone: references are replaced by what they name, and `x-` keys are left out. */
oa_json api_inline_schema(api *self, const oa_json *schema);

#endif
