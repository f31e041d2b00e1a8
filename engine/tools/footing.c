#include "engine/tools/footing.h"

static bool has_extension(oa_str path)
{
    oa_str name = workspace_name_of(path);
    return memchr(name.ptr + 1, '.', name.len - 1) != NULL;
}

static oa_str parent_of(oa_str path, oa_arena *arena)
{
    size_t name_length = workspace_name_of(path).len;
    return name_length == path.len ? OA_STR(".")
                                   : oa_str_copy(arena, oa_str_slice(path, 0, path.len - name_length - 1));
}

static bool lay(tool_call *call, footing *self, oa_str path, workspace_kind kind)
{
    const workspace *space = call->box->parts.workspace;
    struct stat status;
    if (workspace_stat(space, path, &status) || oa_str_is(path, "."))
        return true;
    if (!lay(call, self, parent_of(path, call->arena), WORKSPACE_FOLDER) ||
        !workspace_reserve(space, path, kind, &call->error))
        return false;
    OA_APPEND(call->arena, &self->made, path);
    return true;
}

/* Inside a folder that is writable already, the command can make it as it likes. */
static bool needs_footing(tool_call *call, oa_str scope)
{
    return permit_opens(call, TOOLS_GRANT_KIND_WRITE, scope) &&
           !permit_opens(call, TOOLS_GRANT_KIND_WRITE, parent_of(scope, call->arena)) &&
           !workspace_passes_link(call->box->parts.workspace, scope);
}

bool footing_lay(tool_call *call, footing *self)
{
    oa_str_list scopes = call->caller->grants->write;
    for (size_t i = 0; i < scopes.count; i++) {
        oa_str scope = scopes.items[i];
        if (needs_footing(call, scope) &&
            !lay(call, self, scope, has_extension(scope) ? WORKSPACE_FILE : WORKSPACE_FOLDER))
            return false;
    }
    return true;
}

void footing_clear(tool_call *call, const footing *self)
{
    for (size_t i = self->made.count; i-- > 0;)
        workspace_unreserve(call->box->parts.workspace, self->made.items[i]);
}
