/* A contract's operations as constant tables, shared by servers, clients and tests. */
#ifndef OA_OPERATION_H
#define OA_OPERATION_H

#include "oa/codec.h"

OA_BEGIN_DECLS

typedef enum oa_media {
    OA_MEDIA_NONE,
    OA_MEDIA_JSON,
    OA_MEDIA_NDJSON, /* a reply of many JSON values, one to a line */
    OA_MEDIA_TEXT,   /* an oa_str of UTF-8, validated as a string */
    OA_MEDIA_BYTES,  /* an oa_str, as it came */
} oa_media;

/* A body: how it is framed, and what it holds. */
typedef struct oa_content {
    oa_media media;
    const char *media_type; /* as the contract spells it */
    oa_ref ref;
} oa_content;

typedef enum oa_location {
    OA_IN_PATH,
    OA_IN_QUERY,
    OA_IN_HEADER,
    OA_IN_COOKIE,
} oa_location;

/* How a parameter's value is written. */
typedef enum oa_style {
    OA_STYLE_PLAIN,  /* a scalar, or a list of them */
    OA_STYLE_JSON,   /* filter={"size":2} */
    OA_STYLE_SPREAD, /* size=2 */
    OA_STYLE_DEEP,   /* filter[size]=2 */
    OA_STYLE_LABEL,  /* in a path: .1,2 or .1.2 */
    OA_STYLE_MATRIX, /* in a path: ;id=1,2 or ;id=1;id=2 */
} oa_style;

typedef struct oa_parameter {
    oa_location in;
    oa_style style;
    oa_field field;          /* in the operation's arguments struct */
    char delimiter;          /* between a list's items; 0 when the name repeats instead */
    const oa_json *fallback; /* the default, which a server binds when the parameter is absent */
} oa_parameter;

/* A documented reply. A status with several media types has one for each. */
typedef struct oa_response {
    int status; /* 404; 4 for the range 4XX; 0 for `default` */
    oa_content content;
} oa_response;

typedef struct oa_operation {
    const char *id;
    const char *method; /* upper case */
    const char *path;   /* the template, such as "/agents/{name}" */
    size_t args_size;   /* of the struct that holds the parameters and the body; 0 when there are none */
    const oa_parameter *parameters;
    size_t parameter_count;
    oa_content request;
    oa_field body;                        /* in the arguments struct, unless the request's media is OA_MEDIA_NONE */
    const char *const *other_media_types; /* of a request, which a handler gets as bytes in place of the body */
    size_t other_media_type_count;
    const oa_response *responses;
    size_t response_count;
} oa_operation;

typedef struct oa_api {
    const char *title;
    const char *version;
    const oa_operation *const *operations;
    size_t operation_count;
} oa_api;

/* NULL if there is none. */
const oa_operation *oa_api_find(const oa_api *api, const char *operation_id);

/* The first response documented for `status` itself, else for its range, else the default; or NULL. */
const oa_response *oa_operation_response(const oa_operation *operation, int status);

/* "path", "query", "header" or "cookie". */
const char *oa_location_name(oa_location location);

OA_END_DECLS

#endif
