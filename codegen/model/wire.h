/* A contract without its prose. */
#ifndef CODEGEN_MODEL_WIRE_H
#define CODEGEN_MODEL_WIRE_H

#include "codegen/load/sources.h"

/* Where wire_of_contract() puts the parts that lay in other files. */
#define WIRE_BUNDLE_KEY "x-bundled"

/* The whole wire of the contract at `root`, as one valid contract that refers to no other file. */
oa_json wire_of_contract(sources *from, const oa_json *root);

/* The same for one keyword of a schema, with all that it refers to. */
oa_json wire_of_keyword(sources *from, oa_json_member keyword);

/* A part of a contract without its prose. Its references stay as they are. */
oa_json wire_of_part(const oa_json *part, oa_arena *arena);

/* Whether two parts of contracts differ in prose at most. Either may be NULL. References are not followed. */
bool wire_equal(const oa_json *a, const oa_json *b, oa_arena *arena);

#endif
