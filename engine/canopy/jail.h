/* A leg's place: the sandbox around its harness. */
#ifndef ENGINE_CANOPY_JAIL_H
#define ENGINE_CANOPY_JAIL_H

#include "engine/canopy/ladder.h"

/* The real path of a folder that a leg may be given. Anything else is OA_ERROR_INVALID. */
const char *jail_find_folder(const canopy_parts *parts, oa_str cwd, oa_arena *arena, oa_error *error);

/* The command that runs the task's harness inside. Without `network`, it expects a tunnel on its channel. */
bool jail_command(const canopy_parts *parts, const verdict *admitted, const canopy_task *task,
                  const proxy_minted_token *token, oa_arena *arena, process_command *command, oa_error *error);

#endif
