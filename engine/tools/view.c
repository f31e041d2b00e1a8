#include "engine/tools/view.h"

#include <stdlib.h>

bool view_read(tool_call *call, oa_str path, oa_arena *arena, workspace_file *file)
{
    return pending_read(call->box->parts.pending, call->caller->session, path, arena, file, &call->error);
}

bool view_read_existing(tool_call *call, oa_str path, workspace_file *file)
{
    if (!view_read(call, path, call->arena, file))
        return false;
    return file->content.ptr || oa_fail(&call->error, OA_ERROR_NOT_FOUND, "there is no file %s", path.ptr);
}

bool view_staged_paths(tool_call *call, pending_path_list *staged)
{
    return pending_paths(call->box->parts.pending, call->caller->session, call->arena, staged, &call->error);
}

/* Adds or removes the entry of `folder` that a staged path amounts to, if any. */
static void overlay(pending_path staged, oa_str folder, oa_arena *arena, workspace_entry_list *entries)
{
    if (oa_str_equal(staged.path, folder) || !grants_path_covers(folder, staged.path))
        return;
    oa_str deeper = oa_str_slice(staged.path, oa_str_is(folder, ".") ? 0 : folder.len + 1, staged.path.len), name;
    oa_str_split(&deeper, '/', &name);
    size_t at = 0;
    while (at < entries->count && !oa_str_equal(entries->items[at].name, name))
        at++;
    if (at == entries->count && !staged.removed)
        OA_APPEND(arena, entries, {name, deeper.ptr ? WORKSPACE_FOLDER : WORKSPACE_FILE});
    else if (at < entries->count && staged.removed && !deeper.ptr)
        entries->items[at] = entries->items[--entries->count];
}

static void keep_ways_to_grants(const tool_call *call, oa_str folder, oa_arena *arena, workspace_entry_list *entries)
{
    size_t kept = 0;
    for (size_t i = 0; i < entries->count; i++)
        if (permit_leads_to_grant(call, workspace_join(folder, entries->items[i].name, arena)))
            entries->items[kept++] = entries->items[i];
    entries->count = kept;
}

static int compare_entries(const void *left, const void *right)
{
    const workspace_entry *a = left, *b = right;
    return oa_str_compare(a->name, b->name);
}

bool view_list(tool_call *call, pending_path_list staged, oa_str folder, oa_arena *arena, workspace_entry_list *entries)
{
    bool on_disk = workspace_list(call->box->parts.workspace, folder, arena, entries, &call->error);
    for (size_t i = 0; i < staged.count; i++)
        overlay(staged.items[i], folder, arena, entries);
    if (!on_disk && entries->count == 0)
        return false;
    if (!permit_opens(call, TOOLS_GRANT_KIND_READ, folder))
        keep_ways_to_grants(call, folder, arena, entries);
    if (entries->count > 0)
        qsort(entries->items, entries->count, sizeof *entries->items, compare_entries);
    return true;
}
