/* Text to generic values with positions. */
#ifndef CODEGEN_LOAD_PARSERS_H
#define CODEGEN_LOAD_PARSERS_H

#include "codegen/load/sources.h"

/* Reads one YAML 1.2 document. NULL after reporting an error. */
const oa_json *parse_yaml(sources *self, const source_file *file, oa_str text);

/* NULL, in silence, if the text is not JSON. libyaml would refuse some that is, such as an escaped emoji. */
const oa_json *parse_json(sources *self, const source_file *file, oa_str text);

/* What an unquoted YAML scalar means. */
oa_json parse_yaml_scalar(oa_str text, oa_arena *arena);

#endif
