/* The numbers within a schema's bounds, as expressions of a grammar. */
#ifndef ENGINE_MODEL_WORKER_NUMERALS_H
#define ENGINE_MODEL_WORKER_NUMERALS_H

#include "oa/json.h"

/* NULL if the schema has no bounds, or none that a value of up to 16 digits meets. */
const char *numerals_for_integer(const oa_json *schema, oa_arena *arena);

/* The same with fractions, and NULL too if a bound is exclusive or not whole. */
const char *numerals_for_number(const oa_json *schema, oa_arena *arena);

#endif
