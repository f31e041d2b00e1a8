/* Holds a call to its grants, and words each denial with the command that would lift it. */
#include "engine/tools/call.h"

static bool is_outside(oa_str path)
{
    return oa_str_starts_with(path, "/");
}

static tools_grants widened(const tools_grants *grants, tools_grant_kind kind, oa_str scope, oa_arena *arena)
{
    tools_grants wider = {0};
    grants_merge(&wider, grants, arena);
    grants_add(&wider, kind, scope, arena);
    return wider;
}

oa_str permit_serve_command(const toolbox *box, const tools_grants *grants, const char *root, oa_arena *arena)
{
    return oa_str_format(arena, "%s%.*s", grants_command(grants, root, arena).ptr, OA_STR_ARG(box->parts.serve_flags));
}

/* The Host's grants come first, since a task can only narrow them. */
static oa_str fix_by_granting(const tool_call *call, tools_grant_kind kind, oa_str scope, bool host_allows)
{
    const toolbox_parts *host = &call->box->parts;
    tools_grants wider = widened(host_allows ? call->caller->grants : host->grants, kind, scope, call->arena);
    if (!host_allows)
        return permit_serve_command(call->box, &wider, host->workspace->root, call->arena);
    const char *words = call->caller->run_words.ptr ? call->caller->run_words.ptr : "TASK";
    return oa_str_format(call->arena, "conifer run%s %s", grants_flags(&wider, call->arena).ptr, words);
}

/* The deepest folder that holds both the root and what is at `path`. */
static const char *common_folder(const char *root, oa_str path, oa_arena *arena)
{
    for (size_t length = strlen(root); length > 0; length--) {
        if (root[length] != '\0' && root[length] != '/')
            continue;
        const char *folder = oa_str_copy(arena, (oa_str){root, length}).ptr;
        if (!is_outside(workspace_relative(folder, path)))
            return folder;
    }
    return "/";
}

/* A root high enough to reach `path`, with grants that open nothing else that is new. */
static oa_str fix_by_raising_root(const tool_call *call, tools_grant_kind kind, oa_str path)
{
    const toolbox_parts *host = &call->box->parts;
    const char *root = common_folder(host->workspace->root, path, call->arena);
    tools_grants moved = widened(host->grants, kind, path, call->arena);
    oa_str_list *lists[] = {&moved.read, &moved.write};
    for (size_t i = 0; i < OA_COUNT(lists); i++)
        for (oa_str *scope = lists[i]->items; scope && scope < lists[i]->items + lists[i]->count; scope++)
            *scope = workspace_relative(root, workspace_absolute(host->workspace, *scope, call->arena));
    return permit_serve_command(call->box, &moved, root, call->arena);
}

static bool deny(tool_call *call, oa_str action, const char *reason, oa_str fix)
{
    call->result.summary = action;
    call->result.fix = fix;
    return oa_fail(&call->error, OA_ERROR_DENIED, "cannot %.*s: %s", OA_STR_ARG(oa_utf8_truncate(action, 200)), reason);
}

bool permit_scope(tool_call *call, tools_grant_kind kind, oa_str scope, oa_str action)
{
    bool host_allows = grants_allow(call->box->parts.grants, kind, scope);
    if (host_allows && grants_allow(call->caller->grants, kind, scope))
        return true;
    return deny(call, action, "it is not granted", fix_by_granting(call, kind, scope, host_allows));
}

static bool both_allow(const tool_call *call, tools_grant_kind kind, oa_str path, path_guard guard)
{
    return guard_allows(call->box->parts.grants, kind, path, guard) &&
           guard_allows(call->caller->grants, kind, path, guard);
}

static bool permit_guarded(tool_call *call, tools_grant_kind kind, oa_str path, path_guard guard, oa_str action)
{
    if (both_allow(call, kind, path, guard))
        return true;
    const char *reason = oa_str_format(call->arena, "it is %s", guard.what ? guard.what : "not granted").ptr;
    bool host_allows = guard_allows(call->box->parts.grants, kind, path, guard);
    return deny(call, action, reason, fix_by_granting(call, kind, path, host_allows));
}

static bool permit_place(tool_call *call, tools_grant_kind kind, oa_str asked, const workspace_place *place)
{
    oa_str action = oa_str_format(call->arena, "%s %.*s", tools_grant_kind_name(kind).ptr, OA_STR_ARG(asked));
    if (is_outside(place->path))
        return deny(call, action, "it lies outside the root", fix_by_raising_root(call, kind, place->path));
    /* A link called .env leads to secrets, whatever the file behind it is called. */
    for (size_t i = 0; i < place->aliases.count; i++) {
        oa_str alias = place->aliases.items[i];
        path_guard guard = guard_by_name(call->box->parts.workspace, kind, alias);
        if (guard.what && !is_outside(alias) && !permit_guarded(call, kind, alias, guard, action))
            return false;
    }
    return permit_guarded(call, kind, place->path, survey_guard(&call->survey, kind, place->path), action);
}

bool permit_path(tool_call *call, tools_grant_kind kind, oa_str asked, workspace_place *place)
{
    return workspace_resolve(call->box->parts.workspace, asked, call->arena, place, &call->error) &&
           permit_place(call, kind, asked, place);
}

bool permit_tree(tool_call *call, oa_str asked, workspace_place *place)
{
    return workspace_resolve(call->box->parts.workspace, asked, call->arena, place, &call->error) &&
           (permit_leads_to_grant(call, place->path) || permit_place(call, TOOLS_GRANT_KIND_READ, asked, place));
}

bool permit_opens(tool_call *call, tools_grant_kind kind, oa_str path)
{
    return both_allow(call, kind, path, survey_guard(&call->survey, kind, path));
}

bool permit_leads_to_grant(const tool_call *call, oa_str path)
{
    oa_str_list scopes = call->caller->grants->read;
    for (size_t i = 0; i < scopes.count; i++)
        if (!is_outside(path) && grants_path_covers(path, scopes.items[i]))
            return true;
    return false;
}

static bool host_grants(survey *seen, const tools_grants *host, tools_grant_kind kind, oa_str scope)
{
    if (grants_kind_is_path(kind))
        return guard_allows(host, kind, scope, survey_guard(seen, kind, scope));
    return grants_allow(host, kind, scope);
}

bool toolbox_narrow(toolbox *self, const oa_json *asked, oa_arena *arena, tools_grants *grants, oa_error *error)
{
    *grants = (tools_grants){0};
    if (!asked) {
        grants_merge(grants, self->parts.grants, arena);
        return true;
    }
    if (!grants_parse(asked, arena, grants, error))
        return false;
    survey seen = {.workspace = self->parts.workspace, .keys = &self->keys, .arena = arena};
    oa_violation_list faults = {0};
    for (tools_grant_kind kind = GRANTS_FIRST_KIND; kind <= GRANTS_LAST_KIND; kind++) {
        oa_str_list scopes = grants_scopes(grants, kind);
        for (size_t i = 0; i < scopes.count; i++) {
            if (host_grants(&seen, self->parts.grants, kind, scopes.items[i]))
                continue;
            oa_str flag = grants_flag(kind, scopes.items[i], arena);
            oa_str message = oa_str_format(arena, "would widen the Host's grants; start the Host with %s", flag.ptr);
            OA_APPEND(arena, &faults, {grants_pointer(kind, i, arena), message});
        }
    }
    if (faults.count > 0)
        oa_error_set_violations(error, faults);
    return faults.count == 0;
}
