/* The files that the lab reads: Configs, and the GGUFs that they pin. */
#ifndef ENGINE_LAB_FILES_H
#define ENGINE_LAB_FILES_H

#include "engine/model/waiting.h"
#include "lab_types.h"

#define LAB_CONFIG_FORMAT 1

/* `home`/configs/NAME.json, or NULL for a name that is not safe. */
const char *files_config_path(const char *home, oa_str name, oa_arena *arena, oa_error *error);

/* Refuses a newer format. */
bool files_read_config(oa_str path, oa_arena *arena, lab_config *config, oa_error *error);
bool files_read_named_config(const char *home, oa_str name, oa_arena *arena, lab_config *config, oa_error *error);

typedef struct weights_identity {
    oa_str sha256;
    oa_str architecture;
} weights_identity;

bool files_identify_weights(oa_str path, cancellation cancel, oa_arena *arena, weights_identity *identity,
                            oa_error *error);

#endif
