/* The flags of `conifer serve`: one for each key of ServeSettings. */
#ifndef TOOLS_CONIFER_SERVE_FLAGS_H
#define TOOLS_CONIFER_SERVE_FLAGS_H

#include "control_types.h"
#include "tools/conifer/cli.h"

/* Like cli_parse(). */
bool serve_flags_parse(cli *cli, control_serve_settings *settings);

#endif
