/* The golden fixtures that belong to a contract. docs/fixtures.md has their format. */
#ifndef CODEGEN_MODEL_FIXTURES_H
#define CODEGEN_MODEL_FIXTURES_H

#include "codegen/model/api.h"

typedef struct fixture_value {
    const char *name; /* with its file's */
    const oa_json *node;
    const api_schema *schema;
    const oa_json *value;
    const oa_json *violations; /* an array of JSON pointers; NULL for a valid value */
} fixture_value;

typedef struct fixture_exchange {
    const char *name;
    const oa_json *node;
    const api_operation *operation;
    oa_str target;
    oa_json_object headers;
    const oa_json *request; /* the body; may be NULL */
    oa_str body;            /* the same, as on the wire */
    const oa_json *violations;
    int status;
    const api_response *response; /* NULL if the status is not documented */
    const oa_json *reply;         /* may be NULL */
    oa_str reply_text;
} fixture_exchange;

/* A schema of which the file's values must show every variant and enum value. */
typedef struct fixture_pin {
    const oa_json *node;
    const api_schema *schema;
} fixture_pin;

typedef struct fixtures {
    struct {
        OA_LIST_OF(fixture_value);
    } values;
    struct {
        OA_LIST_OF(fixture_exchange);
    } exchanges;
    struct {
        OA_LIST_OF(fixture_pin);
    } pins;
} fixtures;

/* Reads the .json files in and beneath `folder` that name this contract's file. False after reporting errors. */
bool fixtures_load(const api *contract, const char *folder, fixtures *found);

#endif
