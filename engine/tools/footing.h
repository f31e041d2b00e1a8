/*
 * The sandbox can make a path writable only if it exists. So a write scope that does not yet is made for the length of
 * a command: as an empty file if its name has an extension, and else as an empty folder.
 */
#ifndef ENGINE_TOOLS_FOOTING_H
#define ENGINE_TOOLS_FOOTING_H

#include "engine/tools/call.h"

/* What was made, each folder before what is in it. */
typedef struct footing {
    oa_str_list made;
} footing;

/* Clear it afterwards, even if this fails. */
bool footing_lay(tool_call *call, footing *self);

/* Removes what the command made no use of. */
void footing_clear(tool_call *call, const footing *self);

#endif
