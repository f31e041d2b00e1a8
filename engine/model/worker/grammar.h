/*
 * Grammars in llama.cpp's GBNF, made from JSON Schemas. The first rule of each is `root`.
 *
 * A grammar keeps a schema's shape: types, names, required members, enums, alternatives, references within the schema,
 * small counts, the bounds of numbers, and the forms of dates, times and UUIDs. Rules beyond that, such as a pattern,
 * are left to whoever reads the value.
 */
#ifndef ENGINE_MODEL_WORKER_GRAMMAR_H
#define ENGINE_MODEL_WORKER_GRAMMAR_H

#include "worker_types.h"

/* A line that holds {"name": ..., "arguments": ...}. There must be a tool. */
const char *grammar_for_calls(worker_tool_list tools, oa_arena *arena);

/*
 * A value of the schema, or else the text `alternative`, which may be NULL and needs no escaping. NULL for a schema
 * with an unknown type or a broken reference. A tool's is forgiven those, since its user is seldom its author.
 */
const char *grammar_for_json(const oa_json *schema, const char *alternative, oa_arena *arena, oa_error *error);

#endif
