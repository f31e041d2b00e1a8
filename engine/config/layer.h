/* One source of settings: config.toml, or the flags. Only for this folder. */
#ifndef ENGINE_CONFIG_LAYER_H
#define ENGINE_CONFIG_LAYER_H

#include "control_types.h"

/* A missing file is an empty one. `config->serve` is always set. */
bool layer_read_file(const char *path, oa_arena *arena, control_config *config, oa_error *error);

bool layer_check_flags(const control_serve_settings *flags, oa_arena *arena, oa_error *error);

/* Whether a client could put this token in a header. */
bool layer_token_is_usable(oa_str token);

#define TOKEN_RULE "must be printable ASCII without spaces"

#endif
