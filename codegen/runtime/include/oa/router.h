/*
 * From a method and a path to an operation, with no socket involved.
 *
 * A path is cut at its slashes, and then each segment is percent-decoded, so %2F stays inside its segment. From left to
 * right, a literal segment beats a template with text around a parameter, which beats a bare parameter. The best
 * template that has the method wins, but a path without parameters is never passed over. A parameter is never empty.
 * HEAD falls back on GET.
 */
#ifndef OA_ROUTER_H
#define OA_ROUTER_H

#include "oa/operation.h"

OA_BEGIN_DECLS

/* Start one as `oa_router router = {.arena = arena}`. Once it is filled, any number of threads may match at once. */
typedef struct oa_router {
    oa_arena *arena;
    struct oa_router_node *root;
} oa_router;

typedef struct oa_path_value {
    oa_str name;
    oa_str value; /* decoded */
} oa_path_value;

typedef struct oa_path_value_list {
    OA_LIST_OF(oa_path_value);
} oa_path_value_list;

typedef struct oa_match {
    int status;                    /* 200; 404; 405; or 400 for a broken percent escape */
    const oa_operation *operation; /* with 200 */
    const void *data;              /* with 200, the route's; with 405, that of a route with the same path */
    oa_path_value_list values;     /* with 200 */
    oa_str allow;                  /* with 405, the Allow header */
} oa_match;

/* `prefix` may be NULL. Fails if the template is malformed, or if another operation has the same method and path. */
bool oa_router_add(oa_router *router, const char *prefix, const oa_operation *operation, const void *data,
                   oa_error *error);

/* `path` is as it is on the wire, without the query. */
oa_match oa_router_match(const oa_router *router, const char *method, oa_str path, oa_arena *arena);

OA_END_DECLS

#endif
