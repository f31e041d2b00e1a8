/* Questions about a tool's JSON Schema, which may be anything that its author wrote, or NULL. */
#ifndef ENGINE_MODEL_WORKER_SCHEMA_H
#define ENGINE_MODEL_WORKER_SCHEMA_H

#include "oa/json.h"

/* The set of oa_json_kind that `type` allows. Without one, `properties` means an object and `items` an array. */
unsigned schema_kinds(const oa_json *schema);

/* A name in `type` that JSON Schema does not have, or NULL. */
const oa_json *schema_unknown_type(const oa_json *schema);

oa_json_object schema_properties(const oa_json *schema);
bool schema_requires(const oa_json *schema, oa_str name);

/* What a reference such as "#/$defs/Edit" names within `root`, or NULL. */
const oa_json *schema_resolve(const oa_json *root, oa_str reference, oa_arena *arena);

#endif
