/* write_file, edit_file and delete_file. Each only stages its change. */
#include "engine/tools/plain_text.h"
#include "engine/tools/view.h"

/* What a reviewer cannot learn from the diff. */
static const char *caution(workspace_file before, oa_str after)
{
    if (oa_str_has_nul(before.content) || oa_str_has_nul(after))
        return " (binary, so there is no diff)";
    return before.mode && !(before.mode & (S_IWUSR | S_IWGRP | S_IWOTH)) ? " (read-only)" : "";
}

static bool stage_file(tool_call *call, const char *verb, oa_str path, workspace_file before, oa_str after)
{
    if (after.len > WORKSPACE_FILE_LIMIT)
        return oa_fail(&call->error, OA_ERROR_TOO_LARGE, "%s would be larger than %zu MiB", path.ptr,
                       WORKSPACE_FILE_LIMIT >> 20);
    if (before.content.ptr && after.ptr && oa_str_equal(before.content, after)) {
        oa_str unchanged = oa_str_format(call->arena, "%s already has this content", path.ptr);
        return call_answer(call, unchanged, unchanged);
    }
    oa_str summary = oa_str_format(call->arena, "%s %s%s", verb, path.ptr, caution(before, after));
    return call_stage(call, (pending_proposal){.summary = summary, .path = path, .before = before, .after = after});
}

/* The disk refuses a file within a file, and one in a folder's place. So must what is staged. */
static bool check_room(tool_call *call, oa_str path)
{
    pending_path_list staged;
    if (!view_staged_paths(call, &staged))
        return false;
    for (size_t i = 0; i < staged.count; i++) {
        oa_str other = staged.items[i].path;
        if (!staged.items[i].removed && (grants_path_covers(other, path) || grants_path_covers(path, other)))
            return oa_fail(&call->error, OA_ERROR_INVALID,
                           "cannot create %s beside the staged file %s: a name is a file or a folder, not both",
                           path.ptr, other.ptr);
    }
    return true;
}

bool write_file_run(tool_call *call)
{
    const tools_write_file *args = call->args;
    workspace_place place;
    workspace_file before;
    if (oa_str_ends_with(args->path, "/"))
        return oa_fail(&call->error, OA_ERROR_INVALID, "%.*s names a folder; writing a file in it creates it",
                       OA_STR_ARG(args->path));
    if (!permit_path(call, TOOLS_GRANT_KIND_WRITE, args->path, &place) ||
        !view_read(call, place.path, call->arena, &before))
        return false;
    if (!before.content.ptr)
        return check_room(call, place.path) && stage_file(call, "create", place.path, before, args->content);
    oa_str after = args->content;
    if (!oa_str_has_nul(before.content))
        after = plain_text_splice(before.content, 0, SIZE_MAX, args->content, call->arena);
    return stage_file(call, "replace", place.path, before, after);
}

static bool find_once(oa_str text, oa_str old, oa_str path, size_t *at, oa_error *error)
{
    const char *first = memmem(text.ptr, text.len, old.ptr, old.len);
    if (!first || old.len == 0)
        return oa_fail(error, OA_ERROR_INVALID, "`old` is not in %s; read the file and copy the text exactly",
                       path.ptr);
    *at = (size_t)(first - text.ptr);
    if (memmem(first + 1, text.len - *at - 1, old.ptr, old.len))
        return oa_fail(error, OA_ERROR_INVALID, "`old` occurs more than once in %s; add the text around it", path.ptr);
    return true;
}

bool edit_file_run(tool_call *call)
{
    const tools_edit_file *args = call->args;
    workspace_place place;
    workspace_file before;
    /* Whether `old` is found tells what the file holds, so an edit is a read too. */
    if (!permit_path(call, TOOLS_GRANT_KIND_WRITE, args->path, &place) ||
        !permit_path(call, TOOLS_GRANT_KIND_READ, args->path, &place) ||
        !view_read_existing(call, place.path, &before) || !plain_text_check(before.content, place.path, &call->error))
        return false;
    oa_str old = plain_text_of(args->old, call->arena);
    size_t at;
    if (!find_once(plain_text_of(before.content, call->arena), old, place.path, &at, &call->error))
        return false;
    oa_str after = plain_text_splice(before.content, at, at + old.len, args->new_, call->arena);
    return stage_file(call, "edit", place.path, before, after);
}

bool delete_file_run(tool_call *call)
{
    const tools_delete_file *args = call->args;
    workspace_place place;
    workspace_file before;
    if (!permit_path(call, TOOLS_GRANT_KIND_WRITE, args->path, &place))
        return false;
    if (place.is_link)
        return oa_fail(&call->error, OA_ERROR_INVALID, "%.*s is a symbolic link to %s, and only files can be deleted",
                       OA_STR_ARG(args->path), place.path.ptr);
    return view_read_existing(call, place.path, &before) && stage_file(call, "delete", place.path, before, (oa_str){0});
}
