/*
 * The grammar of a tool call, in llama.cpp's GBNF: a line that holds {"name": ..., "arguments": ...}.
 *
 * It keeps a schema's shape: types, names, required members, enums, alternatives, references within the schema, small
 * counts, and an integer's sign. Rules beyond that, such as a pattern, are left to the tool's own validation.
 */
#ifndef ENGINE_MODEL_WORKER_GRAMMAR_H
#define ENGINE_MODEL_WORKER_GRAMMAR_H

#include "worker_types.h"

/* Its first rule is `root`. There must be a tool. */
const char *grammar_for_calls(worker_tool_list tools, oa_arena *arena);

#endif
