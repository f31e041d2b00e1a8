/* The one door to toml++. */
#ifndef ENGINE_BASE_TOML_CONVERT_H
#define ENGINE_BASE_TOML_CONVERT_H

#include "engine/base/toml.h"

OA_BEGIN_DECLS

/* As toml_parse(), for text whose size and nesting are known to be bounded. */
bool toml_convert(oa_str text, oa_arena *arena, toml_document *document, oa_error *error);

OA_END_DECLS

#endif
