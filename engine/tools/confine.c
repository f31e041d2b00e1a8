#include "engine/tools/confine.h"

/* The sandbox's policy in the making. */
typedef struct layout {
    tool_call *call;
    const workspace *workspace;
    oa_str home; /* as seen from the root */
    bool writes;
    oa_str_list shown;
    oa_buf masked; /* paths, each ending in a NUL */
    sandbox_policy policy;
} layout;

static void place(layout *self, sandbox_access access, oa_str path)
{
    oa_arena *arena = self->call->arena;
    sandbox_add(&self->policy, access, workspace_absolute(self->workspace, path, arena).ptr, arena);
}

static bool is_writable(const layout *self, oa_str path)
{
    return self->writes && permit_opens(self->call, TOOLS_GRANT_KIND_WRITE, path);
}

static bool is_visible(const layout *self, oa_str path)
{
    return permit_opens(self->call, TOOLS_GRANT_KIND_READ, path) || is_writable(self, path);
}

static bool is_git(oa_str path)
{
    return oa_str_is_nocase(workspace_name_of(path), ".git");
}

/* Whether it is .git, or what a link of that name leads to. */
static bool is_repository(const layout *self, oa_str path)
{
    const survey *seen = &self->call->survey;
    for (size_t i = 0; i < seen->links.count; i++)
        if (oa_str_equal(seen->links.items[i].target, path) && is_git(seen->links.items[i].name))
            return true;
    return is_git(path);
}

/* Shields one entry of a tree that is shown, and says whether to look inside it. */
static bool shield(void *context, oa_str path, workspace_kind kind)
{
    layout *self = context;
    if (kind == WORKSPACE_LINK)
        return false;
    /* A read-only mount does not stop a program from talking through a socket or a pipe. */
    if (kind == WORKSPACE_SPECIAL || !is_visible(self, path)) {
        place(self, SANDBOX_MASK, path);
        oa_buf_add_bytes(&self->masked, path.ptr, path.len + 1);
        return false;
    }
    if (kind == WORKSPACE_FOLDER && grants_path_covers(path, self->home) && is_writable(self, path))
        place(self, SANDBOX_WRITE, path); /* a mount cannot be renamed, which would take the home from its guard */
    if (!is_repository(self, path))
        return true;
    if (self->writes && !is_writable(self, path))
        place(self, SANDBOX_READ, path);
    return false;
}

static void show(layout *self, oa_str_list scopes)
{
    for (size_t i = 0; i < scopes.count; i++) {
        oa_str scope = scopes.items[i];
        if (oa_str_list_contains(self->shown, scope) || workspace_passes_link(self->workspace, scope) ||
            !is_visible(self, scope))
            continue;
        OA_APPEND(self->call->arena, &self->shown, scope);
        place(self, is_writable(self, scope) ? SANDBOX_WRITE : SANDBOX_READ, scope);
        workspace_walk(self->workspace, scope, shield, self);
    }
}

/*
 * `git diff` dies on a tracked file that is masked. So git gets a copy of its index, in the sandbox's own /tmp, which
 * calls those files unchanged. An option before the verb may choose another repository, where that copy would be wrong.
 */
static void hide_masks_from_git(layout *self, process_job *job)
{
    static const char script[] =
        "if cp -p \"$(git rev-parse --git-path index)\" /tmp/index && xargs -0 git --literal-pathspecs ls-files -z -- |"
        " GIT_INDEX_FILE=/tmp/index git update-index -z --assume-unchanged --stdin;"
        " then export GIT_INDEX_FILE=/tmp/index; fi 2>/dev/null; exec \"$@\" </dev/null";
    const char *const *argv = job->command.argv;
    if (self->writes || self->masked.len == 0 || strcmp(argv[0], "git") != 0 || !argv[1] || argv[1][0] == '-')
        return;
    const char *const shell[] = {"sh", "-c", script, "sh"};
    size_t count = 0;
    while (argv[count])
        count++;
    const char **wrapped = OA_NEW_ARRAY(self->call->arena, const char *, OA_COUNT(shell) + count + 1);
    memcpy(mempcpy(wrapped, shell, sizeof shell), argv, count * sizeof *argv);
    job->command.argv = wrapped;
    job->input = oa_buf_str(&self->masked);
}

bool confine(tool_call *call, bool writes, process_job *job)
{
    const workspace *space = call->box->parts.workspace;
    layout self = {.call = call,
                   .workspace = space,
                   .home = workspace_relative(space->root, oa_cstr(space->home)),
                   .writes = writes,
                   .masked.arena = call->arena};
    survey_take(&call->survey, SURVEY_WHOLE);
    show(&self, call->caller->grants->read);
    show(&self, call->caller->grants->write);
    if (!oa_str_list_contains(self.shown, OA_STR(".")))
        place(&self, SANDBOX_MASK, OA_STR(".")); /* an empty folder to start in */
    if (oa_str_starts_with(self.home, "/"))
        place(&self, SANDBOX_MASK, oa_cstr(space->home));
    hide_masks_from_git(&self, job);
    return sandbox_wrap(call->box->parts.sandbox, &self.policy, &job->command, call->arena, &call->error);
}
