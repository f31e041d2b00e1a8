/*
 * The Host's settings: the defaults in contracts/control.yaml, under config.toml, under the flags.
 *
 * To add a setting, add its key to the Config schema. A loaded config is constant, and any thread may read it.
 */
#ifndef ENGINE_CONFIG_CONFIG_H
#define ENGINE_CONFIG_CONFIG_H

#include "control_types.h"

#define CONFIG_TOKEN_VARIABLE "CONIFER_SERVE_AUTH_TOKEN"

/* Names in the keychain. */
#define CONFIG_TOKEN_KEY "token"
#define CONFIG_OPERATOR_KEY "operator"

/*
 * Reads config.toml in `home`, neither of which need exist, and lays `flags` (which may be NULL) over it. An error
 * gives the file, line and column, or the flag. Afterwards `config->serve` is set, and in it:
 *
 *   each field that has a default
 *   `bind`, and `host` as an IPv4 address
 *   `auth_token`, if the flags, the environment, the file or the keychain has one, in that order
 */
bool config_load(const char *home, const control_serve_settings *flags, oa_arena *arena, control_config *config,
                 oa_error *error);

#endif
