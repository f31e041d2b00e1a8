/* The workspace as one call sees it: through its session's staged changes, and only where its grants reach. */
#ifndef ENGINE_TOOLS_VIEW_H
#define ENGINE_TOOLS_VIEW_H

#include "engine/tools/call.h"

/* Paths are canonical, and failures go to the call's error. */

/* The caller has checked its grant. A missing file is no failure. */
bool view_read(tool_call *call, oa_str path, oa_arena *arena, workspace_file *file);

/* The same, but it is one. */
bool view_read_existing(tool_call *call, oa_str path, workspace_file *file);

bool view_staged_paths(tool_call *call, pending_path_list *staged);

/* Sorted by name. A folder that the call may not read shows only the entries that lead to a grant. */
bool view_list(tool_call *call, pending_path_list staged, oa_str folder, oa_arena *arena,
               workspace_entry_list *entries);

#endif
