/* The tables that a generated contract test is made of, and their runner. */
#ifndef OA_CONTRACT_TEST_H
#define OA_CONTRACT_TEST_H

#include "oa/operation.h"

OA_BEGIN_DECLS

/* A value that survives decoding and encoding or, when `violations` is set, fails at exactly those pointers. */
typedef struct oa_value_case {
    const char *name;
    oa_ref ref;
    const char *json;
    const char *const *violations; /* ends with NULL */
} oa_value_case;

/* A request that reaches `operation` and binds (or fails at `violations`), and a reply that it documents. */
typedef struct oa_exchange_case {
    const char *name;
    const oa_operation *operation;
    const char *target;            /* path and query */
    const char *const *headers;    /* name, value, name, value, NULL; may be NULL */
    const char *body;              /* sent with the operation's media type; may be NULL */
    const char *const *violations; /* ends with NULL */
    int status;
    const char *reply; /* the body as it is on the wire; may be NULL */
} oa_exchange_case;

/* A concrete path that must reach `operation` and no other. */
typedef struct oa_route_case {
    const oa_operation *operation;
    const char *path;
} oa_route_case;

typedef struct oa_contract_tests {
    const oa_api *api;
    const oa_value_case *values;
    size_t value_count;
    const oa_exchange_case *exchanges;
    size_t exchange_count;
    const oa_route_case *routes;
    size_t route_count;
} oa_contract_tests;

/* Runs each case as a Check test, and returns the exit status. */
int oa_contract_tests_run(const oa_contract_tests *tests);

OA_END_DECLS

#endif
