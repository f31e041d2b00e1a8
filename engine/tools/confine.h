/* A call's grants as a sandbox: it shows the granted paths, and masks the secrets among them. */
#ifndef ENGINE_TOOLS_CONFINE_H
#define ENGINE_TOOLS_CONFINE_H

#include "engine/base/sandbox.h"
#include "engine/tools/call.h"

/* Rewrites `job`, which has no input, to run inside. Unless it `writes`, every path is read-only. */
bool confine(tool_call *call, bool writes, process_job *job);

#endif
