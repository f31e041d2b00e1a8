/* The flags of `conifer serve`: one for each key of ServeSettings. */
#ifndef TOOLS_CONIFER_SERVE_FLAGS_H
#define TOOLS_CONIFER_SERVE_FLAGS_H

#include "control_types.h"
#include "tools/conifer/cli.h"

/* Like cli_parse(). */
bool serve_flags_parse(cli *cli, control_serve_settings *settings);

/* The flags but --root and --grant, for a shell, each after a space. A variable stands for one that holds a secret. */
oa_str serve_flags_spell(const control_serve_settings *settings, oa_arena *arena);

#endif
