/*
 * The Host's settings: the defaults in contracts/control.yaml, under config.toml, under the flags.
 *
 * To add a setting, add its key to the Config schema. A loaded config is constant, and any thread may read it.
 */
#ifndef ENGINE_CONFIG_CONFIG_H
#define ENGINE_CONFIG_CONFIG_H

#include "control_types.h"

/*
 * Reads the file at `path`, which need not exist, and lays `flags` (which may be NULL) over it. Afterwards
 * `config->serve` is set, and so is each of its fields that has a default: `config->serve->heartbeat_secs.value`.
 * An error gives the file, line and column, or the flag.
 */
bool config_load(const char *path, const control_serve_settings *flags, oa_arena *arena, control_config *config,
                 oa_error *error);

#endif
